//! Text that stays text, and the frame of an SVG file.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub(crate) const PALETTE: &str = include_str!("../page/palette.css");
pub(crate) const DRAWING_STYLE: &str = include_str!("../page/drawing.css");

/// The usual width of a character, as a share of the font size. Fonts differ, so it errs on the wide side.
const CHARACTER_WIDTH: f32 = 0.6;

/// Replaces what would break a line, drive a terminal or be illegal in XML.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if text.contains(unfit) { text.replace(unfit, "\u{fffd}").into() } else { text.into() }
}

/// Text as the content of an HTML or SVG element.
pub(crate) fn escaped(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}

pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    let half_again = text.matches(['%', 'M', 'W']).count();
    ((text.width() as f32 + half_again as f32 / 2.0) * size * CHARACTER_WIDTH).ceil()
}

/// A `<text>` centred on a point. To stay within `room` it shrinks to half of `size`, and then loses
/// its end to a tooltip.
pub(crate) fn label(text: &str, class: &str, (x, y): (f32, f32), size: f32, room: f32) -> String {
    if text.is_empty() {
        return String::new();
    }
    let size = (size * room / text_width(text, size)).clamp(size / 2.0, size).floor();
    let mut content = escaped(text);
    if text_width(text, size) > room + 1.0 {
        let mut left = (room / (size * CHARACTER_WIDTH)) as isize - 1;
        let fits = |c: &char| {
            left -= c.width().unwrap_or(1) as isize;
            left >= 0
        };
        let start: String = text.chars().take_while(fits).collect();
        content = format!("{}…<title>{content}</title>", escaped(&start));
    }
    let y = (y + size * 0.35).round();
    format!(r#"<text class="centred {class}" x="{x}" y="{y}" font-size="{size}">{content}</text>"#)
}

/// The drawings' style with the light colours filled in, since many programs that read SVG know no
/// CSS variables.
pub(crate) fn portable_style() -> String {
    let colours =
        PALETTE.lines().filter_map(|line| line.trim().strip_suffix(';')?.split_once(": "));
    colours.fold(DRAWING_STYLE.into(), |style: String, (name, colour)| {
        style.replace(&format!("var({name})"), colour)
    })
}

/// A whole SVG file.
pub(crate) fn svg_file(title: &str, (width, height): (f32, f32), body: &str) -> String {
    let (title, style) = (escaped(title), portable_style());
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="drawing" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{title}</title>
<style>
{style}</style>
<rect class="paper" width="{width}" height="{height}"/>
{body}
</svg>
"#
    )
}
