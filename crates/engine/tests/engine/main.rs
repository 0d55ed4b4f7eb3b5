//! The engine against naive recursion, through its public interface alone.

mod checkpoints;
mod contract;
mod counts;
mod decisions;
mod estimates;
mod limits;
mod searches;
mod states;
mod summaries;
mod tree;
