//! A trace as JSON Lines: an object for each event.

use std::io::{self, Write};

use serde::Serialize;

use super::Output;
use crate::{Deduction, Event, Summary};

pub(crate) struct Json;

#[derive(Serialize)]
struct Line {
    event: &'static str,
    depth: usize,
    r#move: Option<String>,
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chain: Vec<Line>,
}

impl Line {
    fn new(event: &'static str, depth: usize, name: Option<String>) -> Self {
        Self { event, depth, r#move: name, reason: None, given: None, chain: Vec::new() }
    }

    fn deduction(depth: usize, Deduction { name, reason, given, .. }: Deduction) -> Self {
        Self { reason: Some(reason), given: Some(given), ..Self::new("deduce", depth, Some(name)) }
    }
}

impl Output for Json {
    fn add(&mut self, event: Event, _: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let line = match event {
            Event::Start(_) | Event::Check(_) | Event::Prospects(_) => return Ok(()),
            Event::Accept { depth, name, .. } => Line::new("accept", depth, Some(name)),
            Event::Reject { depth, name, reason, chain, .. } => {
                let chain =
                    chain.into_iter().map(|link| Line::deduction(depth + 1, link)).collect();
                Line { reason: Some(reason), chain, ..Line::new("reject", depth, Some(name)) }
            }
            Event::Undo { depth, name } => Line::new("undo", depth, Some(name)),
            Event::Solution { depth } => Line::new("solution", depth, None),
            Event::Deduce { depth, deduction } => Line::deduction(depth, deduction),
            Event::Refute(refutation) => Line::deduction(0, refutation),
        };
        serde_json::to_writer(&mut *out, &line)?;
        writeln!(out)
    }

    fn finish(self: Box<Self>, _: &str, _: &Summary, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}
