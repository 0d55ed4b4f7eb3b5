//! Which routes of a graph are wanted. A route visits no vertex twice.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub ends: Ends,
    /// Whether a route must visit every vertex of the graph.
    pub visit_all: bool,
    /// The most edges that a route may have.
    pub max_length: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ends {
    /// From a vertex to the first of the goals that the route enters. A start that is a goal gives
    /// the one route of no edges.
    Between { start: u32, goals: Vec<u32> },
    /// From a vertex to any other, by one edge or more.
    From(u32),
    /// Between any two vertices, by one edge or more: once, or once for each direction.
    Anywhere { both_ways: bool },
    /// Cycles through every vertex, each once whatever its start and direction.
    Closed,
}
