//! The isometries that map a board to itself, and its set of pieces too.

use backtrail_solver::symmetry::Element;
use foldhash::HashMap;

use super::puzzle::Puzzle;
use crate::families::isometry::{self, Isometry};
use crate::family::{Points, Symmetries};

impl Puzzle {
    pub(super) fn symmetries(&self) -> Symmetries {
        let mut found = Vec::<(Isometry, Element)>::new();
        let mut numbers = None;
        for (isometry, of_cells) in isometry::of_cells(&self.cells) {
            let mut pairs = found.iter().flat_map(|a| found.iter().map(move |b| (a, b)));
            let to = match pairs.find(|(a, b)| a.0.then(b.0) == isometry) {
                Some((a, b)) => Some(a.1.then(&b.1)),
                None if found.is_empty() => Some((0..self.kind_of.len() as u32).collect()),
                None => self
                    .images(&of_cells, numbers.get_or_insert_with(|| self.numbers()))
                    .map(Into::into),
            };
            found.extend(to.map(|to| (isometry, Element { name: of_cells.name, to })));
        }
        Symmetries::new(Points::Members, found.into_iter().map(|it| it.1))
    }

    /// Each placement by its cells, and whether it is a hole.
    fn numbers(&self) -> HashMap<(&[u32], bool), u32> {
        (0..)
            .zip(self.placements.iter())
            .map(|(at, cells)| ((cells, self.kind(at).is_hole), at))
            .collect()
    }

    /// The image of each placement, if each has one that is used as often.
    fn images(
        &self,
        of_cells: &Element,
        numbers: &HashMap<(&[u32], bool), u32>,
    ) -> Option<Vec<u32>> {
        let bounds: Vec<_> = self.kinds.iter().map(|kind| kind.bounds(self.cells.len())).collect();
        let bounds = |placement: u32| bounds[self.kind_of[placement as usize] as usize];
        let mut cells = Vec::new();
        let image = |placement: u32| {
            cells.clear();
            cells.extend(self.placements.row(placement).iter().map(|&cell| of_cells.of(cell)));
            cells.sort_unstable_by_key(|&cell| self.place(self.cells[cell as usize]));
            let image = numbers.get(&(&cells[..], self.kind(placement).is_hole)).copied();
            image.filter(|&image| bounds(image) == bounds(placement))
        };
        (0..self.kind_of.len() as u32).map(image).collect()
    }
}
