//! Exhaustive search by backtracking.
//!
//! The shortest way to state a problem is a start and two functions, as [`States`].
//!
//! Or describe a [`Problem`] in four steps (the choices, the check, the exit and the undo) and hand it
//! to a [`Search`], which lists, counts or optimises it exactly, on one thread or many.
//!
//! ```
//! use backtrail::{Problem, Search};
//!
//! /// Strings of bits in which no two ones are neighbours.
//! #[derive(Clone)]
//! struct Sparse {
//!     length: usize,
//!     bits: Vec<u8>,
//! }
//!
//! impl Problem for Sparse {
//!     type Move = u8;
//!     type Moves = std::ops::Range<u8>;
//!     type Solution = Vec<u8>;
//!
//!     fn moves(&mut self) -> Self::Moves {
//!         if self.is_solution() { 0..0 } else { 0..2 }
//!     }
//!     fn make(&mut self, bit: u8) -> bool {
//!         let fits = bit == 0 || self.bits.last() != Some(&1);
//!         if fits {
//!             self.bits.push(bit);
//!         }
//!         fits
//!     }
//!     fn undo(&mut self, _: u8) {
//!         self.bits.pop();
//!     }
//!     fn is_solution(&self) -> bool {
//!         self.bits.len() == self.length
//!     }
//!     fn solution(&self) -> Vec<u8> {
//!         self.bits.clone()
//!     }
//! }
//!
//! let sparse = |length| Sparse { length, bits: Vec::new() };
//! assert_eq!(Search::new(sparse(20)).threads(2).count()?, 17711);
//!
//! let all: Vec<_> = Search::new(sparse(2)).solutions().collect::<Result<_, _>>()?;
//! assert_eq!(all, [[0, 0], [0, 1], [1, 0]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// The tutorial's code runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Tutorial;

mod best;
mod cgroup;
mod checkpoint;
mod contract;
mod count;
mod decision;
mod descent;
#[allow(missing_docs)]
mod draws;
mod estimate;
mod input;
mod listing;
mod memo;
mod memoised;
mod memory;
mod meter;
mod observer;
mod outcome;
mod piece;
mod pool;
mod probe;
mod problem;
mod progress;
mod reservation;
mod run;
mod search;
mod shard;
mod skipping;
mod solutions;
pub mod states;
#[allow(missing_docs)]
mod stop_check;
#[allow(missing_docs)]
mod strong;
mod summaries;
mod tally;
mod tree;
mod tuned;
mod walk;
mod walker;

pub use best::{Best, Objective, Optimal};
pub use checkpoint::{Checkpoint, CheckpointError, Label, Summary, merge};
pub use contract::{Violation, check_contract};
pub use count::{Count, ParseCountError};
pub use decision::Decision;
pub use estimate::{Estimate, Figure};
pub use input::InputError;
pub use memo::Memo;
pub use memoised::Keyed;
pub use meter::Meter;
pub use observer::Observer;
pub use outcome::{Outcome, Reason, Stopped};
pub use probe::Prober;
pub use problem::{Explain, Problem};
pub use reservation::Reservation;
pub use run::{Progress, Run, Stats, Stop};
pub use search::{Search, Serial, Threads};
pub use shard::{Shard, ShardError};
pub use skipping::Skipping;
pub use solutions::Solutions;
pub use states::States;
pub use tuned::{Approach, Counter};
#[doc(hidden)]
pub use {draws::Draws, stop_check::StopCheck, strong::StrongComponents};
