//! Shortcuts for sums of reified equalities. They reach the fixed point of the propagators that they
//! stand beside, so no tree changes.

use backtrail_solver::word::positions;

use crate::propagation::store::{Store, Var, Wipeout};
use crate::propagators::{Propagated, Status};

/// A linear constraint of many Booleans of weight 1 or -1, which are counted as they are fixed.
///
/// The low half of its cell counts those that have made the sum greater, and the high half those that
/// have made it less.
#[derive(Clone, Debug)]
pub struct Tally {
    pub cell: u32,
    pub booleans: u32,
    /// The constant plus the least that the Booleans can add.
    pub least: i128,
    /// Its one other term, of weight 1 or -1, if it has one.
    pub other: Option<(i128, Var)>,
    /// Whether the sum is zero, and not only at most zero.
    pub equal: bool,
}

impl Tally {
    /// What a Boolean of this weight adds to the cell when it is fixed to each value.
    pub fn steps(weight: i128) -> [u64; 2] {
        if weight > 0 { [1 << 32, 1] } else { [1, 1 << 32] }
    }

    /// Narrows the other term. Returns whether that is all that the whole propagator would do.
    #[inline]
    pub(crate) fn settles(&self, store: &mut Store) -> Result<bool, Wipeout> {
        let counts = store.cell(self.cell);
        let open = i128::from(self.booleans - counts as u32 - (counts >> 32) as u32);
        let mut least = self.least + i128::from(counts as u32);
        let mut most = least + open;
        if open <= 2 {
            return Ok(false);
        }
        if let Some((weight, var)) = self.other {
            let turned =
                |(low, high): (i128, i128)| if weight > 0 { (low, high) } else { (-high, -low) };
            store.restrict(var, turned((if self.equal { -most } else { -i128::MAX }, -least)))?;
            let (low, high) = turned(store.bounds(var));
            (least, most) = (least + low, most + high);
        }
        Ok(least < 0 && most > 0)
    }
}

/// The constraints `truth = (var = value)` on one wide variable with a mask. It settles those whose
/// value has gone, and spares the others a run at each change.
#[derive(Clone, Debug)]
pub struct Equalities {
    pub var: Var,
    /// The position of the value, the truth and the constraint; sorted.
    pub entries: Box<[(u32, Var, u32)]>,
    /// The first of its cells, which have a bit for each position that is yet to be settled.
    pub cell: u32,
}

impl Equalities {
    /// Its cells, as they start.
    pub fn cells(&self) -> Vec<u64> {
        let mut cells = vec![0; self.words() as usize];
        self.entries.iter().for_each(|it| cells[it.0 as usize / 64] |= 1 << (it.0 % 64));
        cells
    }

    fn words(&self) -> u32 {
        self.entries.last().map_or(0, |last| last.0 / 64 + 1)
    }

    #[inline(never)]
    pub(crate) fn propagate(&self, store: &mut Store) -> Propagated {
        let is_fixed = store.is_fixed(self.var);
        for word in 0..self.words() {
            let waiting = store.cell(self.cell + word);
            let left = store.window(self.var, store.base(self.var) + i128::from(64 * word));
            let settled = if is_fixed { waiting } else { waiting & !left };
            if settled == 0 {
                continue;
            }
            store.set_cell(self.cell + word, waiting & !settled);
            let first = 64 * word + settled.trailing_zeros();
            let mut rest = &self.entries[self.entries.partition_point(|it| it.0 < first)..];
            for bit in positions(settled) {
                let position = 64 * word + bit as u32;
                while let Some((&(own, truth, number), others)) = rest.split_first()
                    && own <= position
                {
                    rest = others;
                    // One that sleeps may be a definition that was set aside.
                    if own == position && store.cell(number) == 0 {
                        store.keep(truth, 1 << (left >> bit & 1))?;
                        store.set_cell(number, 1);
                    }
                }
            }
        }
        Ok(if is_fixed { Status::Entailed } else { Status::Stable })
    }
}
