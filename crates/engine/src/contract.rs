//! Testing a [`Problem`] against the rules that the engine relies on.

use std::fmt::Debug;

use fastrand::Rng;

use crate::Problem;

/// Attempts spent in search order, and again in random order, which reaches the far side of a large
/// tree.
const ATTEMPTS: usize = 20_000;
const RESTARTS: usize = 40;
const MOVES_COMPARED: usize = 256;

/// A broken rule, with the moves that show it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault}\n  moves:  [{}]\n  before: {before}\n  after:  {after}", moves.join(", "))]
#[non_exhaustive]
pub struct Violation {
    /// The rule that was broken, in words.
    pub fault: &'static str,
    /// The moves from the root, ending with the one at fault.
    pub moves: Vec<String>,
    /// The state as it should have stayed.
    pub before: String,
    /// The state as it was found.
    pub after: String,
}

/// Everything that can be seen of a node.
#[derive(Debug, PartialEq)]
struct Sight<S> {
    state: S,
    is_solution: bool,
    moves: Vec<String>,
}

struct Node<P: Problem, S> {
    sight: Sight<S>,
    untried: Vec<P::Move>,
}

/// Checks that `undo` restores the state, that a refused `make` changes nothing, and that `moves` is
/// repeatable, over a fixed sample of some 40,000 attempts. Call it from your own tests.
///
/// `state` copies out whatever must be restored: `Clone::clone`, or the fields that are not scratch
/// space.
///
/// ```
/// # use backtrail::{Problem, check_contract};
/// #[derive(Clone, Debug, PartialEq)]
/// struct Climb(u32);
///
/// impl Problem for Climb {
///     # type Move = u32;
///     # type Moves = [u32; 2];
///     # type Solution = ();
///     # fn moves(&mut self) -> [u32; 2] { [1, 2] }
///     # fn is_solution(&self) -> bool { self.0 == 5 }
///     # fn solution(&self) {}
///     fn make(&mut self, steps: u32) -> bool {
///         self.0 += steps; // wrong: this stays when the move is refused
///         self.0 <= 5
///     }
///     fn undo(&mut self, steps: u32) {
///         self.0 -= steps;
///     }
/// }
///
/// let violation = check_contract(Climb(0), Clone::clone).unwrap_err();
/// assert_eq!(violation.fault, "a refused make changed the state");
/// ```
pub fn check_contract<P, S>(mut problem: P, state: impl Fn(&P) -> S) -> Result<(), Violation>
where
    P: Problem<Move: Debug>,
    S: PartialEq + Debug,
{
    let mut checker = Checker { problem: &mut problem, state, made: Vec::new() };
    if checker.explore(ATTEMPTS, None)? {
        return Ok(());
    }
    let mut rng = Rng::with_seed(0);
    (0..RESTARTS).try_for_each(|_| checker.explore(ATTEMPTS / RESTARTS, Some(&mut rng)).map(drop))
}

struct Checker<'a, P: Problem, F> {
    problem: &'a mut P,
    state: F,
    made: Vec<P::Move>,
}

impl<P: Problem<Move: Debug>, S: PartialEq + Debug, F: Fn(&P) -> S> Checker<'_, P, F> {
    /// Returns whether it saw the whole tree.
    fn explore(&mut self, attempts: usize, mut rng: Option<&mut Rng>) -> Result<bool, Violation> {
        let mut left = attempts;
        let mut stack = vec![self.open(&mut rng)?];
        while let Some(node) = stack.last_mut() {
            if let Some(m) = node.untried.pop().filter(|_| left > 0) {
                left -= 1;
                self.made.push(m);
                if self.problem.make(m) {
                    stack.push(self.open(&mut rng)?);
                    continue;
                }
                self.expect(&node.sight, "a refused make changed the state")?;
            } else {
                stack.pop();
                if let (Some(parent), Some(&m)) = (stack.last(), self.made.last()) {
                    self.problem.undo(m);
                    self.expect(&parent.sight, "undo did not restore the state")?;
                }
            }
            self.made.pop();
        }
        Ok(left > 0)
    }

    fn open(&mut self, rng: &mut Option<&mut Rng>) -> Result<Node<P, S>, Violation> {
        let sight = self.look();
        self.expect(&sight, "asking for the moves again gave another answer")?;
        let mut untried: Vec<_> = self.problem.moves().into_iter().take(ATTEMPTS).collect();
        match rng {
            Some(rng) => rng.shuffle(&mut untried),
            None => untried.reverse(),
        }
        Ok(Node { sight, untried })
    }

    fn look(&mut self) -> Sight<S> {
        let moves = self.problem.moves().into_iter().take(MOVES_COMPARED);
        let moves = moves.map(|m| format!("{m:?}")).collect();
        Sight { state: (self.state)(self.problem), is_solution: self.problem.is_solution(), moves }
    }

    fn expect(&mut self, before: &Sight<S>, fault: &'static str) -> Result<(), Violation> {
        let after = self.look();
        if after == *before {
            return Ok(());
        }
        let moves = self.made.iter().map(|m| format!("{m:?}")).collect();
        let (before, after) = if after.state == before.state {
            (format!("{before:?}"), format!("{after:?}"))
        } else {
            (format!("{:?}", before.state), format!("{:?}", after.state))
        };
        Err(Violation { fault, moves, before, after })
    }
}
