//! A neutral description of what a state looks like: places, each with a mark.

use crate::{Caption, Fill};

/// What a mark means. Each output picks its own colours and shapes for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tone {
    /// Ordinary text, or a free place.
    #[default]
    Plain,
    /// Background: an empty square, a frame, what is still open.
    Faint,
    /// A wall, or a square that is not part of the board.
    Wall,
    /// Fixed by the input: a clue, a start, a goal.
    Given,
    /// Chosen by the search.
    Chosen,
}

/// What one place shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mark {
    /// A symbol, a number or a name; it may be empty.
    pub text: String,
    /// A few characters in small print below the text, on a filled square or a vertex.
    pub note: String,
    /// What it means.
    pub tone: Tone,
    /// The place from which a line is drawn to this one, as a step of a route.
    pub from: Option<usize>,
    /// The colour behind it.
    pub fill: Option<Fill>,
    /// For a square of a piece: whether the piece ends above it, to its right, below and to its left.
    pub outline: Option<[bool; 4]>,
}

impl Mark {
    /// A mark with no line.
    pub fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone, ..Self::default() }
    }

    /// Adds a colour behind it.
    #[must_use]
    pub fn filled(self, fill: Fill) -> Self {
        Self { fill: Some(fill), ..self }
    }

    /// Adds small print.
    #[must_use]
    pub fn noted(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Adds a line from another place.
    #[must_use]
    pub fn after(self, place: usize) -> Self {
        Self { from: Some(place), ..self }
    }
}

/// How the places of a scene are arranged and numbered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Squares, numbered in reading order.
    Board {
        /// The height.
        rows: usize,
        /// The width.
        columns: usize,
        /// Whether the squares alternate in shade.
        checkered: bool,
        /// The rows and columns of each heavy-ruled box, as in a sudoku.
        boxes: Option<(usize, usize)>,
        /// Pairs of neighbouring squares with a wall between them.
        fences: Vec<(usize, usize)>,
    },
    /// Vertices, numbered as their names are.
    Graph {
        /// The name of each vertex.
        names: Vec<String>,
        /// The edges.
        edges: Vec<(usize, usize)>,
        /// Whether an edge leads from its first vertex to its second only.
        directed: bool,
    },
    /// Labelled entries, numbered as their labels are.
    Table {
        /// The label of each entry.
        labels: Vec<String>,
    },
    /// An undirected graph whose edges are places too, numbered after the vertices. An edge is drawn as
    /// taken by a blank mark that comes [after](Mark::after) its first vertex, and as left out by a
    /// [faint](Tone::Faint) one.
    Subgraph {
        /// The name of each vertex.
        names: Vec<String>,
        /// The edges.
        edges: Vec<(usize, usize)>,
        /// For a grid, whose vertices are in reading order: its width.
        columns: Option<usize>,
    },
    /// The same for a directed graph, in which an edge leads from its first vertex to its second.
    DirectedSubgraph {
        /// The name of each vertex.
        names: Vec<String>,
        /// The edges.
        edges: Vec<(usize, usize)>,
    },
    /// Boards of one size, which make a solid. The squares are numbered layer by layer.
    Layers {
        /// The number of boards.
        layers: usize,
        /// The height of each.
        rows: usize,
        /// The width of each.
        columns: usize,
    },
    /// Cells in named rows and columns, numbered in reading order.
    Matrix {
        /// The name of each row.
        rows: Vec<String>,
        /// The name of each column.
        columns: Vec<String>,
    },
}

impl Layout {
    /// A board with no shading, boxes or fences.
    pub fn board(rows: usize, columns: usize) -> Self {
        Self::Board { rows, columns, checkered: false, boxes: None, fences: Vec::new() }
    }

    /// A checkered board.
    pub fn chessboard(rows: usize, columns: usize) -> Self {
        Self::Board { rows, columns, checkered: true, boxes: None, fences: Vec::new() }
    }

    fn places(&self) -> usize {
        match self {
            Self::Board { rows, columns, .. } => rows * columns,
            Self::Layers { layers, rows, columns } => layers * rows * columns,
            Self::Graph { names, .. } => names.len(),
            Self::Subgraph { names, edges, .. } | Self::DirectedSubgraph { names, edges } => {
                names.len() + edges.len()
            }
            Self::Table { labels } => labels.len(),
            Self::Matrix { rows, columns } => rows.len() * columns.len(),
        }
    }
}

/// A layout with a mark on each place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    layout: Layout,
    marks: Vec<Mark>,
    pub(crate) edge_labels: Vec<String>,
    pub(crate) caption: Option<Caption>,
}

impl Scene {
    /// A scene whose places are all blank.
    pub fn new(layout: Layout) -> Self {
        let marks = vec![Mark::default(); layout.places()];
        Self { layout, marks, edge_labels: Vec::new(), caption: None }
    }

    /// Adds words under its drawing.
    #[must_use]
    pub fn captioned(self, caption: Caption) -> Self {
        Self { caption: Some(caption), ..self }
    }

    /// Writes a label, such as a weight, on each edge of a graph in turn.
    #[must_use]
    pub fn with_edge_labels(self, edge_labels: Vec<String>) -> Self {
        Self { edge_labels, ..self }
    }

    /// Marks a place. One that the layout does not have is ignored.
    pub fn set(&mut self, place: usize, mark: Mark) {
        if let Some(old) = self.marks.get_mut(place) {
            *old = mark;
        }
    }

    /// How the places are arranged.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The mark on each place.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }
}
