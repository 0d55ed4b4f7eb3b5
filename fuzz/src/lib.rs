//! What the fuzz targets share. A reader may refuse its input, but it may not panic, and on whatever
//! it accepts the fast methods must agree with the plain search.

use std::time::Duration;

use backtrail::Run;
use backtrail_problems::{Error, Goal, InputError, Instance, Job, Method, Style, decode};
use backtrail_view::{Format, Trace};

/// A job that stops soon, on one thread.
pub fn brief_job() -> Job {
    let run = Run::new().max_nodes(20_000).memory(64 << 20).timeout(Duration::from_millis(100));
    let mut job = Job::new(&run);
    job.threads = 1;
    job
}

/// Has `read` turn the text into instances, with its last byte to choose options by, and tries them.
pub fn try_reader<Instances: IntoIterator<Item = Instance>>(
    bytes: &[u8],
    read: impl FnOnce(&str, u8) -> Result<Instances, InputError>,
) {
    let Some((&choice, bytes)) = bytes.split_last() else { return };
    if let Ok(instances) = decode(bytes).and_then(|text| read(&text, choice)) {
        instances.into_iter().take(2).for_each(|instance| try_verbs(&instance));
    }
}

fn try_verbs(instance: &Instance) {
    instance.remarks();
    verified(|job| instance.count(job));
    if let Some(Some(solution)) = verified(|job| instance.solve(job)) {
        instance.data(&solution);
        for style in [Style::Picture, Style::Line, Style::Bits] {
            if let Ok(mut printer) = instance.printer(Some(style), false) {
                printer.print(&solution, &mut Vec::new());
            }
        }
    }
    for goal in [Goal::Best, Goal::Longest] {
        verified(|job| instance.best(goal, job)?.count(job));
    }
    verified(|job| {
        let trace = Trace::new(Format::Json).within(&job.run).max_nodes(20);
        trace.write_with(std::io::sink(), |tracer| instance.trace(true, tracer))
    });
}

fn verified<T>(verb: impl FnOnce(&Job) -> Result<T, Error>) -> Option<T> {
    let mut job = brief_job();
    job.method = Method::Verify;
    let answer = verb(&job);
    assert!(!matches!(answer, Err(Error::Mismatch(_))), "{:?}", answer.err());
    answer.ok()
}
