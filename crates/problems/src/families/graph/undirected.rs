//! An undirected graph from a file, a grid or a list of edges, for the families that are no routes.

use std::borrow::Cow;

use super::edges::Edges;
use super::exact::ExactWeights;
use super::file::{Direction, check_size};
use super::{GraphFormat, names, reader};
use crate::family::Decimal;
use crate::graph::Graph;
use crate::read::counted;
use crate::{Cell, InputError, Instance, Size};

/// How a graph's file is to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What the text is, where that cannot be told.
    pub format: Option<GraphFormat>,
    /// What the file's [extension](GraphFormat::of_path) says. Unlike `format`, it settles no doubt.
    pub extension: Option<GraphFormat>,
    /// Whether every edge must have a weight. Otherwise weights are ignored.
    pub weights: bool,
    /// Whether one-way edges are taken to lead both ways. Otherwise they are refused.
    pub undirected: bool,
}

/// An undirected graph whose vertices have names, without loops or repeated edges.
///
/// ```
/// use backtrail_problems::paths::{NamedGraph, ReadOptions};
///
/// let graph = NamedGraph::read("a b\nb c\nc b", &ReadOptions::default())?;
/// assert_eq!(graph.names(), ["a", "b", "c"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NamedGraph {
    pub(crate) names: Vec<String>,
    /// In the order, and the direction, in which they first appear.
    pub(crate) edges: Vec<(u32, u32)>,
    pub(crate) weights: Option<ExactWeights>,
    /// A grid's vertices are numbered in reading order.
    pub(crate) grid: Option<Size>,
    pub(crate) remarks: Vec<String>,
    /// The remark on an edge that is given twice, for a family to which that could matter.
    pub(crate) repeat_remark: Option<String>,
    kind: &'static str,
}

impl NamedGraph {
    /// Reads a graph in any [`GraphFormat`].
    pub fn read(text: &str, options: &ReadOptions) -> Result<Self, InputError> {
        let mut file = reader::read(text, options)?;
        if let Some(doubt) = file.doubt.take() {
            return Err(doubt);
        }
        if !options.undirected && file.direction == Direction::Directed && !file.is_symmetric() {
            return Err(InputError::new(
                "this graph is directed; give --undirected to take each edge both ways, or for a round \
                 trip with one-way distances, use circuit in a model",
            ));
        }
        if file.ends.is_some() || file.max_length.is_some() {
            file.remarks.push("ignored the \"t\" and \"l\" lines, which ask for routes".into());
        }
        let mut graph = Self::simple(file.kind, Edges::of_file(&mut file, options.weights)?)?;
        graph.remarks.splice(..0, file.remarks);
        Ok(graph)
    }

    /// The grid whose vertices are named `R,C`, from 0, each joined to the four beside it.
    pub fn grid(size: Size) -> Result<Self, InputError> {
        let Size { rows, columns } = size;
        check_size(rows.saturating_mul(columns), 0).map_err(InputError::new)?;
        if rows == 0 || columns == 0 {
            return Err(InputError::new("a grid needs a row and a column"));
        }
        let cells = 0..rows * columns;
        let names = cells.clone().map(|cell| size.cell(cell).to_string()).collect();
        let onwards = |cell: usize| {
            let right = (cell % columns + 1 < columns).then_some(cell + 1);
            let below = Some(cell + columns).filter(|below| cells.contains(below));
            right.into_iter().chain(below).map(move |next| (cell, next))
        };
        let edges: Vec<_> = cells.clone().flat_map(onwards).collect();
        Ok(Self {
            grid: Some(size),
            ..Self::simple("grid", Edges::numbered(names, &edges, None)?)?
        })
    }

    /// A graph whose vertices are numbered as their `names` are, from 0, with a weight for each edge
    /// or for none.
    pub fn from_edges(
        names: Vec<String>,
        edges: &[(usize, usize)],
        weights: Option<&[Decimal]>,
    ) -> Result<Self, InputError> {
        Self::simple("edges", Edges::numbered(names, edges, weights)?)
    }

    fn simple(kind: &'static str, mut edges: Edges) -> Result<Self, InputError> {
        if edges.names.is_empty() {
            return Err(InputError::new("the input holds no graph"));
        }
        let dropped = edges.simplify(false, ", since an edge leads both ways here")?;
        let (remarks, repeat_remark) = (Vec::from_iter(dropped.a_loop), dropped.a_repeat);
        let Edges { names, ends: edges, weights, .. } = edges;
        Ok(Self { names, edges, weights, grid: None, remarks, repeat_remark, kind })
    }

    /// The name of each vertex, in the order of their numbers.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The ends and the weight of each edge, in the order of their numbers.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, Option<Decimal>)> {
        let weight = |edge: usize| self.weights.as_ref().map(|it| it.decimal(it.units[edge]));
        self.edges
            .iter()
            .enumerate()
            .map(move |(edge, &(a, b))| (a as usize, b as usize, weight(edge)))
    }

    /// The number of the vertex that a user names. `role` says what it is, for the message.
    pub(crate) fn vertex(&self, name: &str, role: &str) -> Result<u32, InputError> {
        let vertex = match (self.grid, name.parse::<Cell>()) {
            (Some(size), Ok(cell)) => size.locate(cell, &format!("the {role}")),
            _ => names::find(&self.names, name, role),
        };
        vertex.map(|vertex| vertex as u32)
    }

    /// A name as it is written in a line: in quotes if it could be taken for several.
    pub(crate) fn written(&self, vertex: u32) -> Cow<'_, str> {
        names::written(&self.names[vertex as usize])
    }

    pub(crate) fn adjacency(&self) -> Graph {
        let arcs = self.edges.iter().flat_map(|&(from, to)| [(from, to), (to, from)]);
        Graph::from_arcs(self.names.len(), arcs)
    }

    /// Adds the reader's remarks to an instance on this graph, and what the input was taken to be.
    pub(crate) fn describe(&self, instance: Instance) -> Instance {
        let reading = reading(self.kind, self.names.len(), self.edges.len(), false);
        instance.with_remarks(self.remarks.iter().cloned()).with_reading(reading)
    }
}

pub(super) fn reading(kind: &str, vertices: usize, edges: usize, directed: bool) -> String {
    format!(
        "{kind}, {}, {}, {}",
        counted(vertices, "vertex", "vertices"),
        counted(edges, "edge", "edges"),
        if directed { "directed" } else { "undirected" }
    )
}
