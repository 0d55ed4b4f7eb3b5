//! Formulas in conjunctive normal form: finding, listing and counting their solutions.
#![allow(missing_docs, rustdoc::private_intra_doc_links)]
#![allow(clippy::len_without_is_empty, clippy::new_without_default)]

mod cdcl;
pub mod compile;
pub mod core;
pub mod count;
mod decomposition;
pub mod estimate;
pub mod formula;
mod held;
mod layers;
pub mod listing;
pub mod oracle;
pub mod plain;
pub mod samples;
mod search;
mod simplify;
#[cfg(test)]
mod tests;

pub use self::simplify::Purpose;

backtrail_solver::small_in_tests!();
