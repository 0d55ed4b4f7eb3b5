//! A matrix: named rows and columns, with a cell where they cross.

use super::{Drawing, Kind, MARGIN, Shape, class, path};
use crate::markup::{label, text_width};
use crate::{Mark, Tone};

const HEIGHT: f32 = 26.0;
const GAP: f32 = 8.0;
const PADDING: f32 = 8.0;
const FONT: f32 = 15.0;
const NARROWEST: f32 = 32.0;
const WIDEST: f32 = 120.0;
const WIDEST_NAME: f32 = 420.0;

pub(super) fn draw<'a>(
    rows: &[String],
    columns: &[String],
    texts: impl Iterator<Item = &'a str>,
) -> Drawing {
    let widest = |names: &[String]| names.iter().map(|it| text_width(it, FONT)).fold(0.0, f32::max);
    let width = texts.map(|text| text_width(text, FONT) + PADDING).fold(widest(columns), f32::max);
    let place = Shape { width: width.clamp(NARROWEST, WIDEST), height: HEIGHT, radius: 6.0 };
    let (across, down, names) = (place.width + GAP, HEIGHT + GAP, widest(rows).min(WIDEST_NAME));
    let left = MARGIN + names + 2.0 * GAP;
    let top = MARGIN + if widest(columns) > 0.0 { HEIGHT } else { 0.0 };
    let x = |column: usize| left + (column as f32 + 0.5) * across;
    let y = |row: usize| top + (row as f32 + 0.5) * down;
    let (right, bottom) = (x(columns.len()) - across / 2.0, y(rows.len()) - down / 2.0);

    let stripe = |row| format!("M{MARGIN} {}H{right}v{down}H{MARGIN}z", y(row) - down / 2.0);
    let mut under = path("stripe", &(0..rows.len()).step_by(2).map(stripe).collect::<String>());
    for (column, name) in columns.iter().enumerate() {
        under += &label(name, "strong", (x(column), top - HEIGHT / 2.0), FONT, place.width);
    }
    for (row, name) in rows.iter().enumerate() {
        under += &label(name, "ending name", (left - GAP, y(row)), FONT, names);
    }
    let cells = 0..rows.len() * columns.len();
    let centres = cells.map(|at| (x(at % columns.len()), y(at / columns.len()))).collect();
    Drawing {
        under,
        ..Drawing::blank(Kind::Matrix, (right + MARGIN, bottom + MARGIN), place, centres)
    }
}

/// What is open has an outline, what is chosen is solid, and what is faint is struck out.
pub(super) fn glyph(place: Shape, &Mark { ref text, tone, fill, .. }: &Mark) -> String {
    let (cell, ink) = match (fill, tone) {
        (Some(_), _) => ("swatch".into(), "on-fill"),
        (_, Tone::Chosen) => ("piece".into(), "on-piece"),
        (_, Tone::Faint | Tone::Wall) => ("gone".into(), "muted struck"),
        _ => (format!("place {}", class(tone)), "name"),
    };
    place.filled((0.0, 0.0), &cell, fill)
        + &label(text, ink, (0.0, 0.0), FONT, place.width - PADDING)
}
