//! Solutions as text.

use std::io::Write;
use std::str::FromStr;

use backtrail_view::{Layout, Picture, Scene, Tone};

use crate::family::Family;
use crate::{InputError, Instance};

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
    fn name(self) -> &'static str {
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

/// Turns the solutions of one instance into text. See [`Instance::printer`].
pub struct Printer<'a> {
    family: &'a dyn Family,
    style: Style,
    colour: bool,
}

impl Instance {
    /// A printer for `style`, or for the family's usual one, with ANSI colours or without.
    pub fn printer(&self, style: Option<Style>, colour: bool) -> Result<Printer<'_>, InputError> {
        let styles = self.family.styles();
        let style = style.unwrap_or(styles[0]);
        if !styles.contains(&style) {
            let others: Vec<_> = styles.iter().map(|style| style.name()).collect();
            let (title, name, others) = (self.title(), style.name(), others.join(" or "));
            return Err(InputError::new(format!("{title} has no {name} style; use {others}")));
        }
        Ok(Printer { family: &*self.family, style, colour })
    }
}

impl Printer<'_> {
    /// The style that it prints in.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Appends a solution as whole lines of UTF-8. Returns whether it is a block, which wants a blank
    /// line between it and the next.
    #[inline]
    pub fn print(&mut self, solution: &[i64], out: &mut Vec<u8>) -> bool {
        if self.style == Style::Line {
            self.family.line(solution, out);
            out.push(b'\n');
            return false;
        }
        self.draw(solution, out)
    }

    fn draw(&self, solution: &[i64], out: &mut Vec<u8>) -> bool {
        let start = out.len();
        let picture = match self.style {
            Style::Bits => self.family.bits(solution),
            _ => self.family.picture(solution),
        };
        // Writing to a vector cannot fail.
        let _ = if self.colour {
            write!(out, "{}", picture.coloured())
        } else {
            write!(out, "{picture}")
        };
        if out[start..].last() != Some(&b'\n') {
            out.push(b'\n');
        }
        self.family.pictures_are_blocks() || out[start..out.len() - 1].contains(&b'\n')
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
