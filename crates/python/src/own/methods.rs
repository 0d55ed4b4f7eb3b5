//! The methods of a Python object with the four steps, looked up once.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::callbacks::verdict;

pub(super) struct Methods {
    pub(super) object: Py<PyAny>,
    moves: Py<PyAny>,
    make: Py<PyAny>,
    undo: Py<PyAny>,
    is_solution: Py<PyAny>,
    solution: Py<PyAny>,
    pub(super) cost: Option<Py<PyAny>>,
    pub(super) bound: Option<Py<PyAny>>,
    /// The first value of that attribute.
    pub(super) to_beat: Option<Py<PyAny>>,
    /// Gives the object's memo key.
    pub(super) key: Option<Py<PyAny>>,
    /// Says whether a solution makes the decisions that were given.
    allows: Option<Py<PyAny>>,
    /// Whether moves must keep their order, as for shards and checkpoints. That of a set changes when a member is
    /// taken out and put back, which harms nothing else.
    pub(super) is_ordered: bool,
    /// Copies a solution.
    snapshot: Py<PyAny>,
}

impl Methods {
    pub(super) fn of(
        object: Bound<'_, PyAny>,
        key: Option<Py<PyAny>>,
        allows: Option<Py<PyAny>>,
        is_ordered: bool,
    ) -> PyResult<Self> {
        let needed = |name| object.getattr(name).map(Bound::unbind);
        let optional = |name| object.getattr_opt(name).map(|it| it.map(Bound::unbind));
        Ok(Self {
            moves: needed("moves")?,
            make: needed("make")?,
            undo: needed("undo")?,
            is_solution: needed("is_solution")?,
            solution: needed("solution")?,
            cost: optional("cost")?,
            bound: optional("bound")?,
            to_beat: optional("to_beat")?,
            key,
            allows,
            is_ordered,
            snapshot: object.py().import("backtrail._snapshot")?.getattr("snapshot")?.unbind(),
            object: object.unbind(),
        })
    }

    #[inline]
    pub(super) fn moves(&self, py: Python<'_>, all: &mut Vec<Py<PyAny>>) -> PyResult<()> {
        let moves = self.moves.bind(py).call0()?;
        if let Ok(list) = moves.cast_exact::<PyList>() {
            all.extend(list.iter().map(Bound::unbind));
        } else if let Ok(tuple) = moves.cast_exact::<PyTuple>() {
            all.extend(tuple.iter().map(Bound::unbind));
        } else {
            for m in moves.try_iter()? {
                all.push(m?.unbind());
                if all.len().is_multiple_of(1 << 10) {
                    py.check_signals()?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn make(&self, py: Python<'_>, m: &Py<PyAny>) -> PyResult<bool> {
        verdict(self.make.bind(py).call1((m,))?, "make")
    }

    #[inline]
    pub(super) fn undo(&self, py: Python<'_>, m: &Py<PyAny>) -> PyResult<()> {
        self.undo.bind(py).call1((m,)).map(drop)
    }

    #[inline]
    pub(super) fn is_solution(&self, py: Python<'_>) -> PyResult<bool> {
        verdict(self.is_solution.bind(py).call0()?, "is_solution")
    }

    #[inline]
    pub(super) fn is_wanted(&self, py: Python<'_>) -> PyResult<bool> {
        match (self.is_solution(py)?, &self.allows) {
            (true, Some(allows)) => allows.call1(py, (self.solution.call0(py)?,))?.is_truthy(py),
            (is_solution, _) => Ok(is_solution),
        }
    }

    pub(super) fn cost(&self, py: Python<'_>) -> PyResult<Option<i64>> {
        self.cost.as_ref().map(|cost| cost.call0(py)?.extract(py)).transpose()
    }

    /// A copy that later moves cannot change. The commonest kinds are spared the call.
    #[inline]
    pub(super) fn solution(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let live = self.solution.bind(py).call0()?;
        match live.cast_exact::<PyList>() {
            Ok(list) if list.to_tuple().hash().is_ok() => {
                Ok(list.get_slice(0, list.len()).into_any().unbind())
            }
            Err(_) if !live.is(&self.object) && live.hash().is_ok() => Ok(live.unbind()),
            _ => self.snapshot.call1(py, (live, &self.object)),
        }
    }
}
