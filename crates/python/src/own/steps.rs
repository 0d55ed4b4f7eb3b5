//! A Python object with the four steps, as a problem for the engine.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use backtrail::{Explain, Keyed, Objective, Problem, Run, Stop};
use backtrail_view::Depict;
use parking_lot::ReentrantMutex;
use pyo3::prelude::*;

use super::contract::Checked;
use super::key;
use super::methods::Methods;
use crate::callbacks::{Object, call, insist};
use crate::solution::SolutionStore;

/// What a search holds a solution as.
pub(super) trait Keep: Clone {
    type Solution;

    fn keep(&self, solution: Py<PyAny>) -> Self::Solution;
}

impl Keep for () {
    type Solution = Object;

    fn keep(&self, solution: Py<PyAny>) -> Object {
        Object(solution)
    }
}

impl Keep for Arc<SolutionStore> {
    type Solution = Vec<i64>;

    fn keep(&self, solution: Py<PyAny>) -> Vec<i64> {
        self.put(solution)
    }
}

/// Clones share the object, so only one of them may search at a time. A move is a place among all that are on offer.
pub(super) struct Steps<K> {
    methods: Arc<Methods>,
    keep: K,
    /// Even a solution may have to be replayed.
    object: ReentrantMutex<RefCell<Checked>>,
    to_beat: i64,
    stop: Stop,
}

impl<K> Steps<K> {
    pub(super) fn new(methods: Arc<Methods>, keep: K) -> Self {
        let object = ReentrantMutex::new(Checked::new(methods.clone()).into());
        Self { methods, keep, object, to_beat: i64::MAX, stop: Run::new().stop_handle() }
    }

    #[inline]
    fn step<T: Default>(
        &mut self,
        step: impl FnOnce(&mut Checked, Python<'_>) -> PyResult<T>,
    ) -> T {
        let object = self.object.get_mut().get_mut();
        call(&self.stop, |py| {
            object.aim(py, self.to_beat)?;
            step(object, py)
        })
    }

    /// What the object's optional `method` says of a move, or else what Python would show of that.
    fn words(&self, method: &str, m: usize) -> Option<String> {
        call(&self.stop, |py| {
            let choice = self.object.lock().borrow().choice(py, m);
            match self.methods.object.bind(py).getattr_opt(method)? {
                Some(said) => Ok(Some(said.call1((choice,))?.str()?.to_string())),
                None if method == "describe" => Ok(Some(choice.repr()?.to_string())),
                None => Ok(None),
            }
        })
    }
}

impl<K: Clone> Clone for Steps<K> {
    fn clone(&self) -> Self {
        let new = Self::new(self.methods.clone(), self.keep.clone());
        Self { to_beat: self.to_beat, stop: self.stop.clone(), ..new }
    }
}

impl<K: Keep> Problem for Steps<K> {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = K::Solution;

    fn moves(&mut self) -> Range<usize> {
        self.step(Checked::moves)
    }

    fn make(&mut self, m: usize) -> bool {
        self.step(|object, py| object.make(py, m))
    }

    /// Even after an exception, to leave the object at its root.
    fn undo(&mut self, _: usize) {
        let (object, has_failed) = (self.object.get_mut().get_mut(), self.stop.has_failed());
        insist(&self.stop, |py| object.undo(py, has_failed));
    }

    fn is_solution(&self) -> bool {
        call(&self.stop, |py| self.methods.is_wanted(py))
    }

    fn solution(&self) -> K::Solution {
        let found = call(&self.stop, |py| self.object.lock().borrow_mut().solution(py).map(Some));
        self.keep.keep(found.unwrap_or_else(|| Python::attach(|py| py.None())))
    }

    fn attach(&mut self, stop: Stop) {
        self.stop = stop;
    }
}

impl<K: Keep> Keyed for Steps<K> {
    fn key(&self, words: &mut Vec<u64>) {
        let Some(function) = &self.methods.key else { return };
        call(&self.stop, |py| {
            let value = function.bind(py).call1((&self.methods.object,))?;
            if value.is_none() { Ok(()) } else { key::append(&value, 0, words) }
        });
    }
}

impl<K: Keep> Objective for Steps<K> {
    type Cost = i64;

    fn cost(&self) -> i64 {
        call(&self.stop, |py| self.methods.cost(py)).unwrap_or_default()
    }

    fn bound(&self) -> Option<i64> {
        call(&self.stop, |py| {
            self.methods.bound.as_ref().map_or(Ok(None), |it| it.call0(py)?.extract(py))
        })
    }

    fn to_beat(&mut self) -> Option<&mut i64> {
        if self.object.get_mut().get_mut().optimises() {
            self.step(Checked::confirm);
        }
        self.methods.to_beat.as_ref().and(Some(&mut self.to_beat))
    }
}

impl<K: Keep> Explain for Steps<K> {
    fn describe(&self, m: usize) -> String {
        self.words("describe", m).unwrap_or_default()
    }

    fn refusal(&self, m: usize) -> String {
        self.words("refusal", m).unwrap_or_else(|| "make returned False".into())
    }
}

impl<K: Keep> Depict for Steps<K> {}
