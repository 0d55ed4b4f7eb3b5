//! Elements: an index picks one of some items. It is a number, which a `Function` propagates.

mod encode;
mod explain;

use crate::expressions::builder::{Expr, Model};
use crate::expressions::digest::Digest;
use crate::expressions::graph::TRUE;
use crate::expressions::operation::{Operation, hull};
use crate::propagation::store::{Narrowed, Store, Var, bits_between};

impl Model {
    /// `items[index]`, counted from 0. It is undefined where the index is out of range, or the item
    /// that it picks is undefined.
    pub fn element(&mut self, index: Expr, items: &[Expr]) -> Expr {
        let digest = Digest::of("element", items).with([index.digest.0 as i64]);
        let index = self.own(index);
        let (mut nodes, mut guards) = (vec![index.node], vec![index.node]);
        for &item in items {
            let item = self.own(item);
            nodes.push(item.node);
            guards.push(item.guard);
        }
        let in_range = self.member(index, 0..=items.len() as i64 - 1).node;
        let item_is_defined = match guards[1..].iter().all(|&guard| guard == TRUE) {
            true => in_range,
            false => self.node(Operation::Element, &guards),
        };
        let guard = self.conjunction([in_range, item_is_defined]);
        digest.on(Expr { node: self.node(Operation::Element, &nodes), guard, ..index })
    }

    /// `rows[row][column]`, counted from 0. Like an [`element`](Self::element), it is undefined where
    /// there is no such item. The rows must be equally long.
    pub fn element_2d<Row: AsRef<[Expr]>>(
        &mut self,
        row: Expr,
        column: Expr,
        rows: &[Row],
    ) -> Expr {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        if let Some(other) = rows.iter().map(|row| row.as_ref().len()).find(|&it| it != width) {
            self.refuse(format!("a table has a row of {width} items and a row of {other}"));
        }
        let items: Vec<_> = rows.iter().flat_map(AsRef::as_ref).copied().collect();
        let digest = Digest::of("element_2d", &items).call("", &[row, column]).with([width as i64]);
        let index = self.linear(&[(width as i64, row), (1, column)], 0);
        let item = self.element(index, &items);
        let is_column = self.member(column, 0..=width as i64 - 1);
        digest.on(self.defined_if(item, is_column))
    }
}

/// Narrows the index, the item and the result, if the index is within range.
pub(crate) fn pick(store: &mut Store, index: Var, items: &[Var], result: Var) -> Narrowed {
    let (low, high) = store.bounds(index);
    if low < 0 || high >= items.len() as i128 {
        return Ok(());
    }
    let (mut offered, mut fitting, mut bits) = (hull([]), hull([]), 0);
    for at in low..=high {
        if !store.contains(index, at) {
            continue;
        }
        let item = items[at as usize];
        if let Some(shared) = overlap(store, result, item) {
            offered = hull([offered, store.bounds(item)]);
            fitting = hull([fitting, (at, at)]);
            bits |= shared;
        } else {
            store.remove(index, at)?;
        }
    }
    store.restrict(index, fitting)?;
    store.restrict(result, offered)?;
    if store.is_small(result) {
        store.keep(result, bits)?;
    }
    if store.is_fixed(index) {
        let item = items[store.min(index) as usize];
        store.restrict(item, store.bounds(result))?;
        if store.is_small(item) {
            store.keep(item, overlap(store, item, result).unwrap_or(0))?;
        }
    }
    Ok(())
}

/// `None` if `var` and `other` cannot be equal. Else, if `var` is small, the bits at which they may be.
fn overlap(store: &Store, var: Var, other: Var) -> Option<u64> {
    let ((low, high), theirs) = (store.bounds(var), store.bounds(other));
    let (low, high) = (low.max(theirs.0), high.min(theirs.1));
    if low > high || (low == high && !(store.contains(var, low) && store.contains(other, low))) {
        return None;
    }
    if !store.is_small(var) {
        return Some(!0);
    }
    let base = store.base(var);
    let bits = match store.base(other) - base {
        _ if !store.is_small(other) => bits_between((low - base) as i64, (high - base) as i64),
        ahead @ 0.. => store.word(other) << ahead,
        behind => store.word(other) >> -behind,
    };
    Some(bits & store.word(var)).filter(|&bits| bits != 0)
}
