//! What does the work. A solver reads no text, draws nothing and knows no family.

mod cache_policy;
pub(crate) mod cnf;
pub(crate) mod cover;
pub(crate) mod cut;
pub(crate) mod frontier;
pub(crate) mod guided;
pub(crate) mod model;
pub(crate) mod paths;
pub(crate) mod salesman;
pub(crate) mod survey;
pub(crate) mod symmetry;
pub(crate) mod turns;
pub(crate) mod variables;

use backtrail::{Problem, Run, Search, Threads};

/// A solution as numbers that only its family interprets: columns, vertices, options, values.
pub(crate) type Solution = Vec<i64>;

/// What a solver may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources<'a> {
    pub(crate) run: &'a Run,
    pub(crate) threads: usize,
}

impl Resources<'_> {
    /// A search of the whole of `problem`.
    pub(crate) fn search<P: Problem + Clone + Send>(self, problem: P) -> Search<P, Threads> {
        Search::within(problem, self.run).threads(self.threads)
    }
}
