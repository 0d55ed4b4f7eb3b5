//! Proper colourings of a graph.

use pyo3::prelude::*;

use crate::families::{GraphData, made};
use crate::instance::Instance;

#[pyfunction]
pub(crate) fn colouring(graph: GraphData, colours: Option<usize>) -> PyResult<Instance> {
    made(backtrail_problems::colouring::colouring(graph.load()?, colours))
}
