//! A trace as an indented line for each event, and a table per depth.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Output;
use crate::markup::printable;
use crate::{Event, Summary};

/// Deeper lines give their depth as a number, or a long route's trace would be mostly spaces.
const DEEPEST_INDENT: usize = 40;

pub(crate) struct Text {
    coloured: bool,
}

impl Text {
    pub(crate) fn new(coloured: bool) -> Self {
        Self { coloured }
    }
}

impl Output for Text {
    fn add(&mut self, event: Event, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let (depth, word, style, rest) = match event {
            Event::Start(_) => return Ok(()),
            Event::Accept { depth, name, .. } => {
                (depth, "accept", AnsiColor::Blue.on_default(), name)
            }
            Event::Reject { depth, name, reason, .. } => {
                (depth, "reject", AnsiColor::Red.on_default(), format!("{name}: {reason}"))
            }
            Event::Undo { depth, name } => (depth, "undo", Style::new().dimmed(), name),
            Event::Solution { depth } => {
                let style = AnsiColor::Green.on_default().bold();
                (depth, "solution", style, summary.total.solutions.to_string())
            }
        };
        write!(out, "{:1$}", "", 2 * depth.min(DEEPEST_INDENT))?;
        if depth > DEEPEST_INDENT {
            write!(out, "[{depth}] ")?;
        }
        let style = if self.coloured { style } else { Style::new() };
        writeln!(out, "{style}{word}{style:#} {}", printable(&rest))
    }

    fn finish(self: Box<Self>, _: &str, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        if let Some(notice) = summary.cut_notice() {
            writeln!(out, "... {}", printable(&notice))?;
        }
        writeln!(out, "\n{summary}\n")?;
        let width = summary.total.tried.to_string().len().max("refused".len());
        writeln!(out, "depth  {:>width$}  {:>width$}  solutions", "tried", "refused")?;
        let depths = summary.depths.iter().enumerate().map(|(depth, row)| (depth.to_string(), row));
        for (depth, row) in depths.chain([("total".into(), &summary.total)]) {
            let (tried, refused, solutions) = (row.tried, row.refused, row.solutions);
            writeln!(out, "{depth:>5}  {tried:>width$}  {refused:>width$}  {solutions:>9}")?;
        }
        Ok(())
    }
}
