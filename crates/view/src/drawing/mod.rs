//! Scenes as SVG.
//!
//! A drawing is a backdrop, and a glyph for each mark. All places of one drawing have one size and a
//! glyph is drawn around the origin, so the viewer shows any state by moving ready-made glyphs about.
//! Only edges differ from each other, so each has glyphs and an outline of its own.

mod board;
mod edges;
mod graph;
mod legend;
mod matrix;
mod stress;
mod table;

use serde::Serialize;

use self::edges::Edge;
use self::legend::Legend;
use crate::markup::svg_file;
use crate::{Fill, Layout, Mark, Scene, Tone};

type Point = (f32, f32);

const MARGIN: f32 = 12.0;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Board,
    Graph,
    Table,
    #[serde(rename = "table")]
    Matrix,
}

/// The outline of a place.
#[derive(Clone, Copy, Serialize)]
struct Shape {
    width: f32,
    height: f32,
    radius: f32,
}

impl Shape {
    fn at(self, centre: Point, class: &str) -> String {
        self.filled(centre, class, None)
    }

    fn filled(self, (x, y): Point, class: &str, fill: Option<Fill>) -> String {
        let (filled, style) =
            fill.map_or(("", String::new()), |fill| (" filled", format!(" {}", fill.style())));
        let Self { width, height, radius } = self;
        let (x, y) = (x - width / 2.0, y - height / 2.0);
        format!(
            r#"<rect class="{class}{filled}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"{style}/>"#
        )
    }
}

#[derive(Serialize)]
pub(crate) struct Drawing {
    kind: Kind,
    size: Point,
    place: Shape,
    /// The class of the lines between marks.
    route: &'static str,
    /// What lies under the marks, and what over them.
    under: String,
    over: String,
    #[serde(skip)]
    centres: Vec<Point>,
    /// Those that are places. They are the last ones.
    #[serde(skip)]
    edges: Vec<Edge>,
}

/// All that a glyph depends on: a mark, and its place if that is an edge.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Look {
    pub(crate) mark: Mark,
    edge: Option<usize>,
}

impl Look {
    /// With it comes the place from which a line leads to this one, unless the glyph has that line.
    pub(crate) fn of(scene: &Scene, place: usize, mut mark: Mark) -> (Self, Option<usize>) {
        let edge = match scene.layout() {
            Layout::Subgraph { names, .. } | Layout::DirectedSubgraph { names, .. } => {
                place.checked_sub(names.len())
            }
            _ => None,
        };
        let from = mark.from.take_if(|_| edge.is_none());
        (Self { mark, edge }, from)
    }
}

impl Drawing {
    /// The backdrop of `scene` with its caption, and with room for each of `texts` in its places.
    pub(crate) fn new<'a>(scene: &Scene, texts: impl Iterator<Item = &'a str>) -> Self {
        let graph = |names, edges, directed| graph::Graph {
            names,
            edges,
            directed,
            columns: None,
            labels: &scene.edge_labels,
            are_edges_places: scene.marks().len() > names.len(),
        };
        let mut drawing = match scene.layout() {
            &Layout::Board { rows, columns, checkered, boxes, ref fences } => {
                board::Board { rows, columns, checkered, boxes, fences }.draw(scene.marks(), texts)
            }
            &Layout::Layers { rows, columns, .. } => {
                board::draw_layers(rows, columns, scene.marks())
            }
            Layout::Graph { names, edges, directed } => graph(names, edges, *directed).draw(),
            Layout::Subgraph { names, edges, columns } => {
                graph::Graph { columns: *columns, ..graph(names, edges, false) }.draw()
            }
            Layout::DirectedSubgraph { names, edges } => graph(names, edges, true).draw(),
            Layout::Table { labels } => table::draw(labels, texts),
            Layout::Matrix { rows, columns } => matrix::draw(rows, columns, texts),
        };
        if let Some(caption) = &scene.caption {
            drawing.size.0 = drawing.size.0.max(legend::NARROWEST);
            let legend = Legend::of(caption, drawing.size.0);
            drawing.under += &legend.at(drawing.size.1);
            drawing.size.1 += legend.height();
        }
        drawing
    }

    fn blank(kind: Kind, size: Point, place: Shape, centres: Vec<Point>) -> Self {
        let (under, over, edges) = Default::default();
        Self { kind, size, place, route: "route", under, over, centres, edges }
    }

    /// The marks that need a glyph. A board's walls are many, and are part of its backdrop.
    pub(crate) fn marks_above_backdrop(scene: &Scene) -> impl Iterator<Item = (usize, &Mark)> {
        let on_board = matches!(scene.layout(), Layout::Board { .. } | Layout::Layers { .. });
        let marks = scene.marks().iter().enumerate();
        marks.filter(move |&(_, mark)| {
            *mark != Mark::default() && !(on_board && mark.tone == Tone::Wall)
        })
    }

    pub(crate) fn centre(&self, place: usize) -> Point {
        self.centres[place]
    }

    /// The path around a place that has a shape of its own.
    pub(crate) fn outline(&self, place: usize) -> Option<String> {
        let edge = place.checked_sub(self.centres.len() - self.edges.len())?;
        self.edges.get(edge).map(|edge| edge.band(7.0))
    }

    pub(crate) fn glyph(&self, Look { mark, edge }: &Look) -> String {
        match (self.kind, *edge) {
            (_, Some(edge)) => self.edges[edge].glyph(mark),
            (Kind::Board, _) if mark.fill.is_some() => board::filled(mark),
            (Kind::Board, _) => board::glyph(&mark.text, mark.tone),
            (Kind::Graph, _) => graph::glyph(self.place, mark),
            (Kind::Table, _) => table::glyph(self.place, mark),
            (Kind::Matrix, _) => matrix::glyph(self.place, mark),
        }
    }
}

/// A tone's class in `page/drawing.css`.
fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Faint => "faint",
        Tone::Wall => "wall",
        Tone::Given => "given",
        Tone::Chosen => "chosen",
    }
}

fn path(class: &str, steps: &str) -> String {
    if steps.is_empty() {
        String::new()
    } else {
        format!("<path class=\"{class}\" d=\"{steps}\"/>\n")
    }
}

impl Scene {
    /// The scene as an SVG file. One that has a caption is also headed with the title.
    ///
    /// ```
    /// use backtrail_view::{Layout, Mark, Scene, Tone};
    ///
    /// let mut scene = Scene::new(Layout::chessboard(4, 4));
    /// scene.set(1, Mark::new("Q", Tone::Chosen));
    /// assert!(scene.svg("one queen").contains(">Q</text>"));
    /// ```
    pub fn svg(&self, title: &str) -> String {
        let drawing = Drawing::new(self, self.marks().iter().map(|mark| mark.text.as_str()));
        let (mut route, mut glyphs) = (String::new(), String::new());
        for (place, mark) in Drawing::marks_above_backdrop(self) {
            let ((x, y), (look, from)) =
                (drawing.centre(place), Look::of(self, place, mark.clone()));
            if let Some((from_x, from_y)) = from.and_then(|from| drawing.centres.get(from)) {
                route += &format!("M{from_x} {from_y}L{x} {y}");
            }
            let glyph = drawing.glyph(&look);
            glyphs += &format!("<g transform=\"translate({x} {y})\">{glyph}</g>\n");
        }
        let (width, height) = drawing.size;
        let body = [drawing.under, path(drawing.route, &route), glyphs, drawing.over].concat();
        if self.caption.is_none() {
            return svg_file(title, (width, height), &body);
        }
        let heading = Legend::heading(title, width);
        let (top, heading) = (heading.height(), heading.at(0.0));
        let body = format!("{heading}<g transform=\"translate(0 {top})\">{body}</g>");
        svg_file(title, (width, top + height), &body)
    }
}
