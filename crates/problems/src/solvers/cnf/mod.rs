//! Formulas in conjunctive normal form: finding, listing and counting their solutions.

mod cdcl;
pub(crate) mod core;
pub(crate) mod count;
mod decomposition;
mod effort;
pub(crate) mod estimate;
pub(crate) mod formula;
mod layers;
pub(crate) mod listing;
pub(crate) mod oracle;
pub(crate) mod plain;
mod search;
mod simplify;
#[cfg(test)]
pub(crate) mod tests;
