//! A model's search in its presentation's own words, with the reason for each step.

mod candidates;
mod checking;
mod conflicts;
mod propagating;
mod reasons;
mod sums;
mod words;

use backtrail::Outcome;
use backtrail_cp::compile;
use backtrail_cp::propagation::deducer::Deducer;
use backtrail_cp::task::Task;
use backtrail_view::Tracer;

use self::checking::Checking;
use self::propagating::Propagating;
use self::words::Words;
use super::Wording;

/// Has `tracer` follow the plain search, or else the search that only checks.
pub(super) fn follow(
    task: &Task,
    presentation: &dyn Wording,
    prune: bool,
    tracer: &mut Tracer,
) -> Outcome<()> {
    let (run, words) = (tracer.run().clone(), Words::new(task.network, presentation));
    let (search, obstacle) = (task.search(&run)?.rooted()?, presentation.obstacle());
    let obstacle = obstacle.map(|obstacle| (obstacle.reason, obstacle.places));
    if !prune {
        let checking = Checking::new(task, search, words, &run);
        if let Some((reason, places)) = obstacle.or_else(|| checking.refutation()) {
            tracer.refute(reason, places);
        }
        return tracer.follow(checking);
    }
    let compiled = compile::with_sources(task.model, &run)?;
    let deducer = Deducer::new(&compiled, task.restrictions(), &run)?;
    let propagating = Propagating::new(search, deducer, words, obstacle.is_some());
    if let Some((reason, places)) = obstacle.or_else(|| propagating.refutation()) {
        tracer.refute(reason, places);
    }
    tracer.follow(propagating)
}
