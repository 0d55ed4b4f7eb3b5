//! A bar chart.

use crate::Fill;
use crate::markup::{escaped, label, svg_file, text_width};

const MARGIN: f32 = 24.0;
const HEIGHT: f32 = 240.0;
const WIDEST: f32 = 960.0;
const TEXT: f32 = 13.0;

/// One bar of a [`bar_chart`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Bar {
    /// What stands below it.
    pub label: String,
    /// Its exact amount, as a tooltip shows it.
    pub amount: String,
    /// Its height, from 0 to 1.
    pub height: f32,
}

impl Bar {
    /// A bar with these fields.
    pub fn new(label: impl ToString, amount: impl ToString, height: f32) -> Self {
        Self { label: label.to_string(), amount: amount.to_string(), height }
    }
}

/// The bars from left to right, as an SVG file. As many are labelled as fit, and the highest has its amount.
///
/// ```
/// use backtrail_view::{Bar, bar_chart};
///
/// let chart = bar_chart("lengths", &[Bar::new(4, 6, 1.0), Bar::new("<6", 3, 0.5)]);
/// assert!(chart.contains("<title>&lt;6: 3</title>"));
/// ```
#[doc(hidden)]
pub fn bar_chart(title: &str, bars: &[Bar]) -> String {
    let pitch = (WIDEST / bars.len().max(1) as f32).min(40.0);
    let peak = bars.iter().max_by(|a, b| a.height.total_cmp(&b.height));
    let heading =
        peak.map_or(String::new(), |bar| format!("most: {} at {}", bar.amount, bar.label));
    let inner = (pitch * bars.len() as f32).max(text_width(&heading, TEXT).min(WIDEST));
    let room = bars.iter().map(|bar| text_width(&bar.label, TEXT)).fold(0.0, f32::max) + TEXT / 2.0;
    let (every, ground, style) =
        ((room / pitch).ceil() as usize, 2.0 * MARGIN + HEIGHT, Fill::Heat(220).style());
    let mut body = label(&heading, "", (MARGIN + inner / 2.0, MARGIN), TEXT, inner);
    for (at, bar) in bars.iter().enumerate() {
        // The least bar still shows.
        let (x, height) = (MARGIN + pitch * at as f32, (bar.height.min(1.0) * HEIGHT).max(1.0));
        let (y, width, tip) =
            (ground - height, 0.85 * pitch, escaped(&format!("{}: {}", bar.label, bar.amount)));
        body += &format!(
            "\n<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" {style}><title>{tip}</title></rect>"
        );
        if at % every.max(1) == 0 {
            body += &label(&bar.label, "", (x + width / 2.0, ground + TEXT), TEXT, room);
        }
    }
    svg_file(title, ((inner + 2.0 * MARGIN).ceil(), ground + 1.5 * MARGIN), &body)
}
