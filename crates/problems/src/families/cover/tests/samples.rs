//! Instances for the tests, and the brute force that they are checked by.

use std::fmt::Write;

use backtrail_cover::matrix::{Bounds, Matrix, Use};
use fastrand::Rng;

use crate::Instance;
use crate::families::cover::read;

#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    /// Primary items come first.
    pub(super) bounds: Vec<(u32, u32)>,
    pub(super) secondaries: usize,
    /// Items with their colours, 0 for none.
    pub(super) options: Vec<Vec<(usize, u32)>>,
}

impl Sample {
    /// Each option takes its items from a stretch of `reach` places, so a short reach makes a band.
    pub(super) fn random(rng: &mut Rng, primaries: usize, options: usize, reach: usize) -> Self {
        let (multiples, secondaries) = (rng.bool(), rng.usize(..=primaries.div_ceil(2)));
        let bounds = |_| match rng.u32(..if multiples { 5 } else { 1 }) {
            0..=2 => (1, 1),
            3 => (rng.u32(..=2), 2),
            _ => [(0, 0), (0, 1), (1, 3), (3, 3), (0, 40), (0, 1)][rng.usize(..6)],
        };
        let bounds = (0..primaries).map(bounds).collect();
        let option = |_| {
            let centre = rng.usize(..primaries);
            let mut option = Vec::new();
            for _ in 0..rng.usize(1..=4) {
                let near = (centre + rng.usize(..reach)) % primaries;
                let cell = match secondaries > 0 && rng.u8(..3) == 0 {
                    true => (primaries + near * secondaries / primaries, rng.u32(..4)),
                    false => (near, 0),
                };
                if option.iter().all(|&(item, _)| item != cell.0) {
                    option.push(cell);
                }
            }
            option
        };
        Self { bounds, secondaries, options: (0..options).map(option).collect() }
    }

    /// Tilings of a rectangle by shapes, which are not turned.
    pub(super) fn tiling(rows: usize, columns: usize, shapes: &[&[(usize, usize)]]) -> Self {
        let place = |at: usize, shape: &[(usize, usize)]| -> Option<Vec<_>> {
            let cells = shape.iter().map(|(r, c)| (at / columns + r, at % columns + c));
            cells.map(|(r, c)| (r < rows && c < columns).then_some((r * columns + c, 0))).collect()
        };
        let places = (0..rows * columns).flat_map(|at| shapes.iter().map(move |shape| (at, shape)));
        let options = places.filter_map(|(at, shape)| place(at, shape)).collect();
        Self { bounds: vec![(1, 1); rows * columns], secondaries: 0, options }
    }

    pub(super) fn dominoes(rows: usize, columns: usize) -> Self {
        Self::tiling(rows, columns, &[&[(0, 0), (0, 1)], &[(0, 0), (1, 0)]])
    }

    pub(super) fn permutations(n: usize) -> Self {
        let options = (0..n * n).map(|at| vec![(at / n, 0), (n + at % n, 0)]).collect();
        Self { bounds: vec![(1, 1); 2 * n], secondaries: 0, options }
    }

    /// The same instance with its options, and its primary items, in another order.
    pub(super) fn shuffled(mut self, rng: &mut Rng) -> Self {
        let mut numbers: Vec<_> = (0..self.bounds.len() + self.secondaries).collect();
        rng.shuffle(&mut numbers[..self.bounds.len()]);
        rng.shuffle(&mut self.options);
        self.options.iter_mut().flatten().for_each(|(item, _)| *item = numbers[*item]);
        (0..).zip(self.bounds.clone()).for_each(|(item, own)| self.bounds[numbers[item]] = own);
        self
    }

    pub(super) fn instance(&self) -> Instance {
        read(&self.text()).unwrap()
    }

    /// A line of items, and one for each option.
    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for (item, (least, most)) in self.bounds.iter().enumerate() {
            write!(text, "{least}:{most}|{item} ").unwrap();
        }
        text.push('|');
        (0..self.secondaries).for_each(|at| write!(text, " {}", self.bounds.len() + at).unwrap());
        for option in &self.options {
            text.push('\n');
            for &(item, colour) in option {
                write!(text, "{item}{} ", ["", ":red", ":green", ":blue"][colour as usize])
                    .unwrap();
            }
        }
        text
    }

    pub(super) fn matrix(&self) -> Matrix {
        let items = self.bounds.len() + self.secondaries;
        let bounds = |item| self.bounds.get(item).map(|&(least, most)| Bounds { least, most });
        let mut matrix = Matrix { bounds: (0..items).map(bounds).collect(), ..Matrix::default() };
        for item in 0..items {
            matrix.items.push(&item.to_string());
        }
        for option in &self.options {
            let cells = option.iter().map(|&(item, colour)| Use { item: item as u32, colour });
            matrix.options.cells.extend(cells.filter(|_| self.has_primary(option)));
            matrix.options.end_row();
        }
        matrix
    }

    fn has_primary(&self, option: &[(usize, u32)]) -> bool {
        option.iter().any(|&(item, _)| item < self.bounds.len())
    }

    /// Tries every subset of the options against the rules.
    pub(super) fn brute_force(&self) -> Vec<Vec<i64>> {
        let is_solution = |chosen: &Vec<i64>| {
            let options = chosen.iter().map(|&option| &self.options[option as usize]);
            let is_satisfied = |item| {
                let cells = options.clone().flatten().filter(move |cell| cell.0 == item);
                let (mut colours, times) = (cells.clone().map(|cell| cell.1), cells.count() as u32);
                match (self.bounds.get(item), colours.next()) {
                    (Some(&(least, most)), _) => (least..=most).contains(&times),
                    (None, first) => colours.all(|colour| colour != 0 && Some(colour) == first),
                }
            };
            options.clone().all(|option| self.has_primary(option))
                && (0..self.bounds.len() + self.secondaries).all(is_satisfied)
        };
        let options = self.options.len() as i64;
        let subset = |set: u32| (0..options).filter(|option| set >> option & 1 == 1).collect();
        let mut all: Vec<_> = (0..1 << options).map(subset).filter(is_solution).collect();
        all.sort();
        all
    }
}
