//! Tables: the items are one of some rows.

pub(crate) mod encode;
pub(crate) mod filter;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::predicate::equal_if_shared;
use crate::compile::Compiler;
use crate::expressions::builder::{Expr, Model};
use crate::expressions::digest::Digest;
use crate::expressions::graph::NodeId;
use crate::expressions::operation::Operation;
use crate::propagators::{Propagator, Rows};

/// The rows that a [`table`](crate::expressions::builder::Model::table) constraint allows. Clones share them.
#[derive(Clone, Debug)]
pub struct Table(Arc<[Box<[i64]>]>, Digest);

impl Table {
    /// A table of these rows, in any order.
    pub fn new<Row: AsRef<[i64]>>(rows: impl IntoIterator<Item = Row>) -> Self {
        let mut rows: Vec<Box<[i64]>> = rows.into_iter().map(|row| row.as_ref().into()).collect();
        rows.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        rows.dedup();
        let digest = rows.iter().fold(Digest::default(), |all, row| all.with(row.iter().copied()));
        Self(rows.into(), digest)
    }

    /// The distinct rows, by length and then in lexicographic order.
    #[doc(hidden)]
    pub fn rows(&self) -> &[Box<[i64]>] {
        &self.0
    }

    pub(crate) fn contains(&self, values: &[i128]) -> bool {
        let order = |row: &[i64]| row.iter().map(|&v| i128::from(v)).cmp(values.iter().copied());
        self.0.binary_search_by(|row| order(row)).is_ok()
    }
}

equal_if_shared!(Table);

impl Model {
    /// Whether `items` are one of the table's rows, each of which must be as long as they are.
    pub fn table(&mut self, items: &[Expr], table: &Table) -> Expr {
        let digest = Digest::of("table", items).with([table.1.0 as i64]);
        let ends = table.rows().first().into_iter().chain(table.rows().last());
        if let Some(length) = ends.map(|row| row.len()).find(|&length| length != items.len()) {
            let wanted = items.len();
            self.refuse(format!("a table over {wanted} expressions has a row of {length} values"));
        }
        digest.on(self.condition(Operation::Table(table.clone()), items))
    }
}

impl Compiler<'_> {
    pub(crate) fn table(&mut self, table: &Table, nodes: &[NodeId]) {
        let mut columns = self.variables_of(nodes);
        for at in 1..columns.len() {
            if columns[..at].contains(&columns[at]) {
                columns[at] = self.copy_of(columns[at]);
            }
        }
        let (table, columns) = (table.clone(), columns.into());
        self.post(Propagator::Rows(Rows { table, columns, list: 0, cell: 0 }));
    }
}
