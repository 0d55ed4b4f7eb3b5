//! A knapsack whose values are close to its weights, with the bound of its best ratio.

use std::cmp::Reverse;

use backtrail::{Objective, Problem, Search};

use crate::Result;

const CAPACITY: u64 = 14_000;

/// Weights and values, the best ratio first, and last one of no value.
fn items() -> Vec<(u64, u64)> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut items = Vec::from_iter((0..60).map(|_| rng.u64(100..1000)).map(|it| (it, it + 100)));
    items.sort_unstable();
    items.push((1, 0));
    items
}

pub(super) mod theirs {
    use super::*;

    fn pack(items: &[(u64, u64)], room: u64, value: u64, best: &mut u64) {
        *best = value.max(*best);
        let (weight, own) = items[0];
        if value + room * own / weight > *best {
            if weight <= room {
                pack(&items[1..], room - weight, value + own, best);
            }
            pack(&items[1..], room, value, best);
        }
    }

    pub(crate) fn run() -> u64 {
        let mut best = 0;
        pack(&items(), CAPACITY, 0, &mut best);
        best
    }
}

pub(super) mod ours {
    use super::*;

    #[derive(Clone)]
    struct Packing {
        items: Vec<(u64, u64)>,
        next: usize,
        room: u64,
        value: u64,
    }

    impl Problem for Packing {
        type Move = bool;
        type Moves = [bool; 2];
        type Solution = ();

        fn moves(&mut self) -> Self::Moves {
            [true, false]
        }
        fn make(&mut self, takes: bool) -> bool {
            let (weight, value) = if takes { self.items[self.next] } else { (0, 0) };
            if weight > self.room {
                return false;
            }
            (self.next, self.room, self.value) =
                (self.next + 1, self.room - weight, self.value + value);
            true
        }
        fn undo(&mut self, takes: bool) {
            let (weight, value) = if takes { self.items[self.next - 1] } else { (0, 0) };
            (self.next, self.room, self.value) =
                (self.next - 1, self.room + weight, self.value - value);
        }
        fn is_solution(&self) -> bool {
            true
        }
        fn solution(&self) {}
    }

    impl Objective for Packing {
        type Cost = Reverse<u64>;

        fn cost(&self) -> Reverse<u64> {
            Reverse(self.value)
        }
        fn bound(&self) -> Option<Reverse<u64>> {
            let (weight, value) = self.items[self.next];
            Some(Reverse(self.value + self.room * value / weight))
        }
    }

    pub(crate) fn run(threads: usize) -> Result<u64> {
        let packing = Packing { items: items(), next: 0, room: CAPACITY, value: 0 };
        Ok(Search::new(packing).threads(threads).best()?.map_or(0, |best| best.cost.0))
    }
}
