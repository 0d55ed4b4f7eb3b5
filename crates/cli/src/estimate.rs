//! What `estimate` prints.

use backtrail::Figure;
use backtrail_problems::{Forecast, Instance};
use serde_json::{Value, json};

use crate::failure::{Answer, Failure};
use crate::session::Session;
use crate::units::{duration, rounded, size};

pub(crate) fn run(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    let forecast = instance.estimate(&session.job, session.options.seed.unwrap_or(0))?;
    if session.options.json {
        session.summary(
            instance,
            "complete",
            [("estimate", data(&forecast, session.job.threads))],
        )?;
        return Ok(Answer::Yes);
    }
    session.heading(instance)?;
    let threads = match session.job.threads {
        _ if forecast.exact.is_some() => String::new(),
        1 => " on 1 thread".into(),
        threads => format!(" on {threads} threads"),
    };
    let exact = forecast.exact.as_ref().map(|count| format!("{count} (exact: the count was run)"));
    let time = forecast.seconds.map(|seconds| with_error(seconds, duration) + &threads);
    let rows = [
        ("method", Some(forecast.method.into())),
        ("frontier", forecast.frontier.map(|width| width.to_string())),
        ("nodes", forecast.nodes.map(|nodes| with_error(nodes, rounded))),
        ("solutions", exact.or(forecast.solutions.map(|count| with_error(count, rounded)))),
        ("memory", forecast.memory.map(|bytes| with_error(bytes, size))),
        ("time", time.or(Some("over a second; this method cannot be sampled".into()))),
        ("probes", (forecast.probes > 0).then(|| forecast.probes.to_string())),
    ];
    for (name, text) in rows {
        if let Some(text) = text {
            session.say(format_args!("{name:<10} {text}"))?;
        }
    }
    if forecast.exact.is_none() && forecast.solutions.is_some_and(|count| count.value == 0.0) {
        session.remark("no probe met a solution; there may be some all the same");
    }
    Ok(Answer::Yes)
}

fn with_error(figure: Figure, show: fn(f64) -> String) -> String {
    match figure.error > 0.0 && figure.value.is_finite() {
        true => format!("{} ± {}", show(figure.value), show(figure.error)),
        false => show(figure.value),
    }
}

fn data(forecast: &Forecast, threads: usize) -> Value {
    let figure =
        |figure: Option<Figure>| figure.map(|f| json!({ "value": f.value, "error": f.error }));
    json!({
        "method": forecast.method,
        "nodes": figure(forecast.nodes),
        "solutions": figure(forecast.solutions),
        "seconds": figure(forecast.seconds),
        "threads": threads,
        "probes": forecast.probes,
        "exact": forecast.exact.as_ref().map(ToString::to_string),
        "frontier": forecast.frontier,
        "memory": figure(forecast.memory),
    })
}
