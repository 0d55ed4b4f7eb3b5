//! Formulas in conjunctive normal form, with projection.
//!
//! [`read`] takes the DIMACS format, and a [`Cnf`] takes lists of literals. A solution gives 0 or 1 to
//! each shown variable, in increasing order, such that some values of the others satisfy every clause.
//! Unless some are named, all variables are shown.

mod builder;
pub(crate) mod counting;
mod factor;
mod listing;
mod parity;
mod premises;
mod reader;
#[cfg(test)]
mod tests;
mod trace;
mod weights;

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use backtrail::{Count, Decision, Outcome, Run, Shard};
use backtrail_circuit::{Compiled, Draws};
use backtrail_formats::read::counted;
use backtrail_sat::Purpose;
use backtrail_sat::compile::{compile, compile_telling};
use backtrail_sat::formula::{Formula, Lit};
use backtrail_sat::listing::order;
use backtrail_sat::oracle::Oracle;
use backtrail_sat::plain::Backtracking;
use backtrail_solver::Solution;
use backtrail_solver::cut::Cut;
use backtrail_solver::variables::Variable;
use backtrail_view::{Picture, Scene, Tone, Tracer};
use serde_json::Value;

pub use self::builder::Cnf;
use self::parity::Parity;
pub use self::reader::{read, read_clauses, read_unweighted};
use crate::family::methods::TURNS;
use crate::family::weights::Entry;
use crate::family::{
    Counting, Decisions, Finding, Listing, Need, Offered, Premises, Presentation, Scope, Solver,
    Tree, Weighing,
};
use crate::{Instance, Job, Style, show};

const MOST_VARIABLES: usize = 1 << 22;
const MOST_LITERALS: usize = 1 << 26;
/// Each prefix of a shard spoils the decomposition a little, so there are few.
const PREFIXES_PER_SHARD: u64 = 16;

struct Clauses {
    formula: Formula,
    /// The variable at each place of a solution.
    shown: Vec<usize>,
    obstacle: Option<String>,
    /// Its XOR constraints, whose clauses follow the others. Their own variables follow the `declared` ones.
    parities: Arc<[Parity]>,
    declared: usize,
    /// Whether its input names the variables to show.
    is_projected: bool,
    /// The values that a listing tries first, once they are known; `None` if there is no solution.
    order: OnceLock<Option<Arc<[Lit]>>>,
}

impl Clauses {
    fn new(formula: Formula, obstacle: Option<String>) -> Self {
        Self {
            shown: formula.counted().collect(),
            declared: formula.variables(),
            is_projected: formula.is_counted.contains(&false),
            formula,
            obstacle,
            parities: Arc::default(),
            order: OnceLock::new(),
        }
    }

    /// What one of its decisions says.
    fn lit(&self, decision: Decision) -> Lit {
        Lit::new(self.shown[decision.variable as usize], decision.allows(1))
    }

    fn lits(&self, solution: &[i64]) -> impl Iterator<Item = Lit> {
        self.shown.iter().zip(solution).map(|(&variable, &value)| Lit::new(variable, value == 1))
    }

    fn order(&self, run: &Run) -> Outcome<Option<Arc<[Lit]>>> {
        if let Some(order) = self.order.get() {
            return Ok(order.clone());
        }
        let order = order(&self.formula, run)?;
        Ok(self.order.get_or_init(|| order).clone())
    }
}

/// The Model Counting Competition's name for the count of a formula: `mc`, `wmc`, `pmc` or `pwmc`.
#[doc(hidden)]
pub fn count_type(formula: &Instance) -> String {
    let own = (&*formula.presentation as &dyn Any).downcast_ref::<Clauses>();
    let projected = if own.is_some_and(|own| own.is_projected) { "p" } else { "" };
    format!("{projected}{}mc", if formula.has_weights() { "w" } else { "" })
}

impl Presentation for Clauses {
    fn title(&self) -> String {
        let variables = counted(self.declared, "variable", "variables");
        format!("cnf of {variables} and {}", counted(self.written().count(), "clause", "clauses"))
    }

    fn identity(&self) -> Vec<i64> {
        let mut numbers = vec![self.formula.variables() as i64, self.shown.len() as i64];
        numbers.extend(self.shown.iter().map(|&variable| variable as i64));
        for clause in self.formula.clauses.iter() {
            numbers.extend(clause.iter().map(|lit| lit.dimacs()).chain([0]));
        }
        numbers
    }

    fn decisions(&self) -> Decisions<'_> {
        Box::new(
            (0..self.shown.len()).flat_map(|place| [0, 1].map(|it| Variable::Entry(place).is(it))),
        )
    }

    fn decision_name(&self, decision: Decision) -> String {
        let lit = self.lit(decision);
        format!("{}={}", lit.variable() + 1, u8::from(lit.value()))
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        vec![(decision.variable as usize, Some(decision.low.to_string()))]
    }

    fn value(&self, solution: &[i64]) -> i128 {
        solution.iter().sum::<i64>().into()
    }

    fn styles(&self) -> &'static [Style] {
        &[Style::Line, Style::Picture, Style::Bits]
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        show::spaced(self.lits(solution).map(Lit::dimacs), out, show::number);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        trace::table(&self.shown, solution.iter().map(|&value| Some(value == 1)))
    }

    fn bits(&self, solution: &[i64]) -> Picture {
        let cell = |place: usize| {
            if solution[place] == 1 { ("1", Tone::Chosen) } else { ("0", Tone::Faint) }
        };
        Picture::grid(1, solution.len(), |_, place| cell(place))
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.lits(solution).map(Lit::dimacs).collect()
    }
}

impl Solver for Clauses {
    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        let purpose = match scope.need {
            Need::Samples => Purpose::Samples,
            Need::Decisions => Purpose::Marginals,
            Need::Values => Purpose::Histogram,
        };
        Ok(compile(&self.formula, purpose, &job.run)?)
    }

    fn weighing(&self) -> Option<&dyn Weighing> {
        Some(self)
    }

    /// The solver's first guesses are turned round at random.
    fn varied(&self, seed: u64, job: &Job) -> Offered<Solution> {
        let mut draws = Draws::new(seed);
        let flips: Vec<_> = (0..self.formula.variables()).map(|_| draws.index(2) == 1).collect();
        let mut flipped = Formula::new(self.formula.is_counted.clone());
        let flip = |lit: &Lit| if flips[lit.variable()] { !*lit } else { *lit };
        self.formula.clauses.iter().for_each(|clause| flipped.add(clause.iter().map(flip)));
        let found = Oracle::new(&flipped, &job.run)?.find(1)?.pop();
        Ok(found.map(|found| {
            found.iter().zip(&self.shown).map(|(value, &at)| value ^ i64::from(flips[at])).collect()
        }))
    }

    fn premises(&self, _: bool) -> Option<Box<dyn Premises + '_>> {
        Some(Box::new(self))
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        self.narrowed_by_all(&[(decision, holds)])
    }

    fn narrowed_by_all(&self, decisions: &[(Decision, bool)]) -> Option<Arc<dyn Solver>> {
        let mut formula = self.formula.clone();
        for &(decision, holds) in decisions {
            formula.add([if holds { self.lit(decision) } else { !self.lit(decision) }]);
        }
        let parities = self.parities.clone();
        Some(Arc::new(Self { parities, ..Self::new(formula, self.obstacle.clone()) }))
    }

    fn cut(&self, shard: Shard, job: &Job) -> Outcome<Option<Cut>> {
        let order = Backtracking::false_first(&self.formula);
        let search = &mut Backtracking::ordered(&self.formula, order, false, &job.run)?;
        Cut::with_prefixes(PREFIXES_PER_SHARD, search, shard, job.cut, &job.run).map(Some)
    }

    fn plain(&self, _: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Box::new(listing::Plain(self)))
    }

    fn trace(&self, _: bool, tracer: &mut Tracer) -> Outcome<()> {
        let search = Backtracking::new(&self.formula, tracer.run())?;
        let (traced, refutation) = trace::Traced::new(search, &self.formula, &self.shown);
        if let Some((reason, places)) = refutation.filter(|_| self.obstacle.is_none()) {
            tracer.refute(reason, places);
        }
        tracer.follow(traced)
    }

    fn obstacle(&self) -> Option<String> {
        self.obstacle.clone()
    }

    fn counting(&self, _: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        Ok(Some(Box::new(counting::ByTurns {
            method: (TURNS, 1),
            formula: Cow::Borrowed(&self.formula),
        })))
    }

    fn listing(&self, _: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(Some(Box::new(listing::ByOracle(self))))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }
}

impl Weighing for Clauses {
    fn circuit_telling(
        &self,
        entries: &[Entry],
        is_for_samples: bool,
        job: &Job,
    ) -> Offered<(Compiled, Count)> {
        let purpose = if is_for_samples { Purpose::Samples } else { Purpose::Count };
        let places = Vec::from_iter(entries.iter().map(|entry| entry.0));
        let bits = entries.iter().map(|(_, [a, b])| a.bits().max(b.bits())).sum();
        Ok(compile_telling(&self.formula, (&places, bits), purpose, &job.run)?)
    }
}

impl Finding for Clauses {
    fn name(&self) -> &'static str {
        TURNS
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        Ok(Oracle::new(&self.formula, &job.run)?.find(wanted)?)
    }

    /// Hidden variables are not in a solution. The oracle checks its whole model before it drops them.
    fn accepts(&self, solution: &[i64]) -> bool {
        let mut values = vec![None; self.formula.variables()];
        self.lits(solution).for_each(|lit| values[lit.variable()] = Some(lit.value()));
        let may_hold = |lit: &Lit| values[lit.variable()] != Some(!lit.value());
        solution.len() == self.shown.len()
            && self.formula.clauses.iter().all(|it| it.iter().any(may_hold))
    }
}
