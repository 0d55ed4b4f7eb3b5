//! Matrix Market files: a banner, comments, the size, and then the entries of a square matrix.
//!
//! The `coordinate` form lists entries with their row and column, from 1. The `array` form lists all
//! values, column by column. A matrix with any symmetry stores only its lower triangle.

use backtrail::InputError;

use super::file::{Direction, File, check_size, whole_number};
use super::rows::{is_comment, rows};
use super::weights::number;
use crate::read;
use crate::read::{Line, quoted};

pub(crate) fn is_banner(line: &Line) -> bool {
    let name = line.text.trim_start_matches(['%', ' ']).get(..12);
    is_comment(line.text) && name.is_some_and(|name| name.eq_ignore_ascii_case("MatrixMarket"))
}

struct Banner {
    is_dense: bool,
    /// How many numbers a value takes.
    parts: usize,
    /// How far below the diagonal the stored triangle starts, if only that is stored.
    triangle: Option<u32>,
}

impl Banner {
    fn parse(line: &Line) -> Option<Self> {
        let words = line.text.split([' ', '\t', ',', ';', '%']).filter(|word| !word.is_empty());
        let words: Vec<_> = words.skip(1).take(5).map(str::to_lowercase).collect();
        let ["matrix", form, field, symmetry] =
            words.iter().map(String::as_str).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let is_dense = ["coordinate", "array"].iter().position(|&known| known == form)? == 1;
        let parts = match field {
            "pattern" if !is_dense => 0,
            "real" | "double" | "integer" | "unsigned-integer" => 1,
            "complex" => 2,
            _ => return None,
        };
        let triangle = match symmetry {
            "general" => None,
            "symmetric" | "hermitian" => Some(0),
            "skew-symmetric" => Some(1),
            _ => return None,
        };
        Some(Self { is_dense, parts, triangle })
    }
}

pub(crate) fn read(text: &str) -> Result<File, InputError> {
    let expected =
        "expected a banner such as \"%%MatrixMarket matrix coordinate pattern symmetric\"";
    let top = read::lines(text).find(is_banner).ok_or_else(|| {
        InputError::at(1, format!("{expected}; for another kind of file, give --format"))
    })?;
    let Banner { is_dense, parts, triangle } =
        Banner::parse(&top).ok_or_else(|| top.error(expected))?;
    let mut file = File::new("Matrix Market");
    if parts == 2 || triangle == Some(1) {
        let cause = "a complex or skew-symmetric matrix gives an edge no one weight";
        file.weight_fault = Some(top.error(cause));
    }
    rows(read::lines(text).take(top.number)).for_each(|title| file.skip_title(&title.line));

    let mut rows = rows(read::lines(text).skip(top.number));
    let size = rows.next().ok_or_else(|| top.error("no size follows the banner"))?;
    let numbers = size.fields.iter().map(|word| whole_number(&size.line, word));
    let (side, columns, entries) = match numbers.collect::<Result<Vec<_>, _>>()?[..] {
        [rows, columns] if is_dense => (rows, columns, None),
        [rows, columns, entries] if !is_dense => (rows, columns, Some(entries)),
        _ if is_dense => return Err(size.line.error("expected the numbers of rows and columns")),
        _ => return Err(size.line.error("expected the numbers of rows, columns and entries")),
    };
    if side != columns {
        return Err(size
            .line
            .error(format!("a graph's matrix is square, not {side} by {columns}")));
    }
    check_size(side, entries.unwrap_or(0)).map_err(|limit| size.line.error(limit))?;
    file.number_vertices(&size.line, side)?;
    let entries = entries.unwrap_or(match triangle {
        None => side * side,
        Some(below) => side * (side + 1) / 2 - below as usize * side,
    });

    let mut places = (0..side as u32).flat_map(|column| {
        (triangle.map_or(0, |below| column + below)..side as u32).map(move |row| (row, column))
    });
    let (width, mut found) = (parts + if is_dense { 0 } else { 2 }, 0);
    for row in rows {
        let (line, fields) = (&row.line, &row.fields);
        if row.all().count() != width || fields[width - parts..].iter().any(|v| number(v).is_none())
        {
            let found = quoted(row.text);
            return Err(
                line.error(format!("expected an entry of {width} numbers, but found {found}"))
            );
        }
        found += 1;
        let edge = if is_dense {
            places.next().filter(|_| fields.iter().any(|value| number(value) != Some(0.0)))
        } else {
            Some((file.numbered(line, fields[0])?, file.numbered(line, fields[1])?))
        };
        if let Some(edge) = edge {
            file.add_edge(line, edge, fields.get(width - parts).copied())?;
        }
    }
    if found != entries {
        return Err(size
            .line
            .error(format!("{entries} entries are announced, but {found} follow")));
    }
    match triangle {
        Some(_) => file.direction = Direction::Undirected,
        None => file.direct_as_matrix(),
    }
    Ok(file)
}
