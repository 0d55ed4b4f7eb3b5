//! Proper colourings of a graph.

use pyo3::prelude::*;

use crate::families::made;
use crate::graphs::{Reading, Undirected};
use crate::instance::Instance;

#[pyfunction]
pub(crate) fn colouring(
    graph: Undirected,
    reading: Reading,
    colours: Option<usize>,
) -> PyResult<Instance> {
    made(backtrail_problems::colouring::colouring(graph.load(&reading)?, colours))
}
