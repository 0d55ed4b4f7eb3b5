//! How large a search is, from random probes.
//!
//! A probe descends at random, as in Knuth's estimator, until subtrees are small, and then counts
//! and times one for real with the method that would run. That removes the noise of the deepest
//! levels, where most descents die, and measures the speed on typical work.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::piece::Piece;
use crate::pool::{Pool, Task, Worker};
use crate::probe::Probe;
use crate::tally::Tally;
use crate::tree::{Erased, Tree};
use crate::tuned::Kernel;
use crate::walk::{Visitor, Walk};
use crate::walker::Walking;
use crate::{Approach, Count, Meter, Problem, Reason, Run};

/// The whole search is tried for this long first.
const TRIAL: Duration = Duration::from_millis(200);
/// Probes come in rounds that double, and no round starts after this.
const LAST_ROUND: Duration = Duration::from_millis(650);
/// A round is cut short here.
const OVERTIME: Duration = Duration::from_millis(1500);
/// A probe aims to count a subtree of about this many nodes, or this share of the trial's if that is
/// more: a very fast counter reaches its speed only on larger ones.
const SUBTREE: u64 = 2000;
const SUBTREES_IN_TRIAL: u64 = 4000;
/// It gives up on a subtree so many times larger.
const OVERSIZE: u64 = 50;

/// An estimated quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The mean over the probes; infinite past the range of a float.
    pub value: f64,
    /// Its standard error. On a very uneven tree both tend to be too low.
    pub error: f64,
}

impl Figure {
    /// A value with its standard error.
    pub fn new(value: f64, error: f64) -> Self {
        Self { value, error }
    }
}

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

/// Nodes, solutions and seconds.
type Sample = [f64; 3];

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

pub(crate) struct Estimator<'a> {
    subject: &'a mut dyn Subject,
    meter: Meter,
    rng: Rng,
    started: Instant,
    /// The nodes of a subtree that is to be counted.
    subtree: u64,
    /// For each depth, the weight of the probes that reached it, and of the nodes they saw below.
    profile: Vec<(f64, f64)>,
}

impl<'a> Estimator<'a> {
    pub(crate) fn new(subject: &'a mut dyn Subject, seed: u64, run: &Run) -> Self {
        let (meter, rng) = (Meter::new(run), Rng::with_seed(seed));
        Self { subject, meter, rng, started: Instant::now(), subtree: SUBTREE, profile: Vec::new() }
    }

    pub(crate) fn estimate(mut self, pieces: &[Piece], threads: usize) -> Result<Estimate, Reason> {
        let run = self.meter.run().clone();
        run.check()?;
        let short = run.trial(TRIAL);
        let pool = Pool::new(&short, pieces.to_vec(), 1);
        self.subject.as_worker(&short, &|worker| pool.work(0, worker));
        let counted = pool.close().ok();
        run.charge(&short)?;
        if let Some(count) = counted {
            let sure = |value| Figure { value, error: 0.0 };
            return Ok(Estimate {
                nodes: sure(short.stats().nodes as f64),
                solutions: sure(count.to_f64()),
                seconds: sure(short.stats().elapsed.as_secs_f64()),
                probes: 0,
                exact: Some(count),
            });
        }

        // Rounded, so that a seed leads to the same probes although the speed varies a little.
        self.subtree =
            SUBTREE << (short.stats().nodes / SUBTREES_IN_TRIAL / SUBTREE).max(1).ilog2().min(8);
        let mut samples: Vec<Sample> = Vec::new();
        while samples.is_empty() || self.started.elapsed() < LAST_ROUND {
            let depth = self.depth_of_small_subtrees();
            for _ in 0..samples.len().max(8) {
                samples.push(self.probe(pieces, depth));
                run.check()?;
                if self.started.elapsed() > OVERTIME {
                    break;
                }
            }
        }
        let mut seconds = figure(samples.iter().map(|sample| sample[2] / threads as f64));
        // Probes can find most of a short count in its memo, but it did outlast the trial.
        seconds.value = seconds.value.max(TRIAL.as_secs_f64() / threads as f64);
        Ok(Estimate {
            nodes: figure(samples.iter().map(|sample| sample[0])),
            solutions: figure(samples.iter().map(|sample| sample[1])),
            seconds,
            probes: samples.len() as u64,
            exact: None,
        })
    }

    fn depth_of_small_subtrees(&self) -> usize {
        let small = |&(reached, below): &(f64, f64)| below <= self.subtree as f64 * reached;
        self.profile.iter().position(small).unwrap_or(self.profile.len().max(1) * 2)
    }

    fn probe(&mut self, pieces: &[Piece], small_from: usize) -> Sample {
        let (mut probe, mut here) = Probe::open(self.subject.tree(), pieces, &mut self.rng);
        let mut sample = [0.0; 3];
        // The depth and weight of each node passed, and the nodes that it alone accounts for.
        let mut passed = Vec::new();
        while let Some(whole) = here {
            let (depth, weight, since) = (probe.path.len(), probe.weight, Instant::now());
            let approach = if whole { self.subject.approach() } else { Approach::Descend };
            let counted = match approach {
                Approach::Descend => None,
                Approach::Either if depth < small_from || self.profile.is_empty() => None,
                _ => self.count_subtree(),
            };
            let found = counted.unwrap_or_else(|| {
                let solutions = if self.subject.tree().is_solution() {
                    self.subject.weight().to_f64()
                } else {
                    0.0
                };
                let since = since.max(Instant::now());
                let going = whole && self.started.elapsed() < 2 * OVERTIME && self.meter.tick(0);
                here = (going && probe.descend(self.subject.tree(), &mut self.rng)).then_some(true);
                [f64::from(depth > 0), solutions, since.elapsed().as_secs_f64()]
            });
            for (sum, found) in sample.iter_mut().zip(found) {
                // Zero stays zero under an infinite weight.
                *sum += if found > 0.0 { weight * found } else { 0.0 };
            }
            passed.push((depth, weight, weight * found[0].max(1.0)));
            if counted.is_some() || self.meter.run().check().is_err() {
                break;
            }
        }
        probe.close(self.subject.tree());

        let mut below = 0.0;
        for (depth, weight, nodes) in passed.into_iter().rev() {
            if self.profile.len() <= depth {
                self.profile.resize(depth + 1, (0.0, f64::MIN_POSITIVE));
            }
            below += nodes;
            self.profile[depth].0 += weight;
            self.profile[depth].1 += below;
        }
        sample
    }

    fn count_subtree(&mut self) -> Option<Sample> {
        self.meter.allow(Some(self.started + OVERTIME), OVERSIZE * self.subtree);
        let (before, since) = (self.meter.book(), Instant::now());
        let count = self.subject.count(&mut self.meter);
        let (seconds, nodes) = (since.elapsed().as_secs_f64(), self.meter.book() - before + 1);
        let finished = !self.meter.is_interrupted();
        self.meter.allow(None, u64::MAX);
        finished.then(|| [nodes as f64, count.to_f64(), seconds])
    }
}

fn figure(samples: impl ExactSizeIterator<Item = f64> + Clone) -> Figure {
    let n = samples.len() as f64;
    let value: f64 = samples.clone().map(|sample| sample / n).sum();
    if value == 0.0 || value.is_infinite() {
        return Figure { value, error: value };
    }
    // Relative deviations, whose squares cannot overflow.
    let squares: f64 = samples.map(|sample| (sample / value - 1.0).powi(2)).sum();
    let relative = if n > 1.0 { (squares / (n - 1.0) / n).sqrt() } else { 1.0 };
    Figure { value, error: value * relative }
}
