//! Calling the user's Python from a search. An exception ends the run, and comes back unchanged.

use std::cell::Cell;
use std::fmt;

use backtrail::{Reason, Run, Stop};
use backtrail_problems::Error;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::raised;
use crate::waiting;

/// A Python object that Rust can clone.
pub(crate) struct Object(pub(crate) Py<PyAny>);

impl Clone for Object {
    fn clone(&self) -> Self {
        Python::attach(|py| Self(self.0.clone_ref(py)))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| self.0.bind(py).fmt(f))
    }
}

/// Calls into Python, unless the run has failed.
#[inline]
pub(crate) fn call<T: Default>(stop: &Stop, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    if stop.has_failed() { T::default() } else { insist(stop, call) }
}

#[inline]
pub(crate) fn insist<T: Default>(stop: &Stop, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    match Python::try_attach(call) {
        Some(Ok(value)) => return value,
        Some(Err(error)) => stop.fail(error),
        None => stop.fail("Python is shutting down"),
    }
    T::default()
}

/// A method that forgot its `return` must not pass for one that says no.
#[inline]
pub(crate) fn verdict(answer: Bound<'_, PyAny>, of: &str) -> PyResult<bool> {
    if answer.is_none() {
        let message = format!("{of} returned None; it must return True or False");
        return Err(PyTypeError::new_err(message));
    }
    answer.is_truthy()
}

/// The answer of a verb, unless a callback has failed. That may have been when nothing was left to stop.
pub(crate) fn confirmed<T>(
    py: Python<'_>,
    run: &Run,
    answer: Result<T, impl Into<Error>>,
) -> PyResult<T> {
    match (answer, failure(run)) {
        (_, Some(reason)) => Err(raised(py, reason.into())),
        (answer, None) => answer.map_err(|error| raised(py, error.into())),
    }
}

pub(crate) fn failure(run: &Run) -> Option<Reason> {
    run.stop_handle().has_failed().then(|| run.check().err()).flatten()
}

thread_local! {
    /// Whether this thread has come from Python, and holds the GIL while it searches.
    static IS_CALLER: Cell<bool> = const { Cell::new(false) };
}

/// Has a search on this thread hear Ctrl-C, and the caller's `poll`, also while it calls nothing.
pub(crate) fn listening(run: &Run) {
    IS_CALLER.set(true);
    drop(run.clone().on_check(|run| {
        if IS_CALLER.get() {
            call(&run.stop_handle(), waiting::ask);
        }
    }));
}
