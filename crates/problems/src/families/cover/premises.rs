//! A cover's items as premises.

use std::sync::Arc;

use backtrail::Outcome;
use backtrail_cover::matrix::Matrix;
use backtrail_solver::Rows;

use super::Cover;
use crate::family::{Premise, Premises, Solver};

impl Premises for &Cover {
    fn all(&self) -> Vec<Premise> {
        (0..self.matrix.items.len() as u32)
            .map(|item| Premise::Named(self.matrix.name(item).into()))
            .collect()
    }

    /// An item that is left out is in no option, and needs none.
    fn keeping(&self, kept: &[usize]) -> Outcome<Arc<dyn Solver>> {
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
