//! A table: a card for each entry, with its label above its value, in rows that wrap.

use super::{Drawing, Kind, MARGIN, Shape, class};
use crate::markup::{label, text_width};
use crate::{Mark, Tone};

const HEIGHT: f32 = 58.0;
const WIDEST: f32 = 260.0;
const GAP: f32 = 12.0;
const PADDING: f32 = 14.0;
const LABEL_FONT: f32 = 13.0;
const VALUE_FONT: f32 = 20.0;
const OPEN_FONT: f32 = 14.0;

pub(super) fn draw<'a>(labels: &[String], texts: impl Iterator<Item = &'a str>) -> Drawing {
    let widths = labels.iter().map(|label| text_width(label, LABEL_FONT));
    let widest = widths.chain(texts.map(|text| text_width(text, OPEN_FONT))).fold(0.0, f32::max);
    let place =
        Shape { width: (widest + PADDING).clamp(HEIGHT, WIDEST), height: HEIGHT, radius: 8.0 };
    let (across, down) = (place.width + GAP, HEIGHT + GAP);

    // A short table is one row. A longer one is about as wide as it is high, with even rows.
    let count = labels.len().max(1);
    let squarish = (count as f32 * down / across * 1.2).sqrt().ceil() as usize;
    let rows = count.div_ceil(squarish.max((440.0 / across) as usize));
    let columns = count.div_ceil(rows);

    let centre = |at: usize| {
        let (row, column) = ((at / columns) as f32, (at % columns) as f32);
        (MARGIN + (column + 0.5) * across, MARGIN + (row + 0.5) * down)
    };
    let centres: Vec<_> = (0..labels.len()).map(centre).collect();
    let heading = |(text, &(x, y)): (&String, &(f32, f32))| {
        label(text, "muted", (x, y - 15.0), LABEL_FONT, place.width - PADDING)
    };
    let size = (columns as f32 * across + 2.0 * MARGIN, rows as f32 * down + 2.0 * MARGIN);
    Drawing {
        under: centres.iter().map(|&centre| place.at(centre, "place")).collect(),
        over: labels.iter().zip(&centres).map(heading).collect(),
        ..Drawing::blank(Kind::Table, size, place, centres)
    }
}

/// A fill lies behind the value alone, since the label's ink is too pale for it.
pub(super) fn glyph(place: Shape, &Mark { ref text, tone, fill, .. }: &Mark) -> String {
    let (ink, size) = match tone {
        Tone::Chosen | Tone::Given => ("strong", VALUE_FONT),
        Tone::Faint | Tone::Wall if fill.is_none() => ("muted", OPEN_FONT),
        _ => ("name", OPEN_FONT),
    };
    let mut card = place.at((0.0, 0.0), &format!("place {}", class(tone)));
    if fill.is_some() {
        let plate = Shape { width: place.width - 8.0, height: 28.0, radius: 5.0 };
        card += &plate.filled((0.0, 11.0), "swatch", fill);
    }
    card + &label(text, ink, (0.0, 10.0), size, place.width - PADDING)
}
