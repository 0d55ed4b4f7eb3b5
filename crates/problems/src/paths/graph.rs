//! A graph as adjacency lists in one array. Vertices are numbered from 0.

/// No loops and no parallel edges. An undirected graph lists each edge from both of its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Graph {
    /// Where each vertex's neighbours start, and where the last one's end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// A graph from each vertex's neighbours, in the order in which a search tries them.
    pub(super) fn new<N: IntoIterator<Item = u32>>(lists: impl IntoIterator<Item = N>) -> Self {
        let mut graph = Self { starts: vec![0], targets: Vec::new() };
        for neighbours in lists {
            graph.targets.extend(neighbours);
            graph.starts.push(graph.targets.len() as u32);
        }
        graph
    }

    pub(super) fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn neighbours(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}
