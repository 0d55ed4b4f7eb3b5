//! The command that goes on with a checkpoint which was saved under another default.
//!
//! Nothing in a checkpoint says how its graph was read. So the graph is read again in each way that was
//! ever the default, until its fingerprint is the checkpoint's.

use std::ffi::OsString;
use std::path::Path;

use backtrail::{Label, Run, Summary};

use crate::{arguments, loading};

/// For a problem, by the first word of its title: the options that are tried together.
fn former_defaults(problem: &str) -> &'static [&'static str] {
    match problem.split(' ').next() {
        Some("graph") => &["--unweighted"],
        Some("subgraphs") => &["--unweighted", "--parallel merge", "--ignore-loops"],
        Some("colouring") => &["--ignore-loops"],
        _ => &[],
    }
}

const DIRECTIONS: [Option<&str>; 2] = [None, Some("--undirected")];
const FORMATS: [Option<&str>; 4] =
    [None, Some("--format edges"), Some("--format csv"), Some("--format dimacs")];

/// The arguments with more options. Whatever follows a `--` is no option.
pub(crate) fn with(arguments: &[String], options: &[&str]) -> Vec<String> {
    let (before, after) = arguments.split_at(arguments.iter().take_while(|it| *it != "--").count());
    let words = options.iter().flat_map(|option| option.split(' ')).map(String::from);
    before.iter().cloned().chain(words).chain(after.iter().cloned()).collect()
}

/// The fewest options that make the `problem`'s arguments state what was `saved`. `None` if none do.
pub(crate) fn options(problem: &[String], saved: &Label, run: &Run) -> Option<Vec<&'static str>> {
    let stated = |options: &[&str]| arguments::problem(&with(problem, options));
    let fits = |options: &[&str]| {
        let batch = stated(options).map(|it| loading::within(run, |run| it.load(run)));
        matches!(batch, Some(Ok(batch)) if batch.entries().any(|(_, it)| it.is_saved_as(saved)))
    };
    let together = Some(former_defaults(&saved.problem)).filter(|all| !all.is_empty())?;
    // Any that the command has already, or that clashes with one that it has, is left out.
    let together = Vec::from_iter(together.iter().copied().filter(|it| stated(&[it]).is_some()));
    let ways = FORMATS.into_iter().flat_map(|format| DIRECTIONS.map(|it| [format, it]));
    let ways =
        ways.map(|way| Vec::from_iter(together.iter().copied().chain(way.into_iter().flatten())));
    let mut found = std::iter::once(Vec::new()).chain(ways).find(|options| fits(options))?;
    for option in found.clone() {
        let others = Vec::from_iter(found.iter().copied().filter(|&it| it != option));
        found = if fits(&others) { others } else { found };
    }
    Some(found)
}

/// What to add to the refusal of a count that has this checkpoint.
pub(crate) fn advice(arguments: &[OsString], checkpoint: &Path, run: &Run) -> Option<String> {
    let saved = Summary::read(checkpoint).ok()?.label;
    let options =
        options(&arguments::of_problem(arguments), &saved, run).filter(|it| !it.is_empty())?;
    let words = Vec::from_iter(arguments[1..].iter().map(|word| word.to_string_lossy().into()));
    let command = shlex::try_join(with(&words, &options).iter().map(String::as_str)).ok()?;
    let name = checkpoint.display();
    Some(format!("\n{name} was saved under other defaults; to resume it:\n  backtrail {command}"))
}
