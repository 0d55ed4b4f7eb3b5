//! Cutting a search into cubes, for threads, progress and checkpoints.
//!
//! The *spine* is the frames from the first on, for as long as each counts the last component of its
//! parent's branch. There a finished branch is an exact number of solutions, and a branch that is still
//! to come is a cube: a list of literals that any search can count.

use std::collections::VecDeque;
use std::sync::Arc;

use backtrail::{Count, Reason};
use backtrail_solver::Budget;
use backtrail_solver::portfolio::LONG_TURN;
use parking_lot::Mutex;

use super::{Frame, Recorder, Search, Structure};
use crate::formula::Lit;

/// A spine ends here, since what lies deeper is too little to save or to give away.
const LONGEST_SPINE: usize = 64;

type Cube = Vec<Lit>;

/// The count is `counted` and those of the cubes, which share no solution.
#[derive(Clone, Default)]
pub(crate) struct Remainder {
    pub counted: Count,
    pub cubes: VecDeque<Cube>,
}

impl Remainder {
    /// The share of the tree of decisions that is done.
    pub(crate) fn share(&self) -> f64 {
        1.0 - self.cubes.iter().map(|cube| (-(cube.len() as f64)).exp2()).sum::<f64>()
    }
}

struct Worker {
    search: Search,
    cube: Option<Cube>,
}

impl Worker {
    fn spine(&self) -> &[Frame] {
        let Search { frames, structure, .. } = &self.search;
        let is_counted = |lit: Lit| structure.formula.is_counted[lit.variable()];
        let goes_on = |pair: &&[Frame]| {
            pair[0].waiting == pair[1].waiting && pair[1].decision.is_some_and(is_counted)
        };
        let length = 1 + frames.windows(2).take(LONGEST_SPINE).take_while(goes_on).count();
        &frames[..length.min(frames.len())]
    }

    /// The cube of the current branch of the last of `frames`, or of its opposite.
    fn cube_of(&self, frames: &[Frame], is_opposite: bool) -> Cube {
        let decisions = frames.iter().filter_map(|frame| frame.decision);
        let mut cube: Cube = self.cube.iter().flatten().copied().chain(decisions).collect();
        if let Some(last) = cube.last_mut().filter(|_| is_opposite) {
            *last = !*last;
        }
        cube
    }

    /// Gives away the shallowest branch that is still to come.
    fn split(&mut self) -> Option<Cube> {
        let at = self.spine().iter().position(|frame| frame.has_second)?;
        self.search.frames[at].has_second = false;
        self.search.frames[..=at].iter_mut().for_each(|frame| frame.is_whole = false);
        Some(self.cube_of(&self.search.frames[..=at], true))
    }

    /// Adds what it has done and has yet to do.
    fn describe(&self, remainder: &mut Remainder) {
        let (spine, mut factor) = (self.spine(), Count::ONE);
        for (at, frame) in spine.iter().enumerate() {
            remainder.counted += factor.clone() * &frame.total;
            factor *= &frame.product;
            if frame.has_second {
                remainder.cubes.push_front(self.cube_of(&spine[..=at], true));
            }
        }
        if self.cube.is_some() {
            remainder.cubes.push_front(self.cube_of(spine, false));
        }
    }

    fn resume(&mut self, work: u64, shared: &Mutex<Remainder>) -> Result<(), Reason> {
        let until = self.search.budget.after(work);
        while let Some(work) = until.checked_sub(self.search.budget.work).filter(|&work| work > 0) {
            if self.cube.is_none() {
                let Some(cube) = shared.lock().cubes.pop_front() else { break };
                self.search.begin(self.cube.insert(cube))?;
            }
            if let Some(count) = self.search.resume(work)? {
                self.cube = None;
                shared.lock().counted += count;
            }
        }
        self.search.budget.settle()
    }
}

/// One search for each thread, each with its own cache.
pub(crate) struct Workers {
    structure: Arc<Structure>,
    workers: Vec<Worker>,
    threads: usize,
    /// What no worker holds.
    shared: Mutex<Remainder>,
    /// All that was left after the last whole turn. A stop may leave a search in the middle of a step.
    pub remainder: Remainder,
}

impl Workers {
    pub(crate) fn new(
        structure: &Arc<Structure>,
        remainder: Remainder,
        threads: usize,
        budget: &Budget,
    ) -> Result<Self, Reason> {
        let search = Search::new(structure, Budget::new(budget.run()))?;
        let (workers, shared) =
            (vec![Worker { search, cube: None }], Mutex::new(remainder.clone()));
        Ok(Self { structure: structure.clone(), workers, threads, shared, remainder })
    }

    /// That of the first search. With one, there must be no other.
    pub(crate) fn recorder(&mut self) -> &mut Option<Recorder> {
        &mut self.workers[0].search.recorder
    }

    /// The work of one thread.
    pub(crate) fn work(&self) -> u64 {
        self.workers.iter().map(|worker| worker.search.budget.work).max().unwrap_or(0)
    }

    /// Has each thread go on for about this much work. Returns the count once it is complete.
    pub(crate) fn resume(&mut self, work: u64) -> Result<Option<Count>, Reason> {
        if self.threads > 1 && work >= LONG_TURN.get() {
            self.deal()?;
        }
        let shared = &self.shared;
        let (first, others) = self.workers.split_first_mut().expect("there is always one");
        std::thread::scope(|scope| {
            let spawn = |worker| {
                let resume = move || Worker::resume(worker, work, shared);
                std::thread::Builder::new().spawn_scoped(scope, resume).map_err(Reason::failed)
            };
            let others = others.iter_mut().map(spawn).collect::<Result<Vec<_>, _>>()?;
            let own = first.resume(work, shared);
            let joined = others.into_iter().map(|other| other.join());
            joined
                .map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .fold(own, Result::and)
        })?;
        self.remainder = shared.lock().clone();
        self.workers.iter().for_each(|worker| worker.describe(&mut self.remainder));
        Ok(self.remainder.cubes.is_empty().then(|| self.remainder.counted.clone()))
    }

    /// Sets a cube aside for each thread that has none, and one to spare. Workers come gradually, and
    /// only while memory is plentiful.
    fn deal(&mut self) -> Result<(), Reason> {
        let run = self.workers[0].search.budget.run().clone();
        let affordable = run.memory_limit() / (1024 * self.structure.formula.size()).max(1);
        let threads =
            self.threads.min(2 * self.workers.len()).min(affordable).max(self.workers.len());
        let busy = self.workers.iter().filter(|worker| worker.cube.is_some()).count();
        let cubes = &mut self.shared.get_mut().cubes;
        while threads > 1 && busy + cubes.len() <= threads {
            let depth = |worker: &Worker| {
                let spine = worker.spine().iter().position(|frame| frame.has_second)?;
                Some(worker.cube.as_ref()?.len() + spine)
            };
            let donor = self.workers.iter_mut().min_by_key(|it| depth(it).unwrap_or(usize::MAX));
            let Some(cube) = donor.and_then(Worker::split) else { break };
            cubes.push_back(cube);
        }
        while self.workers.len() < threads.min(busy + cubes.len()) {
            let search = Search::new(&self.structure, Budget::new(&run))?;
            self.workers.push(Worker { search, cube: None });
        }
        Ok(())
    }
}
