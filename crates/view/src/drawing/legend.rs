//! A caption as SVG: its text, its scale of colours and its keys, from the top down.

use super::{MARGIN, Shape};
use crate::markup::{label, text_width};
use crate::{Caption, Fill};

/// A drawing is widened to this for its words, and they grow with one that is wider than that.
pub(super) const NARROWEST: f32 = 380.0;
const WIDEST: f32 = 640.0;
const FONT: f32 = 14.0;
const HEADING_FONT: f32 = 18.0;
const SWATCH: Shape = Shape { width: 24.0, height: 14.0, radius: 0.0 };
const SWATCHES: u8 = 11;

/// Lines of words across a drawing.
pub(super) struct Legend {
    body: String,
    /// Before it is scaled.
    width: f32,
    bottom: f32,
    scale: f32,
}

impl Legend {
    fn across(width: f32) -> Self {
        let scale = (width / WIDEST).max(1.0);
        Self { body: String::new(), width: width / scale, bottom: 0.0, scale }
    }

    pub(super) fn heading(title: &str, width: f32) -> Self {
        let mut legend = Self { bottom: MARGIN, ..Self::across(width) };
        legend.write(title, "heading", 0.0, HEADING_FONT);
        legend
    }

    pub(super) fn of(caption: &Caption, width: f32) -> Self {
        let mut legend = Self::across(width);
        legend.write(&caption.text, "name", 0.0, FONT);
        if let Some(ticks) = &caption.scale {
            legend.draw_scale(ticks);
        }
        let samples = caption.keys.iter().map(|key| text_width(&key.0, FONT));
        let room = (samples.fold(0.0, f32::max) + 1.5 * FONT).min(legend.width / 3.0);
        for (sample, meaning) in &caption.keys {
            let at = (MARGIN, legend.bottom + 0.7 * FONT);
            legend.body += &label(sample, "starting strong", at, FONT, room - FONT);
            legend.write(meaning, "muted", room, FONT);
        }
        legend.bottom += MARGIN;
        legend
    }

    pub(super) fn height(&self) -> f32 {
        (self.bottom * self.scale).ceil()
    }

    pub(super) fn at(&self, top: f32) -> String {
        let Self { body, scale, .. } = self;
        format!("<g transform=\"translate(0 {top}) scale({scale})\">{body}</g>\n")
    }

    fn write(&mut self, text: &str, class: &str, indent: f32, size: f32) {
        let (room, class) = (self.width - 2.0 * MARGIN - indent, format!("starting {class}"));
        for line in wrapped(text, size, room) {
            let at = (MARGIN + indent, self.bottom + 0.7 * size);
            self.body += &label(&line, &class, at, size, room);
            self.bottom += (1.4 * size).round();
        }
    }

    fn draw_scale(&mut self, ticks: &[String; 3]) {
        let (y, last) = (self.bottom + SWATCH.height, SWATCHES - 1);
        let x = |swatch: u8| MARGIN + (f32::from(swatch) + 0.5) * SWATCH.width;
        for swatch in 0..SWATCHES {
            let heat = Fill::Heat((255 * u32::from(swatch) / u32::from(last)) as u8);
            self.body += &SWATCH.filled((x(swatch), y), "swatch", Some(heat));
        }
        for (swatch, tick) in [0, last / 2, last].into_iter().zip(ticks) {
            self.body += &label(tick, "muted", (x(swatch), y + 18.0), 13.0, 2.0 * SWATCH.width);
        }
        self.bottom = y + 30.0;
    }
}

/// Lines that fit into `room`, unless one word is longer.
fn wrapped(text: &str, size: f32, room: f32) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), size) <= room => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}
