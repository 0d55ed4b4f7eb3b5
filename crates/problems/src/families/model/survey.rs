//! All the solutions of a model at once, from a record of its count.

use backtrail::{Count, Outcome, Reason, Run};
use backtrail_circuit::{Draws, Histogram, minus};
use backtrail_cp::count::Objective;
use backtrail_cp::count::recorder::{Record, record};
use backtrail_cp::propagation::store::Var;
use backtrail_cp::search::depth_first;
use backtrail_cp::search::depth_first::DepthFirst;
use backtrail_cp::task::Task;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;

use super::Modelled;
use crate::Job;
use crate::family::{Family, Offered, Survey, Tally};

/// The memory that a decision's marginal takes, roughly.
const MARGINAL_BYTES: u128 = 128;

pub(super) struct Recorded<'a>(pub(super) Task<'a>);

impl Recorded<'_> {
    /// `Some(None)` if the root fails.
    fn record(&self, is_scored: bool, labels_all: bool, run: &Run) -> Offered<Option<Record>> {
        let (task, search) = (&self.0, self.0.search(run)?);
        let order = match is_scored {
            true => task.orders.get(task.network, Objective::Summed, run)?,
            false => task.count_order(run)?,
        };
        if search.is_refuted {
            Ok(Some(None))
        } else {
            Ok(record(search.solver, order, labels_all, run)?.map(Some))
        }
    }
}

impl Survey for Recorded<'_> {
    fn name(&self) -> &'static str {
        "recorded parts"
    }

    fn marginals(&self, run: &Run) -> Offered<Tally> {
        let Some(record) = self.record(false, true, run)? else { return Ok(None) };
        let Some(Record { dag, labels, positions, .. }) = record else {
            return Ok(Some(Tally::default()));
        };
        let values: u128 = labels.iter().map(|(_, (low, high))| low.abs_diff(*high) + 1).sum();
        let _memory = run.reserve((values * MARGINAL_BYTES).try_into().unwrap_or(usize::MAX))?;
        let mut outputs: Vec<(Var, usize)> =
            self.0.network.outputs.iter().copied().zip(0..).collect();
        outputs.sort_unstable();
        let mut counts = Vec::new();
        for (&(var, (low, high)), count) in labels.iter().zip(dag.marginals(&positions, run)?) {
            let own = outputs[outputs.partition_point(|it| it.0 < var)..]
                .iter()
                .take_while(|it| it.0 == var);
            for &(_, output) in own {
                counts.extend(
                    (low..=high).map(|it| (Variable::Entry(output).is(it as i64), count.clone())),
                );
            }
        }
        Ok(Some((dag.count(), counts)))
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        let Some((_, maximize)) = self.0.network.objective else { return Ok(None) };
        let Some(record) = self.record(true, false, run)? else { return Ok(None) };
        let Some(record) = record else { return Ok(Some(Histogram::default())) };
        let scores = record.dag.histogram(|label| record.score(label), run)?.0.into_iter();
        let sign = if maximize { 1 } else { -1 };
        Ok(Some(
            scores
                .map(|(score, count)| (sign * (score + record.constant_score()), count))
                .collect(),
        ))
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let Some(record) = self.record(false, false, run)? else { return Ok(None) };
        let Some(record) = record.filter(|it| !it.dag.root.is_empty()) else {
            return Ok(Some(Vec::new()));
        };
        let (mut solver, mut search) = (self.0.search(run)?.solver, DepthFirst::default());
        let (root, network) = (solver.store.mark(), self.0.network);
        let _memory = run.reserve(samples.saturating_mul(8 * network.outputs.len()))?;
        let mut draw = || {
            let value = |label: u32, draws: &mut Draws| {
                let (var, (low, high)) = record.labels[label as usize];
                let value =
                    if low < high { draws.within(low as i64, high as i64).into() } else { low };
                (var, (value, value))
            };
            let labels = record.dag.sample(&record.positions, draws);
            let values: Vec<_> = labels.into_iter().map(|label| value(label, draws)).collect();
            // This also works out the outputs that are only defined.
            solver.store.undo(root);
            let is_solution =
                solver.assume(values).is_ok() && search.first(&mut solver, &network.order, 0);
            solver.confirm()?;
            run.check()?;
            let fault = || Reason::failed("a sample breaks the model").into();
            is_solution.then(|| depth_first::outputs(&solver)).ok_or_else(fault)
        };
        (0..samples).map(|_| draw()).collect::<Outcome<_>>().map(Some)
    }
}

impl Modelled {
    /// The histogram from counts of the solutions that are at least as good as some values. Where outputs
    /// leave the objective open, a solution has the best that it can.
    pub(super) fn histogram_by_counts(&self, job: &Job) -> Outcome<Histogram> {
        let Some((low, high, maximize)) = self.range_of_values() else {
            let outputs = self.prepared().model.output_nodes().len();
            return Ok(Histogram::of(outputs as i128, counted(self, job)?));
        };
        let (best, worst, step) = if maximize { (high, low, -1) } else { (low, high, 1) };
        // Each stretch from a value that is left out to one that is not, with the counts up to those.
        let mut stretches = vec![((best - step, Count::ZERO), (worst, counted(self, job)?))];
        let mut bars = Vec::new();
        while let Some((from, to)) = stretches.pop() {
            if from.0 + step == to.0 {
                bars.push((to.0, minus(&to.1, &from.1)));
            } else if from.1 != to.1 {
                let middle = from.0 + (to.0 - from.0) / 2;
                let kept = self.with_values_within((best.min(middle), best.max(middle)));
                let middle = (middle, counted(&kept, job)?);
                stretches.extend([(from, middle.clone()), (middle, to)]);
            }
        }
        Ok(bars.into_iter().collect())
    }
}

fn counted(family: &Modelled, job: &Job) -> Outcome<Count> {
    let fast = if job.is_plain() { None } else { family.counting(job)? };
    let counting = fast.map_or_else(|| family.plain(job).map(|plain| plain as _), Ok)?;
    counting.count(job, None).map_err(|stopped| stopped.with(()))
}
