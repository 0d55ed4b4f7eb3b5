//! The share of a search that is done, weighted by the size of its subtrees.
//!
//! Random probes sample the whole tree, each with the number of nodes it stands for. The share done
//! is the weight of those that no longer lie in any remaining piece.

use std::time::Duration;

use fastrand::Rng;
use parking_lot::Mutex;
use web_time::Instant;

use crate::piece::Piece;
use crate::probe::Probe;
use crate::tree::Tree;
use crate::{Count, Run};

pub(crate) const INTERVAL: Duration = Duration::from_millis(250);
/// Probing and weighing may take one part in this many of one thread's time.
const THRIFT: u32 = 128;
const MOST_PROBES: usize = 1 << 16;
const DEEPEST_PROBE: usize = 4096;
const LONGEST_PATH: usize = 48;

pub(crate) struct Gauge {
    run: Run,
    pieces: Vec<Piece>,
    due: Mutex<Instant>,
    samples: Mutex<Samples>,
}

struct Samples {
    rng: Rng,
    taken: usize,
    done: f64,
    /// The path and weight of each probe that ended in work still to do.
    ahead: Vec<(Vec<u64>, f64)>,
}

impl Gauge {
    /// A gauge for a search of `pieces`, if anybody is watching.
    pub(crate) fn new(run: &Run, pieces: &[Piece]) -> Option<Self> {
        run.is_watched().then(|| Self {
            run: run.clone(),
            pieces: pieces.to_vec(),
            due: Mutex::new(Instant::now() + 2 * INTERVAL),
            samples: Mutex::new(Samples {
                rng: Rng::with_seed(0),
                taken: 0,
                done: 0.0,
                ahead: Vec::new(),
            }),
        })
    }

    /// The time between updates for a walk that must be replayed to this depth after each.
    pub(crate) fn interval(&self, depth: usize) -> Duration {
        INTERVAL.max(Duration::from_micros(10 * depth as u64))
    }

    /// Whether the caller is to [update](Self::update) the gauge now. One caller is told so at a time.
    pub(crate) fn claim(&self) -> bool {
        let (mut due, now) = (self.due.lock(), Instant::now());
        let claimed = now >= *due;
        if claimed {
            *due = now + 1000 * INTERVAL;
        }
        claimed
    }

    /// Takes a few more probes and publishes the share done. The problem must be at the root.
    pub(crate) fn update(&self, problem: &mut dyn Tree, left: &[Piece], solutions: Count) {
        let started = Instant::now();
        let samples = &mut *self.samples.lock();
        while samples.taken < MOST_PROBES && started.elapsed() < INTERVAL / THRIFT {
            samples.taken += 1;
            let (mut probe, top) = Probe::open(problem, &self.pieces, &mut samples.rng);
            let mut nodes = if top.is_some() { probe.weight } else { 0.0 };
            while top == Some(true)
                && probe.path.len() < DEEPEST_PROBE
                && self.run.check().is_ok()
                && probe.descend(problem, &mut samples.rng)
            {
                nodes += probe.weight;
            }
            let mut path = probe.close(problem);
            path.truncate(LONGEST_PATH);
            samples.ahead.push((path, nodes.min(f64::MAX / MOST_PROBES as f64)));
        }

        let mut left: Vec<_> = left.iter().map(Piece::numbered).collect();
        left.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let mut remaining = 0.0;
        samples.ahead.retain(|(path, nodes)| {
            let after = left.partition_point(|piece| piece.path <= *path);
            // A cut path may be an ancestor of the place where the next piece starts.
            let ahead = after.checked_sub(1).is_some_and(|at| left[at].contains(path))
                || left.get(after).is_some_and(|piece| piece.path.starts_with(path));
            *if ahead { &mut remaining } else { &mut samples.done } += nodes;
            ahead
        });
        self.run.report_progress(samples.done / (samples.done + remaining).max(1.0), solutions);

        let depth = left.iter().map(|piece| piece.path.len()).max().unwrap_or(0);
        *self.due.lock() = started + self.interval(depth).max(started.elapsed() * THRIFT);
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        self.run.clear_progress();
    }
}
