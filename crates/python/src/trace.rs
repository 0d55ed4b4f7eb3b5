//! A trace as text for Python.

use backtrail::Stopped;
use backtrail_problems::Error;
use backtrail_view::{Ending, Format, Summary, Trace};
use pyo3::prelude::*;

use crate::errors::{invalid, raised};
use crate::settings::Settings;

/// The trace, whether it is whole, and the exception for the limit that cut it, if one did.
pub(crate) type Written = (String, bool, Option<PyErr>);

/// `format` is "text", "json" or the name of a file.
pub(crate) fn of(format: &str, deductions: bool, settings: &Settings) -> PyResult<Trace> {
    let format = match format {
        "text" => Format::Text,
        "json" => Format::Json,
        _ => Format::of_file(format.as_ref())
            .ok_or_else(|| invalid(format!("{format}: a trace is a .html, .svg or .dot file")))?,
    };
    let trace = Trace::new(format).within(&settings.job.run).deductions(deductions);
    Ok(settings.max_nodes.into_iter().fold(trace, Trace::max_nodes))
}

pub(crate) fn written(py: Python<'_>, bytes: Vec<u8>, summary: Summary) -> PyResult<Written> {
    let whole = matches!(summary.ending, Ending::Complete);
    let stop = match summary.ending {
        Ending::Stopped(reason) => {
            let stopped = Stopped::<()>::from(reason).with(summary.total.solutions.into());
            Some(raised(py, Error::Stopped(stopped)))
        }
        _ => None,
    };
    Ok((String::from_utf8(bytes)?, whole, stop))
}
