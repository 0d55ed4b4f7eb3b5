//! Classic combinatorial problems, on the Backtrail engine.
//!
//! Each family's module turns its input into an [`Instance`], and every verb works on any instance.
//!
//! ```
//! use backtrail::Run;
//! use backtrail_problems::{Job, rooks};
//!
//! let board = rooks::board("###\n###\n#.#", 3)?;
//! assert_eq!(board.count(&Job::new(&Run::new()))?, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// The manual's code runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/models.md")]
struct Manual;

pub mod arrange;
pub mod cover;
pub mod flatzinc;
pub mod model;
pub mod paths;
pub mod queens;
pub mod rooks;

mod custom;
mod error;
mod estimate;
mod family;
mod instance;
mod job;
mod methods;
mod printer;
mod read;
mod show;
#[cfg(test)]
mod testing;
mod verbs;

pub use error::{Error, InputError};
pub use estimate::Estimate;
pub use instance::Instance;
pub use job::{Goal, Job, Method};
pub use printer::Printer;
pub use read::{Cell, MOST_INPUT_BYTES, Size, decode};
pub use show::Style;
pub use verbs::Verdict;
