//! The most valuable load that fits, by branch and bound. `cargo run --example knapsack`

use std::cmp::Reverse;
use std::ops::Range;

use backtrail::{Objective, Problem, Search};

/// A name, a weight and a value.
type Item = (&'static str, u32, u32);

#[derive(Clone, Debug, PartialEq)]
struct Knapsack {
    /// The most value for its weight first.
    items: Vec<Item>,
    room: u32,
    value: u32,
    packed: Vec<usize>,
}

impl Knapsack {
    fn new(mut items: Vec<Item>, room: u32) -> Self {
        items.sort_by(|a, b| (b.2 * a.1).cmp(&(a.2 * b.1)));
        Self { items, room, value: 0, packed: Vec::new() }
    }

    fn later(&self) -> Range<usize> {
        self.packed.last().map_or(0, |last| last + 1)..self.items.len()
    }
}

impl Problem for Knapsack {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Vec<&'static str>;

    fn moves(&mut self) -> Range<usize> {
        self.later()
    }

    fn make(&mut self, item: usize) -> bool {
        let (_, weight, value) = self.items[item];
        if weight > self.room {
            return false;
        }
        (self.room, self.value) = (self.room - weight, self.value + value);
        self.packed.push(item);
        true
    }

    fn undo(&mut self, item: usize) {
        let (_, weight, value) = self.items[item];
        (self.room, self.value) = (self.room + weight, self.value - value);
        self.packed.pop();
    }

    // Every load is a solution, so solutions sit at inner nodes too.
    fn is_solution(&self) -> bool {
        true
    }

    fn solution(&self) -> Self::Solution {
        self.packed.iter().map(|&item| self.items[item].0).collect()
    }
}

impl Objective for Knapsack {
    type Cost = Reverse<u32>;

    fn cost(&self) -> Reverse<u32> {
        Reverse(self.value)
    }

    // No load beats filling the room with the densest items, the last one cut to fit.
    fn bound(&self) -> Option<Reverse<u32>> {
        let (mut room, mut most) = (self.room, self.value);
        for &(_, weight, value) in &self.items[self.later()] {
            let part = weight.min(room);
            (room, most) = (room - part, most + value * part / weight);
        }
        Some(Reverse(most))
    }
}

const ITEMS: [Item; 6] = [
    ("tent", 11, 60),
    ("stove", 4, 25),
    ("rope", 3, 14),
    ("camera", 2, 21),
    ("book", 1, 3),
    ("food", 7, 48),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(best) = Search::new(Knapsack::new(ITEMS.into(), 18)).best()? {
        println!("pack {:?}, worth {}", best.solution, best.cost.0);
    }
    Ok(())
}

#[test]
fn the_bound_cuts_off_nothing_better() {
    for room in 0..30 {
        let mut search = Search::new(Knapsack::new(ITEMS.into(), room));
        let best = search.best().unwrap().unwrap().cost.0;
        let worth =
            |load: Vec<&str>| ITEMS.iter().filter(|i| load.contains(&i.0)).map(|i| i.2).sum();
        assert_eq!(search.solutions().map(|load| worth(load.unwrap())).max(), Some(best));
    }
}
