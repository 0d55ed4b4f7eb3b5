//! Solutions as text, in the style that was asked for.

use std::io::Write;

use backtrail::InputError;

use crate::family::Presentation;
use crate::{Instance, Style};

/// Turns the solutions of one instance into text. See [`Instance::printer`].
pub struct Printer<'a> {
    presentation: &'a dyn Presentation,
    style: Style,
    colour: bool,
}

impl Instance {
    /// A printer for `style`, or for the presentation's usual one, with ANSI colours or without.
    pub fn printer(&self, style: Option<Style>, colour: bool) -> Result<Printer<'_>, InputError> {
        let styles = self.presentation.styles();
        let style = style.unwrap_or(styles[0]);
        if !styles.contains(&style) {
            let others: Vec<_> = styles.iter().map(|style| style.name()).collect();
            let (title, name, others) = (self.title(), style.name(), others.join(" or "));
            return Err(InputError::new(format!("{title} has no {name} style; use {others}")));
        }
        Ok(Printer { presentation: &*self.presentation, style, colour })
    }
}

impl Printer<'_> {
    /// The style that it prints in.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Appends a solution as whole lines of UTF-8. Returns whether it is a block, which wants a blank
    /// line between it and the next.
    #[inline]
    pub fn print(&mut self, solution: &[i64], out: &mut Vec<u8>) -> bool {
        if self.style == Style::Line {
            self.presentation.line(solution, out);
            out.push(b'\n');
            return false;
        }
        self.draw(solution, out)
    }

    fn draw(&self, solution: &[i64], out: &mut Vec<u8>) -> bool {
        let start = out.len();
        let picture = match self.style {
            Style::Bits => self.presentation.bits(solution),
            _ => self.presentation.picture(solution),
        };
        // Writing to a vector cannot fail.
        let _ = if self.colour {
            write!(out, "{}", picture.coloured())
        } else {
            write!(out, "{picture}")
        };
        if out[start..].last() != Some(&b'\n') {
            out.push(b'\n');
        }
        self.presentation.pictures_are_blocks() || out[start..out.len() - 1].contains(&b'\n')
    }
}
