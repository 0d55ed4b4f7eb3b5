//! One random tour of a tree, whose nodes each stand for many, so that their weighted sum is unbiased.
//!
//! A single descent (Knuth, 1975) misses the rare branches that hold most of an uneven tree. So nodes are put in
//! *strata* by their depth and their number of children (Chen, 1992), and a tour goes on from a few nodes of each.
//! It does that depth first, as flatPERM does (Prellberg and Krawczyk, 2004): a node that weighs less than its share of
//! what its stratum has in an average tour survives by chance, and then takes that weight. The chances within a stratum
//! are drawn systematically, so the number of survivors hardly varies.
//!
//! A tour that knew nothing of the strata would let far too many survive, so the first ones learn them a few levels
//! at a time.
//!
//! A subtree that is likely to be small is counted and timed with the method that would run. That removes the noise
//! of the deepest levels, and measures the speed on typical work.

use fastrand::Rng;
use foldhash::HashMap;
use web_time::Instant;

use super::Subject;
use crate::piece::Piece;
use crate::probe::{Probe, WIDE};
use crate::{Approach, Meter, Reason, Reservation, Run};

/// Of more moves than this, none is tried to find a node's stratum.
const TRIED: u64 = 32;
/// A subtree is given up at so many times the size that was hoped for.
const OVERSIZE: u64 = 50;
/// So many tours in a row must end above a depth, before the tree is taken to.
const WHOLE_TOURS: u32 = 12;

/// Nodes, solutions and seconds.
pub(super) type Sample = [f64; 3];

#[derive(Clone, Copy, Default)]
struct Stratum {
    /// The weight of all the nodes that tours have met in it.
    met: f64,
    /// The tours that ended above it.
    missed: f64,
    /// The last of those tours, and how far its chances have come towards the next survivor.
    tour: f64,
    credit: f64,
    /// The weight of those that they went on from, and of the nodes below those.
    passed: f64,
    below: f64,
}

/// A node whose children are being visited.
struct Frame {
    stratum: (usize, u64),
    weight: f64,
    /// The tour's nodes before those below it.
    before: f64,
    /// How many nodes had been cut off by then.
    cuts: u64,
    /// The one move to take, if not all, and the weight of each child.
    only: Option<u64>,
    each: f64,
    is_done: bool,
}

pub(super) struct Tours<'a> {
    subject: &'a mut dyn Subject,
    pieces: &'a [Piece],
    /// The nodes of a subtree that is to be counted.
    subtree: u64,
    /// The seconds for a node when the count was tried.
    pace: f64,
    /// Whether each tour is a single descent.
    is_narrow: bool,
    /// How many nodes of a stratum a tour goes on from.
    width: f64,
    taken: f64,
    /// The depth at which each of the first tours ended, and how many nodes they have cut off there.
    horizons: Vec<usize>,
    cuts: u64,
    strata: HashMap<(usize, u64), Stratum>,
    /// The depth from which every stratum's subtrees are small.
    small_from: usize,
    stack: Vec<Frame>,
    sample: Sample,
    rng: Rng,
    meter: Meter,
    memory: Reservation,
}

impl<'a> Tours<'a> {
    pub(super) fn new(
        subject: &'a mut dyn Subject,
        (pieces, subtree, pace): (&'a [Piece], u64, f64),
        seed: u64,
        run: &Run,
    ) -> Self {
        let (is_narrow, taken, horizons, cuts, strata, stack, sample) = Default::default();
        let (rng, meter, memory) = (Rng::with_seed(seed), Meter::new(run), Reservation::empty(run));
        Self {
            subject,
            pieces,
            subtree,
            pace,
            is_narrow,
            width: 1.0,
            small_from: 0,
            taken,
            horizons,
            cuts,
            strata,
            stack,
            sample,
            rng,
            meter,
            memory,
        }
    }

    /// Takes ever deeper tours until one is whole. If that is not done in time, the later ones are single descents.
    pub(super) fn learn(&mut self, until: Instant) -> Result<(), Reason> {
        let (started, mut horizon, mut wholes) = (Instant::now(), 3, 0);
        // A tour may die out by chance, so one that is whole is repeated while that is quick.
        while !self.is_narrow
            && (wholes == 0 || wholes < WHOLE_TOURS && started.elapsed() < (until - started) / 8)
        {
            let cuts = self.cuts;
            self.horizons.push(horizon);
            self.is_narrow = self.take(until)?.is_none();
            (horizon, wholes) = if cuts == self.cuts {
                (horizon, wholes + 1)
            } else {
                (horizon + 3 + horizon / 4, 0)
            };
        }
        self.horizons.push(usize::MAX);
        Ok(())
    }

    /// Doubles the width, unless that would change nothing.
    pub(super) fn widen(&mut self) -> bool {
        self.width *= 2.0;
        !self.is_narrow && self.width < 1e6
    }

    /// `None` if it was given up.
    pub(super) fn take(&mut self, until: Instant) -> Result<Option<Sample>, Reason> {
        (self.sample, self.taken) = ([0.0; 3], self.taken + 1.0);
        let is_large = |it: &Stratum| it.below > self.subtree as f64 * it.passed;
        let large = self.strata.iter().filter(|it| is_large(it.1)).map(|it| it.0.0 + 1).max();
        self.small_from =
            large.filter(|_| self.horizons.last() == Some(&usize::MAX)).unwrap_or(usize::MAX);
        let (probe, top) = Probe::open(self.subject.tree(), self.pieces, &mut self.rng);
        let mut goes_on = true;
        if let Some(is_whole) = top {
            self.visit((probe.path.len(), probe.weight), is_whole, until);
        }
        while let Some(frame) = self.stack.last_mut() {
            let tree = self.subject.tree();
            goes_on = goes_on && Instant::now() < until && self.meter.run().check().is_ok();
            goes_on &= self.is_narrow || frame.each.is_finite();
            if goes_on && !frame.is_done && tree.take(frame.only.unwrap_or(0)) {
                frame.is_done = frame.only.is_some();
                let node = (frame.stratum.0 + 1, frame.each);
                if tree.make() && !self.visit(node, true, until) {
                    self.subject.tree().rise();
                }
            } else if let Some(Frame { stratum, weight, before, cuts, .. }) = self.stack.pop() {
                if cuts == self.cuts && goes_on {
                    self.passed(stratum, weight, self.sample[0] - before);
                }
                if !self.stack.is_empty() {
                    self.subject.tree().rise();
                }
            }
        }
        probe.close(self.subject.tree());
        self.meter.run().check().map(|()| Some(self.sample).filter(|_| goes_on))
    }

    fn add(&mut self, weight: f64, found: Sample) {
        for (sum, found) in self.sample.iter_mut().zip(found) {
            // Zero stays zero under an infinite weight.
            *sum += if found > 0.0 { weight * found } else { 0.0 };
        }
    }

    /// A few nodes cost a counter far more on their own than within a larger subtree, where the count would meet them.
    fn paced(&self, approach: Approach, nodes: f64, seconds: f64) -> f64 {
        let is_few = approach == Approach::Either && nodes < self.subtree as f64;
        if is_few { seconds.min(self.pace * nodes.max(1.0)) } else { seconds }
    }

    fn passed(&mut self, stratum: (usize, u64), weight: f64, below: f64) {
        let own = self.strata.entry(stratum).or_default();
        (own.passed, own.below) = (own.passed + weight, own.below + below);
    }

    /// Takes the current node into the sample. Returns whether it has put that on the stack.
    fn visit(&mut self, (depth, mut weight): (usize, f64), is_whole: bool, until: Instant) -> bool {
        if self.horizons.last().is_some_and(|&it| depth >= it) {
            self.cuts += 1;
            return false;
        }
        let approach = if is_whole { self.subject.approach() } else { Approach::Descend };
        let is_solution = self.subject.tree().is_solution();
        let solutions = if is_solution { self.subject.weight().to_f64() } else { 0.0 };
        let since = Instant::now();
        let (all, only) = if is_whole { self.children() } else { (0, None) };
        let seconds = self.paced(approach, 1.0, since.elapsed().as_secs_f64());
        self.add(weight, [f64::from(depth > 0), solutions, 0.0]);
        if all == 0 && approach != Approach::Whole {
            self.add(weight, [0.0, 0.0, seconds]);
            return false;
        }

        // Large numbers of children share their strata, eight to each doubling.
        let stratum = (depth, if self.is_narrow { 0 } else { (all as f64).to_bits() >> 49 });
        let missed = self.horizons.partition_point(|&it| it <= depth);
        let mean = |it: &Stratum| it.met / (self.taken - it.missed);
        // On new levels, a stratum is likely to weigh no less than its like on the last of the old.
        let is_new = self
            .horizons
            .get(missed)
            .is_some_and(|it| *it < usize::MAX && Some(it) == self.horizons.last());
        let old = self.horizons[..missed].last().filter(|_| is_new);
        let floor = old.and_then(|it| self.strata.get(&(it - 1, stratum.1))).map_or(0.0, mean);
        let own = self.strata.entry(stratum).or_default();
        (own.met, own.missed) = (own.met + weight, missed as f64);
        let (usual, is_small) = (mean(own).max(floor) / self.width, depth >= self.small_from);
        if !self.is_narrow && weight < usual {
            if std::mem::replace(&mut own.tour, self.taken) != self.taken {
                own.credit = self.rng.f64();
            }
            own.credit += weight / usual;
            if own.credit < 1.0 {
                return false;
            }
            (own.credit, weight) = (own.credit - 1.0, usual);
        }
        let is_counted = approach == Approach::Whole || approach == Approach::Either && is_small;
        if is_counted && let Some([nodes, found, seconds]) = self.count_subtree(until) {
            self.add(weight, [nodes, found - solutions, self.paced(approach, nodes, seconds)]);
            self.passed(stratum, weight, weight * nodes);
            return false;
        }
        self.add(weight, [0.0, 0.0, seconds]);
        let bytes = self.strata.len() * 128 + self.stack.len() * 2 * size_of::<Frame>();
        if bytes > self.memory.bytes() && self.memory.resize(2 * bytes).is_err() {
            return false;
        }
        self.subject.tree().open();
        let (before, each) = (self.sample[0], weight * only.map_or(1.0, |_| all as f64));
        self.stack.push(Frame {
            stratum,
            weight,
            before,
            cuts: self.cuts,
            only,
            each,
            is_done: false,
        });
        true
    }

    /// The current node's number of children, and a random one if only that is to be visited. Of many moves, each is
    /// taken for a child.
    fn children(&mut self) -> (u64, Option<u64>) {
        let tree = self.subject.tree();
        match tree.open() {
            Some(moves) if moves > WIDE => return (moves, Some(self.rng.u64(..moves))),
            Some(moves) if moves > TRIED && !self.is_narrow => return (moves, None),
            _ => {}
        }
        let (mut chosen, mut accepted, mut number) = (None, 0, 0);
        while tree.take(0) && self.meter.tick(0) {
            if tree.accepts() {
                accepted += 1;
                chosen = if self.rng.u64(..accepted) == 0 { Some(number) } else { chosen };
            }
            number += 1;
        }
        (accepted, chosen.filter(|_| self.is_narrow))
    }

    fn count_subtree(&mut self, until: Instant) -> Option<Sample> {
        self.meter.allow(Some(until), OVERSIZE * self.subtree);
        let (before, since) = (self.meter.book(), Instant::now());
        let count = self.subject.count(&mut self.meter);
        let (seconds, nodes) = (since.elapsed().as_secs_f64(), self.meter.book() - before);
        let finished = !self.meter.is_interrupted();
        self.meter.allow(None, u64::MAX);
        finished.then(|| [nodes as f64, count.to_f64(), seconds])
    }
}
