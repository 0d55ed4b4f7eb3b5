//! Random descents, after Knuth (1975): a node reached with probability 1/w stands for w nodes.

use std::sync::Arc;

use fastrand::Rng;

use crate::Problem;
use crate::piece::{ALL, Case, Piece};
use crate::tree::{Erased, Tree};

/// With more children than this, one is drawn without trying the others.
pub(crate) const WIDE: u64 = 1024;

/// Seeded random descents, for sizing a tree without reading a clock.
///
/// [`Search::estimate`](crate::Search::estimate) is the complete estimator. This is its first step,
/// for a choice between methods that must be the same on every machine.
#[derive(Debug)]
#[doc(hidden)]
pub struct Prober(Rng);

impl Prober {
    /// The same seed gives the same descents.
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// Descends to a leaf, and goes back. At each node `visit` hears how many nodes it stands for and
    /// how many moves it has, and says whether to go on.
    pub fn descend<P: Problem>(
        &mut self,
        problem: &mut P,
        mut visit: impl FnMut(f64, u64) -> bool,
    ) {
        self.descend_in(&mut Erased::new(problem), &mut visit);
    }

    fn descend_in(&mut self, problem: &mut dyn Tree, visit: &mut dyn FnMut(f64, u64) -> bool) {
        let mut probe = Probe::new(1.0);
        loop {
            let weight = probe.weight;
            let has_child = probe.descend(problem, &mut self.0);
            if !(visit(weight, probe.moves) && has_child) {
                break;
            }
        }
        probe.close(problem);
    }
}

/// One descent from the root. It must be [closed](Self::close) to take the problem back there.
pub(crate) struct Probe {
    pub(crate) path: Vec<u64>,
    /// How many nodes the current one stands for.
    pub(crate) weight: f64,
    /// How many moves the last descent chose from.
    moves: u64,
    case: Option<Arc<Case>>,
}

impl Probe {
    fn new(weight: f64) -> Self {
        Self { path: Vec::new(), weight, moves: 0, case: None }
    }

    /// Goes to the top of one of `pieces`, which are the root or a shard's. Says whether it stands
    /// on a node of that piece, and if so whether the node's children belong to the piece too.
    pub(crate) fn open(
        problem: &mut dyn Tree,
        pieces: &[Piece],
        rng: &mut Rng,
    ) -> (Self, Option<bool>) {
        let mut probe = Self::new(pieces.len() as f64);
        let Some(piece) = rng.choice(pieces) else { return (probe, None) };
        let mut parents = piece.path[..piece.floor].iter();
        probe.case.clone_from(&piece.case);
        let is_entered = Case::enter(piece.case.as_deref(), problem);
        let top = if !(is_entered && parents.all(|&index| probe.go(problem, index))) {
            None
        } else if let Some(&start) = piece.path.get(piece.floor) {
            probe.weight *= (piece.end - start) as f64;
            probe.go(problem, rng.u64(start..piece.end)).then_some(true)
        } else {
            Some(piece.end == ALL)
        };
        (probe, top)
    }

    /// Moves to a random accepted child, if there is one.
    pub(crate) fn descend(&mut self, problem: &mut dyn Tree, rng: &mut Rng) -> bool {
        if let Some(moves) = problem.open().filter(|&moves| moves > WIDE) {
            (self.weight, self.moves) = (self.weight * moves as f64, moves);
            return self.go(problem, rng.u64(..moves));
        }
        let (mut accepted, mut chosen) = (0, None);
        self.moves = 0;
        while problem.take(0) {
            if problem.accepts() {
                accepted += 1;
                if rng.u64(..accepted) == 0 {
                    problem.choose();
                    chosen = Some(self.moves);
                }
            }
            self.moves += 1;
        }
        self.weight *= accepted.max(1) as f64;
        chosen = chosen.filter(|_| problem.descend());
        self.path.extend(chosen);
        chosen.is_some()
    }

    /// Returns where it got to, as a [numbered](Piece::numbered) path.
    pub(crate) fn close(self, problem: &mut dyn Tree) -> Vec<u64> {
        self.path.iter().for_each(|_| problem.rise());
        Case::leave(self.case.as_deref(), problem);
        Piece { case: self.case, ..Piece::node(self.path) }.numbered().path
    }

    fn go(&mut self, problem: &mut dyn Tree, child: u64) -> bool {
        let is_accepted = problem.go(child);
        self.path.extend(is_accepted.then_some(child));
        is_accepted
    }
}
