//! What `merge` prints.

use std::collections::BTreeSet;
use std::path::PathBuf;

use backtrail::{Label, Summary};
use backtrail_problems::MethodId;
use serde_json::json;

use crate::failure::{Answer, Failure};
use crate::legacy;
use crate::output::{Output, remark};

const MOST_COMMANDS: usize = 8;

pub(crate) fn run(files: &[PathBuf], json: bool, output: &Output) -> Result<Answer, Failure> {
    legacy::factor::refuse_unmultiplied(files)?;
    let whole = backtrail::merge(files).map_err(|error| {
        Failure::input(format!("{error}{}", commands_for_missing(files).unwrap_or_default()))
    })?;
    let mut summary = json!({ "status": "complete", "count": whole.counted.to_string() });
    if let Some(optimum) = whole.label.optimum {
        remark(format_args!("optimum: {optimum}"));
        summary["optimum"] = optimum.into();
    }
    if json { output.line(summary) } else { output.line(whole.counted) }?;
    Ok(Answer::Yes)
}

/// The command that makes each missing shard, in the way that most of the others were made.
fn commands_for_missing(files: &[PathBuf]) -> Option<String> {
    let read = files.iter().filter_map(|file| Summary::read(file).ok()).map(|saved| saved.label);
    let mut labels: Vec<_> = read.collect();
    let kind = |label: &Label| {
        let method = label.cut.is_none().then(|| MethodId::of(label).to_string());
        (label.fingerprint.clone(), method, label.cut, label.shard.map(|shard| shard.count()))
    };
    labels.sort_by_cached_key(kind);
    let labels = labels.chunk_by(|a, b| kind(a) == kind(b)).max_by_key(|alike| alike.len())?;
    let label = labels.iter().find(|label| !label.arguments.is_empty()).unwrap_or(&labels[0]);
    let shards = label.shard?.count();
    let present: BTreeSet<_> =
        labels.iter().filter_map(|label| Some(label.shard?.index())).collect();
    let missing: Vec<_> = (1..=shards).filter(|index| !present.contains(index)).collect();
    missing.first()?;

    let arguments = legacy::defaults::restated(label);
    let (problem, key) = match &arguments[..] {
        [] => ("PROBLEM".into(), format!(", with the arguments for {} as PROBLEM", label.problem)),
        arguments => (shlex::try_join(arguments.iter().map(String::as_str)).ok()?, String::new()),
    };
    let cut = label.cut.map_or(String::new(), |depth| format!(" --cut {depth}"));
    let mut text = format!("\nto make what is missing{key}:");
    for index in missing.iter().take(MOST_COMMANDS) {
        text += &format!(
            "\n  backtrail count --method {}{cut} --shard {index}/{shards} \
             --checkpoint shard-{index}-of-{shards}.ckpt {problem}",
            MethodId::of(label)
        );
    }
    Some(if missing.len() > MOST_COMMANDS { text + "\n  and so on" } else { text })
}
