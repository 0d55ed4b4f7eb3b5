//! TSPLIB's files for Hamiltonian cycles and travelling salesmen: lines of `KEYWORD : value`, and then
//! sections of numbers.
//!
//! An `EDGE_LIST` is pairs of vertices, from 1, up to a -1. An `ADJ_LIST` is lists that each hold a
//! vertex, its neighbours and a -1, up to one more -1. A salesman's graph is complete unless it has either.

mod distances;

use std::iter::Peekable;

use backtrail::InputError;

use self::distances::{Listed, Metric, Point};
use super::file::{Direction, File, check_size, whole_number};
use super::rows::is_comment;
use super::weights::number;
use crate::read;
use crate::read::{Line, quoted};

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | ':')
}

/// The keyword in capitals, and the value.
fn entry<'a>(line: &Line<'a>) -> (String, &'a str) {
    let text = line.text.trim_matches(is_gap);
    let (key, value) = text.split_once(is_gap).unwrap_or((text, ""));
    (key.chars().take(40).collect::<String>().to_uppercase(), value.trim_matches(is_gap))
}

pub(super) fn is_tsplib(top: &[Line]) -> bool {
    let has = |wanted: fn(&str) -> bool| top.iter().any(|line| wanted(&entry(line).0));
    has(|key| key == "DIMENSION") && has(|key| key.ends_with("_SECTION"))
}

fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
    line.text.split(is_gap).filter(|word| !word.is_empty())
}

/// The lines up to the next keyword.
fn section<'a>(
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
) -> impl Iterator<Item = Line<'a>> {
    let is_data = |line: &Line| !line.text.trim_matches(is_gap).starts_with(char::is_alphabetic);
    std::iter::from_fn(move || lines.next_if(is_data))
}

pub(super) fn read(text: &str) -> Result<File, InputError> {
    let mut file = File::new("TSPLIB");
    let lines = read::lines(text).filter(|line| !line.is_blank() && !is_comment(line.text));
    let mut lines = lines.peekable();
    let (mut has_lists, mut has_edges, mut has_data) = (false, false, false);
    let (mut is_asymmetric, mut metric, mut listed, mut cities) = (false, None, None, None);
    while let Some(line) = lines.next() {
        let (key, value) = entry(&line);
        let word = value.split(is_gap).next().unwrap_or_default().to_uppercase();
        let unknown = |known: &str| Err(line.error(format!("{known}, not {}", quoted(value))));
        let is_sized = !file.names.is_empty();
        match (&key[..], &word[..]) {
            ("EOF" | "-1", _) if has_data => {}
            ("NAME" | "COMMENT" | "NODE_COORD_TYPE" | "DISPLAY_DATA_TYPE", _) => {}
            ("TYPE", "HCP" | "HPP" | "TSP" | "ATSP") => is_asymmetric = word == "ATSP",
            ("TYPE", _) => return unknown("TSPLIB's types TSP, ATSP and HCP are read"),
            ("DIMENSION", _) if !has_data => {
                file.number_vertices(&line, whole_number(&line, value)?)?
            }
            ("EDGE_WEIGHT_TYPE", "EXPLICIT") | ("EDGE_WEIGHT_FORMAT", "FUNCTION") => {}
            ("EDGE_WEIGHT_TYPE", _) if !has_data => match Metric::named(&word) {
                None => {
                    return unknown(
                        "distances are EXPLICIT, ATT, GEO, CEIL_2D, or EUC, MAN or MAX in 2D or 3D",
                    );
                }
                known => metric = known,
            },
            ("EDGE_WEIGHT_FORMAT", _) => match Listed::named(&word) {
                None => return unknown("expected FULL_MATRIX or a triangle such as UPPER_ROW"),
                known => listed = known,
            },
            ("EDGE_DATA_FORMAT", "EDGE_LIST" | "ADJ_LIST") => has_lists = word == "ADJ_LIST",
            ("EDGE_DATA_SECTION", _) if is_sized && !has_edges => {
                read_edges(&line, &mut lines, has_lists, &mut file)?;
                (has_edges, has_data) = (true, true);
            }
            ("EDGE_WEIGHT_SECTION", _) if is_sized && !has_edges && metric.is_none() => {
                let listed =
                    listed.ok_or_else(|| line.error("EDGE_WEIGHT_FORMAT must come before this"))?;
                read_matrix(&line, section(&mut lines), listed, &mut file)?;
                (has_edges, has_data) = (true, true);
            }
            ("NODE_COORD_SECTION", _) if is_sized && cities.is_none() && metric.is_some() => {
                let dimensions = metric.map_or(2, |metric: Metric| metric.dimensions);
                cities = Some((line, read_cities(&line, section(&mut lines), dimensions, &file)?));
                has_data = true;
            }
            ("NODE_COORD_SECTION", _) if is_sized && metric.is_none() && listed.is_none() => {
                return Err(line.error("EDGE_WEIGHT_TYPE must come before this, such as EUC_2D"));
            }
            ("NODE_COORD_SECTION", _) if listed.is_some() => section(&mut lines).for_each(drop),
            ("DISPLAY_DATA_SECTION", _) => section(&mut lines).for_each(drop),
            ("FIXED_EDGES" | "FIXED_EDGES_SECTION", _) => {
                return Err(line.error(
                    "fixed edges cannot be required of a route; remove this section to do without them",
                ));
            }
            _ if !is_sized && !key.contains('_') => file.skip_title(&line),
            _ => {
                return Err(line.error(format!(
                    "expected DIMENSION and the formats, and then each section once, but found {}",
                    quoted(line.text.trim())
                )));
            }
        }
    }
    if let (Some((line, cities)), Some(metric)) = (cities, metric) {
        if !has_edges {
            let side = cities.len();
            check_size(0, side * (side - 1) / 2).map_err(|limit| line.error(limit))?;
            let pairs = Listed::Upper { diagonal: false }.places(side as u32);
            pairs.into_iter().try_for_each(|edge| file.add_edge(&line, edge, None))?;
            file.direction = Direction::Undirected;
        }
        measure(&line, &cities, metric, &mut file)?;
    } else if !has_edges {
        return Err(InputError::new(
            "the file has no NODE_COORD_SECTION, EDGE_WEIGHT_SECTION or EDGE_DATA_SECTION",
        ));
    }
    file.is_mirrored |= has_lists;
    file.states_objective = file.weights.iter().next().is_some();
    if is_asymmetric && (listed == Some(Listed::Full) || file.direction == Direction::Unstated) {
        (file.direction, file.direction_remark) = (Direction::Directed, None);
    }
    Ok(file)
}

fn read_cities<'a>(
    section: &Line,
    lines: impl Iterator<Item = Line<'a>>,
    dimensions: usize,
    file: &File,
) -> Result<Vec<Point>, InputError> {
    let mut cities = vec![None; file.names.len()];
    for line in lines.filter(|line| line.text.trim() != "-1") {
        let (mut words, mut point) = (words(&line), [0.0; 3]);
        let city = file.numbered(&line, words.next().unwrap_or_default())?;
        let fault = || line.error(format!("expected a city's number and {dimensions} coordinates"));
        for coordinate in &mut point[..dimensions] {
            *coordinate =
                words.next().and_then(number).filter(|it| it.is_finite()).ok_or_else(fault)?;
        }
        if words.next().is_some() {
            return Err(fault());
        } else if cities[city as usize].replace(point).is_some() {
            return Err(line.error(format!("city {} is given twice", city + 1)));
        }
    }
    let missing = |city| section.error(format!("this section leaves out city {city}"));
    (1..).zip(cities).map(|(city, point)| point.ok_or_else(|| missing(city))).collect()
}

/// Gives each edge the distance between its ends.
fn measure(
    line: &Line,
    cities: &[Point],
    metric: Metric,
    file: &mut File,
) -> Result<(), InputError> {
    let mut digits = itoa::Buffer::new();
    for (edge, &(from, to)) in file.edges.iter().enumerate() {
        let distance = (metric.distance)(cities[from as usize], cities[to as usize]);
        if !(0.0..1e15).contains(&distance) {
            return Err(line.error("these cities are too far apart for exact distances"));
        }
        file.weights.push(edge, digits.format(distance as u64));
    }
    Ok(())
}

/// Every entry off the diagonal is an edge, even if it is 0.
fn read_matrix<'a>(
    section: &Line,
    lines: impl Iterator<Item = Line<'a>>,
    listed: Listed,
    file: &mut File,
) -> Result<(), InputError> {
    let mut places = listed.places(file.names.len() as u32);
    for line in lines {
        for word in words(&line) {
            let too_many =
                || line.error("there are more weights than DIMENSION and the format allow");
            let (from, to) = places.next().ok_or_else(too_many)?;
            if number(word).is_none() {
                return Err(line.error(format!("the weight {} is not a number", quoted(word))));
            } else if from != to {
                file.add_edge(&line, (from, to), Some(word))?;
            }
        }
    }
    if let Some((row, _)) = places.next() {
        return Err(section.error(format!("these weights end in row {}, too soon", row + 1)));
    }
    match listed {
        Listed::Full => file.direct_as_matrix(),
        _ => file.direction = Direction::Undirected,
    }
    Ok(())
}

fn read_edges<'a>(
    section: &Line,
    lines: &mut impl Iterator<Item = Line<'a>>,
    has_lists: bool,
    file: &mut File,
) -> Result<(), InputError> {
    let mut from = None;
    for line in lines {
        let mut words = words(&line);
        if !has_lists && words.clone().count() != 2 && !["-1", "EOF"].contains(&&entry(&line).0[..])
        {
            return Err(line.error("expected the two vertices of an edge, or -1"));
        }
        while let Some(word) = words.next() {
            let is_end = word == "-1" || word.eq_ignore_ascii_case("EOF");
            match from {
                None if is_end && words.next().is_none() => return Ok(()),
                None => from = Some(file.numbered(&line, word)?),
                Some(_) if has_lists && word == "-1" => from = None,
                Some(from) => file.add_edge(&line, (from, file.numbered(&line, word)?), None)?,
            }
        }
        if !has_lists {
            from = None;
        }
    }
    Err(section.error("this section does not end with -1, so the file may be cut short"))
}
