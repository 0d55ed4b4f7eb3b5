//! One edge on a line, drawn between its names: `a -> b` is one-way, and `a -- b` is not.

use super::file::{Direction, File, MOST_TITLES};
use super::names::Names;
use super::rows::{Row, outside, rows, unquoted};
use super::weights::number;
use crate::InputError;
use crate::read;
use crate::read::quoted;

const TWO_WAY: [&str; 6] = ["<->", "<-->", "↔", "--", "—", "-"];
const FORWARD: [&str; 4] = ["->", "-->", "=>", "→"];
const BACKWARD: [&str; 3] = ["<-", "<--", "←"];

pub(super) fn is_arrow(word: &str) -> bool {
    TWO_WAY.contains(&word) || FORWARD.contains(&word) || BACKWARD.contains(&word)
}

/// The left name, the arrow and the right name, and the number after them if `weights` are wanted.
pub(super) fn parts<'a>(row: &Row<'a>, weights: bool) -> Option<([&'a str; 3], Option<&'a str>)> {
    let weighted = || {
        let (edge, last) = row.text.rsplit_once(char::is_whitespace)?;
        let weight = last.trim_matches(['(', ')', '[', ']']).trim_start_matches("weight=");
        let text = edge.trim_end_matches([' ', '\t', ':', '=']);
        number(weight).and(Some((unweighted(&Row { text, ..row.clone() })?, Some(weight))))
    };
    unweighted(row).map(|parts| (parts, None)).or_else(|| weights.then(weighted)?)
}

/// Only `->` and `→` need no spaces around them.
fn unweighted<'a>(row: &Row<'a>) -> Option<[&'a str; 3]> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let words = row.text.split(outside(row.has_brackets, is_gap)).filter(|word| !word.is_empty());
    let parts = match words.take(4).collect::<Vec<_>>()[..] {
        [left, arrow, right] if is_arrow(arrow) => [left, arrow, right],
        [word] if !word.contains('"') => {
            ["<->", "-->", "->", "→"].into_iter().find_map(|arrow| {
                let (left, right) = word.split_once(arrow)?;
                Some([left, arrow, right])
            })?
        }
        _ => return None,
    };
    let is_name = |name: &str| !name.is_empty() && !name.contains("->") && !name.contains('→');
    (is_name(parts[0]) && is_name(parts[2])).then(|| parts.map(unquoted))
}

pub(super) fn read(text: &str, weights: bool) -> Result<File, InputError> {
    let (mut file, mut names, mut one_way) = (File::new("arrows"), Names::default(), Vec::new());
    for (at, row) in rows(read::lines(text)).enumerate() {
        let Some(([left, arrow, right], weight)) = parts(&row, weights) else {
            let has_arrow = row.all().any(|word| is_arrow(word) || word.contains("->"));
            if at < MOST_TITLES && file.edges.is_empty() && row.has_word() && !has_arrow {
                file.skip_title(&row.line);
                continue;
            }
            return Err(row.line.error(format!(
                "expected one arrow between two names, in quotes if they hold spaces, but found {}",
                quoted(row.text)
            )));
        };
        let (left, right) = names.edge(&row.line, left, right)?;
        let edge = if BACKWARD.contains(&arrow) { (right, left) } else { (left, right) };
        file.add_edge(&row.line, edge, weight)?;
        one_way.push(!TWO_WAY.contains(&arrow));
    }
    file.direct_each(&one_way);
    if file.direction == Direction::Directed {
        file.direction_remark = Some("the arrows make this a directed graph".into());
    }
    file.names = names.into_list();
    Ok(file)
}
