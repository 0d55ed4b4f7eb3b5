//! The commands in the README and the docs print what is shown there.
//!
//! `.ci/released` sets `RELEASED` to a copy of the last release, whose manual is then run instead.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::program::{finish, out, root, start_in};

/// Examples that a step in the changelog has changed, each after its reason.
const UPGRADED: &str = include_str!("../released/upgraded.txt");

fn pages(root: &Path) -> Vec<PathBuf> {
    let folders = ["docs", "docs/internals"].into_iter().flat_map(|it| fs::read_dir(root.join(it)));
    let files = folders.flatten().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain(["README.md", "CHANGELOG.md"].map(|page| root.join(page))).collect()
}

fn trimmed(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A `console` block holds commands, each followed by its standard output and standard error.
#[test]
fn console_blocks_are_true() {
    let (mut checked, mut faults) = (0, Vec::new());
    let released = env::var_os("RELEASED").map(PathBuf::from);
    let is_upgraded = |command: &str| {
        released.is_some() && UPGRADED.lines().any(|line| line.strip_prefix("$ ") == Some(command))
    };
    let root = released.clone().unwrap_or_else(root);
    for page in pages(&root) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed = match command.split_once(' ').unwrap() {
                ("backtrail", arguments) => {
                    let ran = finish(start_in(&root, arguments));
                    ran.out + &ran.err
                }
                ("cat", file) => fs::read_to_string(root.join(file)).unwrap(),
                _ => panic!("{}: cannot run {command}", page.display()),
            };
            if (trimmed(&printed) != trimmed(shown)) != is_upgraded(command) {
                faults.push(format!("{}: $ {command}\n{printed}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 10 && faults.is_empty(), "{}", faults.join("\n"));
}

/// The names by which links reach a page's headings.
fn anchors(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter(|line| line.starts_with('#')).map(|line| {
        let heading = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    })
}

#[test]
fn links_lead_somewhere() {
    for page in pages(&root()) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor =
                || anchors(&fs::read_to_string(&target).unwrap()).any(|it| it == anchor);
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{page:?}: {link}");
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
