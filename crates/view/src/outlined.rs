//! Pieces on a board as text, each within its outline.

use unicode_width::UnicodeWidthStr;

use crate::{Layout, Mark, Picture, Scene, Tone};

/// By the lines that meet there: 1 from above, 2 from the right, 4 from below and 8 from the left.
const CORNERS: [&str; 16] =
    [" ", "╵", "╶", "└", "╷", "│", "┌", "├", "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼"];

impl Picture {
    /// A board, or each of its layers, with the [outlines](Mark::outline) of its marks. A scene that is
    /// neither gives an empty picture.
    #[doc(hidden)]
    pub fn outlined(scene: &Scene) -> Self {
        let mut picture = Self::default();
        let (&Layout::Board { rows, columns, .. } | &Layout::Layers { rows, columns, .. }) =
            scene.layout()
        else {
            return picture;
        };
        let width = scene.marks().iter().map(|mark| mark.text.width()).max().unwrap_or(0).max(3);
        for (layer, marks) in scene.marks().chunks((rows * columns).max(1)).enumerate() {
            if matches!(scene.layout(), Layout::Layers { .. }) {
                picture.push(&format!("layer {layer}\n"), Tone::Faint);
            }
            Layer { marks, rows, columns, width }.write(&mut picture);
        }
        picture
    }
}

struct Layer<'a> {
    marks: &'a [Mark],
    rows: usize,
    columns: usize,
    /// Of a square, in characters.
    width: usize,
}

impl Layer<'_> {
    fn mark(&self, row: usize, column: usize) -> Option<&Mark> {
        (row < self.rows && column < self.columns).then(|| &self.marks[row * self.columns + column])
    }

    fn ends(&self, row: usize, column: usize, side: usize) -> bool {
        self.mark(row, column).and_then(|mark| mark.outline).is_some_and(|outline| outline[side])
    }

    fn is_ruled_above(&self, row: usize, column: usize) -> bool {
        self.ends(row, column, 0) || self.ends(row.wrapping_sub(1), column, 2)
    }

    fn is_ruled_left(&self, row: usize, column: usize) -> bool {
        self.ends(row, column, 3) || self.ends(row, column.wrapping_sub(1), 1)
    }

    fn write(&self, picture: &mut Picture) {
        for row in 0..=self.rows {
            let (mut rule, mut squares) = (Vec::new(), Vec::new());
            for column in 0..=self.columns {
                let (above, left) =
                    (self.is_ruled_above(row, column), self.is_ruled_left(row, column));
                let lines = [
                    self.is_ruled_left(row.wrapping_sub(1), column),
                    above,
                    left,
                    self.is_ruled_above(row, column.wrapping_sub(1)),
                ];
                let corner = lines.iter().rev().fold(0, |bits, &line| 2 * bits + usize::from(line));
                let mark = self.mark(row, column);
                let fill = mark.and_then(|mark| mark.fill);
                let text =
                    mark.map_or("", |mark| if *mark == Mark::default() { "·" } else { &mark.text });
                let before = (self.width - text.width()) / 2;
                let after = self.width - text.width() - before;
                rule.push((CORNERS[corner].to_owned(), fill.filter(|_| corner == 0)));
                rule.push((
                    (if above { "─" } else { " " }).repeat(self.width),
                    fill.filter(|_| !above),
                ));
                squares.push(((if left { "│" } else { " " }).to_owned(), fill.filter(|_| !left)));
                squares.push((format!("{:before$}{text}{:after$}", "", ""), fill));
            }
            for mut line in [rule, squares].into_iter().take(if row < self.rows { 2 } else { 1 }) {
                while line.pop_if(|part| part.0.trim().is_empty()).is_some() {}
                for (text, fill) in line {
                    match fill {
                        Some(fill) => picture.push_filled(&text, fill),
                        None => picture.push(&text, Tone::Plain),
                    }
                }
                picture.newline();
            }
        }
    }
}
