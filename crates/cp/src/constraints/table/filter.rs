//! Tables, by simple tabular reduction (Ullmann, 2007).
//!
//! Rows that no longer fit are swapped behind those that do, so restoring their number on backing up
//! restores the rows.

use crate::constraints::Table;
use crate::expressions::operation::{Bounds, hull};
use crate::propagation::store::{Store, Var, Wipeout};
use crate::propagators::{Propagated, Scratch, Status};

/// The columns' values are a row of the table. No variable appears twice.
#[derive(Clone, Debug)]
pub struct Rows {
    pub table: Table,
    pub columns: Box<[Var]>,
    /// Which list of row numbers is this one's, and the cell that says how many of them fit.
    pub list: usize,
    pub cell: u32,
}

/// What the rows that fit offer one column: bits if its variable is small, and else bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    bits: u64,
    bounds: Bounds,
}

impl Rows {
    pub(crate) fn propagate(&self, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        let Scratch { rows, supports, .. } = scratch;
        let numbers = &mut rows[self.list];
        supports.clear();
        supports.resize(self.columns.len(), Support { bits: 0, bounds: hull([]) });

        let (mut at, mut live) = (0, store.cell(self.cell) as usize);
        while at < live {
            let row = &self.table.rows()[numbers[at] as usize];
            let entries = || self.columns.iter().zip(row).map(|(&var, &v)| (var, i128::from(v)));
            if entries().all(|(var, value)| store.contains(var, value)) {
                for ((var, value), support) in entries().zip(supports.iter_mut()) {
                    if store.is_small(var) {
                        support.bits |= 1 << (value - store.base(var));
                    } else {
                        support.bounds = hull([support.bounds, (value, value)]);
                    }
                }
                at += 1;
            } else {
                live -= 1;
                numbers.swap(at, live);
            }
        }
        if live == 0 {
            return Err(Wipeout);
        }
        if live as u64 != store.cell(self.cell) {
            store.set_cell(self.cell, live as u64);
        }

        let mut combinations = 1u128;
        for (&var, support) in self.columns.iter().zip(supports.iter()) {
            match store.is_small(var) {
                true => store.keep(var, support.bits)?,
                false => store.restrict(var, support.bounds)?,
            }
            combinations = combinations.saturating_mul(store.size(var));
        }
        Ok(if combinations == live as u128 { Status::Entailed } else { Status::Stable })
    }
}
