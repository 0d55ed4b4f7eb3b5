//! What `estimate` prints.

use backtrail::Figure;
use backtrail_problems::{Estimate, Instance};
use serde_json::{Value, json};

use crate::failure::{Answer, Failure};
use crate::session::Session;
use crate::units::{duration, rounded, size};

pub(crate) fn run(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    let estimate = instance.estimate(&session.job, session.options.seed.unwrap_or(0))?;
    if session.options.json {
        session.summary("complete", [("estimate", data(&estimate, session.job.threads))])?;
        return Ok(Answer::Yes);
    }
    session.heading(instance)?;
    let threads = match session.job.threads {
        _ if estimate.exact.is_some() => String::new(),
        1 => " on 1 thread".into(),
        threads => format!(" on {threads} threads"),
    };
    let exact = estimate.exact.as_ref().map(|count| format!("{count} (exact: the count was run)"));
    let time = estimate.seconds.map(|seconds| with_error(seconds, duration) + &threads);
    let rows = [
        ("method", Some(estimate.method.into())),
        ("frontier", estimate.frontier.map(|width| width.to_string())),
        ("nodes", estimate.nodes.map(|nodes| with_error(nodes, rounded))),
        ("solutions", exact.or(estimate.solutions.map(|count| with_error(count, rounded)))),
        ("memory", estimate.memory.map(|bytes| with_error(bytes, size))),
        ("time", time.or(Some("over a second; this method cannot be sampled".into()))),
        ("probes", (estimate.probes > 0).then(|| estimate.probes.to_string())),
    ];
    for (name, text) in rows {
        if let Some(text) = text {
            session.say(format_args!("{name:<10} {text}"))?;
        }
    }
    if estimate.exact.is_none() && estimate.solutions.is_some_and(|count| count.value == 0.0) {
        session.remark("no probe met a solution; there may be some all the same");
    } else if estimate.solutions.is_some_and(|count| count.is_lower_bound()) {
        session.remark("the probes disagree too much for an estimate; the truth may be far more");
    }
    Ok(Answer::Yes)
}

fn with_error(figure: Figure, show: fn(f64) -> String) -> String {
    match figure.error > 0.0 && figure.value.is_finite() {
        true if figure.is_lower_bound() => format!("at least {}", show(figure.value)),
        true => format!("{} ± {}", show(figure.value), show(figure.error)),
        false => show(figure.value),
    }
}

fn data(estimate: &Estimate, threads: usize) -> Value {
    let figure = |figure: Option<Figure>| {
        let known = figure.filter(|figure| figure.value.is_finite());
        known.map(|figure| json!({ "value": figure.value, "error": figure.error }))
    };
    json!({
        "method": estimate.method,
        "nodes": figure(estimate.nodes),
        "solutions": figure(estimate.solutions),
        "seconds": figure(estimate.seconds),
        "threads": threads,
        "probes": estimate.probes,
        "exact": estimate.exact.as_ref().map(ToString::to_string),
        "frontier": estimate.frontier,
        "memory": figure(estimate.memory),
    })
}
