//! Whole numbers that were saved as floats, as NumPy and pandas save them: `5.0` and `5.000e+00`.

use std::borrow::Cow;

const SEPARATORS: [char; 6] = [' ', '\t', ',', ';', '\r', '\n'];

fn whole(cell: &str) -> Option<u8> {
    let (before, after) = cell.split_once('.')?;
    let is_float = (1..=2).contains(&before.len()) && (after == "0" || after.contains("e+"));
    let number: f64 = cell.parse().ok().filter(|_| is_float)?;
    (f64::from(number as u8) == number).then_some(number as u8)
}

/// The text with each cell that is a small whole float written as an integer.
pub fn without_floats(text: &str) -> Cow<'_, str> {
    if !text.contains(".0") && !text.contains("e+") {
        return text.into();
    }
    let respelled = text.split_inclusive(SEPARATORS).map(|field| {
        let cell = field.trim_end_matches(SEPARATORS);
        whole(cell).map_or(Cow::from(field), |it| format!("{it}{}", &field[cell.len()..]).into())
    });
    respelled.collect::<String>().into()
}
