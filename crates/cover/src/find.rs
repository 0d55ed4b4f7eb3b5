//! Solutions by the search and the memo counter in turn.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use backtrail::{Decision, Memo, Meter, Outcome, Problem, Run};
use backtrail_solver::oracle::{Asking, Oracle};
use backtrail_solver::portfolio::{Resumable, Turn};
use backtrail_solver::{Resources, Solution, portfolio};

use super::counter::MemoCounter;
use super::matrix::Matrix;
use super::sparse::{Rule, Sparse};
use super::tree::Tree;
use super::{choice, decisions};

/// The work of a node.
const NODE: u64 = 16;
/// The work and the bytes that it takes to set the counter up, for each item of each option.
const SETTING_UP: u64 = 32;
const BYTES: usize = 64;
/// So few take no work to speak of.
const FEW_CELLS: usize = 1024;

/// The search in its own order, which the counter keeps out of empty subtrees.
pub fn guided<'a>(matrix: &'a Matrix, resources: Resources) -> Outcome<Asking<Tree, Counting<'a>>> {
    Ok(Counting::new(matrix, resources).guide(choice::root(matrix, Rule::Fewest, resources)?))
}

/// `wanted` solutions, or all if there are fewer.
pub fn find(matrix: &Matrix, wanted: usize, resources: Resources) -> Outcome<Vec<Solution>> {
    let mut search =
        Walk::new(choice::root(matrix, Rule::Fewest, resources)?, wanted, resources.run);
    let mut counting = Counting::new(matrix, resources);
    if let Some(found) = search.resume(counting.setting_up().max(portfolio::FIRST_TURN.get()))? {
        return Ok(found);
    }
    // On the search's own tree the counter would find the same solutions, so it need only guide.
    if let Some(mut own) = counting.own()?.filter(|own| own.rule() == Rule::Sweep).cloned() {
        own.wanted = wanted;
        let mut spent = 0;
        loop {
            let work = portfolio::round_after(spent);
            match portfolio::round(&mut [(&mut search, work), (&mut own, work)], resources.threads)?
            {
                Some((_, found)) => return Ok(found),
                None => spent += work,
            }
        }
    }
    counting.guide(search.into_root()).first(wanted, resources)
}

/// The search, able to pause.
struct Walk {
    tree: Tree,
    /// The untried children of each node on the path.
    levels: Vec<Range<u32>>,
    wanted: usize,
    found: Vec<Solution>,
    meter: Meter,
}

impl Walk {
    fn new(mut tree: Tree, wanted: usize, run: &Run) -> Self {
        let found = tree.is_solution().then(|| tree.solution()).into_iter().collect();
        Self { levels: vec![tree.moves()], tree, wanted, found, meter: Meter::new(run) }
    }

    fn into_root(mut self) -> Tree {
        (1..self.levels.len()).for_each(|_| self.tree.undo(0));
        self.tree
    }
}

impl Resumable for Walk {
    fn resume(&mut self, work: u64) -> Turn {
        let until = self.tree.policy.nodes + work.div_ceil(NODE);
        let mut going = true;
        while going && self.found.len() < self.wanted {
            let Some(child) = self.levels.last_mut().and_then(Iterator::next) else {
                self.levels.pop();
                if self.levels.is_empty() {
                    break;
                }
                self.tree.undo(0);
                continue;
            };
            let is_accepted = self.tree.make(child);
            if is_accepted {
                self.found.extend(self.tree.is_solution().then(|| self.tree.solution()));
                self.levels.push(self.tree.moves());
            }
            going = if is_accepted { self.meter.tick(1) } else { self.meter.refuse() };
            going &= self.tree.policy.nodes < until;
        }
        self.meter.run().check()?;
        Ok(going.then(|| std::mem::take(&mut self.found)))
    }
}

/// The memo counter, looking for solutions. It starts again on each turn, and its memo spares it the
/// work that it has done.
#[derive(Clone)]
struct Finding {
    counter: MemoCounter,
    wanted: usize,
    run: Run,
    /// The search's tree, on sparse sets, whose moves know their options.
    replica: Sparse,
}

impl Finding {
    fn rule(&self) -> Rule {
        self.counter.tree.sparse.rule()
    }
}

impl Resumable for Finding {
    fn resume(&mut self, work: u64) -> Turn {
        let mut meter = Meter::new(&self.run);
        meter.limit(work.div_ceil(NODE));
        let found = self.counter.find(self.wanted, &mut meter);
        self.run.check()?;
        Ok(found)
    }
}

/// The counter as an oracle. It is set up when it is first needed, once for all threads.
#[derive(Clone)]
pub struct Counting<'a> {
    matrix: &'a Matrix,
    run: Run,
    threads: usize,
    shared: Arc<OnceLock<Outcome<Finding>>>,
    own: Option<Finding>,
    /// The work of taking up questions.
    other_work: u64,
}

impl<'a> Counting<'a> {
    fn new(matrix: &'a Matrix, resources: Resources) -> Self {
        let Resources { run, threads } = resources;
        Self { matrix, run: run.clone(), threads, shared: Arc::default(), own: None, other_work: 0 }
    }

    /// `None` if it might take the memory that the search needs.
    fn own(&mut self) -> Outcome<Option<&mut Finding>> {
        let bytes =
            BYTES * self.threads * (self.matrix.options.cells.len() + 4 * self.matrix.items.len());
        if self.own.is_none() && bytes < self.run.memory_limit() / 2 {
            let resources = Resources { run: &self.run, threads: self.threads };
            let shared = self.shared.get_or_init(|| {
                let root = choice::best_root(self.matrix, resources)?;
                let replica = choice::root(self.matrix, Rule::Fewest, resources)?.sparse;
                let counter = MemoCounter::new(root, Memo::new(&self.run));
                Ok(Finding { counter, wanted: 1, run: self.run.clone(), replica })
            });
            self.own = Some(shared.clone()?);
        }
        Ok(self.own.as_mut())
    }
}

impl Oracle<Tree> for Counting<'_> {
    #[inline]
    fn work_of(search: &Tree) -> u64 {
        search.policy.nodes * NODE
    }

    fn setting_up(&self) -> u64 {
        SETTING_UP * self.matrix.options.cells.len().saturating_sub(FEW_CELLS) as u64
    }

    fn work(&self) -> u64 {
        self.other_work + self.own.as_ref().map_or(0, |own| own.counter.tree.policy.nodes * NODE)
    }

    fn is_merging(&self) -> bool {
        self.own
            .as_ref()
            .is_some_and(|own| own.rule() == Rule::Sweep || own.counter.tree.policy.pays())
    }

    fn decisions(&mut self, path: &[u32]) -> Outcome<Vec<Decision>> {
        let Some(Finding { replica, .. }) = self.own()? else { return Ok(Vec::new()) };
        let step = |&child: &u32| replica.option_of(child).filter(|_| replica.make(child));
        let made: Vec<_> = path.iter().map_while(step).map(decisions::of).collect();
        made.iter().for_each(|_| replica.undo());
        Ok(made)
    }

    fn ask(&mut self, decisions: &[Decision]) -> Outcome<()> {
        self.other_work += 8 * NODE * (1 + decisions.len() as u64);
        self.own()?.map(|own| own.counter.assume(decisions));
        Ok(())
    }

    fn answer(&mut self, work: u64) -> Turn {
        self.own()?.map_or(Ok(None), |own| own.resume(work))
    }
}
