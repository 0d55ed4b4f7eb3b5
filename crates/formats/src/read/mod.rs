//! What every reader needs: bytes into text, text into numbered lines, lines into a grid.

pub mod array;
mod bytes;
mod floats;
mod grid;
mod labels;
mod place;

use backtrail::InputError;

pub use self::bytes::{MOST_INPUT_BYTES, decode};
pub use self::floats::without_floats;
pub use self::grid::{Grid, characters, check_titles, fields, skip_title};
pub use self::labels::without_labels;
pub use self::place::{Cell, Size};

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn error(&self, message: impl Into<String>) -> InputError {
        InputError::at(self.number, message)
    }

    /// Whether it holds nothing but separators, as the empty row of a spreadsheet does.
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(grid::is_separator)
    }
}

/// The lines of `text`, whether they end in LF, CRLF or CR, without a byte order mark. Files that
/// were joined have one in the middle.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let texts = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..)
        .zip(texts)
        .map(|(number, text)| Line { number, text: text.trim_start_matches('\u{feff}') })
}

/// Text from the input, quoted for a message: cut short, with control characters spelled out.
pub fn quoted(text: &str) -> String {
    let mut shown: String = text.chars().take(40).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("{shown:?}")
}

/// A number with its noun.
pub fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// The one of `formats` that has this name, in any letter case.
pub fn named<T: Copy>(name: &str, formats: &[(&str, T)]) -> Result<T, InputError> {
    let found = formats.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, format)| format).ok_or_else(|| {
        let names: Vec<_> = formats.iter().map(|&(known, _)| known).collect();
        InputError::new(format!("the format is one of {}, not {}", names.join(", "), quoted(name)))
    })
}
