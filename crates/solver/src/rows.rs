//! A list of lists in one allocation.

use std::ops::Range;

/// Lists that lie end to end.
#[derive(Clone, Debug)]
pub struct Rows<T> {
    starts: Vec<u32>,
    pub cells: Vec<T>,
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { starts: vec![0], cells: Vec::new() }
    }
}

impl<T> Rows<T> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn span(&self, row: u32) -> Range<usize> {
        self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[T] {
        &self.cells[self.span(row)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len() as u32).map(|row| self.row(row))
    }

    /// Makes a row of the cells pushed since the last.
    pub fn end_row(&mut self) {
        self.starts.push(self.cells.len() as u32);
    }

    /// For each of so many columns, an entry for each cell in it. `entry` is given a cell's row, and
    /// says which column it is in.
    pub fn transposed<U: Clone + Default>(
        &self,
        columns: usize,
        entry: impl Fn(u32, &T) -> (u32, U),
    ) -> Rows<U> {
        let mut starts = vec![0; columns + 1];
        self.cells.iter().for_each(|cell| starts[entry(0, cell).0 as usize + 1] += 1);
        (0..columns).for_each(|column| starts[column + 1] += starts[column]);
        let (mut next, mut cells) = (starts.clone(), vec![U::default(); self.cells.len()]);
        for row in 0..self.len() as u32 {
            for (column, entry) in self.row(row).iter().map(|cell| entry(row, cell)) {
                cells[next[column as usize] as usize] = entry;
                next[column as usize] += 1;
            }
        }
        Rows { starts, cells }
    }
}
