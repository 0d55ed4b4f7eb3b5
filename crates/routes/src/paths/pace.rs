//! How long the rounds of a portfolio are on a problem of routes.

use backtrail_solver::portfolio;

use super::problem::PathProblem;

/// Tests make the rounds tiny, and hold the plain search back.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// The work of the first round, and what it gains for each vertex and arc.
    pub first: (u64, u64),
    /// The plain search gets its share divided by this.
    pub handicap: u64,
}

impl Pace {
    pub const USUAL: Self = Self { first: (25_000, 25), handicap: 1 };

    pub(crate) fn first_round(self, problem: &PathProblem) -> u64 {
        self.first.0 + self.first.1 * problem.graph.size() as u64
    }

    pub(crate) fn rounds(self, problem: &PathProblem) -> impl Iterator<Item = u64> + use<> {
        portfolio::rounds(self.first_round(problem), 2.0)
    }
}
