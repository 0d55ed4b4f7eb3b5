//! A trace as an indented line for each event, and a table per depth.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Output;
use crate::markup::printable;
use crate::{Deduction, Event, Summary};

/// Deeper lines give their depth as a number, or a long route's trace would be mostly spaces.
const DEEPEST_INDENT: usize = 40;

pub(crate) struct Text {
    coloured: bool,
}

impl Text {
    pub(crate) fn new(coloured: bool) -> Self {
        Self { coloured }
    }

    fn line(
        &self,
        depth: usize,
        (word, style): (&str, Style),
        rest: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        write!(out, "{:1$}", "", 2 * depth.min(DEEPEST_INDENT))?;
        if depth > DEEPEST_INDENT {
            write!(out, "[{depth}] ")?;
        }
        let style = if self.coloured { style } else { Style::new() };
        writeln!(out, "{style}{word}{style:#} {}", printable(rest))
    }

    fn deduction(
        &self,
        depth: usize,
        deduction: &Deduction,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let rest = format!("{}: {}", deduction.name, deduction.argument());
        self.line(depth, ("deduce", AnsiColor::Cyan.on_default()), &rest, out)
    }
}

impl Output for Text {
    fn add(&mut self, event: Event, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        match event {
            Event::Start(_) | Event::Check(_) | Event::Prospects(_) => Ok(()),
            Event::Accept { depth, name, .. } => {
                self.line(depth, ("accept", AnsiColor::Blue.on_default()), &name, out)
            }
            Event::Reject { depth, name, reason, chain, .. } => {
                let rest = format!("{name}: {reason}");
                self.line(depth, ("reject", AnsiColor::Red.on_default()), &rest, out)?;
                chain.iter().try_for_each(|link| self.deduction(depth + 1, link, out))
            }
            Event::Undo { depth, name } => {
                self.line(depth, ("undo", Style::new().dimmed()), &name, out)
            }
            Event::Solution { depth } => {
                let style = AnsiColor::Green.on_default().bold();
                self.line(depth, ("solution", style), &summary.total.solutions.to_string(), out)
            }
            Event::Deduce { depth, deduction } => self.deduction(depth, &deduction, out),
            Event::Refute(refutation) => self.deduction(0, &refutation, out),
        }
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
