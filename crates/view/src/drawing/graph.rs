//! A graph: named vertices, and straight edges between them.

use super::edges::{self, Edge};
use super::{Drawing, Kind, MARGIN, Point, Shape, class, path, stress};
use crate::markup::{label, text_width};
use crate::{Mark, Tone};

const HEIGHT: f32 = 40.0;
const WIDEST: f32 = 130.0;
const FONT: f32 = 16.0;
const BADGE: f32 = 10.0;
/// The room between neighbours, and what a label on their edge adds to it.
const GAP: f32 = 56.0;
const LABEL_GAP: f32 = 28.0;

pub(super) struct Graph<'a> {
    pub(super) names: &'a [String],
    pub(super) edges: &'a [(usize, usize)],
    pub(super) directed: bool,
    /// The vertices stand in so many columns, or else where their edges pull them.
    pub(super) columns: Option<usize>,
    pub(super) labels: &'a [String],
    pub(super) are_edges_places: bool,
}

impl Graph<'_> {
    pub(super) fn draw(&self) -> Drawing {
        let widths = self.names.iter().map(|name| text_width(name, FONT) + 14.0);
        let width = widths.fold(HEIGHT, f32::max).min(WIDEST);
        let place = Shape { width, height: HEIGHT, radius: HEIGHT / 2.0 };
        let border = (width / 2.0 + MARGIN + 2.0 * BADGE, HEIGHT / 2.0 + MARGIN + BADGE);
        let mut centres = self.centres(place, border);
        let (right, bottom) = centres.iter().fold(border, |(r, b), &(x, y)| (r.max(x), b.max(y)));

        let mut edges = edges::lay(self.edges, (&centres, place), self.are_edges_places);
        if !self.labels.is_empty() {
            edges::arrange_labels(&mut edges, self.directed);
        }
        let drawn = || edges.iter().filter(|edge| edge.is_drawn());
        let mut under = path("edge", &drawn().map(Edge::line).collect::<String>());
        under.extend(centres.iter().map(|&centre| place.at(centre, "place")));
        let arrows = drawn().filter(|_| self.directed).map(Edge::arrowhead);
        let mut over = path("arrow", &arrows.collect::<String>());
        over.extend(edges.iter().zip(self.labels).map(|(edge, text)| edge.tag(text, None)));
        let name = |(name, &centre): (&String, _)| label(name, "name", centre, FONT, width - 14.0);
        over.extend(self.names.iter().zip(&centres).map(name));

        edges.retain(|_| self.are_edges_places);
        centres.extend(edges.iter().map(Edge::centre));
        let size = (right + border.0, bottom + border.1);
        Drawing { under, over, edges, ..Drawing::blank(Kind::Graph, size, place, centres) }
    }

    fn centres(&self, place: Shape, border: Point) -> Vec<Point> {
        let vertices = self.names.len();
        let positions = match self.columns.filter(|&columns| columns > 0) {
            Some(columns) => {
                (0..vertices).map(|at| ((at % columns) as f32, (at / columns) as f32)).collect()
            }
            None => {
                let proper =
                    self.edges.iter().copied().filter(|&(a, b)| a != b && a.max(b) < vertices);
                stress::positions(vertices, &Vec::from_iter(proper))
            }
        };
        // A grid's edges never cross, so its labels need no more room.
        let is_roomy = !self.labels.is_empty() && self.columns.is_none();
        let gap = if is_roomy { GAP + LABEL_GAP } else { GAP };
        let unit = (place.width + gap, f32::midpoint(place.width, HEIGHT) + gap);
        let scaled =
            |(x, y): Point| ((border.0 + x * unit.0).round(), (border.1 + y * unit.1).round());
        positions.into_iter().map(scaled).collect()
    }
}

/// The vertex in the mark's tone, with the mark's text on a badge and its note below.
pub(super) fn glyph(place: Shape, &Mark { ref text, ref note, tone, fill, .. }: &Mark) -> String {
    // As on a board, what is given has corners.
    let radius = if tone == Tone::Given { 6.0 } else { place.radius };
    let mut vertex =
        Shape { radius, ..place }.filled((0.0, 0.0), &format!("place {}", class(tone)), fill);
    if !note.is_empty() {
        let (width, below) =
            (text_width(note, 12.0).min(place.width) + 8.0, (0.0, HEIGHT / 2.0 + 3.0));
        vertex += &Shape { width, height: 16.0, radius: 6.0 }.at(below, "tag");
        vertex += &label(note, "name", below, 12.0, place.width);
    }
    if text.is_empty() {
        return vertex;
    }
    let width = (text_width(text, 12.0) + 8.0).clamp(2.0 * BADGE, 60.0);
    let corner = (place.width / 2.0 - 3.0, 1.0 - HEIGHT / 2.0);
    let badge = Shape { width, height: 2.0 * BADGE, radius: BADGE }.at(corner, "piece");
    vertex + &badge + &label(text, "on-piece", corner, 12.0, width - 8.0)
}
