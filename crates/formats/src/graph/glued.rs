//! Weights that are set off in another way than the names are, and so would be read as part of one.

use backtrail::InputError;
use foldhash::HashSet;

use super::file::File;
use super::weights::{is_quantity, number};
use crate::read::quoted;

/// The name in `B 4`, `B=4`, `B(4)` or `B:`.
fn stem(name: &str) -> Option<&str> {
    let marks = [' ', '=', ':', '(', '['];
    let (stem, rest) = name.trim_end_matches([')', ']']).rsplit_once(marks)?;
    (rest.is_empty() || is_quantity(rest)).then(|| stem.trim_end_matches(marks))
}

/// Refuses a list in which every edge ends at another vertex's name and a number, as `A,B 4` does, or
/// leads from a pair of names to a number, as `(A,B) 4` does.
pub(crate) fn check(file: &File) -> Result<(), InputError> {
    let edges = || file.edges.iter().map(|&(a, b)| [a, b].map(|it| &file.names[it as usize][..]));
    let Some([from, to]) = edges().next() else { return Ok(()) };
    let is_pair = |name: &str| name.starts_with(['(', '[', '{']) && name.matches(',').count() == 1;
    let found = if edges().all(|[_, to]| stem(to).is_some()) {
        let starts: HashSet<_> = edges().map(|[from, _]| from).collect();
        let is_shared = edges().filter_map(|[_, to]| stem(to)).any(|it| starts.contains(it));
        is_shared.then(|| format!("{} may be a vertex and its edge's weight", quoted(to)))
    } else {
        let are_pairs = edges().all(|[from, to]| is_pair(from) && number(to).is_some());
        are_pairs.then(|| format!("{} may be an edge, and {to} its weight", quoted(from)))
    };
    let format = if file.kind == "arrows" { "arrows" } else { "edges" };
    found.map_or(Ok(()), |cause| {
        let advice = format!("write each edge as in A B 4, or give --format {format} for a name");
        Err(InputError::at(file.line_of(0), format!("{cause}; {advice}")))
    })
}
