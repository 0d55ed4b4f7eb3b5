//! Exact cover, with colours and multiplicities.
//!
//! `search` is the plain Algorithm X. `tree` is the same tree on sparse sets and bit masks, and
//! `counter` counts it with a memo. Where options have costs, `prices` bound them, `priced` keeps either
//! tree within a ceiling, and `cheapest` finds the optimum.
#![allow(missing_docs, rustdoc::private_intra_doc_links)]
#![allow(clippy::len_without_is_empty, clippy::new_without_default)]

pub mod cheapest;
pub mod choice;
pub mod counter;
pub mod decisions;
pub mod find;
pub mod layout;
pub mod masks;
pub mod matrix;
pub mod order;
pub mod priced;
pub mod prices;
pub mod recorded;
pub mod search;
mod sets;
pub mod sparse;
mod tournament;
pub mod tree;
mod witnesses;
