//! What a reader makes of a graph's file.

use backtrail::InputError;
use foldhash::HashSet;

use super::ReadOptions;
use super::vertex_sizes::Attribute;
use super::weights::Weights;
use crate::read::{Line, quoted};

const MOST_VERTICES: usize = 1 << 22;
pub(crate) const MOST_EDGES: usize = 1 << 23;
/// The most lines above a graph that are taken for a title.
pub(crate) const MOST_TITLES: usize = 3;

/// What a file says about the way that its edges lead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Unstated,
    /// Both ways, even if the graph is asked for as a directed one.
    Undirected,
    Directed,
    /// Directed by a comment alone, which a problem on undirected graphs passes over.
    Noted,
}

#[derive(Debug, Default)]
pub struct File {
    /// What the format is called.
    pub kind: &'static str,
    pub names: Vec<String>,
    pub edges: Vec<(u32, u32)>,
    pub weights: Weights,
    /// Why the weights cannot be used, if they are wanted.
    pub weight_fault: Option<InputError>,
    /// The remark to make if they are used.
    pub(crate) weight_remark: Option<String>,
    /// Whether an edge without a weight has the weight 1, as in networkx.
    pub(crate) has_default_weight: bool,
    /// What separates the fields of its rows, if it has rows.
    pub separator: char,
    /// Whether the format is one for problems that ask for the least total weight.
    pub states_objective: bool,
    /// Whether an edge may be listed from each of its ends, as in a matrix.
    pub is_mirrored: bool,
    /// Whether it says that edges between the same vertices are separate.
    pub(crate) is_multigraph: bool,
    pub terminals: Vec<u32>,
    pub(crate) sizes: Attribute,
    /// The line of each edge.
    pub lines: Vec<u32>,
    pub direction: Direction,
    /// The remark to make if no option settles the direction.
    pub direction_remark: Option<String>,
    /// The complaint then, for a problem in which direction matters.
    pub direction_doubt: Option<InputError>,
    pub ends: Option<(usize, usize)>,
    pub max_length: Option<usize>,
    /// The complaint if the first edge, which alone has vertices 0 and 1, may as well be a title.
    pub doubt: Option<InputError>,
    pub remarks: Vec<String>,
}

impl File {
    pub fn new(kind: &'static str) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn add_edge(
        &mut self,
        line: &Line,
        (from, to): (u32, u32),
        weight: Option<&str>,
    ) -> Result<(), InputError> {
        check_size(0, self.edges.len() + 1).map_err(|limit| line.error(limit))?;
        self.lines.push(line.number as u32);
        if let Some(weight) = weight {
            self.weights.push(self.edges.len(), weight);
        }
        self.edges.push((from, to));
        Ok(())
    }

    pub fn has_arcs(&self) -> bool {
        matches!(self.direction, Direction::Directed | Direction::Noted)
    }

    /// Whether the least total weight is asked for, by the `options` or by the format.
    pub fn has_objective(&self, options: &ReadOptions) -> bool {
        options.weights || self.states_objective && !options.unweighted
    }

    pub fn line_of(&self, edge: usize) -> usize {
        self.lines.get(edge).map_or(0, |&line| line as usize)
    }

    /// Names the vertices 1 to `vertices`, as `line` announces.
    pub(crate) fn number_vertices(
        &mut self,
        line: &Line,
        vertices: usize,
    ) -> Result<(), InputError> {
        check_size(vertices, 0).map_err(|limit| line.error(limit))?;
        self.names = (1..=vertices).map(|vertex| vertex.to_string()).collect();
        Ok(())
    }

    /// The vertex that `word` gives the number of, from 1.
    pub fn numbered(&self, line: &Line, word: &str) -> Result<u32, InputError> {
        let last = self.names.len();
        match whole_number(line, word)? {
            vertex @ 1.. if vertex <= last => Ok(vertex as u32 - 1),
            vertex => {
                Err(line.error(format!("there is no vertex {vertex}; they run from 1 to {last}")))
            }
        }
    }

    pub fn skip_title(&mut self, line: &Line) {
        if self.remarks.len() < MOST_TITLES {
            let title = quoted(line.text.trim());
            self.remarks.push(format!("line {}: skipped the title {title}", line.number));
        }
    }

    /// Whether each edge is also there the other way round, with the same weight.
    pub(crate) fn is_symmetric(&self) -> bool {
        let mut values = vec![0; self.edges.len()];
        for weight in self.weights.iter() {
            values[weight.edge] = weight.value().map_or(0, f64::to_bits);
        }
        let arcs: HashSet<_> = self.edges.iter().copied().zip(values).collect();
        arcs.iter().all(|&((from, to), value)| arcs.contains(&((to, from), value)))
    }

    /// Takes the direction from the edges, which are all the entries of a matrix.
    pub(crate) fn direct_as_matrix(&mut self) {
        (self.direction, self.is_mirrored) = (Direction::Undirected, true);
        if !self.is_symmetric() {
            self.direction = Direction::Directed;
            let remark = "the matrix is not symmetric, so each edge leads from its row to its \
                          column; --undirected opens it both ways";
            self.direction_remark = Some(remark.into());
        }
    }

    /// Takes the direction from whether each edge is one-way. Among one-way edges, another is two.
    pub(crate) fn direct_each(&mut self, one_way: &[bool]) {
        if !one_way.contains(&true) {
            self.direction = Direction::Undirected;
            return;
        }
        self.direction = Direction::Directed;
        for edge in (0..one_way.len()).filter(|&edge| !one_way[edge]) {
            let (from, to) = self.edges[edge];
            self.weights.repeat(edge, self.edges.len());
            self.edges.push((to, from));
            self.lines.push(self.lines[edge]);
        }
    }
}

pub(crate) fn whole_number(line: &Line, word: &str) -> Result<usize, InputError> {
    let number: u64 =
        word.parse().map_err(|_| line.error(format!("{} is not a whole number", quoted(word))))?;
    Ok(number.try_into().unwrap_or(usize::MAX))
}

pub(crate) fn check_size(vertices: usize, edges: usize) -> Result<(), String> {
    if vertices > MOST_VERTICES || edges > MOST_EDGES {
        return Err(format!(
            "a graph may have at most {MOST_VERTICES} vertices and {MOST_EDGES} edges"
        ));
    }
    Ok(())
}
