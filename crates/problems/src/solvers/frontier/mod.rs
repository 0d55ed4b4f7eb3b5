//! A sweep over any small specification of sets of edges.
//!
//! The edges are decided one by one, in a [`Schedule`] with few vertices on the frontier. A
//! [`Specification`] gives a root state and a step for each edge, as in Iwashita and Minato's TdZdd,
//! and all the choices that lead to one state are merged. What is added up when they merge is a
//! [`Sum`]. A [`Sweep`] keeps two levels of states; a [`Diagram`] keeps them all.

mod count;
mod diagram;
mod forecast;
mod level;
mod pass;
mod plan;
mod recorded;
mod saved;
mod schedule;
mod specification;
pub(crate) mod specifications;
mod sums;
mod sweep;
mod table;

pub(crate) use self::diagram::{Diagram, DiagramBuilder, NO_NODE};
pub(crate) use self::plan::{Plan, Subject};
pub(crate) use self::saved::REVISION;
pub(crate) use self::schedule::Schedule;
pub(crate) use self::specification::Rules;
pub(crate) use self::sums::{Cheapest, Sum, Ways, Witnesses, cheapest};
pub(crate) use self::sweep::Sweep;
