//! Adjacency matrices. Their vertices count from 0, unless the rows or the columns have labels.

use backtrail::InputError;

use super::file::{File, MOST_TITLES};
use super::names::Names;
use super::rows::{Row, unescaped};
use super::weights::number;
use super::{header, totals};
use crate::read::quoted;

/// No larger matrix fits in an input.
const LONGEST_SIDE: usize = 1 << 14;

/// A square of rows at the end of a file.
pub(crate) struct Matrix<'a> {
    titles: Vec<Row<'a>>,
    columns: Option<Vec<&'a str>>,
    rows: Vec<Row<'a>>,
    /// Whether each row starts with its label.
    has_labels: bool,
}

fn width(row: &Row) -> usize {
    row.all().take(LONGEST_SIDE + 2).count()
}

fn is_numbers(row: &Row) -> bool {
    row.all().all(|field| number(field).is_some())
}

impl<'a> Matrix<'a> {
    /// The matrix, if the rows have the shape of one.
    pub(crate) fn find(rows: impl Iterator<Item = Row<'a>> + Clone) -> Option<Self> {
        // Titles, the size and the labels of the columns.
        let most_above = MOST_TITLES + 2;
        let width = width(&rows.clone().take(most_above + 1).last()?);
        let all: Vec<_> = rows.take(width + most_above + 1).collect();
        [true, false].into_iter().find_map(|has_labels| {
            let side = width - usize::from(has_labels);
            let (above, rows) = all.split_at(all.len().checked_sub(side)?);
            let is_square = rows.iter().all(|row| self::width(row) == width);
            (side > 0 && above.len() <= most_above && is_square).then_some(())?;
            Self::below(above, rows, has_labels)
        })
    }

    fn below(mut above: &[Row<'a>], rows: &[Row<'a>], has_labels: bool) -> Option<Self> {
        let side = rows.len();
        let size = side.to_string();
        let is_size = |row: &Row| row.fields.len() <= 2 && row.fields.iter().all(|f| *f == size);
        let labels = above.last().filter(|row| {
            let has_corner = has_labels && number(row.fields[0]).is_none();
            let fits = width(row) == side || (has_corner && width(row) == side + 1);
            fits && row.separator == rows[0].separator && !is_size(row)
        });
        let columns: Option<Vec<_>> = labels.map(|row| row.all().skip(width(row) - side).collect());
        let row_labels = || rows.iter().map(|row| row.fields[0]);
        let fits = match (labels, &columns) {
            (_, Some(columns)) if has_labels => row_labels().eq(columns.iter().copied()),
            (Some(row), Some(columns)) => {
                let counts_from = |first| {
                    columns.iter().zip(first..).all(|(c, n)| c.parse() == Ok::<usize, _>(n))
                };
                header::ends(columns).is_none()
                    && (!is_numbers(row) || counts_from(0) || counts_from(1))
            }
            _ => !has_labels || row_labels().all(|label| number(label).is_none()),
        };
        above = &above[..above.len() - usize::from(labels.is_some())];
        let titles: Vec<_> = above.iter().filter(|row| !is_size(row)).cloned().collect();
        (fits && titles.iter().all(|title| title.has_word() && !title.has_data())).then(|| Self {
            titles,
            columns,
            rows: rows.to_vec(),
            has_labels,
        })
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rows[row].all().skip(self.has_labels.into())
    }

    /// Whether the entries show it to be a matrix: all are 0 or 1, or those of the diagonal are 0.
    /// Three rows of three could still be edges with weights, and that is an error.
    pub(crate) fn is_evident(&self) -> Result<bool, InputError> {
        let side = self.rows.len();
        let is_labelled_twice = self.has_labels && self.columns.is_some();
        let is_binary = || {
            (0..side)
                .all(|row| self.entries(row).all(|entry| matches!(number(entry), Some(0.0 | 1.0))))
        };
        let has_no_loops =
            || (0..side).all(|at| self.entries(at).nth(at).and_then(number) == Some(0.0));
        let is_likely = is_binary() || has_no_loops();
        match side {
            ..3 => Ok(is_labelled_twice && is_likely),
            3 if !self.has_labels && is_likely => Err(self.rows[0].line.error(
                "this may be an adjacency matrix, or three edges with weights; give --format matrix \
                 or --format edges",
            )),
            _ => Ok(is_labelled_twice || is_likely),
        }
    }

    /// A negative entry often stands for no edge, so it is a weight only if the format `is_sure`.
    pub(crate) fn read(&self, is_sure: bool) -> Result<File, InputError> {
        let (mut file, mut names) = (File::new("adjacency matrix"), Names::default());
        self.titles.iter().for_each(|title| file.skip_title(&title.line));
        let (mut has_zero, mut has_infinity) = (false, false);
        for (from, row) in self.rows.iter().enumerate() {
            let (line, counted) = (&row.line, from.to_string());
            let label = self.has_labels.then(|| row.fields[0]);
            let name =
                label.or(self.columns.as_ref().map(|columns| columns[from])).unwrap_or(&counted);
            if names.number(line, &unescaped(name))? as usize != from {
                return Err(line.error(format!("two rows are called {}", quoted(name))));
            }
            if !is_sure && from + 1 == self.rows.len() && totals::is_label(name) {
                return Err(line.error(
                    "this row and its column may hold totals; take them out, or give --format matrix",
                ));
            }
            for (to, entry) in self.entries(from).enumerate() {
                let fault =
                    |cause| line.error(format!("entry {} is {}; {cause}", to + 1, quoted(entry)));
                match number(entry).filter(|value| !value.is_nan()) {
                    None => return Err(fault("expected a number, with 0 for no edge")),
                    Some(0.0) if from == to || has_zero => {}
                    Some(0.0) => {
                        has_zero = true;
                        let remark = format!("line {}: 0 is taken as no edge", line.number);
                        file.weight_remark = Some(remark);
                    }
                    Some(f64::INFINITY) => has_infinity |= from != to,
                    Some(..0.0) if !is_sure => {
                        return Err(fault(
                            "write 0 for no edge, or give --format matrix if it is a weight",
                        ));
                    }
                    Some(_) => file.add_edge(line, (from as u32, to as u32), Some(entry))?,
                }
                if has_zero && has_infinity {
                    return Err(fault(
                        "beside infinity, 0 may be no edge or a weight; use just one of them",
                    ));
                }
            }
        }
        file.direct_as_matrix();
        file.names = names.into_list();
        Ok(file)
    }
}
