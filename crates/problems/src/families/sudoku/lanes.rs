//! A depth-first search of many 9x9 puzzles, one in each lane. All lanes [propagate](super::triads)
//! together; one that comes to rest branches, backtracks or takes the next puzzle on its own, so a
//! puzzle's answer does not depend on its neighbours.

use super::triads::{ALL, CELLS, Grids, SETS, SOLVED, branching_cells, propagate, reset_triads};
use super::vector::{LANES, Lanes, Portable, Vector};

/// The values of the cells in reading order.
pub(super) type Grid = [u8; CELLS];

/// A search is given up after so many guesses. The hardest known puzzles take about a hundred on average.
const MOST_GUESSES: u32 = if cfg!(test) { 1 << 6 } else { 1 << 12 };

/// How the search of one puzzle ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Found {
    pub(super) first: Option<Grid>,
    pub(super) second: Option<Box<Grid>>,
    pub(super) guesses: u32,
}

impl Found {
    pub(super) fn is_given_up(&self) -> bool {
        self.guesses > MOST_GUESSES
    }
}

/// The puzzles to search, and where their results go.
pub(super) trait Queue {
    /// Whether to look for a second solution.
    fn wants_two(&self) -> bool;

    /// A number to know another puzzle by, and its cells, with 0 for a blank.
    fn next(&mut self) -> Option<(usize, &[u8])>;

    fn finish(&mut self, puzzle: usize, found: Found);
}

/// Searches until the queue is empty.
pub(super) type Search = fn(&mut dyn Queue);

/// The searches that this processor can run, the fastest first. All give the same results.
pub(super) fn searches() -> impl Iterator<Item = Search> {
    #[cfg(target_arch = "x86_64")]
    let accelerated = super::avx2::detect();
    #[cfg(not(target_arch = "x86_64"))]
    let accelerated = None;
    accelerated.into_iter().chain([search::<Portable> as Search])
}

#[derive(Default)]
struct Lane {
    puzzle: usize,
    found: Found,
    /// The cells of the grids that are left to try.
    stack: Vec<[u16; CELLS]>,
}

#[inline(always)]
pub(super) fn search<V: Vector>(queue: &mut dyn Queue) {
    let wants_two = queue.wants_two();
    let mut grids: Grids = [Lanes::all(0); SETS];
    let mut lanes: [Lane; LANES] = Default::default();
    let (mut busy, mut vacant, mut replaced) = (0u32, (1u32 << LANES) - 1, Lanes::all(0));
    loop {
        for at in each_lane(std::mem::take(&mut vacant)) {
            busy &= !(1 << at);
            if let Some((puzzle, clues)) = queue.next() {
                for (cell, &clue) in grids[..CELLS].iter_mut().zip(&clues[..CELLS]) {
                    cell.0[at] = [ALL, 1, 2, 4, 8, 16, 32, 64, 128, 256][usize::from(clue)];
                }
                (lanes[at].puzzle, replaced.0[at]) = (puzzle, u16::MAX);
                busy |= 1 << at;
            }
        }
        if busy == 0 {
            return;
        }
        reset_triads::<V>(&mut grids, &replaced);
        replaced = Lanes::all(0);
        let pass = propagate::<V>(&mut grids);
        let resting = busy & !pass.failed & !pass.changed;
        let cells = if resting == 0 { Lanes::all(0) } else { branching_cells::<V>(&grids) };
        for at in each_lane(busy & pass.failed | resting) {
            let Lane { puzzle, found, stack } = &mut lanes[at];
            if resting >> at & 1 != 0 {
                if cells.0[at] != SOLVED {
                    let cell = usize::from(cells.0[at]);
                    let cell = if cell < CELLS { cell } else { narrowest_cell(&grids, at) };
                    found.guesses += 1;
                    if !found.is_given_up() {
                        let mut other = cells_of(&grids, at);
                        grids[cell].0[at] = other[cell] & other[cell].wrapping_neg();
                        other[cell] &= other[cell] - 1;
                        stack.push(other);
                        continue;
                    }
                    stack.clear();
                } else {
                    let solution = cells_of(&grids, at).map(|cell| cell.trailing_zeros() as u8 + 1);
                    match found.first {
                        None => found.first = Some(solution),
                        Some(_) => found.second = Some(Box::new(solution)),
                    }
                    if !wants_two || found.second.is_some() {
                        stack.clear();
                    }
                }
            }
            if let Some(other) = stack.last() {
                grids.iter_mut().zip(other).for_each(|(cell, &values)| cell.0[at] = values);
                replaced.0[at] = u16::MAX;
                stack.pop();
            } else {
                queue.finish(*puzzle, std::mem::take(found));
                vacant |= 1 << at;
            }
        }
    }
}

#[inline(always)]
fn each_lane(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask.wrapping_sub(1);
        (lane < LANES).then_some(lane)
    })
}

#[inline(always)]
fn cells_of(grids: &Grids, lane: usize) -> [u16; CELLS] {
    let mut cells = [0; CELLS];
    cells.iter_mut().zip(grids).for_each(|(cell, lanes)| *cell = lanes.0[lane]);
    cells
}

/// The first unsolved cell with the fewest values.
#[inline(always)]
fn narrowest_cell(grids: &Grids, lane: usize) -> usize {
    let values = |cell: usize| grids[cell].0[lane];
    let unsolved = (0..CELLS).filter(|&cell| values(cell) & (values(cell) - 1) != 0);
    unsolved.min_by_key(|&cell| values(cell).count_ones()).expect("the grid is not solved")
}
