//! The rotations and reflections of a board, flat or solid.

pub(crate) use backtrail_formats::pack::{Point, bounding_box};
use backtrail_formats::read::Size;
use backtrail_solver::symmetry::Element;

/// Coordinate `k` of an image is `signs[k]` times coordinate `axes[k]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isometry {
    axes: [usize; 3],
    signs: [i32; 3],
}

impl Isometry {
    /// All 48, the identity first.
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let signs = |bits: i32| [2, 1, 0].map(|bit| 1 - 2 * (bits >> bit & 1));
        orders
            .into_iter()
            .flat_map(move |axes| (0..8).map(move |bits| Self { axes, signs: signs(bits) }))
    }

    #[inline]
    pub(crate) fn of(self, point: Point) -> Point {
        [0, 1, 2].map(|k| self.signs[k] * point[self.axes[k]])
    }

    /// This, and then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self { axes: next.axes.map(|axis| self.axes[axis]), signs: next.of(self.signs) }
    }

    pub(crate) fn is_rotation(self) -> bool {
        let is_even = (self.axes[0] + 1) % 3 == self.axes[1];
        is_even == (self.signs.iter().product::<i32>() == 1)
    }

    /// Whether it leaves each layer where it is.
    pub(crate) fn is_flat(self) -> bool {
        (self.axes[0], self.signs[0]) == (0, 1)
    }

    fn name(self, is_flat: bool) -> &'static str {
        let trace = (0..3).filter(|&k| self.axes[k] == k).map(|k| self.signs[k]).sum::<i32>();
        match (is_flat, self.axes[1], self.signs[1], self.signs[2]) {
            (true, 1, 1, -1) => "left-right mirror",
            (true, 1, -1, 1) => "top-bottom mirror",
            (true, 2, 1, 1) => "diagonal mirror",
            (true, 2, -1, -1) => "anti-diagonal mirror",
            _ => match (self.is_rotation(), trace) {
                (true, 1) => "quarter turn",
                (true, 0) => "third of a turn",
                (true, _) => "half turn",
                (false, 1) => "mirror",
                (false, _) => "turn with a mirror",
            },
        }
    }
}

/// The isometries that map some cells to themselves, each as a permutation of their numbers.
pub(crate) fn of_cells(cells: &[Point]) -> Vec<(Isometry, Element)> {
    let (corner, sides) = bounding_box(cells);
    let place = |point: Point| ((point[0] * sides[1] + point[1]) * sides[2] + point[2]) as usize;
    let within = |point: &Point| [0, 1, 2].map(|k| point[k] - corner[k]);
    let mut numbers = vec![u32::MAX; sides.iter().product::<i32>() as usize];
    (0..).zip(cells).for_each(|(number, cell)| numbers[place(within(cell))] = number);

    let is_flat = sides[0] <= 1;
    let fits = |it: &Isometry| (it.is_flat() || !is_flat) && it.of(sides).map(i32::abs) == sides;
    let permutation = |isometry: Isometry| {
        let shift = isometry.of(sides.map(|side| side - 1)).map(|end| (-end).max(0));
        let image = |cell| {
            let turned = isometry.of(within(cell));
            numbers[place([0, 1, 2].map(|k| turned[k] + shift[k]))]
        };
        let element = Element::new(isometry.name(is_flat), cells.iter().map(image));
        (!element.to.contains(&u32::MAX)).then_some((isometry, element))
    };
    Isometry::all().filter(fits).filter_map(permutation).collect()
}

/// The same for some squares of a flat board, which are given by their numbers in reading order.
pub(crate) fn of_squares(
    size: Size,
    squares: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Element> {
    let points =
        squares.map(|square| size.cell(square)).map(|it| [0, it.row as i32, it.column as i32]);
    of_cells(&Vec::from_iter(points)).into_iter().map(|found| found.1)
}
