//! A circuit with what its labels mean.
//!
//! Every restriction is the same operation: the labels get costs, and the cheapest solutions stay. To require
//! a decision, its labels cost -1; to rule it out, 1; and for an optimum they cost their values.

use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{Count, Decision, Outcome, Reservation, Run};
use backtrail_solver::{Solution, StopCheck};

use crate::diagram::Diagram;
use crate::{Circuit, Draws, Histogram, big, counted};

/// The memory that a decision's marginal takes, roughly.
const MARGINAL_BYTES: usize = 128;

/// The number of solutions, and for decisions in any order, perhaps repeated, how many make each.
pub type Tally = (Count, Vec<(Decision, Count)>);

/// That a label is evidence of a decision. If that is a range, the label stands for each value in it.
#[derive(Clone, Copy)]
pub struct Says {
    pub label: u32,
    pub decision: Decision,
    /// How many such labels a solution has that makes the decision. Any other has none.
    pub of: u8,
}

impl Says {
    pub fn new(label: usize, decision: Decision) -> Self {
        Self { label: label as u32, decision, of: 1 }
    }
}

/// Makes a solution of its labels, and draws whatever they leave open.
pub type Decoder<'a> = Box<dyn FnMut(&[u32], &mut Draws) -> Outcome<Solution> + 'a>;

pub trait Decode: Send + Sync {
    fn decoder<'a>(&'a self, run: &'a Run) -> Outcome<Decoder<'a>>;
}

impl<F: Fn(&[u32], &mut Draws) -> Solution + Send + Sync> Decode for F {
    fn decoder<'a>(&'a self, _: &'a Run) -> Outcome<Decoder<'a>> {
        Ok(Box::new(|labels, draws| Ok(self(labels, draws))))
    }
}

struct Translated<F>(Arc<dyn Decode>, F);

impl<F: Fn(&[i64]) -> Solution + Send + Sync> Decode for Translated<F> {
    fn decoder<'a>(&'a self, run: &'a Run) -> Outcome<Decoder<'a>> {
        let mut decode = self.0.decoder(run)?;
        Ok(Box::new(move |labels, draws| Ok(self.1(&decode(labels, draws)?))))
    }
}

/// Clones are cheap. An answer of `None` means that the labels do not tell.
#[derive(Clone)]
pub struct Compiled {
    /// The name of the method that made it.
    pub name: &'static str,
    pub circuit: Circuit,
    pub labels: usize,
    /// Whether each of the circuit's solutions also stands for its reverse.
    pub is_reversible: bool,
    pub says: Option<Arc<[Says]>>,
    /// What each label adds to a solution's value, and the value with none.
    pub values: Option<(Arc<[i128]>, i128)>,
    pub(crate) decode: Arc<dyn Decode>,
}

impl Compiled {
    pub fn new(
        name: &'static str,
        (circuit, labels): (Circuit, usize),
        decode: impl Decode + 'static,
    ) -> Self {
        Self {
            name,
            circuit,
            labels,
            is_reversible: false,
            says: None,
            values: None,
            decode: Arc::new(decode),
        }
    }

    pub fn saying(self, says: impl IntoIterator<Item = Says>) -> Self {
        Self { says: Some(says.into_iter().collect()), ..self }
    }

    pub fn valued(self, value: impl FnMut(usize) -> i128, constant: i128) -> Self {
        Self { values: Some(((0..self.labels).map(value).collect(), constant)), ..self }
    }

    /// The same circuit, where each solution stands for another.
    pub fn translated(
        self,
        translate: impl Fn(&[i64]) -> Solution + Send + Sync + 'static,
    ) -> Self {
        Self {
            decode: Arc::new(Translated(self.decode, translate)),
            says: None,
            values: None,
            ..self
        }
    }

    fn times(&self) -> u64 {
        1 + u64::from(self.is_reversible)
    }

    pub fn count(&self, run: &Run) -> Outcome<Count> {
        Ok(self.circuit.count(run)? * self.times())
    }

    pub fn marginals(&self, run: &Run) -> Outcome<Option<Tally>> {
        if self.says.is_none() {
            return Ok(None);
        }
        let _memory = self.reserve_tally(0, run)?;
        let (total, counts) = self.circuit.marginals(self.labels, run)?;
        let count = |own: &[Says]| {
            let (of, sum) = (own[0].of, own.iter().map(|it| &counts[it.label as usize]).sum());
            (if of == 1 { sum } else { counted(&(big(&sum) / of)) }) * self.times()
        };
        Ok(Some((total * self.times(), self.by_decision(count, run)?)))
    }

    /// The memory for a marginal of each decision, whose digits take so many bytes.
    pub(crate) fn reserve_tally(&self, digits: usize, run: &Run) -> Outcome<Reservation> {
        let width = |it: &Says| it.decision.low.abs_diff(it.decision.high).saturating_add(1);
        let says = self.says.as_deref().unwrap_or_default();
        let decisions = says.iter().map(width).fold(0, u64::saturating_add);
        let decisions = usize::try_from(decisions).unwrap_or(usize::MAX);
        Ok(run.reserve(decisions.saturating_mul(MARGINAL_BYTES + digits))?)
    }

    /// Each decision of one value, with the `marginal` of the labels that say it.
    pub(crate) fn by_decision<T: Clone>(
        &self,
        marginal: impl Fn(&[Says]) -> T,
        run: &Run,
    ) -> Outcome<Vec<(Decision, T)>> {
        let mut says = self.says.as_deref().unwrap_or_default().to_vec();
        let (mut tally, mut stop) = (Vec::new(), StopCheck::new(run));
        says.sort_unstable_by_key(|it| <[i64; 3]>::from(it.decision));
        for own in says.chunk_by(|a, b| a.decision == b.decision) {
            let (decision, marginal) = (own[0].decision, marginal(own));
            for value in decision.low..=decision.high {
                stop.tick(16)?;
                tally.push((Decision::new(decision.variable, value..=value), marginal.clone()));
            }
        }
        Ok(tally)
    }

    pub fn histogram(&self, run: &Run) -> Outcome<Option<Histogram>> {
        let Some((values, constant)) = &self.values else { return Ok(None) };
        let bars = self.circuit.histogram(values, run)?.0.into_iter();
        Ok(Some(bars.map(|(value, count)| (value + constant, count * self.times())).collect()))
    }

    /// The labels' values as costs, and what makes a cost a value again.
    fn costs(&self, maximize: bool) -> Option<(Vec<i128>, i128, i128)> {
        let ((values, constant), sign) = (self.values.as_ref()?, if maximize { -1 } else { 1 });
        Some((values.iter().map(|value| sign * value).collect(), sign, *constant))
    }

    /// The best value, which is `None` again if there is no solution.
    pub fn optimum(&self, maximize: bool, run: &Run) -> Outcome<Option<Option<i128>>> {
        let Some((costs, sign, constant)) = self.costs(maximize) else { return Ok(None) };
        Ok(Some(self.circuit.least(&costs, run)?.map(|least| sign * least + constant)))
    }

    /// So many independent, uniform solutions, or none if there is none.
    pub fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Outcome<Vec<Solution>> {
        let mut all = self.circuit.sample(samples, self.decode.decoder(run)?, draws, run)?;
        all.iter_mut()
            .filter(|_| self.is_reversible && draws.index(2) == 1)
            .for_each(|it| it.reverse());
        Ok(all)
    }

    /// Hands `reader` each solution, in no special order, until it breaks. It is for levels that fit in memory.
    pub fn for_each(
        &self,
        run: &Run,
        mut reader: impl FnMut(&[i64]) -> ControlFlow<()>,
    ) -> Outcome<Option<()>> {
        let Circuit::Levels(levels) = &self.circuit else { return Ok(None) };
        let Some(diagram) = Diagram::of(levels.clone(), run)? else { return Ok(None) };
        let (mut decode, mut draws, mut decoded) =
            (self.decode.decoder(run)?, Draws::new(0), Ok(()));
        diagram.for_each(run, |labels| {
            let Ok(mut solution) =
                decode(labels, &mut draws).map_err(|stopped| decoded = Err(stopped))
            else {
                return ControlFlow::Break(());
            };
            reader(&solution)?;
            solution.reverse();
            if self.is_reversible { reader(&solution) } else { ControlFlow::Continue(()) }
        })?;
        decoded.map(Some)
    }

    /// With only the solutions that have this value, which none beats.
    pub fn kept_to(&self, value: i128, maximize: bool, run: &Run) -> Outcome<Option<Self>> {
        let Some((costs, sign, constant)) = self.costs(maximize) else { return Ok(None) };
        self.cheapest(costs, sign * (value - constant), run)
    }

    /// With only the solutions for which each decision holds, or fails.
    pub fn given(&self, decisions: &[(Decision, bool)], run: &Run) -> Outcome<Option<Self>> {
        let Some(says) = &self.says else { return Ok(None) };
        let (mut costs, mut least, mut stop) = (vec![0; self.labels], 0, StopCheck::new(run));
        for &(decision, holds) in decisions {
            stop.tick(says.len())?;
            let mut needed = 1;
            for own in says.iter().filter(|it| it.decision.variable == decision.variable) {
                let Decision { low, high, .. } = own.decision;
                if decision.allows(low) && decision.allows(high) {
                    costs[own.label as usize] += if holds { -1 } else { 1 };
                    needed = own.of;
                } else if low <= decision.high && decision.low <= high {
                    return Ok(None);
                }
            }
            least -= i128::from(holds) * i128::from(needed);
        }
        self.cheapest(costs, least, run)
    }

    fn cheapest(&self, costs: Vec<i128>, least: i128, run: &Run) -> Outcome<Option<Self>> {
        Ok(self
            .circuit
            .cheapest(costs, least, run)?
            .map(|circuit| Self { circuit, ..self.clone() }))
    }
}
