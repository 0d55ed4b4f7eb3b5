//! What `sample`, `marginals` and `count --histogram` print.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use backtrail::Count;
use backtrail_problems::Instance;
use serde_json::json;
use web_time::Instant;

use crate::answers::{WEIGHTED, none, tally};
use crate::drawing;
use crate::failure::{Answer, Failure};
use crate::session::{Session, json_of};

/// An answer that is written in this time is written whole, whatever stop has come meanwhile.
const BRIEF: Duration = Duration::from_millis(50);

/// Writes the parts of an answer, which may take far longer than finding it did.
fn write_each<T>(
    session: &mut Session,
    parts: &[T],
    mut write: impl FnMut(&mut Session, &T) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let started = Instant::now();
    parts.iter().try_for_each(|part| {
        if started.elapsed() > BRIEF {
            session.job.run.check()?;
        }
        write(session, part)
    })
}

pub(crate) fn sample(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    let mut printer = session.printer(instance)?;
    session.options.output.as_deref().map(drawing::check).transpose()?;
    let seed = session.options.seed.unwrap_or_else(|| {
        // Short enough to type, and exact in any reader of JSON.
        let seed = RandomState::new().hash_one(()) >> 24;
        session.remark(&format!("seed: {seed}"));
        seed
    });
    let watcher = session.watch();
    let samples =
        instance.sample(session.options.samples.unwrap_or(1) as usize, seed, &session.job);
    drop(watcher);
    let samples = samples.map_err(Failure::from).inspect_err(|failure| {
        if matches!(failure, Failure::Stopped(_)) {
            session.remark(
                "a uniform sample needs a count; `solve --seed S` varies a solution without one",
            );
        }
    })?;
    session.heading(instance)?;
    write_each(session, &samples, |session, it| session.show(instance, &mut printer, it))?;
    session.summary("complete", [("samples", samples.len().into()), ("seed", seed.into())])?;
    match (samples.first(), &session.options.output) {
        (None, _) => none(session),
        (Some(sample), Some(path)) => drawing::write(path, instance, sample).map(|()| Answer::Yes),
        _ => Ok(Answer::Yes),
    }
}

pub(crate) fn marginals(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    session.options.output.as_deref().map(drawing::check).transpose()?;
    if session.options.forced {
        return forced(session, instance);
    } else if instance.has_weights() {
        return weighted_marginals(session, instance);
    }
    let watcher = session.watch();
    let marginals = instance.marginals(&session.job)?;
    drop(watcher);
    session.heading(instance)?;
    write_each(session, &marginals.counts, |session, (decision, count)| {
        let (name, count) = (instance.decision_name(*decision), count.to_string());
        session.entry(json!({ "decision": name, "count": count }), format_args!("{name} {count}"))
    })?;
    session.summary("complete", [tally(session, &marginals.total, true)])?;
    if marginals.total.is_zero() {
        return none(session);
    }
    session.illustrate(instance, || instance.heat_map(&marginals)).map(|()| Answer::Yes)
}

fn weighted_marginals(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    let watcher = session.watch();
    let marginals = instance.weighted_marginals(&session.job)?;
    // Weights may be 0, or cancel.
    let is_solvable = !marginals.total.is_zero() || instance.solve(&session.job)?.is_some();
    drop(watcher);
    write_each(session, &marginals.weights, |session, (decision, weight)| {
        let (name, weight) = (instance.decision_name(*decision), weight.to_string());
        session
            .entry(json!({ "decision": name, WEIGHTED: weight }), format_args!("{name} {weight}"))
    })?;
    session.summary("complete", [(WEIGHTED, marginals.total.to_string().into())])?;
    if !is_solvable {
        return none(session);
    } else if marginals.total.is_zero() {
        session.remark("the weights of the solutions add up to 0");
    }
    session.illustrate(instance, || instance.weighted_heat_map(&marginals)).map(|()| Answer::Yes)
}

fn forced(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    let forced = instance.forced(&session.job)?;
    session.heading(instance)?;
    let Some(forced) = forced else {
        session.summary("complete", [tally(session, 0, true)])?;
        return none(session);
    };
    for name in forced.iter().map(|&decision| instance.decision_name(decision)) {
        session.entry(json!({ "decision": name }), &name)?;
    }
    session.summary("complete", [tally(session, 1, false)])?;
    session.illustrate(instance, || instance.decisions_scene(&forced)).map(|()| Answer::Yes)
}

pub(crate) fn histogram(session: &mut Session, instance: &Instance) -> Result<Answer, Failure> {
    session.options.output.as_deref().map(drawing::check).transpose()?;
    let watcher = session.watch();
    let histogram = instance.histogram(&session.job)?;
    drop(watcher);
    session.heading(instance)?;
    write_each(session, &histogram, |session, (value, count)| {
        session.entry(
            format_args!(r#"{{"value":{},"count":"{count}"}}"#, json_of(instance, value)),
            format_args!("{} {count}", instance.value_text(value)),
        )
    })?;
    let total: Count = histogram.iter().map(|bar| bar.1.clone()).sum();
    session.summary("complete", [tally(session, total, true)])?;
    if let Some(path) = &session.options.output {
        drawing::save(path, instance.histogram_svg(&histogram).as_bytes())?;
    }
    Ok(Answer::Yes)
}
