//! A line of numbers above a puzzle: its size, its number, or how many puzzles follow.

use backtrail::InputError;

use crate::read::{Line, counted};

pub(crate) struct Heading {
    line: usize,
    numbers: (usize, Option<usize>),
}

impl Heading {
    /// The line's one or two numbers, if it holds nothing else.
    pub(crate) fn of(line: &Line) -> Option<Self> {
        let parts = line.text.split([' ', '\t', ',', ';', '"', 'x', 'X', '×']);
        let mut words = parts.filter(|word| !word.is_empty());
        let number =
            |word: &str| word.parse().ok().filter(|_| word.len() < 8 && !word.starts_with('0'));
        let numbers = match [words.next(), words.next(), words.next()] {
            [Some(only), None, _] => (number(only)?, None),
            [Some(first), Some(second), None] => (number(first)?, Some(number(second)?)),
            _ => return None,
        };
        Some(Self { line: line.number, numbers })
    }

    /// Whether it gives the size of a grid or of its boxes, or the `number` of the puzzle below it.
    pub(crate) fn suits(&self, side: usize, number: usize) -> bool {
        let boxes = (side.isqrt(), side / side.isqrt());
        match self.numbers {
            (only, None) => only == side || only == number || (only, only) == boxes,
            (rows, Some(columns)) => [(side, side), boxes].contains(&(rows, columns)),
        }
    }

    /// Refuses it, unless it is the number of `puzzles`.
    pub(crate) fn check_total(&self, side: usize, puzzles: usize) -> Result<(), InputError> {
        if self.numbers == (puzzles, None) {
            return Ok(());
        }
        let found = format!("{} of {side}x{side}", counted(puzzles, "puzzle", "puzzles"));
        let why = format!(
            "this is no row, nor the size or the number of the puzzles; the file has {found}"
        );
        Err(InputError::at(self.line, why))
    }
}
