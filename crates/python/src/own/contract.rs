//! The four steps of a Python object, checked against their contract.
//!
//! A problem that breaks it gets wrong answers and no error. So each of the first moves is made, taken back and made
//! again, and the way to a solution is gone a second time before that is handed out.

use std::ops::Range;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::key;
use super::methods::Methods;

const CHECKED_MOVES: u32 = 300;
/// Solutions after so many are replayed only while that adds one move for every `THRIFT`.
const REPLAYED: u32 = 8;
const THRIFT: usize = 32;

const REMEMBERS: &str = "If it keeps a set of the states that it has visited, state it with bt.states, which does \
    that safely; to prune by the best cost so far, read an attribute to_beat";

/// What can be seen of a node: each move if it is made of plain values, and whether it is a solution.
type Sight = (Vec<Vec<u64>>, bool);

/// A node of the current path.
struct Level {
    moves: Range<usize>,
    /// The move that was made from it, unless it is the last.
    made: usize,
    sight: Option<Sight>,
}

/// The moves to a solution, each with how many were on offer, and its cost.
type Way = (Vec<(Py<PyAny>, usize)>, Option<i64>);

pub(super) struct Checked {
    methods: Arc<Methods>,
    /// The moves of the nodes of the path, end to end.
    offered: Vec<Py<PyAny>>,
    node: Level,
    ancestors: Vec<Level>,
    /// How many of the path's last moves a replay that failed has left unmade.
    unmade: usize,
    /// What the object was last told to beat, or `i64::MAX`.
    told: i64,
    /// Whether the search has asked what to beat since the last solution. The next may then be the optimum.
    is_optimising: bool,
    best: Option<Way>,
    to_check: u32,
    to_replay: u32,
    credit: usize,
}

impl Checked {
    pub(super) fn new(methods: Arc<Methods>) -> Self {
        Self {
            methods,
            offered: Vec::new(),
            node: Level { moves: 0..0, made: 0, sight: None },
            ancestors: Vec::new(),
            unmade: 0,
            told: i64::MAX,
            is_optimising: false,
            best: None,
            to_check: CHECKED_MOVES,
            to_replay: REPLAYED,
            credit: 0,
        }
    }

    pub(super) fn choice<'py>(&self, py: Python<'py>, m: usize) -> Bound<'py, PyAny> {
        self.offered[m].bind(py).clone()
    }

    /// Sets the object's `to_beat`.
    #[inline]
    pub(super) fn aim(&mut self, py: Python<'_>, cost: i64) -> PyResult<()> {
        if std::mem::replace(&mut self.told, cost) == cost {
            return Ok(());
        }
        // Its moves may now be others.
        self.ancestors.iter_mut().chain([&mut self.node]).for_each(|it| it.sight = None);
        let (object, Some(first)) = (self.methods.object.bind(py), &self.methods.to_beat) else {
            return Ok(());
        };
        let is_lower = cost < i64::MAX && (first.is_none(py) || first.bind(py).gt(cost)?);
        if is_lower { object.setattr("to_beat", cost) } else { object.setattr("to_beat", first) }
    }

    #[inline]
    pub(super) fn moves(&mut self, py: Python<'_>) -> PyResult<Range<usize>> {
        self.offered.truncate(self.node.moves.start);
        self.methods.moves(py, &mut self.offered)?;
        self.node.moves.end = self.offered.len();
        Ok(self.node.moves.clone())
    }

    #[inline]
    pub(super) fn make(&mut self, py: Python<'_>, m: usize) -> PyResult<bool> {
        let is_made = match self.to_check {
            0 => self.methods.make(py, &self.offered[m])?,
            _ => self.make_twice(py, m)?,
        };
        if is_made {
            let (end, credit) = (self.node.moves.end, self.credit + 1);
            (self.node.made, self.credit) = (m, credit);
            let child = Level { moves: end..end, made: 0, sight: None };
            self.ancestors.push(std::mem::replace(&mut self.node, child));
        }
        Ok(is_made)
    }

    #[inline]
    pub(super) fn undo(&mut self, py: Python<'_>, has_failed: bool) -> PyResult<()> {
        let Some(parent) = self.ancestors.pop() else { return Ok(()) };
        self.node = parent;
        if self.unmade > 0 {
            self.unmade -= 1;
            return Ok(());
        }
        self.methods.undo(py, &self.offered[self.node.made])?;
        if self.node.sight.is_some() && !has_failed {
            self.expect(py, self.node.made, "undo did not restore the state after")?;
            self.node.sight.take_if(|_| self.to_check == 0);
        }
        Ok(())
    }

    #[cold]
    fn make_twice(&mut self, py: Python<'_>, m: usize) -> PyResult<bool> {
        self.to_check -= 1;
        if self.node.sight.is_none() {
            self.node.sight = Some(self.look(py)?);
            self.expect(py, m, "moves() gave another answer when it was asked again, before")?;
        }
        if !self.methods.make(py, &self.offered[m])? {
            return self
                .expect(py, m, "make changed the state although it refused")
                .map(|()| false);
        }
        self.methods.undo(py, &self.offered[m])?;
        self.expect(py, m, "undo did not restore the state after")?;
        match self.methods.make(py, &self.offered[m])? {
            true => Ok(true),
            false => Err(self.breach(
                py,
                self.ancestors.len(),
                m,
                "make first accepted and then refused",
            )),
        }
    }

    fn look(&self, py: Python<'_>) -> PyResult<Sight> {
        let mut moves = Vec::new();
        self.methods.moves(py, &mut moves)?;
        let words = |m: Py<PyAny>| {
            let mut words = Vec::new();
            key::append(m.bind(py), 0, &mut words).map_or_else(|_| Vec::new(), |()| words)
        };
        let mut moves = Vec::from_iter(moves.into_iter().map(words));
        if !self.methods.is_ordered {
            moves.sort_unstable();
        }
        Ok((moves, self.methods.is_solution(py)?))
    }

    /// Compares the current node with its sight.
    fn expect(&self, py: Python<'_>, m: usize, fault: &str) -> PyResult<()> {
        let sorted = |(mut moves, is_solution): Sight| {
            moves.sort_unstable();
            (moves, is_solution)
        };
        let sight = Some(self.look(py)?);
        if sight == self.node.sight {
            Ok(())
        } else if sight.map(sorted) == self.node.sight.clone().map(sorted) {
            Err(PyValueError::new_err(
                "moves() gave the same moves in another order, and shards and checkpoints go by their order; sort them",
            ))
        } else {
            Err(self.breach(py, self.ancestors.len(), m, fault))
        }
    }

    fn breach(&self, py: Python<'_>, depth: usize, m: usize, fault: &str) -> PyErr {
        let shown = |m: usize| format!("{:?}", self.offered[m].bind(py));
        let way = Vec::from_iter(
            self.ancestors[..depth].iter().rev().take(8).rev().map(|it| shown(it.made)),
        );
        let place = match depth {
            0 => "at the start".into(),
            1..=8 => format!("after {}", way.join(", ")),
            _ => format!("after …, {}", way.join(", ")),
        };
        PyValueError::new_err(format!(
            "{fault} the move {}, {place}. A problem must depend only on the moves that it has made. {REMEMBERS}",
            shown(m)
        ))
    }

    pub(super) fn solution(&mut self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let price = THRIFT * 3 * self.ancestors.len();
        if std::mem::take(&mut self.is_optimising) {
            let made = |it: &Level| (self.offered[it.made].clone_ref(py), it.moves.len());
            self.best = Some((self.ancestors.iter().map(made).collect(), self.methods.cost(py)?));
        } else if self.to_replay > 0 || self.credit > price {
            (self.to_replay, self.credit) =
                (self.to_replay.saturating_sub(1), self.credit.saturating_sub(price));
            self.replay(py)?;
        }
        self.methods.solution(py)
    }

    /// Hears that the search asks what to beat, and says whether it has ended with a solution to confirm.
    #[inline]
    pub(super) fn optimises(&mut self) -> bool {
        self.is_optimising = true;
        self.ancestors.is_empty() && self.best.as_ref().is_some_and(|it| !it.0.is_empty())
    }

    /// At the root: goes the way to the best solution again, and back.
    #[cold]
    pub(super) fn confirm(&mut self, py: Python<'_>) -> PyResult<()> {
        let (way, cost) = self.best.take().unwrap_or_default();
        self.aim(py, i64::MAX)?;
        for (m, offered) in way {
            self.ancestors.push(Level { moves: 0..offered, made: self.offered.len(), sight: None });
            self.offered.push(m);
            self.unmade += 1;
        }
        let confirmed = self.descend(py, cost);
        confirmed.and(self.unwind(py))
    }

    fn unwind(&mut self, py: Python<'_>) -> PyResult<()> {
        (0..self.ancestors.len()).try_for_each(|_| self.undo(py, true))
    }

    /// Goes up to the root and down again, with nothing to beat.
    #[cold]
    fn replay(&mut self, py: Python<'_>) -> PyResult<()> {
        let (cost, told) = (self.methods.cost(py)?, self.told);
        self.aim(py, i64::MAX)?;
        for level in self.ancestors.iter().rev() {
            self.unmade += 1;
            self.methods.undo(py, &self.offered[level.made])?;
        }
        self.descend(py, cost)?;
        self.aim(py, told)
    }

    /// Makes the path's moves, which must lead to a solution of this cost.
    fn descend(&mut self, py: Python<'_>, cost: Option<i64>) -> PyResult<()> {
        let mut moves = Vec::new();
        for (depth, level) in self.ancestors.iter().enumerate() {
            moves.clear();
            self.methods.moves(py, &mut moves)?;
            let is_offered = moves.len() == level.moves.len() || self.methods.to_beat.is_some();
            if !(is_offered && self.methods.make(py, &self.offered[level.made])?) {
                return Err(self.breach(
                    py,
                    depth,
                    level.made,
                    "the way to a solution could not be gone again at",
                ));
            }
            self.unmade -= 1;
        }
        if let Some((last, before)) = self.ancestors.split_last()
            && !(self.methods.is_solution(py)? && self.methods.cost(py)? == cost)
        {
            return Err(self.breach(
                py,
                before.len(),
                last.made,
                "the same way gave no solution, or another cost, with",
            ));
        }
        Ok(())
    }
}

/// The object is left as it was found.
impl Drop for Checked {
    fn drop(&mut self) {
        Python::try_attach(|py| self.unwind(py).and(self.aim(py, i64::MAX)));
    }
}
