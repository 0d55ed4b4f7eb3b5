//! Drawings in text, which read the same with colour and without.

use std::fmt;

use anstyle::{Ansi256Color, AnsiColor, RgbColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::markup::printable;
use crate::{Fill, Layout, Scene, Tone};

/// Lines of text whose parts have tones.
///
/// ```
/// use backtrail_view::{Layout, Mark, Picture, Scene, Tone};
///
/// let mut scene = Scene::new(Layout::board(2, 2));
/// scene.set(1, Mark::new("Q", Tone::Chosen));
/// assert_eq!(Picture::framed(&scene).to_string(), "┌─────┐\n│ · Q │\n│ · · │\n└─────┘\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    text: String,
    /// Where each run of one tone and fill ends.
    runs: Vec<(usize, Tone, Option<Fill>)>,
}

impl Picture {
    /// Appends text.
    pub fn push(&mut self, text: &str, tone: Tone) {
        self.text.push_str(text);
        match self.runs.last_mut() {
            Some((end, last, None)) if *last == tone || text == " " => *end = self.text.len(),
            _ => self.runs.push((self.text.len(), tone, None)),
        }
    }

    /// Appends text on a colour.
    #[doc(hidden)]
    pub fn push_filled(&mut self, text: &str, fill: Fill) {
        self.text.push_str(text);
        self.runs.push((self.text.len(), Tone::Plain, Some(fill)));
    }

    /// Ends the line.
    pub fn newline(&mut self) {
        self.push("\n", Tone::Plain);
    }

    /// Cells of one width, with a space between them. `cell` is given a row and a column.
    pub fn grid<T: AsRef<str>>(
        rows: usize,
        columns: usize,
        cell: impl Fn(usize, usize) -> (T, Tone),
    ) -> Self {
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let width = places.map(|(row, column)| cell(row, column).0.as_ref().width()).max();
        let mut picture = Self::default();
        for row in 0..rows {
            for column in 0..columns {
                let (text, tone) = cell(row, column);
                let gap = usize::from(column > 0);
                picture.push_aligned(text.as_ref(), tone, width.unwrap_or(0) + gap);
            }
            picture.newline();
        }
        picture
    }

    /// A board in a frame, with its boxes ruled and its caption. Blank squares show a dot, and blank walls nothing.
    /// A scene that is no board gives an empty picture.
    pub fn framed(scene: &Scene) -> Self {
        let mut picture = Self::default();
        let &Layout::Board { rows, columns, boxes, .. } = scene.layout() else { return picture };
        let (box_rows, box_columns) = boxes.unwrap_or((rows, columns));
        let (box_rows, box_columns) = (box_rows.max(1), box_columns.max(1));
        let width = scene.marks().iter().map(|mark| mark.text.width()).max().unwrap_or(0).max(1);
        let rule = |picture: &mut Self, [left, middle, right]: [&str; 3]| {
            let span = |first| "─".repeat(box_columns.min(columns - first) * (width + 1) + 1);
            let spans: Vec<_> = (0..columns).step_by(box_columns).map(span).collect();
            picture.push(&[left, &spans.join(middle), right].concat(), Tone::Faint);
            picture.newline();
        };

        rule(&mut picture, ["┌", "┬", "┐"]);
        for (row, marks) in scene.marks().chunks(columns.max(1)).enumerate() {
            if row > 0 && row % box_rows == 0 {
                rule(&mut picture, ["├", "┼", "┤"]);
            }
            picture.push("│", Tone::Faint);
            for marks in marks.chunks(box_columns) {
                for mark in marks {
                    match (mark.text.as_str(), mark.tone, mark.fill) {
                        (text, _, Some(fill)) => {
                            picture
                                .push_filled(&(" ".repeat(width + 1 - text.width()) + text), fill);
                        }
                        ("", Tone::Plain, _) => picture.push_aligned("·", Tone::Faint, width + 1),
                        (text, tone, _) => picture.push_aligned(text, tone, width + 1),
                    }
                }
                picture.push(" │", Tone::Faint);
            }
            picture.newline();
        }
        rule(&mut picture, ["└", "┴", "┘"]);
        if let Some(caption) = &scene.caption {
            picture.push(&printable(&caption.text), Tone::Faint);
            picture.newline();
        }
        picture
    }

    /// The text with ANSI colours, for a terminal.
    pub fn coloured(&self) -> impl fmt::Display {
        Coloured(self)
    }

    fn push_aligned(&mut self, text: &str, tone: Tone, width: usize) {
        for _ in text.width()..width {
            self.push(" ", Tone::Plain);
        }
        self.push(text, tone);
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

struct Coloured<'a>(&'a Picture);

impl fmt::Display for Coloured<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut start = 0;
        for &(end, tone, fill) in &self.0.runs {
            let style = match tone {
                Tone::Plain => Style::new(),
                Tone::Faint => Style::new().dimmed(),
                Tone::Wall => AnsiColor::Blue.on_default(),
                Tone::Given => AnsiColor::Yellow.on_default().bold(),
                Tone::Chosen => AnsiColor::Green.on_default().bold(),
            };
            let behind =
                |[red, green, blue]: [u8; 3]| Ansi256Color(16).on(RgbColor(red, green, blue));
            let style = fill.map_or(style, |fill| behind(fill.rgb()));
            write!(f, "{style}{}{style:#}", &self.0.text[start..end])?;
            start = end;
        }
        Ok(())
    }
}
