//! Exact cover, with colours and multiplicities.
//!
//! `search` is the plain Algorithm X. `tree` is the same tree on sparse sets and bit masks, and
//! `counter` counts it with a memo. Where options have costs, `prices` bound them, `priced` keeps either
//! tree within a ceiling, and `cheapest` finds the optimum.

pub(crate) mod cheapest;
pub(crate) mod choice;
pub(crate) mod counter;
pub(crate) mod decisions;
pub(crate) mod find;
pub(crate) mod layout;
pub(crate) mod masks;
pub(crate) mod matrix;
pub(crate) mod order;
pub(crate) mod priced;
pub(crate) mod prices;
pub(crate) mod recorded;
pub(crate) mod search;
mod sets;
pub(crate) mod sparse;
mod tournament;
pub(crate) mod tree;
mod witnesses;
