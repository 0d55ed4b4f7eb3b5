//! Edge lists: two names on a line, and perhaps a weight. A title and a line of sizes may come first.

use std::collections::VecDeque;

use backtrail::InputError;
use foldhash::HashSet;

use super::file::{File, MOST_TITLES};
use super::names::Names;
use super::rows::{Row, rows, unescaped};
use super::sizes::Sizes;
use super::weights::number;
use super::{GraphFormat, arrows, header};
use crate::read;
use crate::read::{Line, quoted};

/// `format` is what the user said, if anything: whether the first line is an edge or gives the sizes.
/// A column of dates is taken for weights only if `weights` are asked for.
pub(crate) fn read(
    text: &str,
    format: Option<GraphFormat>,
    weights: bool,
) -> Result<File, InputError> {
    let is_sure = has_konect_banner(text, format.is_some())? || format.is_some();
    let mut file = File::new("edge list");
    let mut rows = rows(read::lines(text)).peekable();
    let (mut heading, mut is_dated) = (None, false);
    for _ in 0..MOST_TITLES {
        let mut rest = rows.clone();
        let Some(first) = rest.next().filter(|first| is_title(first, rest)) else { break };
        if !is_sure && heads_points(&first) {
            return Err(first.line.error(
                "this is a table of points, not of edges; list the distances, or write the points as \
                 TSPLIB's EUC_2D or GEO, or give --format edges",
            ));
        }
        if !is_sure && first.fields.len() == 3 && header::is_date(first.fields[0]) {
            return Err(first.line.error(
                "this header does not say which columns hold the ends of an edge; call them source \
                 and target, or give --format edges to use the first two",
            ));
        }
        is_dated = matches!(first.fields[..], [_, _, third] if header::is_date(third));
        file.skip_title(&first.line);
        heading = rows.next().filter(is_heading);
    }
    let sizes = Sizes::take(&mut rows, format)?;

    let Some(first) = rows.peek().cloned() else { return Sizes::apply(sizes, file) };
    if !is_sure && matches!(first.fields[..], ["e" | "a", from, _, ..] if is_dimacs(&first, from)) {
        return Err(first.line.error("a DIMACS file needs \"p edge n m\" before its edges"));
    }
    if !is_sure
        && first.fields.len() == 3
        && let Some(line) = read::lines(text).take(first.line.number - 1).find(names_other_columns)
    {
        return Err(line.error(
            "these columns put the ends of an edge after another field; write the line as the rows \
             are written, or give --format edges to use the first two",
        ));
    }
    let has_data = |row: &Row| {
        row.has_data()
            || (is_sure && row.fields.len() > 2 && row.all().skip(2).all(|f| number(f).is_some()))
    };
    let (mut names, is_weighted, mut rest_is_numeric) = (Names::default(), has_data(&first), true);
    let is_reversed =
        heading.as_ref().is_some_and(|heading| header::ends(&heading.fields[..2]) == Some((1, 0)));
    let mut ahead = VecDeque::new();
    while let Some(row) = names.next_row(&mut rows, &mut ahead) {
        if heading.as_ref().is_some_and(|heading| heading.fields == row.fields) {
            continue;
        }
        rest_is_numeric = rest_is_numeric && (file.edges.is_empty() || row.is_numeric());
        let fits = if is_weighted { has_data(&row) } else { row.fields.len() == 2 };
        if !fits || (!is_sure && has_punctuation(&row)) {
            return Err(unexpected(&row, is_weighted));
        }
        if is_weighted && !row.has_data() && file.weight_remark.is_none() {
            let line = row.line.number;
            file.weight_remark = Some(format!("line {line}: the first number is the weight"));
        }
        let (left, right) =
            names.edge(&row.line, &unescaped(row.fields[0]), &unescaped(row.fields[1]))?;
        file.add_edge(
            &row.line,
            if is_reversed { (right, left) } else { (left, right) },
            row.weight().filter(|_| weights || !is_dated),
        )?;
    }
    file.has_default_weight = first.fields.get(2).is_some_and(|data| data.starts_with('{'));
    if file.has_default_weight && file.weights.last_edge().is_none() && has_figure(&first) {
        let cause = "an attribute with another name may hold the weights; call it weight";
        file.weight_fault = Some(first.line.error(cause));
    }
    file.names = names.into_list();
    if is_sure || sizes.is_some() {
        return Sizes::apply(sizes, file);
    }
    if heading.is_some_and(|heading| heading.fields.len() == 2) && is_indexed(&file) {
        return Err(first.line.error(
            "the header has two columns and the rows three, so the first may be an index or the last \
             a weight; name all three, or give --format edges for a weight",
        ));
    }
    if first.separator == ','
        && file.edges.iter().all(|&(from, _)| file.names[from as usize].contains("->"))
        && !first.text.contains('"')
    {
        return Err(unexpected(&first, false));
    }
    Sizes::question(&first, &file)?;
    if first.has_word() && !first.has_data() && file.edges.len() > 1 && rest_is_numeric {
        return Err(may_be_title(&first, "an edge among numbered vertices"));
    }
    question_title(&first, &mut file);
    Ok(file)
}

/// Whether what networkx wrote in braces has an attribute that is a number.
fn has_figure(row: &Row) -> bool {
    let data = row.text.rsplit_once('{').map_or("", |(_, data)| data);
    let mut values = data.split([',', '}']).filter_map(|entry| entry.split_once(':'));
    values.any(|(_, value)| number(value.trim()).is_some())
}

/// Whether it starts as KONECT's files do, whose rows are edges with perhaps a weight and a time.
fn has_konect_banner(text: &str, is_given: bool) -> Result<bool, InputError> {
    let Some(first) = read::lines(text).find(|line| !line.is_blank()) else { return Ok(false) };
    match first.text.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["%", "bip", _] if !is_given => Err(first.error(
            "this graph numbers each of its two sides from 1; give the sides different names and \
             remove this line, or give --format edges if a number is one vertex",
        )),
        ["%", "sym" | "asym", _] => Ok(true),
        _ => Ok(false),
    }
}

/// Whether a comment or a title is a header such as `id source target`.
fn names_other_columns(line: &Line) -> bool {
    let row = Row::new(Line { text: line.text.trim_start_matches(['#', '%', '/', ' ']), ..*line });
    header::ends(&row.fields) == Some((1, 2))
        && [header::is_identifier, header::is_index, header::is_weight]
            .iter()
            .any(|is| is(row.fields[0]))
}

/// Whether it is a header such as `city,x,y`.
fn heads_points(row: &Row) -> bool {
    matches!(row.fields[..], [_, a, b] if header::is_coordinate(a) && header::is_coordinate(b))
}

fn is_dimacs(row: &Row, from: &str) -> bool {
    from.parse::<u32>().is_ok() && (row.fields[0] == "e" || row.fields.len() == 4)
}

/// Whether what would be taken for a name is the punctuation of another format.
fn has_punctuation(row: &Row) -> bool {
    let (from, to) = (row.fields[0], row.fields[1]);
    let is_odd = match row.separator {
        ' ' => {
            from.ends_with(':')
                || matches!(to, ":" | "{")
                || (row.fields.len() > 2 && arrows::is_arrow(to))
        }
        _ => from.contains(" ->") || from.contains("-> "),
    };
    let is_wrapped = from.starts_with(['(', '[', '{']) && !from.contains([')', ']', '}']);
    (is_odd || (is_wrapped && row.text.ends_with([')', ']', '}']))) && !row.text.contains('"')
}

fn unexpected(row: &Row, is_weighted: bool) -> InputError {
    let expected =
        if is_weighted { "two names and a weight, as above" } else { "the two names of an edge" };
    let hint = match row.fields.len() {
        1 => "",
        2 if is_weighted => "",
        2 => "; if those are names, give --format edges",
        _ => {
            "; a table needs a header that names its source and target, and other files may need \
             --format adjacency, matrix or edges"
        }
    };
    row.line.error(format!("expected {expected}, but found {}{hint}", quoted(row.line.text.trim())))
}

/// Whether there are three columns, and the first counts the rows.
fn is_indexed(file: &File) -> bool {
    let firsts =
        file.edges.iter().map(|&(from, _)| file.names[from as usize].parse::<usize>().ok());
    let counts_from = |start| firsts.clone().zip(start..).all(|(first, row)| first == Some(row));
    file.weights.iter().nth(1).is_some() && (counts_from(0) || counts_from(1))
}

/// Notes it if the `first` edge may as well be a title.
pub(crate) fn question_title(first: &Row, file: &mut File) {
    if first.has_data() || !first.has_word() {
        return;
    }
    let is_apart = file.edges[0] == (0, 1)
        && file.edges[1..].iter().all(|&(from, to)| from.min(to) > 1)
        // Where no two edges touch, the first does not stand out.
        && file.names.len() < 2 * file.edges.len();
    if is_apart && !first.line.text.contains('"') {
        file.doubt = Some(may_be_title(first, "an edge that touches no other"));
    }
}

fn may_be_title(first: &Row, otherwise: &str) -> InputError {
    let (found, format) =
        (quoted(first.line.text.trim()), if first.is_edge() { "edges" } else { "arrows" });
    first.line.error(format!(
        "{found} may be a title, or {otherwise}; put # before a title, or give --format {format}"
    ))
}

fn is_heading(row: &Row) -> bool {
    row.fields.len() >= 2 && row.fields[..2].iter().all(|f| header::is_end(f)) && !row.has_data()
}

/// Any two words could be an edge. They are a title if they name no vertex of another edge, and are
/// also a usual heading or written unlike every other line.
fn is_title<'a>(first: &Row<'a>, rest: impl Iterator<Item = Row<'a>> + Clone) -> bool {
    // Files that were joined repeat their heading.
    let others = || rest.clone().filter(|row| !is_heading(first) || row.fields != first.fields);
    let is_apart = || !others().any(|row| row.fields.iter().any(|f| first.fields.contains(f)));
    // A longer title may name some vertices, but a list of neighbours names little else.
    let is_mostly_apart = || {
        let mut words: HashSet<_> = first.all().take(64).collect();
        let all = words.len();
        others()
            .flat_map(|row| row.fields)
            .all(|name| !words.remove(name) || 2 * words.len() >= all)
    };
    let is_caption = first.separator == ' ' && first.fields[0].ends_with(':');
    let is_unlike = || {
        let mut edges = rest.clone().skip_while(|row| !row.is_edge());
        !first.is_edge()
            || is_caption
            || edges.clone().all(|row| row.is_numeric())
            || edges.all(|row| row.separator != first.separator)
    };
    if !is_heading(first) && !first.has_word() || others().next().is_none() {
        false
    } else if is_heading(first) {
        first.fields.get(2).is_some_and(|third| header::is_weight(third)) || is_apart()
    } else {
        is_unlike()
            && if first.fields.len() > 3 || is_caption { is_mostly_apart() } else { is_apart() }
    }
}
