//! A graph as adjacency lists in one array. Vertices are numbered from 0.

use backtrail::{Reason, StrongComponents};
use backtrail_solver::StopCheck;

/// The distance to a vertex that cannot be reached.
pub const UNREACHABLE: u32 = u32::MAX;

/// No loops and no parallel edges. An undirected graph lists each edge from both of its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// Where each vertex's neighbours start, and where the last one's end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// A graph from each vertex's neighbours, in the order in which a search tries them.
    pub fn new<N: IntoIterator<Item = u32>>(lists: impl IntoIterator<Item = N>) -> Self {
        let mut graph = Self { starts: vec![0], targets: Vec::new() };
        for neighbours in lists {
            graph.targets.extend(neighbours);
            graph.starts.push(graph.targets.len() as u32);
        }
        graph
    }

    pub fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    /// Its vertices and arcs together, which is what one pass over it takes.
    pub fn size(&self) -> usize {
        self.vertices() + self.targets.len()
    }

    #[inline]
    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        let vertex = vertex as usize;
        &self.targets[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// The places of a vertex's arcs among [all](Self::arcs).
    #[inline]
    pub fn places(&self, vertex: u32) -> std::ops::Range<usize> {
        self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize
    }

    /// A graph from one-way arcs, without its loops and repeats. Neighbours keep the arcs' order.
    pub fn from_arcs(vertices: usize, arcs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut ends = vec![0; vertices + 1];
        arcs.clone().for_each(|(from, _)| ends[from as usize + 1] += 1);
        for vertex in 0..vertices {
            ends[vertex + 1] += ends[vertex];
        }
        let mut targets = vec![0; ends[vertices]];
        for (from, to) in arcs {
            targets[ends[from as usize]] = to;
            ends[from as usize] += 1;
        }
        let mut last_seen_from = vec![usize::MAX; vertices];
        let mut graph = Self { starts: vec![0], targets: Vec::with_capacity(targets.len()) };
        let mut start = 0;
        for (from, &end) in ends[..vertices].iter().enumerate() {
            last_seen_from[from] = from;
            let is_new =
                |to: &&u32| std::mem::replace(&mut last_seen_from[**to as usize], from) != from;
            graph.targets.extend(targets[start..end].iter().filter(is_new));
            graph.starts.push(graph.targets.len() as u32);
            start = end;
        }
        graph
    }

    /// Those that can be reached from the `roots`.
    pub fn strong_components(
        &self,
        roots: impl Iterator<Item = u32>,
        stop: &mut StopCheck,
    ) -> Result<StrongComponents, Reason> {
        StrongComponents::new((self.vertices(), |it| self.neighbours(it)), roots, stop)
    }

    /// Every step that can be taken; an undirected edge gives two.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.vertices() as u32)
            .flat_map(|from| self.neighbours(from).iter().map(move |&to| (from, to)))
    }

    /// The fewest edges from any of `sources` to each vertex.
    pub fn distances(&self, sources: &[u32]) -> Vec<u32> {
        self.distances_within(sources, &mut StopCheck::default())
    }

    /// The same, but a stop leaves them unfinished.
    pub fn distances_within(&self, sources: &[u32], stop: &mut StopCheck) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.vertices()];
        self.spread(sources, &mut distances, stop).ok();
        distances
    }

    /// Two colours such that every edge of an undirected graph joins both, if there are such.
    pub fn colours(&self, stop: &mut StopCheck) -> Result<Option<Vec<bool>>, Reason> {
        let mut distances = vec![UNREACHABLE; self.vertices()];
        for vertex in 0..self.vertices() {
            if distances[vertex] == UNREACHABLE {
                self.spread(&[vertex as u32], &mut distances, stop)?;
            }
        }
        let colours: Vec<_> = distances.iter().map(|distance| distance % 2 == 1).collect();
        for (from, &colour) in (0..).zip(&colours) {
            stop.tick(self.neighbours(from).len())?;
            if self.neighbours(from).iter().any(|&to| colours[to as usize] == colour) {
                return Ok(None);
            }
        }
        Ok(Some(colours))
    }

    fn spread(
        &self,
        sources: &[u32],
        distances: &mut [u32],
        stop: &mut StopCheck,
    ) -> Result<(), Reason> {
        sources.iter().for_each(|&source| distances[source as usize] = 0);
        let mut queue = std::collections::VecDeque::from(sources.to_vec());
        while let Some(from) = queue.pop_front() {
            stop.tick(self.neighbours(from).len())?;
            for &to in self.neighbours(from) {
                if distances[to as usize] == UNREACHABLE {
                    distances[to as usize] = distances[from as usize] + 1;
                    queue.push_back(to);
                }
            }
        }
        Ok(())
    }
}
