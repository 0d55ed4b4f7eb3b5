//! A start and some Python functions, as a space for the engine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use backtrail::states::{Space, hashed};
use backtrail::{Draws, Stop};
use parking_lot::Mutex;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyIterator};

use super::exact::Exact;
use crate::callbacks::{Object, call};

#[derive(FromPyObject)]
pub(super) struct Functions {
    start: Py<PyAny>,
    successors: Py<PyAny>,
    goal: Py<PyAny>,
    pub(super) cost: Option<Py<PyAny>>,
    heuristic: Option<Py<PyAny>>,
}

/// What the functions have been seen to return.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) fraction: AtomicBool,
    /// From `goal`: `None`, and anything else.
    pub(super) verdicts: [AtomicBool; 2],
}

#[derive(Clone)]
pub(super) struct Called {
    pub(super) functions: Arc<Functions>,
    pub(super) seen: Arc<Seen>,
    /// To shuffle successors with.
    pub(super) draws: Option<Arc<Mutex<Draws>>>,
    pub(super) stop: Stop,
}

impl Called {
    fn iterator(&self, py: Python<'_>, state: &Object) -> PyResult<Py<PyIterator>> {
        let mut all = self.functions.successors.bind(py).call1((&state.0,))?;
        if all.is_none() {
            let message =
                format!("successors returned None for {state:?}; return a list, or yield");
            return Err(PyTypeError::new_err(message));
        } else if let Some(draws) = &self.draws {
            let mut shuffled = all.try_iter()?.collect::<PyResult<Vec<_>>>()?;
            draws.lock().shuffle(&mut shuffled);
            all = shuffled.into_pyobject(py)?;
        }
        Ok(all.try_iter()?.unbind())
    }

    /// `None` for what is no exact number.
    #[inline]
    fn exact(&self, number: &Bound<'_, PyAny>) -> PyResult<Option<Exact>> {
        let py = number.py();
        if number.is_instance_of::<PyFloat>() {
            return Ok(None);
        } else if (number.is_instance_of::<pyo3::types::PyInt>()
            || number.hasattr(intern!(py, "dtype"))?)
            && let Ok(whole) = number.extract()
        {
            return Ok(Some(Exact::Small(whole, 1)));
        }
        let is_rational = number.hasattr(intern!(py, "denominator"))?;
        if !is_rational && !number.hasattr(intern!(py, "as_tuple"))? {
            return Ok(None);
        }
        self.seen
            .fraction
            .fetch_or(is_rational && !number.is_instance_of::<pyo3::types::PyInt>(), Relaxed);
        Exact::of_ratio(&number.call_method0(intern!(py, "as_integer_ratio"))?).map(Some)
    }
}

impl Space for Called {
    type State = Object;
    type Cost = Exact;

    fn start(&self) -> Object {
        Python::attach(|py| Object(self.functions.start.clone_ref(py)))
    }

    #[inline]
    fn successors(&self, state: &Object) -> impl Iterator<Item = Object> {
        let all = call(&self.stop, |py| self.iterator(py, state).map(Some));
        std::iter::from_fn(move || {
            let all = all.as_ref()?;
            call(&self.stop, |py| {
                all.bind(py).clone().next().transpose().map(|it| it.map(|it| Object(it.unbind())))
            })
        })
    }

    #[inline]
    fn is_goal(&self, state: &Object) -> bool {
        call(&self.stop, |py| {
            let verdict = self.functions.goal.bind(py).call1((&state.0,))?;
            self.seen.verdicts[usize::from(!verdict.is_none())].store(true, Relaxed);
            verdict.is_truthy()
        })
    }

    #[inline]
    fn hash(&self, state: &Object) -> u32 {
        let explained = |py: Python<'_>, error: PyErr| match error
            .to_string()
            .contains("unhashable")
        {
            true => PyTypeError::new_err(format!(
                "the state {state:?} cannot be hashed ({}); make it of tuples, frozensets, strings, numbers or \
                 frozen dataclasses",
                error.value(py)
            )),
            false => error,
        };
        hashed(&call(&self.stop, |py| state.0.bind(py).hash().map_err(|it| explained(py, it))))
    }

    #[inline]
    fn same(&self, a: &Object, b: &Object) -> bool {
        a.0.is(&b.0) || call(&self.stop, |py| a.0.bind(py).eq(&b.0))
    }

    fn heap_bytes(&self, state: &Object) -> usize {
        call(&self.stop, |py| own_bytes(state.0.bind(py), 3))
    }

    fn has_costs(&self) -> bool {
        self.functions.cost.is_some()
    }

    #[inline]
    fn cost(&self, from: &Object, to: &Object) -> Exact {
        let Some(cost) = &self.functions.cost else { return Exact::Small(1, 1) };
        call(&self.stop, |py| {
            let cost = cost.bind(py).call1((&from.0, &to.0))?;
            self.exact(&cost)?.ok_or_else(|| {
                PyTypeError::new_err(format!(
                    "the cost from {from:?} to {to:?} is {cost:?}; it must be exact, or equal totals may differ. Use an \
                     int, as round(1000 * x) is, or a Fraction or a Decimal"
                ))
            })
        })
    }

    fn has_heuristic(&self) -> bool {
        self.functions.heuristic.is_some()
    }

    /// A bound need not be exact.
    #[inline]
    fn heuristic(&self, state: &Object) -> Option<Exact> {
        let Some(heuristic) = &self.functions.heuristic else { return Some(Exact::default()) };
        call(&self.stop, |py| {
            let bound = heuristic.bind(py).call1((&state.0,))?;
            match (self.exact(&bound)?, || bound.extract::<f64>()) {
                (Some(exact), _) => Ok(Some(exact)),
                (None, float) => match float() {
                    Ok(f64::INFINITY) => Ok(None),
                    Ok(float) if float.is_finite() => Ok(Some(Exact::below(float))),
                    _ => Err(PyTypeError::new_err(format!(
                        "the heuristic of {state:?} is {bound:?}, not a number"
                    ))),
                },
            }
        })
    }

    fn overestimate(&self, state: &Object, left: &Exact) -> String {
        let bound = self.heuristic(state).map_or("infinite".into(), |it| it.to_string());
        format!(
            "the heuristic of {state:?} is {bound}, which overestimates: a goal is reached from there at a cost of {left}"
        )
    }
}

/// The bytes of an object, and of its parts that nothing else refers to.
fn own_bytes(object: &Bound<'_, PyAny>, depth: u32) -> PyResult<usize> {
    let py = object.py();
    let mut bytes = 16
        + object.call_method0(intern!(py, "__sizeof__")).and_then(|it| it.extract()).unwrap_or(0);
    if depth > 0 && !object.is_instance_of::<pyo3::types::PyString>() {
        static PARTS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        static COUNT: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        for part in PARTS.import(py, "gc", "get_referents")?.call1((object,))?.try_iter()? {
            let part = part?;
            // The object, the list, this loop and the call refer to it.
            if COUNT.import(py, "sys", "getrefcount")?.call1((&part,))?.extract::<usize>()? <= 4 {
                bytes += own_bytes(&part, depth - 1)?;
            }
        }
    }
    Ok(bytes)
}
