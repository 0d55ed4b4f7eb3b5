//! What the symbols in a sudoku's cells stand for. One choice holds for a whole file.

use std::str::FromStr;

use backtrail::InputError;

use crate::read::named;

/// The symbols of a sudoku's values. It is parsed from the name that `--format` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbols {
    /// `one-based`: from 1, with letters or numbers after 9. A 0 is a blank.
    OneBased,
    /// `zero-based`: from 0, as in 0 to F.
    ZeroBased,
    /// `letters`: from A, in a grid of 16x16 or 25x25.
    Letters,
}

impl FromStr for Symbols {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let names = [
            ("one-based", Self::OneBased),
            ("zero-based", Self::ZeroBased),
            ("letters", Self::Letters),
        ];
        named(name, &names)
    }
}

/// A cell as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    Blank,
    Number(u8),
    /// From 0 for A.
    Letter(u8),
}

/// The letter that is a blank wherever it is no value.
const X: Written = Written::Letter(b'X' - b'A');

impl Written {
    pub fn of(cell: &str) -> Option<Self> {
        match *cell.as_bytes() {
            [symbol] => Self::of_character(symbol.into()),
            [tens @ b'0'..=b'2', units @ b'0'..=b'9'] => {
                Some(Self::Number(10 * (tens - b'0') + units - b'0'))
            }
            _ => matches!(cell, "" | "·" | "None" | "null").then_some(Self::Blank),
        }
    }

    pub(crate) fn of_character(symbol: char) -> Option<Self> {
        Some(match symbol {
            '0'..='9' => Self::Number(symbol as u8 - b'0'),
            '.' | '_' | '-' | '*' | '?' | '·' => Self::Blank,
            'A'..='Z' | 'a'..='z' => Self::Letter(symbol.to_ascii_uppercase() as u8 - b'A'),
            _ => return None,
        })
    }

    /// The number that it stands for where A follows 9.
    pub fn number(self) -> Option<u8> {
        match self {
            Self::Blank | X => None,
            Self::Number(number) => Some(number),
            Self::Letter(letter) => Some(10 + letter),
        }
    }

    /// Whether it is a letter that may be a value.
    pub(crate) fn is_letter(self) -> bool {
        matches!(self, Self::Letter(_)) && self != X
    }
}

impl Symbols {
    /// The symbols that these lines of cells show, with a remark if they leave a doubt that cannot
    /// change a count. A doubt that can is an error.
    pub(crate) fn tell<'a>(
        lines: impl Iterator<Item = Vec<&'a str>>,
        side: usize,
    ) -> Result<(Self, Option<&'static str>), &'static str> {
        let (mut highest, mut has_digit, mut has_letter) = (0, false, false);
        let (mut has_zero, mut has_blank, mut zeros_clash) = (false, false, false);
        for line in lines {
            for row in line.chunks(side) {
                let mut zeros = 0;
                for cell in row.iter().filter_map(|cell| Written::of(cell)) {
                    highest = highest.max(cell.number().map_or(0, usize::from));
                    has_digit |= matches!(cell, Written::Number(1..));
                    has_letter |= cell.is_letter();
                    has_blank |= cell.number().is_none();
                    zeros += usize::from(cell == Written::Number(0));
                }
                (has_zero, zeros_clash) = (has_zero || zeros > 0, zeros_clash || zeros > 1);
            }
            if has_digit && highest >= side {
                break;
            }
        }
        let may_start_at_zero = has_zero && highest < side;
        match side {
            16.. if has_letter && !has_digit && (side > 16 || highest > side) => {
                Ok((Self::Letters, None))
            }
            16.. if may_start_at_zero && has_blank && has_letter => Ok((Self::ZeroBased, None)),
            _ if !may_start_at_zero || zeros_clash => Ok((Self::OneBased, None)),
            _ if has_blank => Err(
                "0 may be a value here, or a second way to write a blank; give --format zero-based \
                     or --format one-based",
            ),
            _ => {
                let remark = "0 is taken as a blank; if it is a value, give --format zero-based";
                Ok((Self::OneBased, has_letter.then_some(remark)))
            }
        }
    }

    /// The value of a cell, from 1 to `side`, or 0 for a blank.
    #[doc(hidden)]
    pub fn value(self, cell: &str, side: usize) -> Option<u8> {
        let cell = Written::of(cell)?;
        let value = match (self, cell) {
            (Self::Letters, Written::Letter(letter)) if cell != X || side > 16 => letter + 1,
            (Self::Letters, Written::Number(1..)) => return None,
            (Self::ZeroBased, _) => cell.number().map_or(0, |number| number + 1),
            _ => cell.number().unwrap_or(0),
        };
        (usize::from(value) <= side).then_some(value)
    }

    /// The number that stands for a value.
    #[doc(hidden)]
    pub fn number(self, value: i64) -> i64 {
        value - i64::from(self == Self::ZeroBased)
    }

    /// The one character that stands for each value, from the first.
    #[doc(hidden)]
    pub fn characters(self) -> &'static [u8; 25] {
        match self {
            Self::OneBased => b"123456789ABCDEFGHIJKLMNOP",
            Self::ZeroBased => b"0123456789ABCDEFGHIJKLMNO",
            Self::Letters => b"ABCDEFGHIJKLMNOPQRSTUVWXY",
        }
    }

    /// The values of a grid, such as "1 to 9" or "0 to F".
    #[doc(hidden)]
    pub fn range(self, side: usize, has_letters: bool) -> String {
        let [low, high] = [1, side as i64].map(|value| self.text(value, has_letters));
        format!("{low} to {high}")
    }

    #[doc(hidden)]
    pub fn text(self, value: i64, has_letters: bool) -> String {
        if has_letters || self == Self::Letters {
            char::from(self.characters()[value as usize - 1]).into()
        } else {
            self.number(value).to_string()
        }
    }
}
