//! Drawings of boards and pieces.

use std::collections::{BTreeMap, BTreeSet};

use backtrail::InputError;

use super::{MOST_CELLS, Point, bounding_box, headings, regions};
use crate::read;
use crate::read::{Line, quoted, skip_title};

/// What marks a cell whose piece has no name.
const SOLID: &str = "#";
const RULES: &str = "─│┌┐└┘├┤┬┴┼";
const UNCLEAR_SPACES: &str = "the spaces may part the cells or be empty ones; leave them out, or write an \
                              empty cell as .";
/// The most rows, columns or layers.
const LONGEST: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Cell<'a> {
    label: &'a str,
    line: usize,
    /// Whether an outline passes above it, and to its left.
    is_ruled: [bool; 2],
}

pub struct Drawing<'a> {
    cells: BTreeMap<Point, Cell<'a>>,
    /// Whether it is a solution as it is printed, in which outlines part the pieces.
    is_outlined: bool,
    /// Whether every other column is blank, and is taken as empty.
    may_be_spaced: bool,
    /// The lengths of the runs of blank lines between its layers.
    spacings: BTreeSet<usize>,
    pub remarks: Vec<String>,
}

/// A piece as it was drawn.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub name: Option<String>,
    pub cells: Vec<Point>,
    /// A line at which it goes on in another layer.
    pub joins_layers_at: Option<usize>,
    /// A line at which a part of it starts that does not touch the first.
    pub parts_at: Option<usize>,
}

impl Drawn {
    pub(super) fn listed(name: Option<&str>, cells: Vec<Point>) -> Self {
        Self { name: name.map(String::from), cells, joins_layers_at: None, parts_at: None }
    }

    /// Whether its symbol is one that people use for any cell, whatever the piece.
    pub fn is_mark(&self) -> bool {
        self.name.as_deref().is_none_or(|name| matches!(name, "X" | "x"))
    }
}

pub(super) fn is_cell(c: char) -> bool {
    c == '#' || c.is_alphanumeric()
}

fn is_rule(c: char) -> bool {
    RULES.contains(c)
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|_| true)
}

impl<'a> Drawing<'a> {
    pub fn read(text: &'a str) -> Result<Self, InputError> {
        if text.trim_start().starts_with('<') && text.contains("<puzzle") {
            let why = "this is a BurrTools puzzle (.xmpuzzle), which is not read";
            return Err(InputError::new(format!(
                "{why}; draw its result and its pieces, layer by layer"
            )));
        }
        let mut lines = read::lines(text).peekable();
        let is_outlined = text.contains(is_rule);
        let remarks = if is_outlined { Vec::new() } else { skip_words(&mut lines) };
        read::check_titles(text, lines.peek())?;
        let mut drawing = Self {
            cells: BTreeMap::new(),
            is_outlined,
            may_be_spaced: false,
            spacings: BTreeSet::new(),
            remarks,
        };
        let lines: Vec<_> = lines.take(4 * LONGEST + 1).collect();
        if let Some(line) =
            lines.iter().find(|it| it.text.len() > 16 * LONGEST || it.number > 4 * LONGEST)
        {
            return Err(line.error(format!("the drawing is over {LONGEST} cells long")));
        }
        if is_outlined {
            drawing.read_outlines(&lines)?;
        } else {
            headings::refuse(&lines)?;
            drawing.read_rows(&lines)?;
        }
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
        let has_blank_columns = separator.is_none() && has_blank_columns(lines);
        let is_spaced = has_blank_columns && spaces_are_no_cells(lines);
        self.may_be_spaced = has_blank_columns && !is_spaced;
        if is_spaced {
            self.remarks.push("the spaces are read as parting the cells, not as empty ones".into());
        }
        let layers = lines.split(Line::is_blank).filter(|layer| !layer.is_empty());
        let tops = layers.clone().skip(1).map(|layer| layer[0].number);
        self.spacings = layers
            .clone()
            .zip(tops)
            .map(|(above, top)| top - above[0].number - above.len())
            .collect();
        if self.may_be_spaced && !self.spacings.is_empty() {
            return Err(InputError::new(UNCLEAR_SPACES));
        }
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
                            let label = match c {
                                '０' => "0",
                                '１' => "1",
                                _ => label,
                            };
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

    fn labels(&self) -> BTreeSet<&'a str> {
        self.cells.values().map(|cell| cell.label).collect()
    }

    /// Whether it is drawn in 0 and other digits.
    pub fn has_zeros(&self) -> bool {
        let labels = self.labels();
        let are_digits = labels.iter().all(|label| label.parse::<u8>().is_ok());
        !self.is_outlined && are_digits && labels.len() > 1 && labels.contains("0")
    }

    /// Takes 0 as empty. If only 1 is left, that is `#`.
    pub fn erase_zeros(&mut self) {
        self.cells.retain(|_, cell| cell.label != "0");
        if self.labels() == BTreeSet::from(["1"]) {
            self.cells.values_mut().for_each(|cell| cell.label = SOLID);
        }
    }

    /// The cells of a board.
    pub fn board(&mut self) -> Result<Vec<Point>, InputError> {
        if self.has_zeros() && self.labels() == BTreeSet::from(["0", "1"]) {
            // Some write 1 for a wall. Walls seldom hang together from side to side.
            let whole = bounding_box(&Vec::from_iter(self.cells.keys().copied()));
            self.erase_zeros();
            if !matches!(&self.regions(|_, _| true)[..], [only] if bounding_box(only) == whole) {
                return Err(InputError::new(
                    "either of 0 and 1 may be the board's cells; draw a cell as # and none as .",
                ));
            }
        }
        let parts = self.regions(|_, _| true).len();
        if parts > 1 && self.may_be_spaced {
            return Err(InputError::new(UNCLEAR_SPACES));
        }
        self.remarks.extend((parts > 1).then(|| format!("the board is in {parts} parts")));
        Ok(self.cells.keys().copied().collect())
    }

    /// A piece for each letter, and for each region of `#`.
    pub fn pieces(&self) -> Vec<Drawn> {
        let is_joined = |a: &Point, b: &Point| {
            let later = self.cells[a.max(b)];
            self.cells[a].label == self.cells[b].label
                && (1..3).all(|k| a[k] == b[k] || !later.is_ruled[k - 1])
        };
        let mut pieces = Vec::<Drawn>::new();
        for cells in self.regions(is_joined) {
            let first = self.cells[&cells[0]];
            let name = Some(first.label).filter(|&label| label != SOLID);
            let is_same =
                |it: &&mut Drawn| name.is_some() && it.name.as_deref() == name && !self.is_outlined;
            match pieces.iter_mut().find(is_same) {
                Some(earlier) => {
                    earlier.cells.extend(cells);
                    earlier.parts_at.get_or_insert(first.line);
                }
                None => pieces.push(Drawn::listed(name, cells)),
            }
        }
        for piece in pieces.iter_mut().filter(|_| !self.is_outlined) {
            let above = piece.cells.iter().filter(|cell| cell[0] != piece.cells[0][0]).min();
            piece.joins_layers_at = above.map(|it| self.cells[it].line);
        }
        pieces
    }

    /// A piece for each region of a layer, if one symbol draws them all, or each layer has just one and
    /// some share theirs.
    pub fn pieces_by_region(&self) -> Option<Vec<Drawn>> {
        let used: BTreeSet<_> = self.cells.iter().map(|(at, cell)| (at[0], cell.label)).collect();
        let layers = BTreeSet::from_iter(used.iter().map(|it| it.0)).len();
        let symbols = self.labels().len();
        let is_open = symbols == 1 || (used.len() == layers && symbols < layers);
        let drawn = |cells: Vec<Point>| {
            let label = self.cells[&cells[0]].label;
            Drawn::listed(Some(label).filter(|_| symbols > 1 && label != SOLID), cells)
        };
        (is_open && !self.is_outlined)
            .then(|| self.regions(|a, b| a[0] == b[0]).into_iter().map(drawn).collect())
    }

    /// Whether it has so many layers, with as many blank lines between each two.
    pub fn is_list_of(&self, layers: usize) -> bool {
        self.spacings.len() == 1
            && self.cells.keys().last().is_some_and(|last| last[0] as usize + 1 == layers)
    }

    fn regions(&self, is_joined: impl Fn(&Point, &Point) -> bool) -> Vec<Vec<Point>> {
        regions(self.cells.keys().copied().collect(), is_joined)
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

/// Whether every other column is blank.
fn has_blank_columns(lines: &[Line]) -> bool {
    let margin = margin(lines);
    let rows =
        || lines.iter().filter(|line| !line.is_blank()).map(|line| line.text[margin..].trim_end());
    rows().all(|row| row.chars().skip(1).step_by(2).all(|c| c == ' '))
        && rows().any(|row| row.contains(' '))
}

/// Whether dots are used for the empty cells, some letter would be in parts, or 0 stands beside 1.
fn spaces_are_no_cells(lines: &[Line]) -> bool {
    let repeats = |row: &str| {
        let mut seen = BTreeSet::new();
        row.chars().any(|c| c.is_alphanumeric() && !seen.insert(c))
    };
    let has_bits = |row: &str| row.contains('0') && row.contains('1');
    lines.iter().any(|line| line.text.contains('.') || repeats(line.text) || has_bits(line.text))
}
