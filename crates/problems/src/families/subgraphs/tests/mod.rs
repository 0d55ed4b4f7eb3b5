//! Each kind and each narrowing against a brute force over edge sets, and larger instances against
//! known values and between methods.

mod brute_force;
mod large;

use backtrail::Count;
use backtrail_formats::graph::NamedGraph;
use backtrail_formats::read::Size;

use super::{Kind, SubgraphOptions, subgraphs};
use crate::testing::job;
use crate::{Instance, Method};

fn on_grid(
    kind: Kind,
    rows: usize,
    columns: usize,
    set: impl FnOnce(&mut SubgraphOptions),
) -> Instance {
    let mut options = SubgraphOptions::default();
    set(&mut options);
    subgraphs(kind, NamedGraph::grid(Size { rows, columns }).unwrap(), &options).unwrap()
}

/// The count by a named method, unless the instance has no such method.
fn count_by(instance: &Instance, method: &str, threads: usize) -> Option<Count> {
    let mut job = job(Method::Auto, threads);
    job.method_id = method.parse().ok();
    instance
        .count(&job)
        .inspect_err(|error| assert!(error.to_string().contains("no method"), "{error}"))
        .ok()
}
