//! The line `n m`, or `n`, with which an edge list may announce its vertices and edges.

use std::iter::Peekable;

use backtrail::InputError;

use super::GraphFormat;
use super::file::{File, check_size};
use super::rows::Row;

#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    line: usize,
    vertices: usize,
    edges: Option<usize>,
}

impl Sizes {
    fn of(row: &Row) -> Option<Self> {
        let (vertices, edges) = match row.fields[..] {
            [n] => (n.parse().ok()?, None),
            [n, m] => (n.parse().ok()?, Some(m.parse().ok()?)),
            _ => return None,
        };
        Some(Self { line: row.line.number, vertices, edges })
    }

    /// Takes the first row if `format` says that it gives the sizes, or if it cannot be an edge.
    pub(crate) fn take<'a>(
        rows: &mut Peekable<impl Iterator<Item = Row<'a>> + Clone>,
        format: Option<GraphFormat>,
    ) -> Result<Option<Self>, InputError> {
        let mut ahead = rows.clone();
        let Some(first) = ahead.next() else { return Ok(None) };
        let is_unlike = |sizes: &Self| {
            ahead.next().is_some_and(|next| match sizes.edges {
                Some(edges) => next.has_data() && ahead.count() + 1 == edges,
                None => next.is_edge(),
            })
        };
        let sizes = match format {
            Some(GraphFormat::Counted) => Some(Self::of(&first).ok_or_else(|| {
                first.line.error("expected \"n m\", the numbers of vertices and of edges")
            })?),
            Some(_) => None,
            None => Self::of(&first).filter(is_unlike),
        };
        rows.next_if(|_| sizes.is_some());
        Ok(sizes)
    }

    /// Checks the graph against the sizes, if there are any, and adds the vertices that are on no edge.
    pub(crate) fn apply(sizes: Option<Self>, mut file: File) -> Result<File, InputError> {
        let Some(Self { line, vertices, edges }) = sizes else { return Ok(file) };
        let fault = |message: String| InputError::at(line, message);
        check_size(vertices, 0).map_err(fault)?;
        if let Some(edges) = edges.filter(|&edges| edges != file.edges.len()) {
            return Err(fault(format!(
                "{edges} edges are announced, but {} follow",
                file.edges.len()
            )));
        }
        file.kind = "counted edge list";
        let named = file.names.len();
        if named == vertices {
            return Ok(file);
        } else if edges.is_none() && vertices == file.edges.len() {
            return Err(fault(format!(
                "{vertices} may be the number of edges or of vertices; give both, as \"n m\", or neither"
            )));
        }
        let first = usize::from(!file.names.iter().any(|name| name == "0"));
        let mut is_named = vec![false; vertices];
        for name in &file.names {
            let place = name.parse::<usize>().ok().and_then(|number| number.checked_sub(first));
            match place.and_then(|place| is_named.get_mut(place)) {
                Some(is_named @ false) => *is_named = true,
                _ => {
                    return Err(fault(format!(
                        "{vertices} vertices are announced, but the edges name {named}, which are not \
                         numbered to match"
                    )));
                }
            }
        }
        let on_no_edge = vertices - named;
        file.remarks.push(format!(
            "line {line}: the edges leave out {on_no_edge} of these {vertices} vertices"
        ));
        let lone = (0..vertices).filter(|&place| !is_named[place]);
        file.names.extend(lone.map(|place| (first + place).to_string()));
        Ok(file)
    }

    /// Refuses a `first` edge that would be right as the sizes of the rest, or nearly.
    pub(crate) fn question(first: &Row, file: &File) -> Result<(), InputError> {
        let Some(Self { vertices, edges: Some(edges), .. }) = Self::of(first) else {
            return Ok(());
        };
        let rest = &file.edges[1..];
        let mut is_used = vec![false; file.names.len()];
        rest.iter().flat_map(|&(from, to)| [from, to]).for_each(|end| is_used[end as usize] = true);
        let used = || file.names.iter().zip(&is_used).filter(|(_, is_used)| **is_used);
        let count = used().count();
        if count == 0 || count > vertices {
            return Ok(());
        }
        let highest = used()
            .map(|(name, _)| name.parse::<usize>().ok())
            .try_fold(0, |most, n| Some(n?.max(most)));
        let is_full = count == vertices;
        if edges == rest.len() && (is_full || highest.is_some_and(|highest| highest <= vertices)) {
            return Err(first.line.error(format!(
                "this may be an edge, or say that there are {vertices} vertices and {edges} edges; \
                 give --format edges or --format counted"
            )));
        }
        if is_full && !is_used[file.edges[0].1 as usize] && edges >= rest.len() / 2 {
            return Err(first.line.error(format!(
                "this may say that there are {vertices} vertices and {edges} edges, though {} follow; \
                 mend it, or give --format edges if it is an edge",
                rest.len()
            )));
        }
        Ok(())
    }
}
