//! Random descents, after Knuth (1975): a node reached with probability 1/w stands for w nodes.

use fastrand::Rng;

use crate::Problem;
use crate::piece::{ALL, Piece};

/// With more children than this, one is drawn without trying the others.
const WIDE: u64 = 1024;

/// One descent from the root. It must be [closed](Self::close) to take the problem back there.
pub(crate) struct Probe<P: Problem> {
    made: Vec<P::Move>,
    pub(crate) path: Vec<u64>,
    /// How many nodes the current one stands for.
    pub(crate) weight: f64,
}

impl<P: Problem> Probe<P> {
    /// Goes to the top of one of `pieces`, which are the root or a shard's. Says whether it stands
    /// on a node of that piece, and if so whether the node's children belong to the piece too.
    pub(crate) fn open(problem: &mut P, pieces: &[Piece], rng: &mut Rng) -> (Self, Option<bool>) {
        let mut probe = Self { made: Vec::new(), path: Vec::new(), weight: pieces.len() as f64 };
        let Some(piece) = rng.choice(pieces) else { return (probe, None) };
        let mut parents = piece.path[..piece.floor].iter();
        let top = if !parents.all(|&index| probe.go(problem, index)) {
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
    pub(crate) fn descend(&mut self, problem: &mut P, rng: &mut Rng) -> bool {
        let moves = problem.moves().into_iter();
        let (fewest, most) = moves.size_hint();
        if fewest as u64 > WIDE && most == Some(fewest) {
            self.weight *= fewest as f64;
            return self.go(problem, rng.u64(..fewest as u64));
        }
        let (mut accepted, mut chosen) = (0, None);
        for (index, m) in (0..).zip(moves) {
            if problem.make(m) {
                problem.undo(m);
                accepted += 1;
                if rng.u64(..accepted) == 0 {
                    chosen = Some((index, m));
                }
            }
        }
        self.weight *= accepted.max(1) as f64;
        chosen.is_some_and(|(index, m)| self.make(problem, index, m))
    }

    pub(crate) fn close(mut self, problem: &mut P) -> Vec<u64> {
        self.made.drain(..).rev().for_each(|m| problem.undo(m));
        self.path
    }

    fn go(&mut self, problem: &mut P, index: u64) -> bool {
        let m = problem.moves().into_iter().nth(index as usize);
        m.is_some_and(|m| self.make(problem, index, m))
    }

    fn make(&mut self, problem: &mut P, index: u64, m: P::Move) -> bool {
        let accepted = problem.make(m);
        if accepted {
            self.made.push(m);
            self.path.push(index);
        }
        accepted
    }
}
