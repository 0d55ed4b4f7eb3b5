//! An undirected graph whose edges have numbers.

use super::Graph;

/// It has no loops.
#[derive(Clone, Debug)]
pub struct Incidence {
    pub ends: Vec<[u32; 2]>,
    /// In place of neighbours, each vertex's edges in ascending order.
    edges: Graph,
    /// Whoever gives it any says so.
    pub has_parallel_edges: bool,
}

impl Incidence {
    pub fn new(vertices: usize, ends: Vec<[u32; 2]>) -> Self {
        let mut lists = vec![smallvec::SmallVec::<[u32; 4]>::new(); vertices];
        for (edge, ends) in (0..).zip(&ends) {
            ends.iter().for_each(|&end| lists[end as usize].push(edge));
        }
        Self { ends, edges: Graph::new(lists), has_parallel_edges: false }
    }

    pub fn vertices(&self) -> usize {
        self.edges.vertices()
    }

    #[inline]
    pub fn edges(&self, vertex: u32) -> &[u32] {
        self.edges.neighbours(vertex)
    }

    /// The other end of one of a vertex's edges.
    #[inline]
    pub fn across(&self, edge: u32, vertex: u32) -> u32 {
        let [a, b] = self.ends[edge as usize];
        a ^ b ^ vertex
    }

    /// A vertex's edges, each with the neighbour that it leads to.
    #[inline]
    pub fn around(&self, vertex: u32) -> impl Iterator<Item = (u32, u32)> {
        self.edges(vertex).iter().map(move |&edge| (edge, self.across(edge, vertex)))
    }

    pub fn edges_between(&self, a: u32, b: u32) -> impl Iterator<Item = u32> {
        self.around(a).filter(move |&(_, to)| to == b).map(|(edge, _)| edge)
    }

    pub fn edge_between(&self, a: u32, b: u32) -> Option<u32> {
        self.edges_between(a, b).next()
    }
}
