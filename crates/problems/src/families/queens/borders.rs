//! The queens on the four borders, up to symmetry.
//!
//! A symmetry of the board maps the completions of one border onto those of its image, so one border
//! of each class is searched and weighted by the class's size. This is how the count is cut.

use backtrail_formats::read::Cell;

use super::attack;

/// The columns of the top and bottom queens, and the rows of the left and right ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Border([u8; 4]);

impl Border {
    /// Each border that stands for its class, with the size of the class, for `n` from 2.
    pub(super) fn classes(n: usize) -> Vec<(Self, u8)> {
        let side = n as u32;
        let all =
            (0..side.pow(4)).map(|code| [3, 2, 1, 0].map(|i| (code / side.pow(i) % side) as u8));
        let class = |border: Self| {
            let images = border.images(n);
            let rank = border.rank(n);
            let chosen = images.iter().all(|image| rank <= image.rank(n)) && border.is_safe(n);
            let fixed = images.iter().filter(|&&image| image == border).count() as u8;
            chosen.then_some((border, 8 / fixed))
        };
        all.map(Self).filter_map(class).collect()
    }

    /// Its four numbers as digits in base `n`.
    pub(super) fn code(self, n: usize) -> i64 {
        self.0.iter().fold(0, |code, &digit| code * n as i64 + i64::from(digit))
    }

    /// A queen in a corner is on two borders, and appears twice.
    pub(super) fn queens(self, n: usize) -> [Cell; 4] {
        let [top, bottom, left, right] = self.0.map(usize::from);
        [(0, top), (n - 1, bottom), (left, 0), (right, n - 1)]
            .map(|(row, column)| Cell { row, column })
    }

    fn is_safe(self, n: usize) -> bool {
        let queens = self.queens(n);
        (0..4).all(|a| (0..a).all(|b| attack(queens[a], queens[b]).is_none()))
    }

    fn images(self, n: usize) -> [Self; 8] {
        let far = |at: u8| n as u8 - 1 - at;
        let mut border = self;
        std::array::from_fn(|step| {
            let [top, bottom, left, right] = border.0;
            border = Self(match step {
                4 => [far(top), far(bottom), right, left],
                _ => [far(left), far(right), bottom, top],
            });
            border
        })
    }

    /// Rows are filled from the top, and the search is smallest when the top queen is central and
    /// the bottom one is not.
    fn rank(self, n: usize) -> (i32, Self) {
        let off_centre = |column: u8| (2 * i32::from(column) + 1 - n as i32).abs();
        (off_centre(self.0[0]) - off_centre(self.0[1]), self)
    }
}
