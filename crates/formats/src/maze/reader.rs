//! Telling the formats apart by their content.

use std::str::FromStr;

use backtrail::InputError;

use super::drawing::Drawing;
use super::{ascii, digits, fenced, moving_ai};
use crate::read;
use crate::read::{Line, named};

/// How much of a file is looked at to tell its format.
const TELLING_LINES: usize = 64;

/// What a maze's file is. It is parsed from the name that `--format` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MazeFormat {
    /// `fenced`: a drawing with walls between the cells.
    Fenced,
    /// `drawing`: a drawing with `#` for walls.
    Drawing,
    /// `digits`: a grid of 0 and 1.
    Digits,
    /// `map`: a Moving AI map.
    MovingAi,
}

impl FromStr for MazeFormat {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let formats = [
            ("digits", Self::Digits),
            ("drawing", Self::Drawing),
            ("fenced", Self::Fenced),
            ("map", Self::MovingAi),
        ];
        named(name, &formats)
    }
}

/// The maze, and what its format is called.
pub fn read(text: &str, format: Option<MazeFormat>) -> Result<(Drawing, &'static str), InputError> {
    let text = &*read::without_labels(text, |_, _| true);
    Ok(match format.unwrap_or_else(|| identify(text)) {
        MazeFormat::Fenced => (fenced::read(text)?, "drawing with walls between cells"),
        MazeFormat::Drawing => (ascii::read(text)?, "drawing with # for walls"),
        MazeFormat::Digits => (digits::read(text)?, digits::KIND),
        MazeFormat::MovingAi => (moving_ai::read(text)?, "Moving AI map"),
    })
}

fn identify(text: &str) -> MazeFormat {
    let head: Vec<_> =
        read::lines(text).filter(|line| !line.is_blank()).take(TELLING_LINES).collect();
    if head.iter().any(moving_ai::is_first_line) {
        return MazeFormat::MovingAi;
    }
    // A title or a comment may look like anything, so the rows vote. A title comes first, so the
    // last vote settles a tie.
    let mut votes = [(0, 0); 3];
    for (at, line) in head.iter().enumerate() {
        if let Some(format) = resembles(line) {
            votes[format as usize] = (votes[format as usize].0 + 1, at);
        }
    }
    let formats = [MazeFormat::Fenced, MazeFormat::Drawing, MazeFormat::Digits];
    formats.into_iter().max_by_key(|&format| votes[format as usize]).unwrap_or(MazeFormat::Digits)
}

fn resembles(line: &Line) -> Option<MazeFormat> {
    let text = line.text.trim();
    let count = |symbols: &str| text.chars().take(1000).filter(|&c| symbols.contains(c)).count();
    let (digits, drawn) = (count("01"), count("#.█"));
    if fenced::is_row(text) {
        Some(MazeFormat::Fenced)
    } else if digits > 0 && digits >= drawn {
        Some(MazeFormat::Digits)
    } else if digits == 0 && ascii::is_row(text) {
        Some(MazeFormat::Drawing)
    } else {
        None
    }
}
