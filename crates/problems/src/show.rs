//! The styles of a solution, and the pieces that families write them with.

use std::str::FromStr;

use backtrail::InputError;
use backtrail_view::{Layout, Picture, Scene, Tone};

/// How a solution is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// A drawing.
    Picture,
    /// One line.
    Line,
    /// Cells of 0 and 1.
    Bits,
}

impl Style {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Picture => "picture",
            Self::Line => "line",
            Self::Bits => "bits",
        }
    }
}

impl FromStr for Style {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let named = [Self::Picture, Self::Line, Self::Bits].into_iter().find(|s| s.name() == name);
        named.ok_or_else(|| InputError::new("a style is picture, line or bits"))
    }
}

/// A board with 1 where something stands and 0 elsewhere.
pub(crate) fn chosen_squares(scene: &Scene) -> Picture {
    let (rows, columns) = match *scene.layout() {
        Layout::Board { rows, columns, .. } => (rows, columns),
        _ => (1, scene.marks().len()),
    };
    Picture::grid(rows, columns, |row, column| match scene.marks()[row * columns + column].tone {
        tone @ (Tone::Chosen | Tone::Given) => ("1", tone),
        _ => ("0", Tone::Faint),
    })
}

/// Appends `items`, each written by `write`, with a space between them.
pub(crate) fn spaced<T>(
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>),
) {
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            out.push(b' ');
        }
        write(item, out);
    }
}

pub(crate) fn number(value: i64, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends squares, numbered in reading order, as `0,0 0,1 1,1`.
pub(crate) fn cell_line(squares: &[i64], columns: usize, out: &mut Vec<u8>) {
    spaced(squares, out, |square, out| {
        number(square / columns as i64, out);
        out.push(b',');
        number(square % columns as i64, out);
    });
}

/// Squares, numbered in reading order, as a list of `[row, column]`.
pub(crate) fn cell_data(squares: &[i64], columns: usize) -> serde_json::Value {
    squares.iter().map(|square| vec![square / columns as i64, square % columns as i64]).collect()
}
