//! A guide made of a method that merges states, which takes turns with the search.
//!
//! It is asked about the current node, and then about one ancestor after another, until it finds a solution.

use backtrail::{Decision, Outcome, Problem};

use crate::guided::{Guide, Guided, Path};
use crate::portfolio::Turn;
use crate::{Solution, portfolio, variables};

/// A way to tell whether a node of `P` has a solution below it.
pub trait Oracle<P: Problem<Move: PartialEq>>: Clone + Send {
    /// All the work that the search has done.
    fn work_of(search: &P) -> u64;

    /// The work that it takes before its first question.
    fn setting_up(&self) -> u64;

    /// All its own work.
    fn work(&self) -> u64;

    /// Whether it is doing much better than the search would.
    fn is_merging(&self) -> bool;

    /// What the moves of a path decide, or the first of them.
    fn decisions(&mut self, path: &[P::Move]) -> Outcome<Vec<Decision>>;

    /// Starts to look for one solution that makes these decisions.
    fn ask(&mut self, decisions: &[Decision]) -> Outcome<()>;

    /// Goes on with the last question for about this much more work.
    fn answer(&mut self, work: u64) -> Turn;

    fn guide(self, search: P) -> Asking<P, Self> {
        Guided::new(search, Questions { oracle: self, asked: None, witness: None })
    }
}

/// A search that an oracle guides.
pub type Asking<P, O> = Guided<P, Questions<<P as Problem>::Move, O>>;

#[derive(Clone)]
pub struct Questions<M, O> {
    oracle: O,
    /// The path to the node that the oracle was last asked about, and whether it is still thinking.
    asked: Option<(Vec<M>, bool)>,
    /// The last solution that it found.
    witness: Option<Solution>,
}

impl<P: Problem<Move: PartialEq>, O: Oracle<P>> Guide<P> for Questions<P::Move, O> {
    #[inline]
    fn clock(&self, search: &P) -> u64 {
        O::work_of(search)
    }

    #[inline]
    fn patience(&mut self, _: &P) -> u64 {
        self.asked = None;
        portfolio::LONG_TURN.get()
    }

    fn consult(&mut self, search: &mut P, path: &mut Path<P::Move>, waited: u64) -> Outcome<u64> {
        let turn = portfolio::turn_after(waited);
        if O::work_of(search) < self.oracle.setting_up() {
            return Ok(turn);
        }
        let decisions = self.oracle.decisions(&path.moves)?;
        let until = self.oracle.work() + portfolio::share(turn, self.oracle.is_merging()).max(1);
        let (mut depth, mut is_open) = match self.asked.take() {
            None => (decisions.len(), false),
            Some((asked, is_open)) => {
                let shared = asked.iter().zip(&path.moves).take_while(|(a, b)| a == b).count();
                (shared, is_open && shared == asked.len())
            }
        };
        loop {
            let made = |witness: &Solution| {
                decisions.iter().take_while(|&&each| variables::holds(each, witness)).count()
            };
            // So many nodes from the root on are known to have a solution.
            let sound = self.witness.as_ref().map_or(0, |witness| made(witness) + 1);
            depth = depth.max(sound);
            let left = until.saturating_sub(self.oracle.work());
            if depth > decisions.len() || depth >= path.refuted || left == 0 {
                break;
            }
            if !std::mem::replace(&mut is_open, true) {
                self.oracle.ask(&decisions[..depth])?;
            }
            let Some(mut found) = self.oracle.answer(left)? else { break };
            is_open = false;
            match found.pop() {
                Some(witness) => self.witness = Some(witness),
                None => (path.refuted, depth) = (depth, depth.saturating_sub(1)),
            }
        }
        self.asked = Some((path.moves[..depth.min(path.moves.len())].to_vec(), is_open));
        // After a refutation, the next node may well be as empty.
        Ok(if path.is_refuted() && self.oracle.is_merging() { turn / 16 } else { turn })
    }
}
