//! What `trace` writes.

use std::io::{self, Write};

use backtrail::{Count, Stopped};
use backtrail_problems::{Error, Instance};
use backtrail_view::{Ending, Format, Summary, Trace, Tracer};
use serde_json::json;

use crate::drawing;
use crate::failure::{Answer, Failure};
use crate::output::Output;
use crate::session::Session;

pub(crate) fn run(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    let summary = record(session, instance)?;
    session.output.flush()?;
    let solutions = summary.total.solutions;
    let (status, outcome) = match &summary.ending {
        Ending::Complete => ("complete", vec![("count", solutions.to_string().into())]),
        Ending::Stopped(reason) => {
            let stopped = Stopped::<()>::from(reason.clone()).with(Count::from(solutions));
            return Err(Error::Stopped(stopped).into());
        }
        _ => {
            let notice = summary.cut_notice().unwrap_or_default();
            session.remark(&format!("{notice}; --max-nodes sets another"));
            let at_least = ("at_least", solutions.to_string().into());
            ("stopped", vec![at_least, ("reason", "default-size".into())])
        }
    };
    let figures = [("depths", json!(summary.depths))];
    session.summary(status, outcome.into_iter().chain(figures))?;
    Ok(Answer::Yes)
}

/// Writes the trace, however it ends, to the file or else to standard output.
fn record(session: &Session, instance: &Instance) -> Result<Summary, Failure> {
    let options = &session.options;
    let search =
        |tracer: &mut Tracer| instance.trace(!options.no_prune, tracer).map_err(Failure::from);
    if options.totals {
        let summary = Summary::of(&session.job.run, search)?;
        return if options.json {
            Ok(summary)
        } else {
            session.output.line(&summary).map(|()| summary)
        };
    }
    let format = match &options.output {
        Some(path) => Format::of_file(path).ok_or_else(|| {
            Failure::input(format!("{}: a trace is a .html, .svg or .dot file", path.display()))
        })?,
        None if options.json => Format::Json,
        None => Format::Text,
    };
    let mut trace = Trace::new(format)
        .title(instance.trace_title(!options.no_prune))
        .within(&session.job.run)
        .deductions(options.deductions)
        .coloured(session.colour);
    if let Some(nodes) = options.max_nodes {
        trace = trace.max_nodes(nodes);
    }

    let Some(path) = &options.output else {
        return trace.write_with(Lines(session.output), search);
    };
    let mut bytes = Vec::new();
    let summary = trace.write_with(&mut bytes, search)?;
    drawing::save(path, &bytes)?;
    session.remark(&format!("wrote {} ({summary})", path.display()));
    Ok(summary)
}

/// Standard output, as a writer. It flushes itself, and keeps its first failure for the last flush.
struct Lines<'a>(&'a Output);

impl Write for Lines<'_> {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        let appended = self.0.append(|bytes| bytes.extend_from_slice(lines));
        appended.map(|()| lines.len()).map_err(|_| io::ErrorKind::Other.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::writing("the trace", &error)
    }
}
