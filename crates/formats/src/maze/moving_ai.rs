//! The `.map` files of the Moving AI benchmarks: `type`, `height`, `width` and `map`, then the terrain.
//!
//! `.`, `G` and `S` can be walked on. Water cannot be entered from land, so it is a wall.

use backtrail::InputError;

use super::MOST_CELLS;
use super::drawing::{Drawing, Legend};
use crate::read;
use crate::read::{Grid, Line, characters};

const LEGEND: Legend = Legend { walls: b"@OTW", has_markers: false, ink: b'*' };

/// A header line's key, in lower case, and its value.
fn entry<'a>(line: &Line<'a>) -> (String, Option<&'a str>) {
    let mut words = line.text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    (
        words.next().unwrap_or_default().chars().take(8).collect::<String>().to_lowercase(),
        words.next(),
    )
}

pub(crate) fn is_first_line(line: &Line) -> bool {
    let (key, value) = entry(line);
    key == "type" && value.is_some_and(|kind| kind.to_lowercase().contains("tile"))
}

pub(crate) fn read(text: &str) -> Result<Drawing, InputError> {
    let mut lines =
        read::lines(text).filter(|line| !line.is_blank()).skip_while(|line| !is_first_line(line));
    let mut sides = Vec::new();
    for line in lines.by_ref().skip(1) {
        let (key, value) = entry(&line);
        match (key.as_str(), value.map(str::parse::<usize>)) {
            ("map", None) => break,
            ("height" | "width", Some(Ok(side))) if sides.len() < 2 => {
                sides.push((line, key, side))
            }
            _ => return Err(line.error("expected \"height N\", \"width N\" or \"map\"")),
        }
    }

    let terrain =
        |cell: &str| cell.bytes().next().filter(|c| b".GS".contains(c) || LEGEND.walls.contains(c));
    let mut numbers = Vec::new();
    let lines = lines.inspect(|line| numbers.push(line.number));
    let grid =
        Grid::read(lines, MOST_CELLS, characters, "., G or S (free), or @, O, T or W", terrain)?;
    for (line, key, side) in sides {
        let found = if key == "height" { grid.rows } else { grid.columns };
        if found != side {
            return Err(
                line.error(format!("the {key} is given as {side}, but the map's is {found}"))
            );
        }
    }
    Drawing::new(grid, numbers, &LEGEND)
}
