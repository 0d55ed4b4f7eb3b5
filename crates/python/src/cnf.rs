//! Formulas in conjunctive normal form.

use backtrail_problems::cnf::{Cnf, read, read_unweighted};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::invalid;
use crate::instance::Instance;

/// `clauses` is DIMACS text, which says the rest itself, or lists of literals.
#[pyfunction]
#[pyo3(signature = (clauses, variables, show, weights = true))]
pub(crate) fn cnf(
    clauses: &Bound<PyAny>,
    variables: Option<usize>,
    show: Option<Vec<usize>>,
    weights: bool,
) -> PyResult<Instance> {
    let instance = if let Ok(text) = clauses.cast::<PyString>() {
        (if weights { read } else { read_unweighted })(&text.to_cow()?)
    } else {
        let cnf = Cnf::new(clauses.extract::<Vec<Vec<i64>>>()?);
        show.into_iter().fold(variables.into_iter().fold(cnf, Cnf::variables), Cnf::show).build()
    };
    instance.map(Instance::from).map_err(invalid)
}
