//! Counting the tours of a graph of at most 64 vertices, with a bit for each.
//!
//! The state is three words: the head, the unvisited vertices, and those where the tour may end. A
//! neighbour of the head that has one other unvisited neighbour is urgent: it is entered now, or last.

use backtrail::{Approach, Count, Counter, Meter, Problem};

use super::Touring;

impl Counter for Touring<'_> {
    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        let (Some(&head), Some(prospect)) = (self.route.last(), self.prospects.last()) else {
            return Count::ZERO;
        };
        if self.is_solution() {
            return Count::ONE;
        }
        let (mut masks, mut unvisited, mut ends) = ([0; 64], 0, 0);
        masks[..self.masks.len()].copy_from_slice(&self.masks);
        for vertex in (0..self.masks.len() as u32).filter(|&v| !self.visited[v as usize]) {
            unvisited |= 1 << vertex;
            let may_end = prospect.dead_end.is_none_or(|end| end == vertex) && self.may_end(vertex);
            ends |= u64::from(may_end) << vertex;
        }
        // Tours are counted one by one, so a word cannot overflow.
        count(&masks, head, unvisited, ends, meter).into()
    }

    fn approach(&mut self) -> Approach {
        // Where a closed tour may end depends on its second vertex. A goal must be entered last.
        let goals = self.problem.goals();
        let is_plain = goals.len() <= 1 && !goals.iter().any(|&goal| self.visited[goal as usize]);
        if self.route.len() >= 2 && is_plain { Approach::Either } else { Approach::Descend }
    }
}

impl Touring<'_> {
    /// The tours below here. Unlike the engine's count, it takes the same nodes on every run.
    pub(crate) fn count_packed(&mut self, meter: &mut Meter) -> Count {
        if self.is_solution() || matches!(self.approach(), Approach::Either) {
            return self.count_subtree(meter);
        }
        let mut tours = Count::ZERO;
        for m in self.moves() {
            if meter.tick(1) && self.make(m) {
                tours += self.count_packed(meter);
                self.undo(m);
            }
        }
        tours
    }
}

#[inline]
fn at_most_one(set: u64) -> bool {
    set & set.wrapping_sub(1) == 0
}

fn count(
    masks: &[u64; 64],
    mut head: u32,
    mut unvisited: u64,
    mut ends: u64,
    meter: &mut Meter,
) -> u64 {
    let mut tours = 0;
    // The last move from each vertex is made by this loop, so a run of forced moves costs no calls.
    while meter.tick(1) {
        let near = masks[head as usize % 64] & unvisited;
        if at_most_one(unvisited) {
            return tours + u64::from(near & ends != 0);
        }
        let (mut urgent, mut rest) = (0, near);
        while rest != 0 {
            let onward = masks[rest.trailing_zeros() as usize % 64] & unvisited;
            if onward == 0 {
                return tours;
            }
            urgent |= if at_most_one(onward) { rest & rest.wrapping_neg() } else { 0 };
            rest &= rest - 1;
        }

        let mut moves = match urgent & !ends {
            0 => near,
            forced if at_most_one(forced) => forced,
            _ => 0,
        };
        let mut chosen = None;
        while moves != 0 {
            let next = moves & moves.wrapping_neg();
            moves ^= next;
            let passed = urgent & !next;
            let still = if passed == 0 { ends & !next } else { passed };
            if still != 0
                && at_most_one(passed)
                && let Some((earlier, ends)) = chosen.replace((next, still))
            {
                tours += count(masks, earlier.trailing_zeros(), unvisited ^ earlier, ends, meter);
            }
        }
        let Some((next, still)) = chosen else { break };
        (head, unvisited, ends) = (next.trailing_zeros(), unvisited ^ next, still);
    }
    tours
}
