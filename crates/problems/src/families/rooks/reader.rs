//! Boards of `#` and `.`: one alone, or a batch in which each follows a line `n k`.

use std::sync::Arc;

use backtrail::InputError;
use backtrail_formats::read;
use backtrail_formats::read::{Grid, Line, Size, characters, counted, skip_title};

use super::{LONGEST_SIDE, Rooks};
use crate::Instance;

const MOST_BOARDS: usize = 1_000_000;
/// A longer line is not split up to see whether it is `n k`.
const LONGEST_HEADER: usize = 1 << 16;

/// Reads one board, on which `k` rooks are to stand.
///
/// ```
/// # use backtrail_problems::{Job, rooks};
/// let diagonal = rooks::board("#.\n.#", 1)?;
/// assert_eq!(diagonal.count(&Job::new(&backtrail::Run::new()))?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn board(text: &str, k: usize) -> Result<Instance, InputError> {
    let text = &*read::without_labels(text, |_, _| true);
    let mut lines = read::lines(text).peekable();
    let remarks = skip_title(&mut lines, in_board);
    read::check_titles(text, lines.peek())?;
    if let Some(line) = lines.peek().filter(|line| header(line).is_some()) {
        return Err(line.error("this is a batch, which gives k for each board; leave out --k"));
    }
    let rooks = rooks(lines, k)?;
    let usable = rooks.usable.iter().map(|row| row.count_ones() as usize).sum();
    let reading =
        format!("board, {}, {}", rooks.size, counted(usable, "usable square", "usable squares"));
    Ok(Instance::new(rooks).with_remarks(remarks).with_reading(reading))
}

/// Reads boards that each follow a line `n k`, up to `-1 -1` or the end.
pub fn batch(text: &str) -> Result<Vec<Instance>, InputError> {
    let mut lines = read::lines(text).filter(|line| !line.is_blank()).peekable();
    let mut remarks = skip_title(&mut lines, in_board);
    if lines.peek().is_none() {
        return Err(InputError::new("the input holds no board"));
    }
    let mut boards = Vec::new();
    while let Some(line) = lines.next() {
        let (n, k) = match header(&line) {
            Some((-1, -1)) => break,
            Some((n @ 1.., k @ 0..)) => {
                [n, k].map(|it| usize::try_from(it).unwrap_or(usize::MAX)).into()
            }
            Some(_) => return Err(line.error("in \"n k\", n must be at least 1 and k at least 0")),
            None if boards.is_empty() => {
                return Err(line.error("expected \"n k\"; for a single board, give --k"));
            }
            None => return Err(line.error("expected \"n k\" or \"-1 -1\" after the board above")),
        };
        if boards.len() == MOST_BOARDS {
            return Err(line.error(format!("there are over {MOST_BOARDS} boards")));
        } else if n > LONGEST_SIDE {
            return Err(line.error(format!("n is {n}; a side may be at most {LONGEST_SIDE}")));
        }
        let rows: Vec<_> =
            std::iter::from_fn(|| lines.next_if(|line| header(line).is_none())).take(n).collect();
        if rows.is_empty() {
            return Err(line.error("no board follows this line"));
        }
        let rooks = rooks(rows.into_iter(), k)?;
        if rooks.size != (Size { rows: n, columns: n }) {
            let size = rooks.size;
            return Err(line.error(format!("a {n}x{n} board is announced, but {size} follows")));
        }
        boards.push(Instance::new(rooks).with_remarks(std::mem::take(&mut remarks)));
    }
    if let Some(line) = lines.next() {
        return Err(line.error("there is more after the closing \"-1 -1\""));
    }
    let reading: Arc<str> = format!("batch, {}", counted(boards.len(), "board", "boards")).into();
    Ok(boards.into_iter().map(|board| board.with_reading(reading.clone())).collect())
}

fn in_board(c: char) -> bool {
    matches!(c, '#' | '.')
}

fn header(line: &Line) -> Option<(i64, i64)> {
    if line.text.len() > LONGEST_HEADER {
        return None;
    }
    match read::fields(line.text)[..] {
        [n, k] if line.text.trim().len() > 2 => Some((n.parse().ok()?, k.parse().ok()?)),
        _ => None,
    }
}

fn rooks<'a>(lines: impl Iterator<Item = Line<'a>>, k: usize) -> Result<Rooks, InputError> {
    let parse = |cell: &str| matches!(cell, "#" | ".").then_some(cell == "#");
    let expected = "# (usable) or . (not)";
    let grid = Grid::read(lines, LONGEST_SIDE * LONGEST_SIDE, characters, expected, parse)?;
    let size = Size { rows: grid.rows, columns: grid.columns };
    if size.rows.max(size.columns) > LONGEST_SIDE {
        let limit = format!("a side may be at most {LONGEST_SIDE}");
        return Err(InputError::new(format!("the board is {size}; {limit}")));
    }
    let mask = |row: &[bool]| row.iter().rev().fold(0, |mask, &cell| mask << 1 | u128::from(cell));
    Ok(Rooks { size, usable: grid.cells.chunks(size.columns).map(mask).collect(), k })
}
