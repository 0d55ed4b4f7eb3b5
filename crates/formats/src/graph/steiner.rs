//! Steiner tree problems in SteinLib's STP format, which PACE uses too.
//!
//! Each section runs from `SECTION name` to `END`. `Graph` has `Nodes n`, `Edges m` and `E u v w`, or
//! `Arcs m` and `A u v w`. `Terminals` has `Terminals k` and `T v`. Vertices count from 1.

use backtrail::InputError;

use super::file::{File, whole_number};
use crate::read;
use crate::read::{Line, quoted};

/// These change no answer.
const SKIPPED: [&str; 5] = ["comment", "comments", "coordinates", "drawing", "tree"];

fn words<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let text = line.text.split('#').next().unwrap_or_default();
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    text.split(is_gap).filter(|word| !word.is_empty()).take(5).collect()
}

pub(crate) fn is_steiner(top: &[Line]) -> bool {
    let has = |key: &str, is_value: fn(&str) -> bool| {
        let is_it =
            |words: &[&str]| matches!(*words, [a, b] if a.eq_ignore_ascii_case(key) && is_value(b));
        top.iter().any(|line| is_it(&words(line)))
    };
    has("section", |it| it.eq_ignore_ascii_case("graph"))
        && has("nodes", |it| it.parse::<u64>().is_ok())
}

pub(crate) fn read(text: &str) -> Result<File, InputError> {
    let mut file = File { states_objective: true, ..File::new("STP") };
    let (mut open, mut has_begun, mut one_way) = (None::<(Line, String)>, false, Vec::new());
    let (mut edges, mut terminals) = (None, None);
    for line in read::lines(text) {
        let words = words(&line);
        let Some((key, values)) = words.split_first() else { continue };
        let section = open.as_ref().map_or("", |(_, name)| name);
        match (section, &key.to_ascii_lowercase()[..], values) {
            ("", "section", [name, ..]) => {
                let name = name.to_ascii_lowercase();
                if !matches!(&name[..], "graph" | "terminals") && !SKIPPED.contains(&&name[..]) {
                    let cause = "changes the problem, and is not read; remove it to do without it";
                    return Err(line.error(format!("the section {} {cause}", quoted(&name))));
                }
                (open, has_begun) = (Some((line, name)), true);
            }
            ("", "eof", []) => {}
            ("", "33d32945", _) => {}
            ("", ..) if !has_begun => file.skip_title(&line),
            (_, "end", []) => open = None,
            _ if SKIPPED.contains(&section) => {}
            ("graph", "nodes", [n]) if file.names.is_empty() => {
                file.number_vertices(&line, whole_number(&line, n)?)?
            }
            ("graph", "edges" | "arcs", [m]) => {
                let before = edges.map_or(0, |(_, before): (Line, usize)| before);
                edges = Some((line, before.saturating_add(whole_number(&line, m)?)));
            }
            ("graph", kind @ ("e" | "a"), [from, to, weight]) => {
                let edge = (file.numbered(&line, from)?, file.numbered(&line, to)?);
                file.add_edge(&line, edge, Some(weight))?;
                one_way.push(kind == "a");
            }
            ("terminals", "terminals", [k]) => terminals = Some((line, whole_number(&line, k)?)),
            ("terminals", "t", [vertex]) => file.terminals.push(file.numbered(&line, vertex)?),
            _ => {
                return Err(line.error(format!(
                    "expected a section of nodes, edges or terminals, without roots or prizes, but \
                     found {}",
                    quoted(line.text.trim())
                )));
            }
        }
    }
    if let Some((line, _)) = open {
        return Err(line.error("this section has no END, so the file may be cut short"));
    }
    let found =
        [(edges, file.edges.len(), "edges"), (terminals, file.terminals.len(), "terminals")];
    for (announced, found, what) in found {
        if let Some((line, count)) = announced.filter(|(_, count)| *count != found) {
            return Err(line.error(format!("{count} {what} are announced, but {found} follow")));
        }
    }
    if file.terminals.is_empty() {
        return Err(InputError::new("the file names no terminals, so it may be cut short"));
    }
    file.direct_each(&one_way);
    Ok(file)
}
