//! What the solvers share: counted work and the portfolio that deals it out, the guided listing, cuts into
//! shards, the levels of a sweep, and symmetries.
#![allow(missing_docs, rustdoc::private_intra_doc_links)]
#![allow(clippy::len_without_is_empty, clippy::new_without_default)]

mod budget;
pub mod cache_policy;
pub mod cut;
mod estimate;
pub mod guided;
pub mod instructions;
pub mod oracle;
pub mod portfolio;
pub mod prefetch;
mod rows;
pub mod sweep;
pub mod symmetry;
mod tuning;
pub mod variables;
pub mod walk;
pub mod word;

pub use backtrail::StopCheck;
use backtrail::{Problem, Run, Search, Threads};

pub use self::budget::{Budget, nanoseconds, work_in};
pub use self::estimate::Estimate;
pub use self::rows::Rows;
pub use self::tuning::{Tuning, be_small, is_small};

/// A solution as numbers that only its family interprets: columns, vertices, options, values.
pub type Solution = Vec<i64>;

/// What a solver may use.
#[derive(Clone, Copy, Debug)]
pub struct Resources<'a> {
    pub run: &'a Run,
    pub threads: usize,
}

impl Resources<'_> {
    /// A search of the whole of `problem`.
    pub fn search<P: Problem + Clone + Send>(self, problem: P) -> Search<P, Threads> {
        Search::within(problem, self.run).threads(self.threads)
    }
}
