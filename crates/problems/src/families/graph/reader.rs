//! Deciding what a whole file is, and handing it to the reader of that format.

use super::file::{Direction, File};
use super::matrix::Matrix;
use super::rows::{Row, rows};
use super::{
    GraphFormat, ReadOptions, adjacency, arrows, dimacs, edge_list, foreign, matrix_market, names,
    pasted, table, totals, tsplib,
};
use crate::InputError;
use crate::read;
use crate::read::{Line, quoted};

/// How much of a file is looked at for a signature.
const TELLING_LINES: usize = 64;

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<File, InputError> {
    let (given, weights) = (options.format, options.weights);
    let top: Vec<_> = rows(read::lines(text)).take(TELLING_LINES).collect();
    // A title comes first and a bracket may close alone, so the last row of names tells the most.
    let telling = top.iter().rev().find(|row| row.text.contains(char::is_alphanumeric));
    let format = match given.or(options.extension) {
        None => by_signature(text, &top, telling, weights)?,
        known => known,
    };
    let (text, totals) = match format {
        None | Some(GraphFormat::Edges | GraphFormat::Csv | GraphFormat::Matrix) => {
            totals::without(text, given == Some(GraphFormat::Edges))?
        }
        _ => (text, None),
    };
    let is_pasted =
        telling.is_some_and(|row| pasted::is_part(row, given == Some(GraphFormat::Edges)));
    let mut file = match format {
        None | Some(GraphFormat::Edges | GraphFormat::Matrix) if is_pasted => {
            let lines = pasted::lines(text)?;
            let mut file =
                matrix(lines.iter().copied(), format)?.map_or_else(|| pasted::edges(&lines), Ok)?;
            pasted::titles(text).for_each(|title| file.skip_title(&title));
            file
        }
        None | Some(GraphFormat::Matrix) => match matrix(read::lines(text), format)? {
            Some(file) => file,
            None if table::is_table(text)? => table::read(text, weights)?,
            None => edge_list::read(text, None)?,
        },
        Some(GraphFormat::Edges) if table::is_table(text) == Ok(true) => {
            table::read(text, weights)?
        }
        Some(GraphFormat::Edges | GraphFormat::Counted) => edge_list::read(text, format)?,
        Some(GraphFormat::Csv) => table::read(text, weights)?,
        Some(GraphFormat::Arrows) => arrows::read(text, weights)?,
        Some(GraphFormat::Adjacency) => adjacency::read(text, given.is_some(), weights)?,
        Some(GraphFormat::Dimacs) => dimacs::read(text)?,
        Some(GraphFormat::MatrixMarket) => matrix_market::read(text)?,
        Some(GraphFormat::Tsplib) => tsplib::read(text)?,
    };
    file.remarks.extend(totals);
    add_remarks(text, weights, &mut file);
    Ok(file)
}

/// The format, unless the file is plain rows, whose shape has to tell.
fn by_signature(
    text: &str,
    top: &[Row],
    telling: Option<&Row>,
    weights: bool,
) -> Result<Option<GraphFormat>, InputError> {
    let lines: Vec<_> =
        read::lines(text).filter(|line| !line.is_blank()).take(TELLING_LINES).collect();
    Ok(Some(if lines.iter().any(matrix_market::is_banner) {
        GraphFormat::MatrixMarket
    } else if dimacs::is_dimacs(text) {
        GraphFormat::Dimacs
    } else if tsplib::is_tsplib(&lines) {
        GraphFormat::Tsplib
    } else {
        foreign::refuse(top)?;
        if telling.is_some_and(|row| arrows::parts(row, weights).is_some()) {
            GraphFormat::Arrows
        } else if adjacency::has_colons(top, weights) {
            GraphFormat::Adjacency
        } else {
            return Ok(None);
        }
    }))
}

/// The lines as an adjacency matrix, if `format` or their own shape says that they are one.
fn matrix<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    format: Option<GraphFormat>,
) -> Result<Option<File>, InputError> {
    match (Matrix::find(rows(lines)), format) {
        (Some(matrix), None) if matrix.is_evident()? => matrix.read(false).map(Some),
        (Some(matrix), Some(GraphFormat::Matrix)) => matrix.read(true).map(Some),
        (None, Some(GraphFormat::Matrix)) => Err(InputError::new(
            "a matrix needs as many rows as columns, a number in every cell, and the same labels for \
             both if it has any",
        )),
        _ => Ok(None),
    }
}

/// What any format may leave to be said.
fn add_remarks(text: &str, weights: bool, file: &mut File) {
    if weights {
        file.remarks.extend(file.weight_remark.take());
    } else if let Some(weight) = file.weights.iter().find(|weight| weight.value() != Some(1.0)) {
        let (line, example) = (file.line_of(weight.edge), quoted(weight.text));
        let remark =
            format!("line {line}: ignored the weights, such as {example}; every edge has length 1");
        file.remarks.push(remark);
    }
    file.remarks.extend(names::lookalikes(&file.names));
    file.remarks.extend(names::missing_value(&file.names));
    let mut above = read::lines(text).take_while(|line| line.number < file.line_of(0));
    if file.direction == Direction::Unstated
        && let Some(line) = above.find(says_directed)
    {
        file.direction_remark = Some(format!(
            "line {}: this calls the graph directed, but its edges are taken to lead both ways; give \
             --directed or --undirected",
            line.number
        ));
    }
}

fn says_directed(line: &Line) -> bool {
    let words = line.text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let has = |wanted: &[&str]| {
        words.clone().any(|word| wanted.iter().any(|w| word.eq_ignore_ascii_case(w)))
    };
    has(&["directed", "digraph", "asym"]) && !has(&["not", "non", "un", "no", "false"])
}
