//! Exact cover, with colours and multiplicities.
//!
//! Choose options so that each primary item is covered as often as it asks, and each secondary item
//! at most once or in one colour. [`read`] takes Knuth's DLX format, and a [`Builder`] takes names.
//! Options may have costs, whose total is then the objective.
//! A solution is the numbers of its options, from 0, in increasing order.

mod builder;
mod costs;
mod incidence;
mod picture;
mod premises;
mod reader;
mod symmetry;
#[cfg(test)]
mod tests;
pub(super) mod trace;

use std::sync::{Arc, OnceLock};

use backtrail::{Count, Decision, Memo, Outcome, Run, Shard};
use backtrail_circuit::nodes::Nodes;
use backtrail_circuit::{Compiled, Draws, Says, ascending};
use backtrail_cover::counter::MemoCounter;
use backtrail_cover::decisions::ByItem;
use backtrail_cover::matrix::{Bounds, Matrix, Use};
use backtrail_cover::search::Covering;
use backtrail_cover::sparse::Rule;
use backtrail_cover::{choice, decisions, find, recorded};
use backtrail_formats::graph::ExactWeights;
use backtrail_formats::read::quoted;
use backtrail_solver::Solution;
use backtrail_solver::cut::Cut;
use backtrail_solver::symmetry::{Element, Group};
use backtrail_solver::variables::members;
use backtrail_view::{Picture, Scene, Tone, Tracer};
use foldhash::HashMap;
use serde_json::Value;

pub use self::builder::Builder;
use self::picture::{Sheet, TAKEN};
pub use self::reader::read;
use crate::family::methods::{TURNS, Tuned, Walked};
use crate::family::{
    Counting, DECLARED_CUT, Decisions, Finding, Listing, Offered, Optimising, Points, Premises,
    Presentation, Scope, Solver, Symmetric, Symmetries, Tree,
};
use crate::{Error, Goal, Job, show};

const FEWEST: &str = "fewest options";
const SWEEP: &str = "item sweep";

#[derive(Clone, Debug)]
pub(crate) struct Cover {
    pub(crate) matrix: Matrix,
    /// One for each option.
    costs: Option<Arc<ExactWeights>>,
    obstacle: Option<String>,
    /// For each option, how many earlier ones are written as it is.
    twins: OnceLock<Vec<u32>>,
}

impl Cover {
    pub(crate) fn new(matrix: Matrix) -> Self {
        let mut options = vec![0; matrix.items.len()];
        matrix.options.cells.iter().for_each(|cell| options[cell.item as usize] += 1);
        let obstacle = matrix.primaries().find_map(|item| {
            let (least, options) = (matrix.bounds[item as usize]?.least, options[item as usize]);
            (options < least).then(|| match (quoted(matrix.name(item)), options) {
                (name, 0) => format!("item {name} is in no option"),
                (name, _) => format!("item {name} needs {least} options, but is in {options}"),
            })
        });
        Self { matrix, costs: None, obstacle, twins: OnceLock::new() }
    }

    /// The same with some options dropped.
    fn with(&self, matrix: Matrix) -> Self {
        Self { costs: self.costs.clone(), ..Self::new(matrix) }
    }

    /// Those that are not dropped.
    fn options(&self) -> impl Iterator<Item = u32> {
        (0..self.matrix.options.len() as u32).filter(|&it| !self.matrix.options.row(it).is_empty())
    }

    fn twins(&self) -> &[u32] {
        self.twins.get_or_init(|| {
            let mut seen = HashMap::<_, u32>::default();
            let earlier = |option| {
                let earlier = seen.entry(self.matrix.text(option)).or_default();
                std::mem::replace(earlier, *earlier + 1)
            };
            (0..self.matrix.options.len() as u32).map(earlier).collect()
        })
    }

    /// An option is taken once it is the last of an item that is covered exactly once.
    pub(crate) fn deciding(&self, decision: Decision, holds: bool) -> Option<Self> {
        let (option, matrix) = (!decision.variable as u32, &self.matrix);
        let narrowed = if holds {
            let is_exact = |cell: &&Use| matrix.bounds[cell.item as usize] == Some(Bounds::ONCE);
            let own = matrix.options.row(option).iter().find(is_exact)?;
            matrix.without(|other| other != option && matrix.options.row(other).contains(own))
        } else {
            matrix.without(|other| other == option)
        };
        Some(self.with(narrowed))
    }

    /// Its labels are options. Without costs, a solution's value is the number of its options below `counted`.
    fn compiled(&self, nodes: Nodes, counted: usize) -> Compiled {
        let (options, solution) =
            (self.matrix.options.len(), |own: &[u32], _: &mut Draws| ascending(own));
        let value =
            |at: usize| self.costs.as_ref().map_or((at < counted).into(), |it| it.units[at]);
        Compiled::new("recorded memo", (nodes.into(), options), solution)
            .saying((0..options).map(|at| Says::new(at, decisions::of((at as u32, true)))))
            .valued(value, 0)
    }

    pub(crate) fn circuit_of(&self, counted: usize, scope: Scope, job: &Job) -> Offered<Compiled> {
        let nodes = if scope.are_many { recorded::record(&self.matrix, &job.run)? } else { None };
        Ok(nodes.map(|nodes| self.compiled(nodes, counted)))
    }
}

impl Presentation for Cover {
    fn title(&self) -> String {
        let (items, options) = (self.matrix.items.len(), self.matrix.options.len());
        let plural = |count| if count == 1 { "" } else { "s" };
        format!("cover of {items} item{} by {options} option{}", plural(items), plural(options))
    }

    fn identity(&self) -> Vec<i64> {
        let pair = |high: u32, low: u32| i64::from(high) << 32 | i64::from(low);
        let mut numbers = vec![self.matrix.items.len() as i64];
        // No primary item has a lower bound above its upper one.
        let bounds = self.matrix.bounds.iter();
        numbers.extend(bounds.map(|bounds| bounds.map_or(pair(1, 0), |b| pair(b.least, b.most))));
        for row in self.matrix.options.iter() {
            numbers.push(row.len() as i64);
            numbers.extend(row.iter().map(|cell| pair(cell.colour, cell.item)));
        }
        numbers
    }

    fn decisions(&self) -> Decisions<'_> {
        Box::new(self.options().map(|option| decisions::of((option, true))))
    }

    /// Equal options are told apart as `a b`, `a b (2)` and so on.
    fn decision_name(&self, decision: Decision) -> String {
        let option = !decision.variable as u32;
        match self.twins()[option as usize] {
            0 => self.matrix.text(option),
            earlier => format!("{} ({})", self.matrix.text(option), earlier + 1),
        }
    }

    fn value(&self, solution: &[i64]) -> i128 {
        let cost = |&option: &i64| self.costs.as_ref().map_or(1, |it| it.units[option as usize]);
        solution.iter().map(cost).sum()
    }

    fn value_places(&self) -> u32 {
        self.costs.as_ref().map_or(0, |costs| costs.places)
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        for (at, &option) in solution.iter().enumerate() {
            if at > 0 {
                out.extend_from_slice(b" | ");
            }
            show::spaced(self.matrix.options.row(option as u32), out, |&cell, out| {
                let parts = self.matrix.spelling(cell);
                let used = if cell.colour == 0 { &parts[..1] } else { &parts };
                used.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
            });
        }
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        let taken = Vec::from_iter(solution.iter().map(|&option| option as u32));
        Sheet::new(self, taken.iter().copied()).scene(&taken, |_| TAKEN, "These are taken.")
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        let (mut picture, mut line) = (Picture::default(), Vec::new());
        for &option in solution {
            line.clear();
            self.line(&[option], &mut line);
            picture.push(&String::from_utf8_lossy(&line), Tone::Plain);
            picture.newline();
        }
        picture
    }

    fn pictures_are_blocks(&self) -> bool {
        true
    }

    fn data(&self, solution: &[i64]) -> Value {
        solution.iter().map(|&option| self.matrix.words(option as u32)).collect()
    }
}

impl Solver for Cover {
    fn objective(&self, solution: &[i64], _: &Job) -> Offered<i128> {
        Ok(self.costs.is_some().then(|| self.value(solution)))
    }

    fn optimising(&self, goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        Some(Box::new(costs::TotalCost::new(self, self.costs.as_ref()?, goal)))
    }

    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        self.circuit_of(usize::MAX, scope, job)
    }

    /// An option that is required would be lost with its items.
    fn premises(&self, is_restricted: bool) -> Option<Box<dyn Premises + '_>> {
        (!is_restricted).then(|| Box::new(self) as _)
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        Some(Arc::new(self.deciding(decision, holds)?))
    }

    fn solution_of(&self, decisions: &[Decision]) -> Option<Solution> {
        // The search takes no option that has only secondary items.
        let is_taken = |&option: &i64| {
            self.matrix.options.row(option as u32).iter().any(|it| self.matrix.is_primary(it.item))
        };
        Some(members(decisions)).filter(|it| it.iter().all(is_taken) && self.accepts(it))
    }

    fn cut(&self, shard: Shard, job: &Job) -> Outcome<Option<Cut>> {
        Cut::new(&mut ByItem::new(&self.matrix, &job.run)?, shard, job.cut, &job.run).map(Some)
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Walked::plain(
            job.revision(DECLARED_CUT),
            Covering::new(&self.matrix, job.threads, &job.run)?,
        ))
    }

    fn trace(&self, _: bool, tracer: &mut Tracer) -> Outcome<()> {
        tracer.follow(crate::family::Narrated(
            Covering::new(&self.matrix, 1, &Run::new())?,
            trace::Items::new(self, None),
        ))
    }

    fn obstacle(&self) -> Option<String> {
        self.obstacle.clone()
    }

    fn counting(&self, job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        let root = match [FEWEST, SWEEP].map(|name| job.names(name)) {
            [true, _] => choice::root(&self.matrix, Rule::Fewest, job.resources()),
            [_, true] => choice::root(&self.matrix, Rule::Sweep, job.resources()),
            _ => choice::best_root(&self.matrix, job.resources()),
        }?;
        let name = if root.sparse.rule() == Rule::Sweep { SWEEP } else { FEWEST };
        let counter = MemoCounter::new(root, Memo::new(&job.run));
        Ok(Some(Tuned::named(name, job.revision(DECLARED_CUT), counter)))
    }

    fn listing(&self, job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(Some(Walked::named(FEWEST, 1, find::guided(&self.matrix, job.resources())?)))
    }

    fn finding(&self) -> Option<&dyn Finding> {
        Some(self)
    }

    fn symmetric(&self) -> Option<&dyn Symmetric> {
        Some(self)
    }
}

impl Symmetric for Cover {
    fn check_symmetry(&self, _: &Points, element: &Element, _: &Job) -> Result<(), Error> {
        Ok(self.prove_symmetry(element)?)
    }

    fn count_fixed(
        &self,
        (_, element): (&Points, &Element),
        _: &Count,
        job: &Job,
    ) -> Offered<Count> {
        self.fixed_solutions(element, job)
    }

    fn counting_orbits(
        &self,
        symmetries: &dyn Fn() -> Offered<Symmetries>,
        job: &Job,
    ) -> Offered<Box<dyn Counting + '_>> {
        symmetries()?.map_or(Ok(None), |own| self.by_orbits(&own, &self.exact_items(), job))
    }

    fn confined(&self, group: &Group) -> Option<(Vec<u32>, Arc<dyn Solver>)> {
        self.confined_by(group, &self.exact_items())
            .map(|(anchor, own)| (anchor, Arc::new(own) as _))
    }
}

impl Finding for Cover {
    fn name(&self) -> &'static str {
        TURNS
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        find::find(&self.matrix, wanted, job.resources())
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        self.matrix.is_covered_by(solution)
    }
}
