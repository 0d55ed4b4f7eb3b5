//! Following a search and turning its steps into events that no longer know the problem's types.

use backtrail::{Observer, Outcome, Run, Search};

use crate::{Depict, Mark, Scene};

/// One step of a traced search. `depth` is the number of moves made before the move in question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The search begins, with this scene.
    Start(Scene),
    /// A move was made.
    Accept { depth: usize, name: String, targets: Vec<usize>, changes: Vec<(usize, Mark)> },
    /// A move was refused.
    Reject {
        depth: usize,
        name: String,
        targets: Vec<usize>,
        reason: String,
        conflicts: Vec<usize>,
    },
    /// The last accepted move was taken back.
    Undo { depth: usize, name: String },
    /// The `depth` moves made so far form a solution.
    Solution { depth: usize },
}

/// Runs searches on one thread and reports each step.
pub struct Tracer<'a> {
    run: Run,
    sink: &'a mut dyn FnMut(Event),
    /// The name and the targets of the move being tried.
    attempt: (String, Vec<usize>),
    made: Vec<String>,
}

impl<'a> Tracer<'a> {
    /// A tracer that searches within the limits of `run`.
    pub fn new(run: &Run, sink: &'a mut dyn FnMut(Event)) -> Self {
        Self { run: run.clone(), sink, attempt: Default::default(), made: Vec::new() }
    }

    /// Searches the whole of `problem`, or until the run stops.
    pub fn follow<P: Depict>(&mut self, problem: P) -> Outcome<()> {
        let search = Search::within(problem, &self.run);
        (self.sink)(Event::Start(search.problem().scene()));
        search.observe(self).count().map(drop).map_err(|stopped| stopped.with(()))
    }
}

impl<P: Depict> Observer<P> for Tracer<'_> {
    fn attempt(&mut self, problem: &P, m: P::Move, _: usize) {
        self.attempt = (problem.describe(m), problem.targets(m));
    }

    fn accept(&mut self, problem: &P, m: P::Move, depth: usize) {
        let (name, targets) = std::mem::take(&mut self.attempt);
        self.made.push(name.clone());
        (self.sink)(Event::Accept { depth, name, targets, changes: problem.changes(m) });
    }

    fn reject(&mut self, problem: &P, m: P::Move, depth: usize) {
        let (name, targets) = std::mem::take(&mut self.attempt);
        let (reason, conflicts) = (problem.refusal(m), problem.conflicts(m));
        (self.sink)(Event::Reject { depth, name, targets, reason, conflicts });
    }

    fn undo(&mut self, _: &P, _: P::Move, depth: usize) {
        (self.sink)(Event::Undo { depth, name: self.made.pop().unwrap_or_default() });
    }

    fn solution(&mut self, _: &P, depth: usize) {
        (self.sink)(Event::Solution { depth });
    }
}
