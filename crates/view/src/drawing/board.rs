//! A board: numbered rows and columns of squares, with walls, fences and boxes.

use super::{Drawing, Kind, MARGIN, Shape, class, path};
use crate::markup::label;
use crate::{Fill, Mark, Tone};

const SIDE: usize = 48;
/// The room for the numbers of the rows and columns.
const RULER: usize = 32;

pub(super) struct Board<'a> {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) checkered: bool,
    pub(super) boxes: Option<(usize, usize)>,
    pub(super) fences: &'a [(usize, usize)],
}

/// Where a row or a column begins.
fn edge(line: usize) -> usize {
    RULER + line * SIDE
}

fn middle(line: usize) -> f32 {
    (edge(line) + SIDE / 2) as f32
}

impl Board<'_> {
    pub(super) fn draw<'t>(
        &self,
        marks: &[Mark],
        mut texts: impl Iterator<Item = &'t str>,
    ) -> Drawing {
        // Where the squares are numbered, as in a tour, lines cross and the numbers tell the order.
        let is_numbered = texts.any(|text| text.parse::<u32>().is_ok());
        let Self { rows, columns, .. } = *self;
        let outline = format!("M{RULER} {RULER}H{}V{}H{RULER}z", edge(columns), edge(rows));
        let shading = if self.checkered {
            path("shade", &self.checks())
        } else {
            path("grid", &self.rules((1, 1)))
        };
        let boxes = self.boxes.map(|boxes| self.rules(boxes)).unwrap_or_default();
        Drawing {
            kind: Kind::Board,
            size: (edge(columns) as f32 + MARGIN, edge(rows) as f32 + MARGIN),
            place: Shape { width: SIDE as f32, height: SIDE as f32, radius: 5.0 },
            route: if is_numbered { "route fine" } else { "route bold" },
            under: [
                self.rulers(),
                path("square", &outline),
                shading,
                path("wall", &self.walls(marks)),
            ]
            .concat(),
            over: path("frame", &(outline + &boxes)) + &path("fence", &self.fences()),
            centres: (0..marks.len())
                .map(|at| (middle(at % columns), middle(at / columns)))
                .collect(),
            edges: Vec::new(),
        }
    }

    fn rulers(&self) -> String {
        let (aside, size) =
            (RULER as f32 / 2.0, if self.rows.max(self.columns) > 10 { 16.0 } else { 12.0 });
        let number =
            |line: usize, at| label(&line.to_string(), "muted ruler", at, size, RULER as f32 - 4.0);
        let across = (0..self.columns).map(|column| number(column, (middle(column), aside + 2.0)));
        across.chain((0..self.rows).map(|row| number(row, (aside + 2.0, middle(row))))).collect()
    }

    /// Every other row and every other column. Filled even-odd, their crossings cancel.
    fn checks(&self) -> String {
        let (right, bottom) = (edge(self.columns), edge(self.rows));
        let rows = (1..self.rows)
            .step_by(2)
            .map(|row| format!("M{RULER} {}H{right}v{SIDE}H{RULER}z", edge(row)));
        let columns = (1..self.columns).step_by(2);
        rows.chain(
            columns.map(|column| format!("M{} {RULER}V{bottom}h{SIDE}V{RULER}z", edge(column))),
        )
        .collect()
    }

    /// The lines between blocks of so many rows and columns.
    fn rules(&self, (rows, columns): (usize, usize)) -> String {
        let (right, bottom) = (edge(self.columns), edge(self.rows));
        let between = |lines, block: usize| (0..lines).step_by(block.max(1)).skip(1).map(edge);
        let across = between(self.rows, rows).map(|y| format!("M{RULER} {y}H{right}"));
        across
            .chain(between(self.columns, columns).map(|x| format!("M{x} {RULER}V{bottom}")))
            .collect()
    }

    /// A rectangle for each run of walls in a row.
    fn walls(&self, marks: &[Mark]) -> String {
        let mut steps = String::new();
        for (row, marks) in marks.chunks(self.columns.max(1)).enumerate() {
            let mut column = 0;
            for run in marks.chunk_by(|a, b| a.tone == b.tone) {
                if run[0].tone == Tone::Wall {
                    let (x, y, width) = (edge(column), edge(row), run.len() * SIDE);
                    steps += &format!("M{x} {y}h{width}v{SIDE}h-{width}z");
                }
                column += run.len();
            }
        }
        steps
    }

    fn fences(&self) -> String {
        let on_board = self.fences.iter().filter(|&&(a, b)| a.max(b) < self.rows * self.columns);
        let fence = |&(a, b): &(usize, usize)| {
            let (row, column) = (a.max(b) / self.columns, a.max(b) % self.columns);
            let direction = if a.min(b) / self.columns == row { 'v' } else { 'h' };
            format!("M{} {}{direction}{SIDE}", edge(column), edge(row))
        };
        on_board.map(fence).collect()
    }
}

/// What is given is a square and what is chosen a disc, so that they differ without colour.
pub(super) fn glyph(text: &str, tone: Tone) -> String {
    let square =
        |side, radius| Shape { width: side, height: side, radius }.at((0.0, 0.0), class(tone));
    let (shape, size, room) = match tone {
        Tone::Wall => return square(SIDE as f32, 0.0),
        Tone::Given => (square(38.0, 5.0), 24.0, 32.0),
        Tone::Chosen if text.is_empty() => (r#"<circle class="piece" r="10"/>"#.into(), 0.0, 0.0),
        Tone::Chosen => (r#"<circle class="piece" r="17"/>"#.into(), 22.0, 24.0),
        Tone::Plain => (String::new(), 22.0, 42.0),
        Tone::Faint => (String::new(), 15.0, 44.0),
    };
    let ink = match tone {
        Tone::Chosen => "on-piece",
        Tone::Given => "strong",
        Tone::Faint => "muted",
        Tone::Plain | Tone::Wall => "name",
    };
    shape + &label(text, ink, (0.0, 0.0), size, room)
}

/// The squares of a piece join up, and those of a heat map stay apart.
pub(super) fn filled(mark: &Mark) -> String {
    let side = SIDE as f32 - if matches!(mark.fill, Some(Fill::Heat(_))) { 2.0 } else { 0.0 };
    let size = if mark.text.ends_with('%') { 15.0 } else { 20.0 };
    [
        Shape { width: side, height: side, radius: 0.0 }.filled((0.0, 0.0), "square", mark.fill),
        label(
            &mark.text,
            "on-fill",
            (0.0, if mark.note.is_empty() { 0.0 } else { -7.0 }),
            size,
            42.0,
        ),
        label(&mark.note, "on-fill", (0.0, 13.0), 12.0, 42.0),
        outline(mark),
    ]
    .concat()
}

/// The sides of a square at which its piece ends. They lie within it, since later squares are drawn over it.
fn outline(mark: &Mark) -> String {
    const SIDES: [&str; 4] =
        ["M-24-24h48v2h-48z", "M22-24h2v48h-2z", "M-24 22h48v2h-48z", "M-24-24h2v48h-2z"];
    let ends = SIDES.into_iter().zip(mark.outline.unwrap_or_default()).filter(|side| side.1);
    path("on-fill", &ends.map(|side| side.0).collect::<String>())
}

/// Boards side by side under their numbers, in as many rows as keep the whole about square.
pub(super) fn draw_layers(rows: usize, columns: usize, marks: &[Mark]) -> Drawing {
    const HEADING: f32 = 24.0;
    let board = Board { rows, columns, checkered: false, boxes: None, fences: &[] };
    let mut all = board.draw(&[], std::iter::empty());
    let (layers, (width, height)) = (marks.chunks((rows * columns).max(1)), all.size);
    let (count, height) = (layers.len(), height + HEADING);
    let across =
        ((3.0 * count as f32 * height / width).sqrt().ceil() as usize).clamp(1, count.max(1));
    let down = count.div_ceil(across).max(1);
    let across = count.div_ceil(down).max(1);
    (all.under, all.over, all.size) =
        (String::new(), String::new(), (across as f32 * width, down as f32 * height));
    for (layer, marks) in layers.enumerate() {
        let (x, y) = ((layer % across) as f32 * width, (layer / across) as f32 * height + HEADING);
        let own = board.draw(marks, std::iter::empty());
        let heading = label(
            &format!("layer {layer}"),
            "strong",
            ((RULER as f32 + width - MARGIN) / 2.0, -6.0),
            16.0,
            width,
        );
        all.under += &format!(r#"<g transform="translate({x} {y})">{heading}{}</g>"#, own.under);
        all.over += &format!(r#"<g transform="translate({x} {y})">{}</g>"#, own.over);
        all.centres.extend(own.centres.iter().map(|centre| (x + centre.0, y + centre.1)));
    }
    all
}
