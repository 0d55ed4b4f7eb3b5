//! Following a search and turning its steps into events that no longer know the problem's types.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::rc::Rc;

use backtrail::{Observer, Outcome, Problem, Run, Search, Stop};

use crate::{Deduction, Depict, Mark, Prospect, Scene};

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
    /// A move was refused. With deductions, `chain` is what it would force on the way to the reason.
    #[non_exhaustive]
    Reject {
        depth: usize,
        name: String,
        targets: Vec<usize>,
        reason: String,
        conflicts: Vec<usize>,
        chain: Vec<Deduction>,
    },
    /// The last accepted move was taken back.
    #[non_exhaustive]
    Undo { depth: usize, name: String },
    /// The `depth` moves made so far form a solution.
    #[non_exhaustive]
    Solution { depth: usize },
    /// The `depth` moves made so far force this.
    #[non_exhaustive]
    Deduce { depth: usize, deduction: Deduction },
    /// It is plain before any move that there is no solution. It comes only with deductions.
    Refute(Deduction),
    /// What is [still possible](Depict::prospects) after the start or the last attempt, and after each of
    /// its deductions. It follows them, and comes only [if asked for](Tracer::prospects).
    Prospects(Vec<Vec<Prospect>>),
    /// How moves are [checked](Depict::check). It follows the start, if prospects are asked for.
    Check(String),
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
    shows_deductions: bool,
    /// How many more prospects it may report.
    prospects: usize,
    refutation: Option<Deduction>,
}

impl<'a> Tracer<'a> {
    /// A tracer that searches within the limits of `run`.
    pub fn new(run: &Run, sink: &'a mut dyn FnMut(Event)) -> Self {
        Self::until(Rc::default(), run, sink)
    }

    pub(crate) fn until(closed: Rc<Cell<bool>>, run: &Run, sink: &'a mut dyn FnMut(Event)) -> Self {
        let (run, attempt, made) = (run.clone(), Default::default(), Vec::new());
        Self {
            run,
            sink,
            closed,
            attempt,
            made,
            shows_deductions: false,
            prospects: 0,
            refutation: None,
        }
    }

    /// Whether it also reports what is [forced](Depict::deductions), each as an event of its own.
    #[must_use]
    pub fn deductions(self, shows_deductions: bool) -> Self {
        Self { shows_deductions, ..self }
    }

    /// Has it also report what is [still possible](Depict::prospects), until the attempt that brings
    /// the prospects so far to `most`.
    #[must_use]
    pub fn prospects(self, most: usize) -> Self {
        Self { prospects: most, ..self }
    }

    /// Gives the reason why the next problem that it follows has no solution.
    pub fn refute(&mut self, reason: String, causes: Vec<usize>) {
        self.refutation = Some(Deduction { causes, ..Deduction::new("no solution", reason) });
    }

    /// The run that it searches within, for setting a problem up.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Searches the whole of `problem`, or until the run stops.
    pub fn follow<P: Depict>(&mut self, problem: P) -> Outcome<()> {
        let search =
            Search::within(Gated { inner: problem, closed: self.closed.clone() }, &self.run);
        let problem = &search.problem().inner;
        let (mut scene, forced) = (problem.scene(), self.forced(problem, None));
        places(&forced).into_iter().for_each(|place| scene.set(place, Mark::default()));
        self.report(Event::Start(scene));
        if self.prospects > 0 {
            self.report(Event::Check(problem.check()));
        }
        self.report_forced(0, forced);
        self.report_prospects(problem, None, true);
        if let Some(refutation) = self.refutation.take().filter(|_| self.shows_deductions) {
            self.report(Event::Refute(refutation));
        }
        search.observe(Watcher(self)).for_each(|()| ControlFlow::Continue(()))?;
        // A search that was closed has come to its end early, and must not hide a stop.
        if self.closed.get() { Ok(self.run.check()?) } else { Ok(()) }
    }

    fn forced<P: Depict>(&self, problem: &P, m: Option<P::Move>) -> Vec<Deduction> {
        if self.shows_deductions { problem.deductions(m) } else { Vec::new() }
    }

    fn report_forced(&mut self, depth: usize, forced: Vec<Deduction>) {
        forced.into_iter().for_each(|deduction| self.report(Event::Deduce { depth, deduction }));
    }

    fn report_prospects<P: Depict>(&mut self, problem: &P, m: Option<P::Move>, is_made: bool) {
        if self.prospects > 0 {
            let lists = problem.prospects(m, is_made);
            self.prospects = self.prospects.saturating_sub(lists.iter().map(Vec::len).sum());
            self.report(Event::Prospects(lists));
        }
    }

    fn report(&mut self, event: Event) {
        if !self.closed.get() {
            (self.sink)(event);
        }
    }
}

/// The places that deductions mark, which must wait for them.
fn places(forced: &[Deduction]) -> HashSet<usize> {
    forced.iter().flat_map(|deduction| &deduction.changes).map(|change| change.0).collect()
}

struct Watcher<'t, 'a>(&'t mut Tracer<'a>);

impl<P: Depict> Observer<Gated<P>> for Watcher<'_, '_> {
    fn attempt(&mut self, problem: &Gated<P>, m: P::Move, _: usize) {
        self.0.attempt = (problem.inner.describe(m), problem.inner.targets(m));
    }

    fn accept(&mut self, problem: &Gated<P>, m: P::Move, depth: usize) {
        let (name, targets) = std::mem::take(&mut self.0.attempt);
        self.0.made.push(name.clone());
        let (mut changes, forced) =
            (problem.inner.changes(m), self.0.forced(&problem.inner, Some(m)));
        let later = places(&forced);
        changes.retain(|change| !later.contains(&change.0));
        self.0.report(Event::Accept { depth, name, targets, changes });
        self.0.report_forced(depth + 1, forced);
        self.0.report_prospects(&problem.inner, Some(m), true);
    }

    fn reject(&mut self, problem: &Gated<P>, m: P::Move, depth: usize) {
        // A problem that has seen a stop may refuse a good move, and have no reason to give.
        if self.0.run.check().is_err() {
            self.0.closed.set(true);
            return;
        }
        let (name, targets) = std::mem::take(&mut self.0.attempt);
        let (reason, conflicts) = (problem.inner.refusal(m), problem.inner.conflicts(m));
        let chain = self.0.forced(&problem.inner, Some(m));
        self.0.report(Event::Reject { depth, name, targets, reason, conflicts, chain });
        self.0.report_prospects(&problem.inner, Some(m), false);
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
