//! What spreadsheets and other programs call the columns of a table of edges.

/// The names of the two ends, the most telling first.
const ENDS: [[&[&str]; 2]; 6] = [
    [&["source"], &["target"]],
    [&["from"], &["to"]],
    [&["src", "origin"], &["dst", "dest", "destination"]],
    [&["node1", "vertex1"], &["node2", "vertex2"]],
    [&["u"], &["v"]],
    [&["start"], &["end"]],
];
const WEIGHTS: [&str; 6] = ["weight", "cost", "length", "distance", "value", "w"];

/// The rank in [`ENDS`], and whether it is the second end. `FromNodeId` is as `from`.
fn end(heading: &str) -> Option<(usize, bool)> {
    let heading = heading.to_lowercase();
    let stem = ["id", "name", "node", "vertex"].iter().fold(&heading[..], |stem, suffix| {
        let shorter = stem.strip_suffix(suffix).filter(|shorter| shorter.len() > 1);
        shorter.map_or(stem, |shorter| shorter.trim_end_matches([' ', '_', '.', '-']))
    });
    let rank = ENDS.iter().position(|ends| ends.iter().any(|names| names.contains(&stem)))?;
    Some((rank, ENDS[rank][1].contains(&stem)))
}

pub(crate) fn is_end(heading: &str) -> bool {
    end(heading).is_some()
}

pub(crate) fn is_weight(heading: &str) -> bool {
    WEIGHTS.iter().any(|name| heading.eq_ignore_ascii_case(name))
}

pub(crate) fn is_coordinate(heading: &str) -> bool {
    let names = ["x", "y", "lat", "latitude", "lon", "long", "lng", "longitude"];
    names.iter().any(|name| heading.eq_ignore_ascii_case(name))
}

/// Whether it heads numbers that say when, and are neither vertices nor weights.
pub(crate) fn is_date(heading: &str) -> bool {
    let names = ["year", "month", "date", "timestamp", "season"];
    names.iter().any(|name| heading.eq_ignore_ascii_case(name))
}

/// Whether it heads the row numbers that a data frame writes.
pub(crate) fn is_index(heading: &str) -> bool {
    matches!(&heading.to_lowercase()[..], "" | "index" | "unnamed: 0")
}

/// Whether it heads what may be the number of an edge, or may be a vertex.
pub(crate) fn is_identifier(heading: &str) -> bool {
    let names = ["id", "no", "no.", "nr", "row", "key", "edge", "edgeid", "edge_id", "edge id"];
    names.iter().any(|name| heading.eq_ignore_ascii_case(name))
}

/// The columns of the source and the target, if the headings name them, or name the only other one.
pub(crate) fn ends(headings: &[&str]) -> Option<(usize, usize)> {
    // A single letter is as likely to be a vertex.
    let weighs = |heading: &str| heading.len() > 1 && is_weight(heading);
    let is_other =
        |heading: &str| !(is_weight(heading) || is_index(heading) || is_identifier(heading));
    named_ends(headings).or(match *headings {
        [weight, a, b] if weighs(weight) && is_other(a) && is_other(b) => Some((1, 2)),
        [a, weight, b] if weighs(weight) && is_other(a) && is_other(b) => Some((0, 2)),
        _ => None,
    })
}

fn named_ends(headings: &[&str]) -> Option<(usize, usize)> {
    let named = |second: bool| -> Vec<(usize, usize)> {
        let ends = headings.iter().enumerate().filter_map(|(at, name)| Some((at, end(name)?)));
        ends.filter(|(_, end)| end.1 == second).map(|(at, (rank, _))| (at, rank)).collect()
    };
    let (sources, targets) = (named(false), named(true));
    let pairs =
        sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)));
    let (&(source, rank), &(target, _)) =
        pairs.min_by_key(|(source, target)| (source.1 != target.1, source.1))?;
    // After other columns, a start and an end are as likely to be times.
    let is_first = headings[..source.min(target)].iter().all(|h| is_index(h) || is_identifier(h));
    (rank + 1 < ENDS.len() || is_first).then_some((source, target))
}
