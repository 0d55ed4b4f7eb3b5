//! What a count would take: a trial of the count itself, and then the engine's random probes of the
//! search. Where the layers promise to be quicker, their forecast gives the time.

use std::time::Duration;

use backtrail::{Approach, Count, Figure, Meter, Outcome, Problem, Run};
use backtrail_solver::{Budget, Estimate, Resources};
use web_time::Instant;

use super::count::{Counter, Standing};
use super::formula::{Formula, Lit};
use super::plain::Backtracking;
use super::search::Search;

const TRIAL: Duration = Duration::from_millis(400);
/// The work between two ticks of the meter of a probe.
const SLICE: u64 = 1 << 14;

pub fn estimate(formula: &Formula, resources: Resources, seed: u64) -> Outcome<Estimate> {
    let (run, started) = (resources.run, Instant::now());
    let mut counter = Counter::new(formula, &Standing::start(), 1, run)?;
    let (prepared, work) = (started.elapsed(), counter.work());
    while started.elapsed() < prepared + TRIAL {
        if let Some(count) = counter.turn()? {
            return Ok(Estimate::finished(count, started.elapsed().as_secs_f64()));
        }
    }
    let pace = (started.elapsed() - prepared).as_secs_f64() / (counter.work() - work).max(1) as f64;
    let layered = counter.forecast().map(|(_, left)| left * pace).filter(|&seconds| seconds > 0.0);
    let tried = started.elapsed().as_secs_f64();

    let probed = Probed::new(&counter, run)?;
    let mut estimate = Estimate::from(backtrail::Search::within(probed, run).estimate_tuned(seed)?);
    let scaled = |figure: Figure, by: f64| match figure.value {
        0.0 => figure,
        _ => Figure::new(figure.value * by, figure.error * by),
    };
    estimate.solutions = estimate.solutions.map(|it| scaled(it, counter.factor.to_f64()));
    estimate.exact = estimate.exact.map(|count| count * &counter.factor);
    estimate.seconds = estimate.seconds.map(|searched| {
        let searched = scaled(searched, 1.0 / resources.threads.max(1) as f64);
        let least = match layered {
            Some(seconds) if seconds < searched.value => Figure::new(seconds, seconds),
            _ => searched,
        };
        Figure::new(tried + least.value, least.error)
    });
    Ok(estimate)
}

/// A tree over the variables that the search prefers, whose subtrees the search counts.
struct Probed {
    tree: Backtracking,
    search: Search,
}

impl Probed {
    fn new(counter: &Counter, run: &Run) -> Outcome<Self> {
        let (formula, mut scores) =
            (&counter.structure.formula, counter.structure.preferences.clone());
        formula.clauses.cells.iter().for_each(|lit| scores[lit.variable()] += 1.0);
        let mut order = Backtracking::false_first(formula).to_vec();
        order.sort_by(|a, b| scores[b.variable()].total_cmp(&scores[a.variable()]));
        Ok(Self {
            tree: Backtracking::ordered(formula, order.into(), false, run)?,
            search: Search::new(&counter.structure, Budget::new(run))?,
        })
    }
}

impl Problem for Probed {
    type Move = Lit;
    type Moves = <Backtracking as Problem>::Moves;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        self.tree.moves()
    }

    fn make(&mut self, lit: Lit) -> bool {
        self.tree.make(lit)
    }

    fn undo(&mut self, lit: Lit) {
        self.tree.undo(lit);
    }

    fn is_solution(&self) -> bool {
        self.tree.is_solution()
    }

    fn solution(&self) {}
}

impl backtrail::Counter for Probed {
    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        // The search's nodes go to the meter, by which the engine sizes its probes.
        self.search.budget.keeps_nodes = true;
        let mut counted = self.search.begin(&self.tree.path).map(|()| None);
        while matches!(counted, Ok(None)) && !meter.is_interrupted() {
            counted = self.search.resume(SLICE);
            let _ = meter.tick(std::mem::take(&mut self.search.budget.nodes).max(1));
        }
        counted.ok().flatten().unwrap_or_default()
    }

    fn approach(&mut self) -> Approach {
        if self.tree.is_solution() { Approach::Whole } else { Approach::Either }
    }
}
