//! The counter's search as a [`Dag`], whose labels say that a variable has a value.

use std::ops::Range;

use backtrail::{Count, Memo, Meter, Outcome, Run};
use backtrail_circuit::dag::{Dag, FIXED, Part};
use backtrail_solver::cache_policy::{CachePolicy, Size};
use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::components::Components;
use super::definitions::Gains;
use super::symmetry::Symmetry;
use super::{CountOrder, PRICE, components, definitions};
use crate::expressions::operation::Bounds;
use crate::propagation::halls::HallSets;
use crate::propagation::solver::Solver;
use crate::propagation::store::{Mark, Var};
use crate::search::branching::{Branches, fixed_prefix};

/// Marginals take the square of the number of interchangeable values for each node.
const MOST_INTERCHANGEABLE: usize = 9;

pub struct Record {
    pub dag: Dag,
    /// For each label: its variable, and the values of which it has any one.
    pub labels: Vec<(Var, Bounds)>,
    pub positions: Vec<u8>,
    gains: Gains,
}

impl Record {
    /// What a label adds to the score, and the score of none.
    pub fn score(&self, label: u32) -> i128 {
        let (var, (value, _)) = self.labels[label as usize];
        self.gains.weights.get(var as usize).map_or(0, |weight| weight * value)
    }

    pub fn constant_score(&self) -> i128 {
        self.gains.constant
    }
}

/// The branches on one variable of a component.
struct Sum {
    component: Range<usize>,
    /// Its open variables that get labels, and the labels of the branch that is being searched.
    open: Vec<Var>,
    labels: Vec<u32>,
    branches: Branches,
    mark: Mark,
    opened: usize,
    is_hidden: bool,
    /// Where its key starts, and the number of its ranking of the values.
    key: Option<(usize, usize)>,
    size: Size,
    since: u64,
}

enum Frame {
    Sum(Box<Sum>),
    Product { spans: Range<usize>, next: usize, total: Part },
}

struct Recorder<'a> {
    solver: Solver<'a>,
    count_order: &'a CountOrder,
    symmetry: Option<&'a Symmetry>,
    record: Record,
    /// The labels so far. An interchangeable variable has one for each position, from that of no values.
    known: HashMap<(Var, Bounds), u32>,
    rankings: IndexSet<Vec<u8>, FixedState>,
    memo: Memo,
    components: Components,
    policy: CachePolicy,
    frames: Vec<Frame>,
    keys: Vec<u64>,
    /// The bytes of the frames' lists of open variables.
    open_bytes: usize,
    /// Whether a score has been seen to rest on variables that no output fixes, or on a whole range.
    is_unfit: bool,
}

/// `None` if it does not fit in memory, or cannot have the scores that the order asks for. Outputs
/// that are only defined have no labels, unless it `labels_all`.
pub fn record<'a>(
    mut solver: Solver<'a>,
    count_order: &'a CountOrder,
    labels_all: bool,
    run: &Run,
) -> Outcome<Option<Record>> {
    let (network, CountOrder { order, objective, defined, .. }) = (solver.network, count_order);
    let aside = defined.iter().copied().filter(|&var| !labels_all || !network.is_output(var));
    let gains =
        definitions::set_aside(network, &mut solver.store, &Vec::from_iter(aside), *objective);
    let symmetry = count_order.symmetry.as_ref().filter(|it| {
        gains.weights.is_empty() && (!labels_all || it.values() <= MOST_INTERCHANGEABLE)
    });
    let merges = count_order.is_linear || symmetry.is_some();
    solver.use_hall_sets(if merges { HallSets::Checked } else { HallSets::Pruned }, true);
    let mut components = Components::new(network);
    let all = components.begin(&solver.store, order);
    let mut recorder = Recorder {
        solver,
        count_order,
        symmetry,
        record: Record { dag: Dag::new(run), labels: Vec::new(), positions: Vec::new(), gains },
        known: HashMap::default(),
        rankings: IndexSet::default(),
        memo: Memo::with_limit(run, run.memory_limit() / 3),
        components,
        policy: CachePolicy::new(),
        frames: Vec::new(),
        keys: Vec::new(),
        open_bytes: 0,
        is_unfit: false,
    };
    let is_labelled =
        |&var: &Var| recorder.is_labelled(var) && (labels_all || recorder.has_gain(var));
    let fixed = recorder
        .labels_of_fixed(&Vec::from_iter(order.variables.iter().copied().filter(is_labelled)));
    let entered = recorder.enter(all, false);
    let below = recorder.finish(entered, &mut Meter::new(run));
    recorder.solver.confirm()?;
    run.check()?;
    let dag = &mut recorder.record.dag;
    dag.root = below;
    dag.hold_stack(0);
    dag.add_to_all(fixed);
    Ok((!dag.is_full() && !recorder.is_unfit).then_some(recorder.record))
}

impl Recorder<'_> {
    fn has_gain(&self, var: Var) -> bool {
        self.record.gains.weights.get(var as usize).is_some_and(|&weight| weight != 0)
    }

    fn is_labelled(&self, var: Var) -> bool {
        self.solver.network.is_output(var) || self.has_gain(var)
    }

    fn label(&mut self, var: Var, values: Bounds) -> u32 {
        let Record { labels, positions, .. } = &mut self.record;
        let interchangeable = self.symmetry.and_then(|it| it.values_of(var, &self.solver.store));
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

    fn labels_of_fixed(&mut self, variables: &[Var]) -> Vec<u32> {
        let label = |&var: &Var| {
            let store = &self.solver.store;
            store.is_fixed(var).then(|| store.bounds(var)).map(|value| self.label(var, value))
        };
        variables.iter().filter_map(label).collect()
    }

    /// Knows the variables in a span of the lists at once, or pushes a frame that will.
    fn enter(&mut self, span: Range<usize>, is_connected: bool) -> Option<Part> {
        let (solver, lists) = (&self.solver, &self.components.lists);
        let store = &solver.store;
        let component = span.start + fixed_prefix(store, &lists[span.clone()])..span.end;
        let mut open = lists[component.clone()].to_vec();
        open.retain(|&var| !store.is_fixed(var));
        let Some(&first) = open.first() else { return Some(Part::UNIT) };
        let (is_hidden, (low, high)) = (!solver.network.is_output(first), store.bounds(first));
        let is_range = high - low >= 64 && store.size(first) == low.abs_diff(high) + 1;
        self.is_unfit |= is_hidden && open.iter().any(|&var| self.has_gain(var));
        if open.len() == 1 && (is_hidden || is_range) && components::is_unconstrained(solver, first)
        {
            if is_hidden {
                return Some(Part::UNIT);
            }
            self.is_unfit |= self.has_gain(first);
            let label = self.label(first, (low, high));
            return Some(self.record.dag.any_of(label, Count::from_u128(low.abs_diff(high) + 1)));
        }

        let (size, mut key) = (Size::of(open.len() as u32), None);
        if is_connected || self.count_order.is_linear || self.policy.consults(size) {
            if !is_connected
                && let Some(spans) = self.components.split(solver, component.clone(), open.len())
            {
                self.policy.charge(size, PRICE, true);
                self.frames.push(Frame::Product { next: spans.start, spans, total: Part::UNIT });
                return None;
            }
            let (start, order) = (self.keys.len(), &self.count_order.order);
            let is_renamed = self.components.key(
                solver,
                (order, self.symmetry),
                component.clone(),
                &mut self.keys,
            );
            let ranking = self
                .symmetry
                .filter(|_| is_renamed)
                .map_or(Vec::new(), |it| it.ranking(store, &open));
            let known = self.memo.get(&self.keys[start..]).and_then(|known| known.to_u64());
            self.policy.looked(size, PRICE, known.is_some());
            if let Some(known) = known {
                self.keys.truncate(start);
                let mut renaming = vec![0; ranking.len()];
                let then = self.rankings[(known >> 32) as usize].iter();
                then.zip(ranking).for_each(|(&then, now)| renaming[usize::from(then)] = now);
                return Some(match known as u32 {
                    node @ (0 | 1) => Part::of(node),
                    node => self.record.dag.under(node, &renaming),
                });
            }
            key = Some((start, self.rankings.insert_full(ranking).0));
        }
        let branches =
            self.count_order.order.branches(store, &self.components.lists[component.clone()]);
        open.retain(|&var| self.is_labelled(var));
        let (mark, opened, since) =
            (self.solver.store.mark(), self.record.dag.open(), self.policy.nodes);
        let labels = Vec::new();
        self.open_bytes += 4 * open.capacity();
        self.record
            .dag
            .hold_stack(self.open_bytes + 8 * self.keys.capacity() + self.components.bytes());
        self.frames.push(Frame::Sum(Box::new(Sum {
            component,
            open,
            labels,
            branches,
            mark,
            opened,
            is_hidden,
            key,
            size,
            since,
        })));
        None
    }

    /// Takes the next branch that holds, after `below` came of the last. Without one it gives the total.
    fn branch(
        &mut self,
        mut sum: Box<Sum>,
        below: Option<Part>,
        meter: &mut Meter,
    ) -> Option<Part> {
        let below = below.filter(|part| !part.is_empty());
        let is_filled_in = sum.is_hidden && below.is_some();
        if let Some(below) = below.filter(|_| !sum.is_hidden) {
            self.record.dag.add(sum.labels.drain(..), [below, Part::UNIT]);
        }
        self.solver.store.undo(sum.mark);
        while !is_filled_in && let Some(branch) = sum.branches.next() {
            self.policy.nodes += 1;
            if self.solver.take(branch).is_ok() {
                let _ = meter.tick(1);
                sum.labels = self.labels_of_fixed(&sum.open);
                let component = sum.component.clone();
                self.frames.push(Frame::Sum(sum));
                return self.enter(component, false);
            }
            self.solver.store.undo(sum.mark);
            if !meter.refuse() {
                break;
            }
        }
        let total = if is_filled_in { Part::UNIT } else { self.record.dag.close(sum.opened) };
        if let Some((start, ranking)) = sum.key {
            let known = (ranking as u64) << 32 | u64::from(total.node);
            self.memo.insert(&self.keys[start..], &known.into());
            self.keys.truncate(start);
        }
        self.policy.searched(sum.size, sum.since);
        self.open_bytes -= 4 * sum.open.capacity();
        Some(total)
    }

    /// Works the frames off, unless the record is to be thrown away.
    fn finish(&mut self, mut known: Option<Part>, meter: &mut Meter) -> Part {
        while !(self.is_unfit
            || self.record.dag.is_full()
            || meter.is_interrupted()
            || self.solver.scratch.stopped)
        {
            known = match self.frames.pop() {
                None => break,
                Some(Frame::Sum(sum)) => self.branch(sum, known, meter),
                Some(Frame::Product { spans, next, total }) => {
                    let total = self.record.dag.product([total, known.unwrap_or(Part::UNIT)]);
                    if next < spans.end && !total.is_empty() {
                        self.frames.push(Frame::Product { spans, next: next + 1, total });
                        self.enter(self.components.spans[next].clone(), true)
                    } else {
                        self.components.release(spans);
                        Some(total)
                    }
                }
            };
        }
        known.unwrap_or_default()
    }
}
