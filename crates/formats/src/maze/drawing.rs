//! A maze as it was drawn. Every format is read into one, and a route is shown by drawing it again.

use backtrail::InputError;
use backtrail_view::{Picture, Tone};

use crate::read::{Cell, Grid, Size};

/// What a format's symbols mean.
#[derive(Debug)]
pub struct Legend {
    pub walls: &'static [u8],
    /// Whether letters mark the start and the goals.
    pub(crate) has_markers: bool,
    /// What a route is drawn with.
    pub(crate) ink: u8,
}

pub fn is_start(symbol: u8) -> bool {
    b"SsAa".contains(&symbol)
}

pub fn is_goal(symbol: u8) -> bool {
    b"EeGgBb".contains(&symbol)
}

pub(crate) fn is_marker(symbol: u8) -> bool {
    is_start(symbol) || is_goal(symbol)
}

#[derive(Debug)]
pub struct Drawing {
    pub size: Size,
    pub start: Option<u32>,
    pub goals: Vec<u32>,
    /// Whether it is drawn with a space between symbols.
    pub spaced: bool,
    pub remarks: Vec<String>,
    canvas: Grid<u8>,
    /// How many of the canvas's rows and columns a cell takes: one, or more if walls lie between cells.
    pitch: Size,
    /// The line that each row of the canvas came from, if it came from text.
    lines: Vec<usize>,
    legend: &'static Legend,
}

impl Drawing {
    /// A maze with a symbol for each cell.
    pub fn new(
        canvas: Grid<u8>,
        lines: Vec<usize>,
        legend: &'static Legend,
    ) -> Result<Self, InputError> {
        Self::with_pitch(canvas, Size { rows: 1, columns: 1 }, lines, legend)
    }

    pub(crate) fn with_pitch(
        canvas: Grid<u8>,
        pitch: Size,
        lines: Vec<usize>,
        legend: &'static Legend,
    ) -> Result<Self, InputError> {
        let size = Size { rows: canvas.rows / pitch.rows, columns: canvas.columns / pitch.columns };
        let (start, goals, remarks) = (None, Vec::new(), Vec::new());
        let mut drawing =
            Self { size, start, goals, spaced: false, remarks, canvas, pitch, lines, legend };
        if legend.has_markers {
            drawing.find_markers()?;
        }
        Ok(drawing)
    }

    fn find_markers(&mut self) -> Result<(), InputError> {
        for (place, &symbol) in self.canvas.cells.iter().enumerate() {
            if !symbol.is_ascii_alphabetic() || !is_marker(symbol) {
                continue;
            }
            // A marker in a gap of the outer wall belongs to the cell inside it.
            let (row, column) = (place / self.canvas.columns, place % self.canvas.columns);
            let cell = (row / self.pitch.rows).min(self.size.rows - 1) * self.size.columns
                + (column / self.pitch.columns).min(self.size.columns - 1);
            if is_goal(symbol) {
                self.goals.push(cell as u32);
            } else if let Some(first) = self.start.replace(cell as u32) {
                let (first, second) = (self.size.cell(first as usize), self.size.cell(cell));
                return Err(
                    self.error(row, format!("there are two starts, at {first} and {second}"))
                );
            }
        }
        self.goals.sort_unstable();
        self.goals.dedup();
        Ok(())
    }

    fn error(&self, canvas_row: usize, message: String) -> InputError {
        match self.lines.get(canvas_row) {
            Some(&line) => InputError::at(line, message),
            None => InputError::new(message),
        }
    }

    /// The number of a cell that a route starts or ends on. `hint` ends the message if it is a wall.
    pub fn free_cell(&self, cell: Cell, role: &str, hint: &str) -> Result<u32, InputError> {
        match self.size.locate(cell, role)? {
            wall if self.is_wall(wall) => {
                Err(self.error(cell.row, format!("{role} {cell} is on a wall{hint}")))
            }
            free => Ok(free as u32),
        }
    }

    /// Whether walls lie between the cells, not on them.
    #[inline]
    pub fn is_fenced(&self) -> bool {
        self.pitch.rows > 1
    }

    #[inline]
    fn blocks(&self, place: usize) -> bool {
        self.legend.walls.iter().any(|&wall| wall == self.canvas.cells[place])
    }

    #[inline]
    pub fn is_wall(&self, cell: usize) -> bool {
        !self.is_fenced() && self.blocks(cell)
    }

    /// Whether the move from a free cell to one in its reach is open.
    #[inline]
    pub fn lets_pass(&self, from: usize, to: usize) -> bool {
        !self.blocks(if self.is_fenced() { self.gap(from, to) } else { to })
    }

    /// The cells at the gaps in the outer wall, in reading order, if there are just two gaps and each
    /// is one cell wide.
    pub fn outer_gaps(&self) -> Option<[u32; 2]> {
        let (Size { rows, columns }, canvas) = (self.size, &self.canvas);
        // Each cell of the rim, with the place on the canvas of its outer wall.
        let across = (0..columns).flat_map(|column| {
            let top = self.middle(column) % canvas.columns;
            [
                (column, top),
                ((rows - 1) * columns + column, (canvas.rows - 1) * canvas.columns + top),
            ]
        });
        let down = (0..rows).flat_map(|row| {
            let left = self.middle(row * columns) / canvas.columns * canvas.columns;
            [(row * columns, left), ((row + 1) * columns - 1, left + canvas.columns - 1)]
        });
        let mut open: Vec<_> = across.chain(down).filter(|&(_, wall)| !self.blocks(wall)).collect();
        open.sort_unstable();
        open.dedup();
        let [(first, _), (second, _)] = open[..] else { return None };
        let (one, other) = (self.size.cell(first), self.size.cell(second));
        let apart = one.row.abs_diff(other.row) + one.column.abs_diff(other.column);
        (apart > usize::from(!self.is_fenced())).then_some([first as u32, second as u32])
    }

    /// The place on the canvas of a cell's middle.
    fn middle(&self, cell: usize) -> usize {
        let (cell, pitch) = (self.size.cell(cell), self.pitch);
        (cell.row * pitch.rows + pitch.rows / 2) * self.canvas.columns
            + cell.column * pitch.columns
            + pitch.columns / 2
    }

    /// The place on the canvas where a wall between two neighbours would be.
    fn gap(&self, one: usize, other: usize) -> usize {
        let is_vertical = one.abs_diff(other) == self.size.columns;
        let back = if is_vertical {
            self.pitch.rows / 2 * self.canvas.columns
        } else {
            self.pitch.columns / 2
        };
        self.middle(one.max(other)) - back
    }

    /// The drawing with a route on it. Markers stay, so that it shows which way the route runs.
    pub fn redraw(&self, route: &[i64]) -> Picture {
        let mut symbols = self.canvas.cells.clone();
        let is_marked = |symbol| self.legend.has_markers && is_marker(symbol);
        let middles = route.iter().map(|&cell| self.middle(cell as usize));
        let steps = route.windows(2).filter(|_| self.is_fenced());
        for place in middles.chain(steps.map(|step| self.gap(step[0] as usize, step[1] as usize))) {
            if !is_marked(symbols[place]) {
                symbols[place] = self.legend.ink;
            }
        }

        let mut picture = Picture::default();
        for row in symbols.chunks(self.canvas.columns) {
            for (column, &symbol) in row.trim_ascii_end().iter().enumerate() {
                let tone = match symbol {
                    _ if symbol == self.legend.ink => Tone::Chosen,
                    _ if self.legend.walls.contains(&symbol) => Tone::Wall,
                    _ if is_marked(symbol) => Tone::Given,
                    _ => Tone::Faint,
                };
                if self.spaced && column > 0 {
                    picture.push(" ", Tone::Plain);
                }
                picture.push(char::from(symbol).encode_utf8(&mut [0; 4]), tone);
            }
            picture.newline();
        }
        picture
    }
}
