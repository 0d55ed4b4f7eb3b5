//! A formula's clauses as premises.

use std::sync::Arc;

use backtrail::Outcome;
use backtrail_sat::core::core;
use backtrail_sat::formula::Formula;

use super::Clauses;
use crate::Job;
use crate::family::{Offered, Premise, Premises, Solver};

impl Premises for &Clauses {
    fn all(&self) -> Vec<Premise> {
        let text = |clause: &[backtrail_sat::formula::Lit]| {
            clause.iter().map(|lit| format!("{} ", lit.dimacs())).collect::<String>() + "0"
        };
        self.formula.clauses.iter().map(|clause| Premise::Named(text(clause))).collect()
    }

    fn keeping(&self, kept: &[usize]) -> Outcome<Arc<dyn Solver>> {
        let mut formula = Formula::new(self.formula.is_counted.clone());
        kept.iter()
            .for_each(|&at| formula.add(self.formula.clauses.row(at as u32).iter().copied()));
        Ok(Arc::new(Clauses::new(formula, None)))
    }

    fn core(&self, job: &Job) -> Offered<Vec<usize>> {
        Ok(core(&self.formula, &job.run)?)
    }
}
