//! Following a search and turning its steps into events that no longer know the problem's types.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use backtrail::{Observer, Outcome, Problem, Run, Search, Stop};

use crate::{Depict, Mark, Scene};

/// One step of a traced search. `depth` is the number of moves made before the move in question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The search begins, with this scene.
    Start(Scene),
    /// A move was made.
    #[non_exhaustive]
    Accept { depth: usize, name: String, targets: Vec<usize>, changes: Vec<(usize, Mark)> },
    /// A move was refused.
    #[non_exhaustive]
    Reject {
        depth: usize,
        name: String,
        targets: Vec<usize>,
        reason: String,
        conflicts: Vec<usize>,
    },
    /// The last accepted move was taken back.
    #[non_exhaustive]
    Undo { depth: usize, name: String },
    /// The `depth` moves made so far form a solution.
    #[non_exhaustive]
    Solution { depth: usize },
}

/// Runs a search on one thread and reports each step. [`Trace`](crate::Trace) makes one for you and
/// writes out what it reports.
///
/// ```
/// # mod sparse { include!("../tests/support/sparse.rs"); }
/// # use sparse::Sparse;
/// use backtrail::Run;
/// use backtrail_view::{Event, Tracer};
///
/// let mut refusals = 0;
/// let mut count = |event| refusals += u32::from(matches!(event, Event::Reject { .. }));
/// Tracer::new(&Run::new(), &mut count).follow(Sparse::new(3))?;
/// assert_eq!(refusals, 2);
/// # Ok::<(), backtrail::Stopped>(())
/// ```
pub struct Tracer<'a> {
    run: Run,
    sink: &'a mut dyn FnMut(Event),
    /// Set by a sink that has had enough. That ends this search, and leaves the run to later ones.
    closed: Rc<Cell<bool>>,
    /// The name and the targets of the move being tried.
    attempt: (String, Vec<usize>),
    made: Vec<String>,
}

impl<'a> Tracer<'a> {
    /// A tracer that searches within the limits of `run`.
    pub fn new(run: &Run, sink: &'a mut dyn FnMut(Event)) -> Self {
        Self::until(Rc::default(), run, sink)
    }

    pub(crate) fn until(closed: Rc<Cell<bool>>, run: &Run, sink: &'a mut dyn FnMut(Event)) -> Self {
        Self { run: run.clone(), sink, closed, attempt: Default::default(), made: Vec::new() }
    }

    /// The run that it searches within, for setting a problem up.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Searches the whole of `problem`, or until the run stops.
    pub fn follow<P: Depict>(&mut self, problem: P) -> Outcome<()> {
        let search =
            Search::within(Gated { inner: problem, closed: self.closed.clone() }, &self.run);
        self.report(Event::Start(search.problem().inner.scene()));
        search.observe(Watcher(self)).for_each(|()| ControlFlow::Continue(()))?;
        // A search that was closed has come to its end early, and must not hide a stop.
        if self.closed.get() { Ok(self.run.check()?) } else { Ok(()) }
    }

    fn report(&mut self, event: Event) {
        if !self.closed.get() {
            (self.sink)(event);
        }
    }
}

struct Watcher<'t, 'a>(&'t mut Tracer<'a>);

impl<P: Depict> Observer<Gated<P>> for Watcher<'_, '_> {
    fn attempt(&mut self, problem: &Gated<P>, m: P::Move, _: usize) {
        self.0.attempt = (problem.inner.describe(m), problem.inner.targets(m));
    }

    fn accept(&mut self, problem: &Gated<P>, m: P::Move, depth: usize) {
        let (name, targets) = std::mem::take(&mut self.0.attempt);
        self.0.made.push(name.clone());
        self.0.report(Event::Accept { depth, name, targets, changes: problem.inner.changes(m) });
    }

    fn reject(&mut self, problem: &Gated<P>, m: P::Move, depth: usize) {
        // A problem that has seen a stop may refuse a good move, and have no reason to give.
        if self.0.run.check().is_err() {
            self.0.closed.set(true);
            return;
        }
        let (name, targets) = std::mem::take(&mut self.0.attempt);
        let (reason, conflicts) = (problem.inner.refusal(m), problem.inner.conflicts(m));
        self.0.report(Event::Reject { depth, name, targets, reason, conflicts });
    }

    fn undo(&mut self, _: &Gated<P>, _: P::Move, depth: usize) {
        let name = self.0.made.pop().unwrap_or_default();
        self.0.report(Event::Undo { depth, name });
    }

    fn solution(&mut self, _: &Gated<P>, depth: usize) {
        self.0.report(Event::Solution { depth });
    }
}

/// A problem, or its moves at one node, that has no more moves once the tracer is closed.
struct Gated<T> {
    inner: T,
    closed: Rc<Cell<bool>>,
}

impl<I: Iterator> Iterator for Gated<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.closed.get() { None } else { self.inner.next() }
    }
}

impl<P: Problem> Problem for Gated<P> {
    type Move = P::Move;
    type Moves = Gated<<P::Moves as IntoIterator>::IntoIter>;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        Gated { inner: self.inner.moves().into_iter(), closed: self.closed.clone() }
    }

    fn make(&mut self, m: P::Move) -> bool {
        self.inner.make(m)
    }

    fn undo(&mut self, m: P::Move) {
        self.inner.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.inner.is_solution()
    }

    fn solution(&self) {}

    fn attach(&mut self, stop: Stop) {
        self.inner.attach(stop);
    }
}
