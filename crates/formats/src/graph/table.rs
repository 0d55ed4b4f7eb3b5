//! Tables, as CSV: a header names the columns of the two ends, and perhaps of a weight and a type.

use backtrail::InputError;
use csv::{ReaderBuilder, StringRecord};

use super::file::{File, MOST_TITLES};
use super::header;
use super::names::Names;
use super::rows::{Row, is_comment, rows, unquoted, without_comment};
use super::weights::is_quantity;
use crate::read;
use crate::read::{Line, quoted};

const MOST_COLUMNS: usize = 1000;
/// Bounds the memory that splitting one row takes.
const LONGEST_ROW: usize = 1 << 20;
const TELLING_ROWS: usize = 64;

/// Whether no number is written with it, though a name, a date or a time may be.
fn is_foreign(c: char) -> bool {
    c.is_alphabetic() || matches!(c, '-' | '/' | ':')
}

fn headings<'a>(row: &Row<'a>) -> Vec<&'a str> {
    row.starts_empty().then_some("").into_iter().chain(row.all()).take(MOST_COLUMNS).collect()
}

/// The first of the top rows that names columns which the row below it has.
fn find_header(text: &str) -> Option<Row<'_>> {
    let top: Vec<_> = rows(read::lines(text)).take(MOST_TITLES + 2).collect();
    let is_header = |row: &Row, next: &Row| {
        let headings = headings(row);
        let is_known = header::ends(&headings).is_some()
            || (headings.len() > 2 && header::is_identifier(headings[0]))
            || (headings.len() > 2 && header::is_index(headings[0]) && !next.starts_empty());
        is_known
            && (!row.has_data() || header::is_index(headings[0]) && !next.starts_empty())
            && (row.separator == next.separator
                || row.separator != ' ' && next.line.text.contains(row.separator))
            && (row.separator != ' ' || headings.len() == next.all().count())
    };
    let at = top.windows(2).position(|pair| is_header(&pair[0], &pair[1]))?;
    // Below an edge, it is another edge.
    let is_like = |row: &Row| {
        row.is_edge()
            && (row.separator, row.fields.len()) == (top[at].separator, top[at].fields.len())
    };
    (!top[..at].iter().any(is_like)).then(|| top[at].clone())
}

/// Whether there is a header that says more than that each line is two names and perhaps a weight.
pub(crate) fn is_table(text: &str) -> Result<bool, InputError> {
    let Some(header) = find_header(text) else { return Ok(false) };
    let headings = headings(&header);
    let mut below = rows(read::lines(text).skip(header.line.number));
    let has_weight = headings.get(2).is_some_and(|third| header::is_weight(third));
    match header::ends(&headings) {
        Some((0, 1) | (1, 0)) if headings.len() == 2 => Ok(false),
        Some((0, 1) | (1, 0)) if headings.len() == 3 => Ok(!below.all(|row| row.has_data())),
        Some(_) => Ok(true),
        None if header::is_identifier(headings[0]) && has_weight => Ok(false),
        None if header::is_index(headings[0])
            && headings.get(3).is_none_or(|fourth| header::is_weight(fourth)) =>
        {
            Ok(true)
        }
        None => Err(header.line.error(
            "this header does not say which columns hold the ends of an edge; call them source and \
             target, or give --format csv for the first two that are not an index",
        )),
    }
}

/// The table from its header on, with comments emptied and each line ended by `\n`.
fn tidied(text: &str, header: &Row) -> Result<String, InputError> {
    let mut table = String::with_capacity(text.len() + 1);
    for line in read::lines(text).skip(header.line.number - 1) {
        if line.text.len() > LONGEST_ROW {
            return Err(line.error(format!("this row is over {} MiB long", LONGEST_ROW >> 20)));
        } else if is_comment(line.text) {
            // An empty line keeps the numbers of the others.
        } else if header.separator == ' ' {
            table.push_str(&Row::new(line).text.split_whitespace().collect::<Vec<_>>().join(" "));
        } else {
            // Only the last cell may end in a comment, and only if it is not in quotes.
            let (others, last) = line.text.split_at(line.text.rfind(header.separator).unwrap_or(0));
            let is_quoted = last.matches('"').count() % 2 == 1;
            table.extend([others, if is_quoted { last } else { without_comment(last) }]);
        }
        table.push('\n');
    }
    Ok(table)
}

struct Columns {
    count: usize,
    source: usize,
    target: usize,
    /// Gephi's `Type`.
    kind: Option<usize>,
}

impl Columns {
    fn new(headings: &[&str]) -> Option<Self> {
        let first = usize::from(header::is_index(headings.first()?));
        let (source, target) = header::ends(headings).unwrap_or((first, first + 1));
        let kind = headings.iter().position(|heading| heading.eq_ignore_ascii_case("type"));
        (target < headings.len()).then_some(Self { count: headings.len(), source, target, kind })
    }

    /// The columns with the best claim to hold the weights: by their name, or else since they may.
    fn weights(&self, headings: &[&str], may_weigh: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_other = |at: usize| {
            ![Some(self.source), Some(self.target), self.kind].contains(&Some(at))
                && !header::is_index(headings[at])
                && !header::is_identifier(headings[at])
        };
        let claims: [&dyn Fn(usize) -> bool; 3] = [
            &|at| headings[at].eq_ignore_ascii_case("weight"),
            &|at| header::is_weight(headings[at]),
            &may_weigh,
        ];
        let claimants = claims.map(|has| (0..self.count).filter(|&it| is_other(it) && has(it)));
        claimants.into_iter().map(Vec::from_iter).find(|all| !all.is_empty()).unwrap_or_default()
    }
}

/// For a table that is no text: the columns of an edge's ends, and those that may hold its weight, given
/// which hold numbers. `None` if the headings do not say where the ends are.
#[doc(hidden)]
pub fn edge_columns(headings: &[&str], numeric: &[bool]) -> Option<([usize; 2], Vec<usize>)> {
    let is_first = |heading| !header::is_identifier(heading) && !header::is_date(heading);
    let is_plain = match *headings {
        [first, a, b] => is_first(first) && ![a, b].into_iter().all(header::is_coordinate),
        _ => headings.len() == 2,
    };
    let columns =
        Columns::new(headings).filter(|_| is_plain || header::ends(headings).is_some())?;
    let may_weigh = |at| numeric.get(at) == Some(&true) && !header::is_date(headings[at]);
    Some(([columns.source, columns.target], columns.weights(headings, may_weigh)))
}

pub(crate) fn read(text: &str, weights: bool) -> Result<File, InputError> {
    let mut file = File::new("table");
    let Some(header) = find_header(text).or_else(|| rows(read::lines(text)).next()) else {
        return Ok(file);
    };
    let titles = rows(read::lines(text).take(header.line.number - 1));
    titles.for_each(|title| file.skip_title(&title.line));
    let table = tidied(text, &header)?;
    let mut builder = ReaderBuilder::new();
    builder.delimiter(header.separator as u8).flexible(true);
    let mut reader = builder.from_reader(table.as_bytes());
    let unreadable = |error: csv::Error| InputError::new(error.to_string());

    let headings = reader.headers().map_err(unreadable)?.clone();
    let headings: Vec<_> = headings.iter().map(unquoted).take(MOST_COLUMNS).collect();
    let columns = Columns::new(&headings)
        .ok_or_else(|| header.line.error("a table needs two columns for the ends of an edge"))?;
    let [source, target] = [columns.source, columns.target].map(|at| quoted(headings[at]));
    let at = header.line.number;
    file.remarks
        .push(format!("line {at}: the ends of an edge are the columns {source} and {target}"));
    // A column that is not called a weight must have a figure near its top, however that is written.
    let top = builder.from_reader(table.as_bytes()).into_records();
    let top: Vec<_> = top.take(TELLING_ROWS).flatten().collect();
    let claimants = columns.weights(&headings, |column| {
        let is_figure = |cell: &str| {
            is_quantity(cell) || cell.contains(char::is_numeric) && !cell.contains(is_foreign)
        };
        top.iter().filter_map(|row| row.get(column)).map(unquoted).any(is_figure)
            && (weights || !header::is_date(headings[column]))
    });
    let weight = claimants.first().copied().filter(|_| claimants.len() == 1);
    if let Some(name) = weight.map(|column| quoted(headings[column])) {
        file.weight_remark = Some(format!("line {at}: the weights are the column {name}"));
    } else if weights || !claimants.is_empty() {
        let cause = "this header does not say which column holds the weights; call it weight";
        file.weight_fault = Some(header.line.error(cause));
    }

    let (mut names, mut record) = (Names::default(), StringRecord::new());
    // For each edge, what its type says. The column may be about something else.
    let (mut one_way, mut untyped) = (Vec::new(), None);
    loop {
        let start = reader.position().byte() as usize;
        if !reader.read_record(&mut record).map_err(unreadable)? {
            break;
        }
        let raw = table[start..reader.position().byte() as usize].trim_start_matches('\n');
        let spanned = raw.matches('\n').count();
        let line = Line { number: at - 1 + reader.position().line() as usize - spanned, text: raw };
        if (spanned > 1 || record.as_slice().contains('\n')) && raw.matches('"').count() % 2 == 1 {
            return Err(line.error("a quote on this line is never closed"));
        }
        let cell = |column: usize| record.get(column).map_or("", unquoted);
        if line.is_blank() || record.iter().map(unquoted).eq(headings.iter().copied()) {
            continue;
        }
        if (columns.count..record.len()).any(|column| !cell(column).is_empty()) {
            let (found, count) = (record.len(), columns.count);
            return Err(
                line.error(format!("this row has {found} fields, but line {at} has {count}"))
            );
        }
        let (from, to) = (cell(columns.source), cell(columns.target));
        if from.is_empty() || to.is_empty() {
            let column = if from.is_empty() { &source } else { &target };
            return Err(line.error(format!("this row has nothing in the column {column}")));
        }
        // Vertices are numbered from the left, whichever end comes first.
        if columns.target < columns.source {
            names.number(&line, to)?;
        }
        let weight = weight.map(cell).filter(|weight| !weight.is_empty());
        file.add_edge(&line, names.edge(&line, from, to)?, weight)?;
        match columns.kind.map(cell) {
            Some(kind) if kind.eq_ignore_ascii_case("directed") => one_way.push(true),
            Some(kind) if ["undirected", "mutual"].iter().any(|k| kind.eq_ignore_ascii_case(k)) => {
                one_way.push(false)
            }
            _ => untyped = untyped.or(Some(line.number)),
        }
    }
    match untyped {
        _ if one_way.is_empty() => {}
        Some(line) => {
            return Err(InputError::at(
                line,
                "expected the type Directed or Undirected, as in other rows",
            ));
        }
        None => file.direct_each(&one_way),
    }
    file.names = names.into_list();
    Ok(file)
}
