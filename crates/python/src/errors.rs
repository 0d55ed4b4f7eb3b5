//! Rust's errors as Python's exceptions.

use std::fmt::Display;

use backtrail::{CheckpointError, Reason, Stopped};
use backtrail_problems::Error;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::integer::integer;
use crate::keywords::translated;

pub(crate) fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(translated(&error.to_string()))
}

pub(crate) fn raised(py: Python<'_>, error: Error) -> PyErr {
    let class = |name| py.import("backtrail._errors")?.getattr(name);
    let made = match error {
        Error::Stopped(Stopped { reason: Reason::Failed(error), .. }) => {
            return match (error.downcast_ref::<PyErr>(), error.downcast_ref()) {
                (Some(from_callback), _) => from_callback.clone_ref(py),
                (_, Some(error)) => of_checkpoint(error),
                _ => invalid(error),
            };
        }
        Error::Stopped(Stopped { reason, partial, .. }) => {
            let limit = match reason {
                Reason::TimeLimit => "timeout",
                Reason::NodeLimit => "max_nodes",
                Reason::MemoryLimit => "memory",
                _ => "cancelled",
            };
            let message = format!("{reason}; at least {partial} found");
            class("Stopped").and_then(|class| class.call1((message, limit, integer(py, &partial)?)))
        }
        Error::Mismatch(_) => class("Mismatch").and_then(|class| class.call1((error.to_string(),))),
        Error::Checkpoint(error) => return of_checkpoint(&error),
        _ => return invalid(error),
    };
    made.map_or_else(|failure| failure, PyErr::from_value)
}

fn of_checkpoint(error: &CheckpointError) -> PyErr {
    match error {
        CheckpointError::Write { .. } => PyOSError::new_err(error.to_string()),
        _ => invalid(error),
    }
}
