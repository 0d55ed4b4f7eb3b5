//! Drawings of boards and pieces.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_CELLS;
use super::shape::neighbours;
use crate::InputError;
use crate::families::isometry::Point;
use crate::read::{self, Line, quoted, skip_title};

/// What marks a cell whose piece has no name.
const SOLID: &str = "#";
const RULES: &str = "─│┌┐└┘├┤┬┴┼";
/// The most rows, columns or layers.
const LONGEST: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Cell<'a> {
    label: &'a str,
    line: usize,
    /// Whether an outline passes above it, and to its left.
    is_ruled: [bool; 2],
}

pub(super) struct Drawing<'a> {
    cells: BTreeMap<Point, Cell<'a>>,
    /// Whether it is a solution as it is printed, in which outlines part the pieces.
    is_outlined: bool,
    pub(super) remarks: Vec<String>,
}

/// A piece as it was drawn.
pub(super) struct Drawn {
    pub(super) name: Option<String>,
    pub(super) cells: Vec<Point>,
    /// A line at which it goes on in another layer, if only its connection says so.
    pub(super) joins_layers_at: Option<usize>,
}

fn is_cell(c: char) -> bool {
    c == '#' || c.is_alphanumeric()
}

fn is_rule(c: char) -> bool {
    RULES.contains(c)
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|_| true)
}

impl<'a> Drawing<'a> {
    pub(super) fn read(text: &'a str) -> Result<Self, InputError> {
        let mut lines = read::lines(text).peekable();
        let is_outlined = text.contains(is_rule);
        let remarks = if is_outlined { Vec::new() } else { skip_words(&mut lines) };
        let mut drawing = Self { cells: BTreeMap::new(), is_outlined, remarks };
        let lines: Vec<_> = lines.take(4 * LONGEST + 1).collect();
        if let Some(line) =
            lines.iter().find(|it| it.text.len() > 16 * LONGEST || it.number > 4 * LONGEST)
        {
            return Err(line.error(format!("the drawing is over {LONGEST} cells long")));
        }
        if is_outlined { drawing.read_outlines(&lines) } else { drawing.read_rows(&lines) }?;
        match drawing.cells.is_empty() {
            true => Err(InputError::new(
                "the drawing has no cell; a cell is # or a letter, and . is empty",
            )),
            false => Ok(drawing),
        }
    }

    fn add(&mut self, at: [usize; 3], cell: Cell<'a>) -> Result<(), InputError> {
        self.cells.insert(at.map(|it| it as i32), cell);
        match self.cells.len() > MOST_CELLS {
            true => {
                Err(InputError::at(cell.line, format!("the drawing has over {MOST_CELLS} cells")))
            }
            false => Ok(()),
        }
    }

    fn read_rows(&mut self, lines: &[Line<'a>]) -> Result<(), InputError> {
        let parts_cells =
            |separator: &char| lines.iter().any(|it| it.text.trim().contains(*separator));
        let separator = [';', ',', '\t'].into_iter().find(parts_cells);
        let is_spaced = separator.is_none() && is_spaced(lines);
        if is_spaced {
            self.remarks.push("the spaces are read as parting the cells, not as empty ones".into());
        }
        let layers = lines.split(Line::is_blank).filter(|layer| !layer.is_empty());
        let margin = margin(lines);
        for (layer, lines) in layers.enumerate() {
            for (row, line) in lines.iter().enumerate() {
                let own = line.text[margin..].trim_end();
                let fields: Vec<_> = match separator {
                    Some(separator) => {
                        own.split(separator).map(|it| it.trim().trim_matches('"')).collect()
                    }
                    None => characters(own).step_by(1 + usize::from(is_spaced)).collect(),
                };
                for (column, label) in fields.into_iter().enumerate() {
                    match label.parse::<char>() {
                        Ok(c) if is_cell(c) => {
                            self.add(
                                [layer, row, column],
                                Cell { label, line: line.number, is_ruled: [false; 2] },
                            )?;
                        }
                        Ok('.' | '·' | ' ' | '\u{a0}') => {}
                        Ok('\t') => {
                            return Err(
                                line.error("a tab has no certain width; use . for an empty cell")
                            );
                        }
                        Err(_) if label.is_empty() => {}
                        _ => {
                            let (number, label) = (column + 1, quoted(label));
                            return Err(line.error(format!("cell {number} is {label}; expected #, a letter, a digit, or . for none")));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Rules and rows of squares take turns, and a line of words starts a layer.
    fn read_outlines(&mut self, lines: &[Line<'a>]) -> Result<(), InputError> {
        let is_heading = |line: &Line| line.text.contains(is_cell) && !line.text.contains(is_rule);
        let layers: Vec<_> =
            lines.split(is_heading).filter(|it| !it.iter().all(Line::is_blank)).collect();
        let all = layers.concat();
        let labels = all.iter().flat_map(|line| line.text.split(|c| is_rule(c) || c == ' '));
        let pitch = 1 + labels.map(|label| label.chars().count()).max().unwrap_or(0).max(3);
        let margin = margin(&all);
        for (layer, lines) in layers.iter().enumerate() {
            let first = lines.iter().position(|line| !line.is_blank()).unwrap_or(0);
            for (row, pair) in lines[first % 2 * usize::from(layers.len() == 1)..]
                .as_chunks::<2>()
                .0
                .iter()
                .enumerate()
            {
                let [rule, squares] = pair.map(|line| line.text.get(margin..).unwrap_or_default());
                let (rule, starts): (Vec<_>, Vec<_>) = (
                    rule.chars().collect(),
                    squares.char_indices().map(|it| it.0).step_by(pitch).collect(),
                );
                for (column, ends) in starts.windows(2).enumerate() {
                    let square = &squares[ends[0]..ends[1]];
                    let label = square.strip_prefix('│').unwrap_or(square).trim();
                    if label.contains(|c| is_rule(c) || c == ' ') {
                        return Err(pair[1].error("these outlines are not as a solution is printed; draw the pieces in letters"));
                    } else if label.contains(is_cell) {
                        let is_ruled =
                            [rule.get(column * pitch + 1) == Some(&'─'), square.starts_with('│')];
                        self.add(
                            [layer, row, column],
                            Cell { label, line: pair[1].number, is_ruled },
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The cells of a board.
    pub(super) fn board(&mut self) -> Result<Vec<Point>, InputError> {
        let labels: BTreeSet<_> = self.cells.values().map(|cell| cell.label).collect();
        if labels == BTreeSet::from(["0", "1"]) {
            return Err(InputError::new(
                "0 and 1 would both be cells; draw a cell as # and none as .",
            ));
        }
        let parts = self.regions(|_, _| true).len();
        self.remarks.extend((parts > 1).then(|| format!("the board is in {parts} parts")));
        Ok(self.cells.keys().copied().collect())
    }

    pub(super) fn pieces(&mut self) -> Vec<Drawn> {
        let is_joined = |a: &Point, b: &Point| {
            let later = self.cells[a.max(b)];
            self.cells[a].label == self.cells[b].label
                && (1..3).all(|k| a[k] == b[k] || !later.is_ruled[k - 1])
        };
        let mut pieces = Vec::<Drawn>::new();
        for cells in self.regions(is_joined) {
            let first = self.cells[&cells[0]];
            let name = (first.label != SOLID).then(|| first.label.to_owned());
            match pieces
                .iter_mut()
                .find(|it| name.is_some() && it.name == name && !self.is_outlined)
            {
                Some(earlier) => {
                    earlier.cells.extend(cells);
                    let remark = format!(
                        "line {}: {} is drawn in parts, which are one piece",
                        first.line, first.label
                    );
                    self.remarks.extend((self.remarks.len() < 3).then_some(remark));
                }
                None => {
                    let above = cells.iter().find(|cell| cell[0] != cells[0][0] && name.is_none());
                    pieces.push(Drawn {
                        name,
                        joins_layers_at: above.map(|it| self.cells[it].line),
                        cells,
                    });
                }
            }
        }
        pieces
    }

    /// The connected sets of cells, in reading order of their first.
    fn regions(&self, is_joined: impl Fn(&Point, &Point) -> bool) -> Vec<Vec<Point>> {
        let (mut left, mut regions) = (BTreeSet::from_iter(self.cells.keys().copied()), Vec::new());
        while let Some(first) = left.pop_first() {
            let (mut region, mut done) = (vec![first], 0);
            while let Some(&cell) = region.get(done) {
                region.extend(
                    neighbours(cell)
                        .filter(|it| left.contains(it) && is_joined(&cell, it) && left.remove(it)),
                );
                done += 1;
            }
            regions.push(region);
        }
        regions
    }
}

/// Letters are pieces, so words are a title only above a drawing without small letters.
fn skip_words<'a>(
    lines: &mut std::iter::Peekable<impl Iterator<Item = Line<'a>> + Clone>,
) -> Vec<String> {
    let last = lines
        .clone()
        .filter(|line| line.text.contains(is_cell))
        .last()
        .map_or("", |line| line.text);
    let body = || {
        lines.clone().skip_while(|line| line.is_blank() || line.text.contains(char::is_lowercase))
    };
    if !last.contains(char::is_alphabetic) && last.contains('#') {
        skip_title(lines, |c| matches!(c, '#' | '.'))
    } else if !last.contains(char::is_lowercase)
        && body().all(|line| !line.text.contains(char::is_lowercase))
    {
        skip_title(lines, |c| !c.is_lowercase())
    } else {
        Vec::new()
    }
}

/// The bytes of the indent that all rows share.
fn margin(lines: &[Line]) -> usize {
    let rows = lines.iter().filter(|line| !line.is_blank());
    let shared = |blank: char| {
        rows.clone().map(|it| it.text.len() - it.text.trim_start_matches(blank).len()).min()
    };
    shared(' ').max(shared('\t')).unwrap_or(0)
}

/// Whether every other column is blank, though spaces cannot be meant as empty cells: dots are used for
/// those, or some letter would be in parts.
fn is_spaced(lines: &[Line]) -> bool {
    let margin = margin(lines);
    let rows =
        || lines.iter().filter(|line| !line.is_blank()).map(|line| line.text[margin..].trim_end());
    let repeats = |row: &str| {
        let mut seen = BTreeSet::new();
        row.chars().any(|c| c.is_alphanumeric() && !seen.insert(c))
    };
    rows().all(|row| row.chars().skip(1).step_by(2).all(|c| c == ' '))
        && rows().any(|row| row.contains(' '))
        && rows().any(|row| row.contains('.') || repeats(row))
}
