//! Counting routes by a frontier sweep, without walking them.

use backtrail::{Outcome, Problem};

use super::graph::Graph;
use super::query::Query;
use crate::Job;
use crate::family::Counting;

/// The sweep for an undirected graph, unless `search`, the pruned search for the same routes, is
/// predicted to be faster. `wanted` is the method of a checkpoint that is being resumed.
pub(super) fn counting<'a, P: Problem + Clone + Send>(
    _graph: &'a Graph,
    _query: &'a Query,
    _search: impl FnOnce() -> P,
    _job: &Job,
    _wanted: Option<&str>,
) -> Outcome<Option<Box<dyn Counting + 'a>>> {
    Ok(None)
}
