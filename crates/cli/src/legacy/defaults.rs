//! The command that goes on with a checkpoint which was saved under another default.
//!
//! Nothing in a checkpoint says how its input was read. So the input is read again in each way that was
//! ever the default, until its fingerprint is the checkpoint's.

use std::ffi::OsString;
use std::path::Path;

use backtrail::{Label, Run, Summary};
use backtrail_problems::Size;

use crate::problems::source;
use crate::{arguments, host};

/// For a problem, by its title: the options that are tried together.
fn former_defaults(problem: &str) -> Option<Vec<String>> {
    let (family, rest) = problem.split_once(' ')?;
    let options: &[&str] = match family {
        "graph" => &["--unweighted"],
        "subgraphs" => &["--unweighted", "--parallel merge", "--ignore-loops"],
        "colouring" => &["--ignore-loops"],
        "maze" => {
            let Size { rows, columns } = rest.split(',').next()?.parse().ok()?;
            &["--from 0,0", &format!("--to {},{}", rows.checked_sub(1)?, columns.checked_sub(1)?)]
        }
        _ => return None,
    };
    Some(options.iter().map(|&option| option.into()).collect())
}

const DIRECTIONS: [Option<&str>; 2] = [None, Some("--undirected")];
const FORMATS: [Option<&str>; 4] =
    [None, Some("--format edges"), Some("--format csv"), Some("--format dimacs")];

/// The arguments with more options. Whatever follows a `--` is no option.
fn with(arguments: &[String], options: &[String]) -> Vec<String> {
    let (before, after) = arguments.split_at(arguments.iter().take_while(|it| *it != "--").count());
    let words = options.iter().flat_map(|option| option.split(' ')).map(String::from);
    before.iter().cloned().chain(words).chain(after.iter().cloned()).collect()
}

/// The fewest options that make the `problem`'s arguments state what was `saved`. `None` if none do.
fn options(problem: &[String], saved: &Label, run: &Run) -> Option<Vec<String>> {
    let stated = |options: &[String]| arguments::problem(&with(problem, options));
    let fits = |options: &[String]| {
        let batch = stated(options).map(|it| host::load_within(run, |run| it.load(run)));
        matches!(batch, Some(Ok(batch)) if batch.instances.iter().any(|it| it.is_saved_as(saved)))
    };
    // Any that the command has already, or that clashes with one that it has, is left out.
    let mut together = former_defaults(&saved.problem)?;
    together.retain(|option| {
        let is_its_flag = |word: &String| word.split('=').next() == option.split(' ').next();
        !problem.iter().any(is_its_flag) && stated(std::slice::from_ref(option)).is_some()
    });
    let ways = FORMATS.into_iter().flat_map(|format| DIRECTIONS.map(|it| [format, it]));
    let ways = ways.map(|way| {
        Vec::from_iter(together.iter().cloned().chain(way.into_iter().flatten().map(String::from)))
    });
    let mut found = std::iter::once(Vec::new()).chain(ways).find(|options| fits(options))?;
    for option in found.clone() {
        let others = Vec::from_iter(found.iter().filter(|it| **it != option).cloned());
        found = if fits(&others) { others } else { found };
    }
    Some(found)
}

/// The arguments that state a stored shard's problem today.
pub(crate) fn restated(saved: &Label) -> Vec<String> {
    // What came through a pipe is not there to be read.
    if saved.arguments.iter().any(|argument| source::is_pipe(argument.as_ref())) {
        return saved.arguments.clone();
    }
    with(&saved.arguments, &options(&saved.arguments, saved, &Run::new()).unwrap_or_default())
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
