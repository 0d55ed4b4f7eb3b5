//! The search by reach in turns with the sweep, since neither can be predicted in a dense graph.

use std::time::Duration;

use backtrail::{Count, Memo, Outcome, Stopped};
use backtrail_solver::{Budget, Resources, Tuning, nanoseconds, portfolio};

use super::Bounded;
use crate::paths::problem::PathProblem;
use crate::paths::sweep::SweepInTurns;

/// The work of the first round and of the last. After that one of the two should go on alone.
const ROUNDS: Tuning<(u64, u64)> = Tuning::new((1 << 23, 1 << 33)).in_tests((1 << 11, 1 << 21));
/// In the last five rounds, the search gets only one of so many parts beside a sweep that may be done before long.
const PARTS: u64 = 4;

pub enum Finish {
    Counted { count: Count, is_swept: bool },
    SweepIsNear,
    SweepIsFar,
}

impl Bounded {
    /// A stop gives a lower bound.
    pub fn beside_sweep(
        &self,
        problem: &PathProblem,
        memo: &Memo,
        resources: Resources,
    ) -> Outcome<Finish, Count> {
        let (run, (first, last)) = (resources.run, ROUNDS.get());
        let (mut sweep, mut budget) = (SweepInTurns::new(run), Budget::new(run));
        for work in portfolio::rounds(first, 2.0).take_while(|&work| work <= last) {
            let own = if work > last >> 5 && sweep.is_promising() { work / PARTS } else { work };
            let trial =
                run.trial(Duration::MAX).max_nodes(nanoseconds(own) as u64 / self.node_time());
            let counted = self.count(problem, memo, Resources { run: &trial, ..resources });
            if let Err(reason) = run.charge(&trial) {
                return Err(
                    Stopped::<()>::from(reason).with(counted.unwrap_or_else(|it| it.partial))
                );
            } else if let Ok(count) = counted {
                return Ok(Finish::Counted { count, is_swept: false });
            } else if let Some(count) = sweep.turn(problem, work, resources, &mut budget)? {
                return Ok(Finish::Counted { count, is_swept: true });
            }
        }
        Ok(if sweep.is_promising() { Finish::SweepIsNear } else { Finish::SweepIsFar })
    }
}
