//! All the covers at once, from a record of the memoised search; and the items as premises.

use std::sync::Arc;

use backtrail::{Outcome, Run};
use backtrail_circuit::dag::{Dag, FIXED};
use backtrail_circuit::{Draws, Histogram};
use backtrail_cover::decisions;
use backtrail_cover::matrix::Matrix;
use backtrail_formats::graph::ExactWeights;
use backtrail_solver::{Rows, Solution};

use super::Cover;
use crate::family::{Family, Offered, Premise, Premises, Survey, Tally};

pub(super) struct Recorded {
    dag: Dag,
    options: usize,
    counted: usize,
    costs: Option<Arc<ExactWeights>>,
}

impl Recorded {
    /// Without costs, a solution's value is the number of its options below `counted`.
    pub(super) fn new(dag: Dag, cover: &Cover, counted: usize) -> Self {
        Self { dag, options: cover.matrix.options.len(), counted, costs: cover.costs.clone() }
    }
}

impl Survey for Recorded {
    fn name(&self) -> &'static str {
        "recorded memo"
    }

    fn marginals(&self, run: &Run) -> Offered<Tally> {
        let counts = self.dag.marginals(&vec![FIXED; self.options], run)?;
        Ok(Some((
            self.dag.count(),
            (0..).map(|option| decisions::of((option, true))).zip(counts).collect(),
        )))
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        let value = |option: u32| match &self.costs {
            Some(costs) => costs.units[option as usize],
            None => ((option as usize) < self.counted).into(),
        };
        Ok(Some(self.dag.histogram(value, run)?))
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let solution = |mut options: Vec<u32>| {
            options.sort_unstable();
            options.into_iter().map(i64::from).collect()
        };
        self.dag.samples(samples, draws, run, solution).map(Some)
    }
}

impl Premises for &Cover {
    fn all(&self) -> Vec<Premise> {
        (0..self.matrix.items.len() as u32)
            .map(|item| Premise::named(self.matrix.name(item)))
            .collect()
    }

    /// An item that is left out is in no option, and needs none.
    fn keeping(&self, kept: &[usize]) -> Outcome<Arc<dyn Family>> {
        let (mut matrix, is_kept) =
            (self.matrix.clone(), |item: usize| kept.binary_search(&item).is_ok());
        matrix
            .bounds
            .iter_mut()
            .enumerate()
            .filter(|it| !is_kept(it.0))
            .for_each(|it| *it.1 = None);
        let mut options = Rows::default();
        for row in self.matrix.options.iter() {
            if row.iter().any(|cell| matrix.is_primary(cell.item)) {
                options.cells.extend(row.iter().filter(|cell| is_kept(cell.item as usize)));
            }
            options.end_row();
        }
        Ok(Arc::new(Cover::new(Matrix { options, ..matrix })))
    }
}
