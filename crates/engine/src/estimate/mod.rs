//! How large a search is, from random tours of its tree.
//!
//! The whole search is tried first. Then come stratified tours, or if one takes too long, Knuth's single descents.

mod figure;
mod tour;

use std::time::Duration;

pub use self::figure::Figure;
use web_time::Instant;

use self::tour::{Sample, Tours};
use crate::piece::Piece;
use crate::pool::{Pool, Task, Worker};
use crate::tally::Tally;
use crate::tree::{Erased, Tree};
use crate::tuned::Kernel;
use crate::walk::{Visitor, Walk};
use crate::walker::Walking;
use crate::{Approach, Count, Meter, Problem, Reason, Run};

/// The whole search is tried for this long first.
const TRIAL: Duration = Duration::from_millis(200);
/// No tour starts after this, unless there have been few.
const LAST_TOUR: Duration = Duration::from_millis(1000);
const QUICK_TOUR: Duration = Duration::from_millis(4);
const FEW_TOURS: usize = 32;
/// A tour is given up here, and the first at the earlier time.
const OVERTIME: Duration = Duration::from_millis(1800);
const FIRST_TOUR: Duration = Duration::from_millis(900);
/// A tour aims to count subtrees of about this many nodes, or this share of the trial's if that is
/// more: a very fast counter reaches its speed only on larger ones.
const SUBTREE: u64 = 2000;
const SUBTREES_IN_TRIAL: u64 = 4000;

/// The size of a search that has not been run. See [`Search::estimate`](crate::Search::estimate).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The nodes that counting would visit.
    pub nodes: Figure,
    /// The solutions it would find.
    pub solutions: Figure,
    /// The seconds it would take, on the search's threads.
    pub seconds: Figure,
    /// How many probes this rests on.
    pub probes: u64,
    /// The count, if the search was so short that it was simply run.
    pub exact: Option<Count>,
}

/// Counts a subtree by walking it.
pub(crate) struct Plain;

impl<P: Problem> Kernel<P> for Plain {
    fn count(&mut self, problem: &mut P, meter: &mut Meter) -> Count {
        let mut tally = Tally::new(());
        if let Ok(mut walk) = Walk::start(problem, &Piece::root(), meter.run()) {
            walk.advance(problem, &mut tally, meter);
            walk.finish(problem);
        }
        tally.collect()
    }
}

/// A problem and the method that would count it.
pub(crate) trait Subject {
    fn tree(&mut self) -> &mut dyn Tree;
    fn approach(&mut self) -> Approach;
    fn weight(&self) -> Count;
    fn count(&mut self, meter: &mut Meter) -> Count;
    /// Lends `work` a worker that counts within `run`.
    fn as_worker(&mut self, run: &Run, work: &dyn Fn(&mut dyn Worker));
}

/// A problem, a kernel, and what makes a task that counts as the kernel does.
pub(crate) struct Counted<'a, P: Problem, K, T> {
    pub(crate) tree: Erased<'a, P>,
    pub(crate) kernel: K,
    pub(crate) task: fn(&Run) -> T,
}

impl<P: Problem, K: Kernel<P>, T: Task + Visitor<P>> Subject for Counted<'_, P, K, T> {
    fn tree(&mut self) -> &mut dyn Tree {
        &mut self.tree
    }

    fn approach(&mut self) -> Approach {
        self.kernel.approach(self.tree.problem)
    }

    fn weight(&self) -> Count {
        self.kernel.weight(self.tree.problem)
    }

    fn count(&mut self, meter: &mut Meter) -> Count {
        self.kernel.count(self.tree.problem, meter)
    }

    fn as_worker(&mut self, run: &Run, work: &dyn Fn(&mut dyn Worker)) {
        work(&mut Walking::new(self.tree.problem, (self.task)(run)));
    }
}

pub(crate) fn estimate(
    subject: &mut dyn Subject,
    pieces: &[Piece],
    (seed, threads): (u64, usize),
    run: &Run,
) -> Result<Estimate, Reason> {
    run.check()?;
    let (started, short) = (Instant::now(), run.trial(TRIAL));
    let pool = Pool::new(&short, pieces.to_vec(), 1);
    subject.as_worker(&short, &|worker| pool.work(0, worker));
    let (counted, tried) = (pool.close(), short.stats());
    run.charge(&short)?;
    let seen = counted.as_ref().unwrap_or_else(|stopped| &stopped.partial).to_f64();
    let seen = [tried.nodes as f64, seen, tried.elapsed.as_secs_f64()];
    if let Ok(count) = counted {
        let [nodes, solutions, seconds] = seen.map(|value| Figure::new(value, 0.0));
        return Ok(Estimate { nodes, solutions, seconds, probes: 0, exact: Some(count) });
    }

    // Rounded, so that a seed leads to the same tours although the speed varies a little.
    let subtree = SUBTREE << (tried.nodes / SUBTREES_IN_TRIAL / SUBTREE).max(1).ilog2().min(8);
    let mut tours = Tours::new(subject, (pieces, subtree, seen[2] / seen[0].max(1.0)), seed, run);
    let mut samples = Vec::<Sample>::new();
    tours.learn(started + FIRST_TOUR)?;
    let mut since = Instant::now();
    while started.elapsed() < if samples.len() < FEW_TOURS { OVERTIME } else { LAST_TOUR } {
        samples.extend(tours.take(started + OVERTIME)?);
        // A wide tour is worth more than as many narrow ones, so they widen while that leaves time for enough.
        let is_quick = samples.len() >= 4 && since.elapsed() < samples.len() as u32 * QUICK_TOUR;
        if is_quick && started.elapsed() < LAST_TOUR / 2 && tours.widen() {
            (samples, since) = (Vec::new(), Instant::now());
        }
    }
    let column = |at: usize| Vec::from_iter(samples.iter().map(|sample| sample[at]));
    let nodes = Figure::of(&column(0), seen[0], true);
    let solutions = Figure::of(&column(1), seen[1], !nodes.is_lower_bound());
    let mut seconds = Figure::of(&column(2), 0.0, !nodes.is_lower_bound());
    // Tours can find most of a short count in its memo, but it did outlast the trial.
    seconds.value = seconds.value.max(seen[2]);
    let seconds = Figure::new(seconds.value / threads as f64, seconds.error / threads as f64);
    Ok(Estimate { nodes, solutions, seconds, probes: samples.len() as u64, exact: None })
}
