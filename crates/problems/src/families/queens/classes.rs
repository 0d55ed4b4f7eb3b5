//! The classes that a trace has met, so that it can say which solution a later board is an image of.

use backtrail_solver::Solution;

use super::{Queens, symmetry};

/// What makes each of the [`symmetry::images`].
const MOTIONS: [&str; 8] = [
    "as it is",
    "mirrored left to right",
    "turned a quarter clockwise",
    "mirrored in the diagonal from the top left",
    "turned half round",
    "mirrored top to bottom",
    "turned a quarter anticlockwise",
    "mirrored in the diagonal from the top right",
];

/// The first solution of each. A search meets boards in ascending order, and the least of a class is kept.
#[derive(Default)]
pub(super) struct Classes(Vec<Solution>);

impl Classes {
    /// Takes in a valid board with the givens, and says why it is no solution if it is an image of an earlier one.
    pub(super) fn meet(&mut self, queens: &Queens, board: &[i64]) -> Option<String> {
        let first = queens.first_of_its_kind(board);
        let Ok(earlier) = self.0.binary_search(&first) else {
            self.0.push(first);
            return None;
        };
        let motion = MOTIONS[symmetry::images(&first).position(|image| image == board)?];
        Some(format!("an image of an earlier solution: solution {}, {motion}", earlier + 1))
    }
}

#[cfg(test)]
mod tests {
    use backtrail_formats::read::Cell;

    use super::*;
    use crate::testing::{refusals, traced};

    #[test]
    fn each_motion_is_named_for_what_it_does() {
        let board = [0, 4, 7, 5, 2, 6, 1, 3];
        // Where each takes the queen in row 1 and column 4.
        let squares = [(1, 4), (1, 3), (4, 6), (4, 1), (6, 3), (6, 4), (3, 1), (3, 6)];
        for ((image, (row, column)), motion) in symmetry::images(&board).zip(squares).zip(MOTIONS) {
            assert_eq!(image[row], column, "{motion}");
        }
    }

    #[test]
    fn every_board_but_the_first_of_its_class_is_refused_as_an_image() {
        let images = |queens: Queens| {
            let mut all = refusals(&traced(&queens.distinct(true).build().unwrap()));
            all.retain(|it| it.contains("image"));
            all
        };
        let mirrored = "an image of an earlier solution: solution 1, mirrored left to right";
        assert_eq!(images(Queens::new(4)), [format!("row 3, column 1: {mirrored}")]);
        assert_eq!(images(Queens::new(8)).len(), 92 - 12);
        assert_eq!(images(Queens::new(8).given(Cell { row: 7, column: 7 })).len(), 4 - 2);
    }
}
