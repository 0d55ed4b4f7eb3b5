//! A trace as JSON Lines: an object for each event.

use std::io::{self, Write};

use serde::Serialize;

use super::Output;
use crate::{Event, Summary};

pub(crate) struct Json;

#[derive(Serialize)]
struct Line {
    event: &'static str,
    depth: usize,
    r#move: Option<String>,
    reason: Option<String>,
}

impl Output for Json {
    fn add(&mut self, event: Event, _: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let (event, depth, r#move, reason) = match event {
            Event::Start(_) => return Ok(()),
            Event::Accept { depth, name, .. } => ("accept", depth, Some(name), None),
            Event::Reject { depth, name, reason, .. } => {
                ("reject", depth, Some(name), Some(reason))
            }
            Event::Undo { depth, name } => ("undo", depth, Some(name), None),
            Event::Solution { depth } => ("solution", depth, None, None),
        };
        serde_json::to_writer(&mut *out, &Line { event, depth, r#move, reason })?;
        writeln!(out)
    }

    fn finish(self: Box<Self>, _: &str, _: &Summary, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
