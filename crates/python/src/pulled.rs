//! A listing that searches on the reader's thread, and only while it is asked for the next solution.

use backtrail::{Count, Run};
use backtrail_problems::Error;
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::callbacks::{confirmed, listening};

type Solutions = Box<dyn Iterator<Item = Result<Py<PyAny>, Error>> + Send>;

#[pyclass(module = "backtrail._native")]
pub(crate) struct Pulled {
    solutions: Mutex<Option<Solutions>>,
    listed: u64,
    run: Run,
}

impl Pulled {
    /// `start` is called for the first solution.
    pub(crate) fn new<I: Iterator<Item = Result<Py<PyAny>, Error>> + Send + 'static>(
        run: &Run,
        start: impl FnOnce() -> Result<I, Error> + Send + 'static,
    ) -> Self {
        let started = std::iter::once_with(start).flat_map(|started| {
            let (solutions, error) =
                started.map_or_else(|it| (None, Some(Err(it))), |it| (Some(it), None));
            solutions.into_iter().flatten().chain(error)
        });
        listening(run);
        Self { solutions: Mutex::new(Some(Box::new(started))), listed: 0, run: run.clone() }
    }
}

#[pymethods]
impl Pulled {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let Some(solutions) = self.solutions.get_mut() else { return Ok(None) };
        let next = solutions.next().transpose().map_err(|error| match error {
            Error::Stopped(stopped) => stopped.with(Count::from(self.listed)).into(),
            other => other,
        });
        let next = confirmed(py, &self.run, next);
        self.listed += 1;
        if !matches!(next, Ok(Some(_))) {
            self.close();
        }
        next
    }

    /// Ends the search, so that the problem is back at its root.
    fn close(&mut self) {
        *self.solutions.get_mut() = None;
    }
}
