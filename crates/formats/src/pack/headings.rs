//! Sizes and names in a drawing, whose digits and letters would be taken for cells.

use backtrail::InputError;

use super::drawing::is_cell;
use crate::read::{Line, quoted};

/// Refuses a size above the drawing, or a name above most of its pieces, where the rest is in plain marks.
pub(super) fn refuse(lines: &[Line]) -> Result<(), InputError> {
    let is_in =
        |line: &Line, symbols: &str| line.text.chars().all(|c| !is_cell(c) || symbols.contains(c));
    let is_headed = |block: &&&[Line]| {
        let is_heading =
            |marks| !is_in(&block[0], marks) && block[1..].iter().all(|it| is_in(it, marks));
        block.len() > 1 && ["#", "X", "x"].into_iter().any(is_heading)
    };
    let blocks: Vec<_> = lines.split(Line::is_blank).filter(|block| !block.is_empty()).collect();
    let [first, later @ ..] = &blocks[..] else { return Ok(()) };
    let rest = || first[1..].iter().chain(later.iter().copied().flatten());
    let numbers = first[0].text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    let numbers: Vec<usize> = numbers.filter_map(|it| it.parse().ok()).collect();
    let is_numeric =
        is_in(&first[0], "0123456789xX") && !first[0].text.contains('.') && !numbers.is_empty();
    let gives_rows =
        numbers.len() <= 3 && numbers.contains(&(first.len() - 1)) && !is_in(&first[0], "01");
    let is_size = match rest().next() {
        None => {
            // A piece in a digit repeats it, as in 11 22.
            let is_varied =
                |it: &usize| it.to_string().as_bytes().windows(2).any(|two| two[0] != two[1]);
            let is_parted = first[0].text.contains(['x', 'X'])
                || numbers.iter().any(|it| *it < 100 && is_varied(it));
            matches!(numbers.len(), 2 | 3) && is_parted
        }
        Some(_) => {
            rest().all(|it| is_in(it, "#Xx")) || (gives_rows && rest().all(|it| is_in(it, "01")))
        }
    };
    let named: Vec<_> = later.iter().filter(is_headed).collect();
    let line = match named.first() {
        _ if is_numeric && is_size => first[0],
        Some(block) if 2 * named.len() > later.len() => block[0],
        _ => return Ok(()),
    };
    let why = "looks like a size or a name, but letters and digits are cells; a file holds only the drawing";
    Err(line.error(format!("{} {why}", quoted(line.text.trim()))))
}
