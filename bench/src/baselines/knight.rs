//! Knight's tours with no pruning, on a board of up to 63 squares. The tree is very uneven.

use backtrail::Problem;

use super::{Bits, Unrefused};

#[derive(Clone)]
pub(crate) struct Knight {
    /// The squares a jump away from each; the last entry is the first move's.
    jumps: [u64; 64],
    unvisited: u64,
    path: [u8; 64],
    length: usize,
}

impl Knight {
    /// Tours that start on one of `starts`.
    pub(crate) fn new(rows: usize, columns: usize, starts: u64) -> Self {
        let squares = rows * columns;
        let mut jumps = std::array::from_fn(|from| {
            let is_jump = |to: &usize| {
                (from / columns).abs_diff(to / columns) * (from % columns).abs_diff(to % columns)
                    == 2
            };
            (0..squares).filter(is_jump).fold(0, |mask, to| mask | 1 << to)
        });
        jumps[63] = starts;
        Self { jumps, unvisited: (1 << squares) - 1, path: [63; 64], length: 0 }
    }
}

impl Unrefused for Knight {
    #[inline]
    fn open(&self) -> Bits {
        Bits(self.jumps[usize::from(self.path[self.length % 64]) % 64] & self.unvisited)
    }
}

impl Problem for Knight {
    type Move = u32;
    type Moves = Bits;
    type Solution = ();

    #[inline]
    fn moves(&mut self) -> Bits {
        self.open()
    }

    #[inline]
    fn make(&mut self, square: u32) -> bool {
        self.unvisited ^= 1 << square;
        self.length += 1;
        self.path[self.length % 64] = square as u8;
        true
    }

    #[inline]
    fn undo(&mut self, square: u32) {
        self.unvisited ^= 1 << square;
        self.length -= 1;
    }

    #[inline]
    fn is_solution(&self) -> bool {
        self.unvisited == 0
    }

    fn solution(&self) {}
}
