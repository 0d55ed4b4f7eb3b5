//! The formats that a trace is written in.

pub(crate) mod dot;
mod json;
mod page;
mod prospects;
pub(crate) mod svg;
mod text;
mod tree;

use std::io::{self, Write};

pub(crate) use self::json::Json;
pub(crate) use self::page::Page;
pub(crate) use self::text::Text;
pub(crate) use self::tree::Tree;
use crate::{Event, Summary};

/// One format. It may write each event at once, or hold them all until the end.
pub(crate) trait Output {
    /// Takes the next event. `summary` already counts it.
    fn add(&mut self, event: Event, summary: &Summary, out: &mut dyn Write) -> io::Result<()>;

    /// About how much memory the events so far take.
    fn held_bytes(&self) -> usize {
        0
    }

    fn finish(
        self: Box<Self>,
        title: &str,
        summary: &Summary,
        out: &mut dyn Write,
    ) -> io::Result<()>;
}
