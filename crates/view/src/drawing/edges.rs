//! Where a graph's edges run and their labels stand, and the marks on those that are places.

use std::collections::HashMap;

use super::{Point, Shape, path};
use crate::markup::{label, text_width};
use crate::{Fill, Mark, Tone};

const FONT: f32 = 15.0;
const TAG_HEIGHT: f32 = 20.0;
const WIDEST_TAG: f32 = 72.0;
/// How far apart the edges between two vertices run, and the most that they take together.
const LANE: f32 = 16.0;
const ALL_LANES: f32 = 30.0;
/// Where along its edge a label may stand, the best first. An arc's is nearer its head.
const SPOTS: [f32; 7] = [0.5, 0.38, 0.62, 0.27, 0.73, 0.16, 0.84];
const ARC_SPOTS: [f32; 4] = [0.68, 0.6, 0.76, 0.54];
/// Among more edges, a label takes the best spot whatever else is there.
const MOST_ARRANGED: usize = 300;

/// A straight line from the rim of one vertex to the rim of another.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    from: Point,
    to: Point,
    /// How far along it its label stands.
    spot: f32,
}

/// A loop, or an edge with an end that is no vertex, has no length. With `are_apart`, the edges between
/// two vertices run side by side.
pub(super) fn lay(
    ends: &[(usize, usize)],
    (centres, vertex): (&[Point], Shape),
    are_apart: bool,
) -> Vec<Edge> {
    let pair = |&(a, b): &(usize, usize)| (a.min(b), a.max(b));
    // For each pair of vertices, its edges and how many of them are laid.
    let mut lanes = HashMap::<_, (f32, f32)>::new();
    for ends in ends.iter().filter(|_| are_apart) {
        lanes.entry(pair(ends)).or_default().0 += 1.0;
    }
    let edge = |ends @ &(a, b): &(usize, usize)| {
        let (&from, &to) = centres.get(a).zip(centres.get(b)).filter(|_| a != b)?;
        let aside = lanes.get_mut(&pair(ends)).map_or(0.0, |(all, laid)| {
            *laid += 1.0;
            (*laid - (*all + 1.0) / 2.0) * LANE.min(ALL_LANES / (*all - 1.0).max(1.0))
        });
        let (whole, aside) = (Edge { from, to, spot: 0.5 }, if a < b { aside } else { -aside });
        let lane = Edge { from: whole.beside(0.0, aside), to: whole.beside(1.0, aside), ..whole };
        Some(Edge { from: lane.rim(from, vertex), to: lane.reversed().rim(to, vertex), ..lane })
    };
    ends.iter().map(edge).map(Option::unwrap_or_default).collect()
}

/// Puts each label where it is clearest of the other edges and of the labels before it.
pub(super) fn arrange_labels(edges: &mut [Edge], directed: bool) {
    let spots = if directed { &ARC_SPOTS[..] } else { &SPOTS };
    for at in 0..edges.len() {
        let (own, others) = (edges[at], if edges.len() > MOST_ARRANGED { &[] } else { &edges[..] });
        let crowding = |&spot: &f32| {
            let point = own.along(spot);
            let lines = others.iter().filter(|other| other.along(0.5) != own.along(0.5));
            let lines = lines.map(|other| (TAG_HEIGHT - other.distance(point)).max(0.0));
            let labels =
                others.iter().take(at).map(|other| distance(other.along(other.spot), point));
            let labels = labels.map(|apart| 4.0 * (2.0 * TAG_HEIGHT - apart).max(0.0));
            lines.chain(labels).sum::<f32>() as u32
        };
        edges[at].spot = spots.iter().copied().min_by_key(crowding).unwrap_or(own.spot);
    }
}

fn distance(a: Point, b: Point) -> f32 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

impl Edge {
    fn length(&self) -> f32 {
        distance(self.from, self.to).max(1.0)
    }

    pub(super) fn is_drawn(&self) -> bool {
        self.from != self.to
    }

    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    fn along(&self, share: f32) -> Point {
        self.beside(share, 0.0)
    }

    /// The point so far along it and so far to its right, to a tenth.
    fn beside(&self, share: f32, aside: f32) -> Point {
        let (x, y, aside) =
            (self.to.0 - self.from.0, self.to.1 - self.from.1, aside / self.length());
        let rounded = |value: f32| (10.0 * value).round() / 10.0;
        (rounded(self.from.0 + share * x - aside * y), rounded(self.from.1 + share * y + aside * x))
    }

    fn distance(&self, point: Point) -> f32 {
        let (x, y) = (self.to.0 - self.from.0, self.to.1 - self.from.1);
        let ahead = (point.0 - self.from.0) * x + (point.1 - self.from.1) * y;
        distance(self.along((ahead / self.length().powi(2)).clamp(0.0, 1.0)), point)
    }

    /// Where it leaves the vertex that it starts in, which is everything within its radius of a level segment.
    fn rim(&self, centre: Point, vertex: Shape) -> Point {
        let (mut inside, mut outside) = (0.0, (vertex.width / self.length()).min(0.5));
        for _ in 0..9 {
            let share = f32::midpoint(inside, outside);
            let (x, y) = self.along(share);
            let x = ((x - centre.0).abs() - vertex.width / 2.0 + vertex.radius).max(0.0);
            *(if x.hypot(y - centre.1) < vertex.radius { &mut inside } else { &mut outside }) =
                share;
        }
        self.along(outside)
    }

    /// Where a cross on it stands, which is clear of its label.
    pub(super) fn centre(&self) -> Point {
        self.along(self.spot + (26.0 / self.length()).min(0.35).copysign(0.5 - self.spot))
    }

    pub(super) fn line(&self) -> String {
        format!("M{} {}L{} {}", self.from.0, self.from.1, self.to.0, self.to.1)
    }

    pub(super) fn arrowhead(&self) -> String {
        let corner = |back: f32, aside| self.beside(1.0 - back / self.length(), aside);
        polygon(&[corner(1.0, 0.0), corner(14.0, 6.0), corner(14.0, -6.0)])
    }

    /// A band along it, which reaches so far to each side.
    pub(super) fn band(&self, reach: f32) -> String {
        let corners = [(0.0, reach), (1.0, reach), (1.0, -reach), (0.0, -reach)];
        polygon(&corners.map(|(share, aside)| self.beside(share, aside)))
    }

    pub(super) fn tag(&self, text: &str, fill: Option<Fill>) -> String {
        if text.is_empty() || !self.is_drawn() {
            return String::new();
        }
        let (width, at) = ((text_width(text, FONT) + 8.0).min(WIDEST_TAG), self.along(self.spot));
        Shape { width, height: TAG_HEIGHT, radius: 6.0 }.filled(at, "tag", fill)
            + &label(text, "name", at, FONT, width - 8.0)
    }

    /// It is drawn around its [centre](Self::centre).
    pub(super) fn glyph(&self, mark: &Mark) -> String {
        let line = match mark.fill {
            _ if !self.is_drawn() => return String::new(),
            Some(fill) => {
                format!(r#"<path class="band filled" d="{}" {}/>"#, self.band(4.0), fill.style())
            }
            None if mark.from.is_some() => path("route", &self.line()),
            None if mark.tone == Tone::Faint => {
                path("erased", &self.line()) + &path("left-out", &self.line())
            }
            None => String::new(),
        };
        let ((x, y), tag) = (self.centre(), self.tag(&mark.text, mark.fill));
        format!(r#"<g transform="translate({} {})">{line}{tag}</g>"#, -x, -y)
    }
}

fn polygon(corners: &[Point]) -> String {
    let corners = corners.iter().map(|(x, y)| format!("{x} {y}"));
    format!("M{}z", Vec::from_iter(corners).join("L"))
}
