//! The commands in the README and the docs print what is shown there.

use std::fs;

use crate::program::{out, root, run};

fn pages() -> Vec<std::path::PathBuf> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([root().join("README.md")]).collect()
}

fn trimmed(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A `console` block holds commands, each followed by its standard output and standard error.
#[test]
fn console_blocks_are_true() {
    let (mut checked, mut faults) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = match command.split_once(' ').unwrap() {
                ("backtrail", arguments) => {
                    let ran = run(arguments, "");
                    ran.out + &ran.err
                }
                ("cat", file) => fs::read_to_string(root().join(file)).unwrap(),
                _ => panic!("{}: cannot run {command}", page.display()),
            };
            if trimmed(&printed) != trimmed(shown) {
                faults.push(format!("{}: $ {command}\n{printed}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 10 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn links_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let exists = link.contains("://") || page.with_file_name("").join(link).exists();
            assert!(exists, "{}: {link}", page.display());
        }
    }
}

#[test]
fn completions_and_the_man_page_know_the_problems_and_options() {
    for arguments in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = out(arguments, "");
        assert!(text.contains("queens") && text.contains("checkpoint"), "{arguments}");
    }
}
