//! The search by components as a circuit, whose labels say that a variable has a value.

use backtrail::{Count, Memo, Meter, Outcome, Run};
use backtrail_circuit::nodes::{FIXED, Nodes, Part};
use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::CountOrder;
use super::definitions::{self, Gains};
use super::symmetry::Symmetry;
use super::traversal::{Evaluation, Traversal};
use crate::expressions::operation::Bounds;
use crate::propagation::halls::HallSets;
use crate::propagation::solver::Solver;
use crate::propagation::store::{Mark, Store, Var};
use crate::search::branching::Branches;
use crate::search::plain::ModelSearch;

/// Marginals take the square of the number of interchangeable values for each node.
const MOST_INTERCHANGEABLE: usize = 9;

/// A variable, and the values of which it has any one.
pub type Label = (Var, Bounds);

pub struct Record {
    pub nodes: Nodes,
    pub labels: Vec<Label>,
    pub gains: Gains,
}

#[derive(Clone)]
struct Sum {
    opened: usize,
    /// Where the labels of its current branch start.
    labels: usize,
    is_hidden: bool,
    is_filled_in: bool,
    /// The number of its ranking of the values.
    ranking: usize,
}

struct Recorder<'a> {
    symmetry: Option<&'a Symmetry>,
    record: Record,
    /// The labels so far. An interchangeable variable has one for each position, from that of no values.
    known: HashMap<Label, u32>,
    /// Those of the branches that are being searched.
    taken: Vec<u32>,
    /// The ranking of the last component that was looked up, and all of them so far.
    ranking: Vec<u8>,
    rankings: IndexSet<Vec<u8>, FixedState>,
    /// Whether a score has been seen to rest on variables that no output fixes, or on a whole range.
    is_unfit: bool,
}

/// `None` if it does not fit in memory, or cannot have the scores that the order asks for. Outputs
/// that are only defined have no labels, unless it `labels_all`.
pub fn record(
    ModelSearch { mut solver, is_refuted, .. }: ModelSearch,
    order: &CountOrder,
    labels_all: bool,
    run: &Run,
) -> Outcome<Option<Record>> {
    let (network, nodes) = (solver.network, Nodes::new(run));
    if is_refuted {
        return Ok(Some(Record { nodes, labels: Vec::new(), gains: Gains::default() }));
    }
    let aside = order.defined.iter().copied().filter(|&var| !labels_all || !network.is_output(var));
    let gains =
        definitions::set_aside(network, &mut solver.store, &Vec::from_iter(aside), order.objective);
    let symmetry = order.symmetry.as_ref().filter(|it| {
        gains.weights.is_empty() && (!labels_all || it.values() <= MOST_INTERCHANGEABLE)
    });
    let merges = order.is_linear || symmetry.is_some();
    solver.use_hall_sets(if merges { HallSets::Checked } else { HallSets::Pruned }, true);
    let mut recorder = Recorder {
        symmetry,
        record: Record { nodes, labels: Vec::new(), gains },
        known: HashMap::default(),
        taken: Vec::new(),
        ranking: Vec::new(),
        rankings: IndexSet::default(),
        is_unfit: false,
    };
    for &var in order.order.variables.iter().filter(|&&var| solver.store.is_fixed(var)) {
        if labels_all || recorder.has_gain(var) {
            recorder.take(&solver, var);
        }
    }
    let (fixed, mut meter) = (std::mem::take(&mut recorder.taken), Meter::new(run));
    let mut traversal =
        Traversal::new(recorder, &solver, order, Memo::with_limit(run, run.memory_limit() / 3));
    traversal.symmetry = symmetry;
    traversal.begin(&mut solver, false);
    let root =
        traversal.resume(
            &mut solver,
            u64::MAX,
            |_, holds| if holds { meter.tick(1) } else { meter.refuse() },
        );
    solver.confirm()?;
    run.check()?;
    let Recorder { mut record, is_unfit, .. } = traversal.evaluation;
    record.nodes.root = root.unwrap_or_default();
    record.nodes.add_to_all(fixed);
    Ok((!record.nodes.is_full() && !is_unfit).then_some(record))
}

impl Recorder<'_> {
    fn has_gain(&self, var: Var) -> bool {
        self.record.gains.of(var, 1) != 0
    }

    fn label(&mut self, store: &Store, var: Var, values: Bounds) -> u32 {
        let (labels, positions) = (&mut self.record.labels, &mut self.record.nodes.positions);
        let interchangeable = self.symmetry.and_then(|it| it.values_of(var, store));
        let Some(all) = interchangeable else {
            return *self.known.entry((var, values)).or_insert_with(|| {
                labels.push((var, values));
                positions.push(FIXED);
                labels.len() as u32 - 1
            });
        };
        let first = *self.known.entry((var, (1, 0))).or_insert_with(|| {
            let first = labels.len();
            labels.extend(all.clone().map(|value| (var, (value, value))));
            positions.extend(0..(labels.len() - first) as u8);
            first as u32
        });
        first + all.take_while(|&value| value < values.0).count() as u32
    }

    /// Labels a variable that has just been fixed, if its value matters.
    fn take(&mut self, Solver { network, store, .. }: &Solver, var: Var) {
        if network.is_output(var) || self.has_gain(var) {
            let label = self.label(store, var, store.bounds(var));
            self.taken.push(label);
        }
    }
}

impl Evaluation for Recorder<'_> {
    type Value = Part;
    type Sum = Sum;

    fn one() -> Part {
        Part::UNIT
    }

    fn is_zero(part: &Part) -> bool {
        part.is_empty()
    }

    fn multiply(&mut self, total: &mut Part, part: Part) {
        *total = self.record.nodes.product([*total, part]);
    }

    fn unconstrained(&mut self, Solver { network, store, .. }: &Solver, var: Var) -> Option<Part> {
        let ((low, high), size) = (store.bounds(var), store.size(var));
        let is_range = size > 64 && size == low.abs_diff(high) + 1;
        let is_shown = network.is_output(var);
        if is_shown && !is_range {
            return None;
        }
        self.is_unfit |= self.has_gain(var);
        let label = is_shown.then(|| self.label(store, var, (low, high)));
        Some(
            label.map_or(Part::UNIT, |label| {
                self.record.nodes.any_of(label, Count::from_u128(size))
            }),
        )
    }

    fn look(
        &mut self,
        Solver { store, .. }: &Solver,
        component: &[Var],
        renaming: Option<&Symmetry>,
    ) {
        let open = || Vec::from_iter(component.iter().copied().filter(|&var| !store.is_fixed(var)));
        self.ranking = renaming.map_or(Vec::new(), |it| it.ranking(store, &open()));
    }

    fn recall(&mut self, known: Count) -> Part {
        let (known, mut renaming) = (known.to_u64().unwrap_or(0), vec![0; self.ranking.len()]);
        let then = self.rankings[(known >> 32) as usize].iter();
        then.zip(&self.ranking).for_each(|(&then, &now)| renaming[usize::from(then)] = now);
        match known as u32 {
            node @ (0 | 1) => Part::of(node),
            node => self.record.nodes.under(node, &renaming),
        }
    }

    fn open(
        &mut self,
        Solver { network, store, .. }: &Solver,
        order: &CountOrder,
        component: &[Var],
    ) -> (Sum, Branches) {
        let is_hidden = !network.is_output(component[0]);
        self.is_unfit |=
            is_hidden && component.iter().any(|&var| self.has_gain(var) && !store.is_fixed(var));
        let (ranking, _) = self.rankings.insert_full(std::mem::take(&mut self.ranking));
        let (opened, labels) = (self.record.nodes.open(), self.taken.len());
        (
            Sum { opened, labels, is_hidden, is_filled_in: false, ranking },
            order.order.branches(store, component),
        )
    }

    fn tries(&mut self, sum: &mut Sum) -> bool {
        !sum.is_filled_in
    }

    fn follows(&mut self, _: &mut Sum, solver: &Solver, mark: Mark, _: &[Var]) -> bool {
        solver.store.fixed_since(mark).for_each(|var| self.take(solver, var));
        true
    }

    fn add(&mut self, sum: &mut Sum, below: Part) {
        let labels = self.taken.drain(sum.labels..);
        sum.is_filled_in = sum.is_hidden && !below.is_empty();
        if !sum.is_hidden && !below.is_empty() && !self.record.nodes.is_full() {
            self.record.nodes.add(labels, [below, Part::UNIT]);
        }
    }

    fn close(&mut self, sum: &mut Sum) -> Part {
        if sum.is_filled_in { Part::UNIT } else { self.record.nodes.close(sum.opened) }
    }

    fn packed(&self, sum: &Sum, part: &Part) -> Count {
        ((sum.ranking as u64) << 32 | u64::from(part.node)).into()
    }

    fn has_given_up(&self) -> bool {
        self.is_unfit || self.record.nodes.is_full()
    }
}
