//! Edges that are drawn between their names: `a -> b` is one-way, and `a -- b` and `a-b` are not.

use backtrail::InputError;

use super::file::{Direction, File, MOST_TITLES};
use super::names::Names;
use super::rows::{Row, outside, rows, unquoted};
use super::weights::number;
use super::{edge_list, hyphens};
use crate::read;
use crate::read::quoted;

const TWO_WAY: [&str; 6] = ["<->", "<-->", "↔", "--", "—", "-"];
const FORWARD: [&str; 4] = ["->", "-->", "=>", "→"];
const BACKWARD: [&str; 3] = ["<-", "<--", "←"];

pub(crate) fn is_arrow(word: &str) -> bool {
    TWO_WAY.contains(&word) || FORWARD.contains(&word) || BACKWARD.contains(&word)
}

/// The left name, the arrow and the right name, and the number after them if there is one.
pub(crate) fn parts<'a>(row: &Row<'a>) -> Option<([&'a str; 3], Option<&'a str>)> {
    let weighted = || {
        let (edge, last) =
            row.text.rsplit_once(|c: char| c.is_whitespace() || c == row.separator)?;
        let weight = last.trim_matches(['(', ')', '[', ']']).trim_start_matches("weight=");
        let text = edge.trim_end_matches([' ', '\t', ':', '=']);
        number(weight).and(Some((unweighted(&Row { text, ..row.clone() })?, Some(weight))))
    };
    unweighted(row).map(|parts| (parts, None)).or_else(weighted)
}

/// Only `->` and `→` need no spaces around them.
fn unweighted<'a>(row: &Row<'a>) -> Option<[&'a str; 3]> {
    let is_gap = |c: char| c.is_whitespace() || row.separator != ' ' && matches!(c, ',' | ';');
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

pub(crate) fn read(text: &str, is_given: bool) -> Result<File, InputError> {
    let (mut file, mut names, mut one_way) = (File::new("arrows"), Names::default(), Vec::new());
    let mut first = None;
    for (at, row) in rows(read::lines(text)).enumerate() {
        let Some(([left, arrow, right], weight)) = parts(&row) else {
            if let Some((pairs, weight)) = hyphens::pairs(&row) {
                for [left, right] in pairs {
                    file.add_edge(&row.line, names.edge(&row.line, left, right)?, weight)?;
                    one_way.push(false);
                }
                first = first.or((at == 0 && weight.is_none() && !is_given).then_some(row));
                continue;
            }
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
    first.iter().for_each(|first| edge_list::question_title(first, &mut file));
    Ok(file)
}
