//! What `merge` prints.

use std::path::PathBuf;

use serde_json::json;

use crate::failure::{Answer, Failure};
use crate::output::{Output, remark};

pub(crate) fn run(files: &[PathBuf], json: bool, output: &Output) -> Result<Answer, Failure> {
    let whole = backtrail::merge(files).map_err(|error| Failure::from(&error))?;
    let mut summary = json!({ "status": "complete", "count": whole.counted.to_string() });
    if let Some(optimum) = whole.label.optimum {
        remark(format_args!("optimum: {optimum}"));
        summary["optimum"] = optimum.into();
    }
    if json { output.line(summary) } else { output.line(whole.counted) }?;
    Ok(Answer::Yes)
}
