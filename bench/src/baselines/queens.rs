//! Queens on bit masks.

use backtrail::Problem;

use super::{Bits, Unrefused};

/// The classic recursion, searching half the board and doubling.
pub(crate) fn mirrored(n: u32) -> u64 {
    fn complete(full: u32, columns: u32, left: u32, right: u32, mut free: u32) -> u64 {
        if columns == full {
            return 1;
        }
        let mut count = 0;
        while free != 0 {
            let bit = free & free.wrapping_neg();
            free ^= bit;
            let (columns, left, right) = (columns | bit, (left | bit) << 1, (right | bit) >> 1);
            count += complete(full, columns, left, right, full & !(columns | left | right));
        }
        count
    }
    let (full, half) = ((1 << n) - 1, (1 << (n / 2)) - 1);
    let with_first_row = |free| complete(full, 0, 0, 0, free);
    2 * with_first_row(half) + with_first_row((n % 2) << (n / 2))
}

#[derive(Clone)]
pub(crate) struct Queens {
    n: u32,
    row: u32,
    free_columns: u64,
    /// Bit `row + column`, and bit `column - row + n`.
    rising: u64,
    falling: u64,
}

impl Queens {
    pub(crate) fn new(n: u32) -> Self {
        Self { n, row: 0, free_columns: (1 << n) - 1, rising: 0, falling: 0 }
    }

    #[inline]
    fn toggle(&mut self, column: u32) {
        self.free_columns ^= 1 << column;
        self.rising ^= 1 << (column + self.row);
        self.falling ^= 1 << (column + self.n - self.row);
    }
}

impl Unrefused for Queens {
    #[inline]
    fn open(&self) -> Bits {
        Bits(self.free_columns & !(self.rising >> self.row | self.falling >> (self.n - self.row)))
    }
}

impl Problem for Queens {
    type Move = u32;
    type Moves = Bits;
    type Solution = ();

    #[inline]
    fn moves(&mut self) -> Bits {
        self.open()
    }

    #[inline]
    fn make(&mut self, column: u32) -> bool {
        self.toggle(column);
        self.row += 1;
        true
    }

    #[inline]
    fn undo(&mut self, column: u32) {
        self.row -= 1;
        self.toggle(column);
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.free_columns == 0
    }

    fn solution(&self) {}
}
