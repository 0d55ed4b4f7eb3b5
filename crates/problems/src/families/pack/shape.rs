//! Sets of cells apart from where they lie, and the named sets of them.

use std::collections::BTreeSet;

use backtrail_formats::pack::neighbours;

use crate::families::isometry::{Isometry, Point, bounding_box};

/// Ascending cells, whose least coordinates are 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Shape(pub(super) Vec<Point>);

/// The rotations of a piece: in space, which turns a flat one over, or else in its plane.
pub(super) fn rotations(may_flip: bool) -> impl Iterator<Item = Isometry> + Clone {
    Isometry::all().filter(move |it| it.is_rotation() && (may_flip || it.is_flat()))
}

impl Shape {
    pub(super) fn new(cells: impl IntoIterator<Item = Point>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        let (corner, _) = bounding_box(&cells);
        cells.iter_mut().for_each(|cell| *cell = [0, 1, 2].map(|k| cell[k] - corner[k]));
        cells.sort_unstable();
        cells.dedup();
        Self(cells)
    }

    pub(super) fn sides(&self) -> Point {
        bounding_box(&self.0).1
    }

    fn turned(&self, by: Isometry) -> Self {
        Self::new(self.0.iter().map(|&cell| by.of(cell)))
    }

    /// The different ways that it can be turned, ascending. The first stands for them all.
    pub(super) fn orientations(&self, may_flip: bool) -> Vec<Self> {
        BTreeSet::from_iter(rotations(may_flip).map(|by| self.turned(by))).into_iter().collect()
    }

    fn is_box(&self) -> bool {
        self.sides().iter().product::<i32>() == self.0.len() as i32
    }

    /// Every shape of one more cell, up to rotation in space. The first orientation of a flat one is flat.
    fn grown(shapes: &[Self], is_flat: bool) -> Vec<Self> {
        let mut all = BTreeSet::new();
        for Self(cells) in shapes {
            let around = cells.iter().flat_map(|&cell| neighbours(cell));
            let new = around.filter(|cell| !cells.contains(cell) && (cell[0] == 0 || !is_flat));
            all.extend(new.map(|cell| Self::new(cells.iter().copied().chain([cell]))));
        }
        let mut kinds = Vec::new();
        while let Some(first) = all.pop_first() {
            let orientations = first.orientations(true);
            orientations.iter().for_each(|own| _ = all.remove(own));
            kinds.extend(orientations.into_iter().min_by_key(|own| own.sides()[0]));
        }
        kinds.sort_unstable();
        kinds
    }
}

/// A named set, with each piece's name. Pieces that may not flip have their mirror images beside them.
pub(super) fn named_set(name: &str, may_flip: bool) -> Option<Vec<(String, Shape)>> {
    let of_size = |size: usize, is_flat| {
        (1..size).fold(vec![Shape(vec![[0; 3]])], |shapes, _| Shape::grown(&shapes, is_flat))
    };
    // The customary letters, in the order in which the shapes are made.
    let (letters, shapes) = match &*name.to_lowercase() {
        "tetrominoes" => ("ILTOS", of_size(4, true)),
        "pentominoes" => ("ILYPUVTNFWZX", of_size(5, true)),
        "hexominoes" => ("", of_size(6, true)),
        "soma" => {
            let mut shapes = of_size(3, false);
            shapes.extend(Shape::grown(&shapes, false));
            shapes.retain(|shape| !shape.is_box());
            ("VLTPABZ", shapes)
        }
        _ => return None,
    };
    let mut all = Vec::new();
    for (at, shape) in shapes.into_iter().enumerate() {
        let name = letters.get(at..=at).map_or_else(|| (at + 1).to_string(), String::from);
        let mirrored =
            Shape::new(shape.0.iter().map(|&[layer, row, column]| [layer, row, -column]));
        if !may_flip && shape.sides()[0] == 1 && !shape.orientations(false).contains(&mirrored) {
            all.push((format!("{name}'"), mirrored));
        }
        all.push((name, shape));
    }
    all.sort_by_cached_key(|(name, _)| (name.trim_end_matches('\'').len(), name.clone()));
    Some(all)
}
