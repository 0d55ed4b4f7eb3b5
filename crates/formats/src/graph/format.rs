//! The formats of a graph's file, by name and by extension.

use std::path::Path;
use std::str::FromStr;

use backtrail::InputError;

use crate::read::named;

/// What a graph's file is. It is parsed from the name that `--format` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// `edges`: two names on each line, and perhaps numbers after them.
    Edges,
    /// `counted`: the same, after a line with the numbers of vertices and of edges.
    Counted,
    /// `csv`: a table with a header.
    Csv,
    /// `arrows`: `a -> b`, `a -- b` or `a-b` on each line.
    Arrows,
    /// `adjacency`: a vertex and its neighbours on each line.
    Adjacency,
    /// `matrix`: an adjacency matrix.
    Matrix,
    /// `dimacs`: DIMACS or PACE.
    Dimacs,
    /// `mtx`: Matrix Market.
    MatrixMarket,
    /// `tsplib`: TSPLIB's types TSP, ATSP and HCP.
    Tsplib,
    /// `stp`: a Steiner tree problem of SteinLib or PACE.
    Steiner,
    /// `gml`: the Graph Modelling Language.
    Gml,
    /// `graphml`: GraphML.
    GraphMl,
    /// `json`: networkx's node-link or adjacency data.
    Json,
}

impl GraphFormat {
    /// The format that a file's extension stands for, where it stands for just one.
    ///
    /// ```
    /// # use backtrail_formats::graph::GraphFormat;
    /// assert_eq!(GraphFormat::of_path("club.adjlist"), "adjacency".parse().ok());
    /// assert_eq!(GraphFormat::of_path("club.txt"), None);
    /// ```
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        match &path.extension()?.to_str()?.to_ascii_lowercase()[..] {
            "gz" | "xz" => Self::of_path(path.with_extension("").as_path()),
            "adjlist" => Some(Self::Adjacency),
            "mtx" => Some(Self::MatrixMarket),
            "hcp" => Some(Self::Tsplib),
            _ => None,
        }
    }
}

impl FromStr for GraphFormat {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        let formats = [
            ("edges", Self::Edges),
            ("counted", Self::Counted),
            ("csv", Self::Csv),
            ("arrows", Self::Arrows),
            ("adjacency", Self::Adjacency),
            ("matrix", Self::Matrix),
            ("dimacs", Self::Dimacs),
            ("mtx", Self::MatrixMarket),
            ("tsplib", Self::Tsplib),
            ("stp", Self::Steiner),
            ("gml", Self::Gml),
            ("graphml", Self::GraphMl),
            ("json", Self::Json),
        ];
        named(name, &formats)
    }
}
