//! Connected subgraphs, trees and paths of an undirected graph, which may have loops and repeated edges.
//!
//! The arguments are a condition for each vertex, and then one for each edge. An edge that is chosen
//! needs both its ends.

pub(crate) mod filter;
mod forest;
pub(crate) mod reachability;

use backtrail_graph::UnionFind;

use self::forest::Forest;
use self::reachability::Reachability;
use super::linear::encode::{Form, Relation};
use super::prelude::*;
use crate::expressions::graph::FALSE;
use crate::learning::literal::TRUE;
use crate::learning::literal::View;
use crate::learning::propagators::Priority;

impl Model {
    /// Whether the chosen part of an undirected graph is connected, and has a vertex. Each vertex is
    /// the condition that it is chosen; each edge is two vertices and such a condition. A chosen edge
    /// needs both its ends.
    pub fn connected(&mut self, vertices: &[Expr], edges: &[(usize, usize, Expr)]) -> Expr {
        self.subgraph(Shape::Connected, vertices, edges)
    }

    /// Whether the chosen part of a graph is [`connected`](Self::connected) and has no cycle.
    pub fn tree(&mut self, vertices: &[Expr], edges: &[(usize, usize, Expr)]) -> Expr {
        self.subgraph(Shape::Tree, vertices, edges)
    }

    /// Whether the chosen part of a graph, as for [`connected`](Self::connected), is a simple path
    /// between two vertices. If they are the same, it is that vertex alone.
    pub fn path(
        &mut self,
        vertices: &[Expr],
        edges: &[(usize, usize, Expr)],
        source: usize,
        target: usize,
    ) -> Expr {
        if !self.has_vertex(vertices, source.max(target)) {
            return self.total(FALSE);
        }
        self.subgraph(Shape::Path(source as u32, target as u32), vertices, edges)
    }

    fn subgraph(
        &mut self,
        shape: Shape,
        vertices: &[Expr],
        edges: &[(usize, usize, Expr)],
    ) -> Expr {
        if !edges.iter().all(|&(a, b, _)| self.has_vertex(vertices, a.max(b))) {
            return self.total(FALSE);
        }
        let conditions = vertices.iter().chain(edges.iter().map(|edge| &edge.2));
        let conditions = conditions.map(|&condition| {
            let node = self.truth(condition);
            condition.digest.on(self.total(node))
        });
        let conditions: Vec<_> = conditions.collect();
        let ends = edges.iter().map(|&(a, b, _)| (a as u32, b as u32)).collect();
        self.global(Subgraph::new(shape, vertices.len(), ends), &conditions)
    }

    fn has_vertex(&mut self, vertices: &[Expr], vertex: usize) -> bool {
        if vertex >= vertices.len() {
            let count = vertices.len();
            self.refuse(format!("a graph of {count} vertices has no vertex {vertex}"));
        }
        vertex < vertices.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Connected,
    Tree,
    Path(u32, u32),
}

#[derive(Debug)]
struct Subgraph {
    shape: Shape,
    vertices: usize,
    ends: Box<[(u32, u32)]>,
    /// For each vertex, its neighbours, each with the item of the edge.
    around: Vec<Vec<(u32, u32)>>,
}

impl Subgraph {
    fn new(shape: Shape, vertices: usize, ends: Box<[(u32, u32)]>) -> Self {
        let mut around = vec![Vec::new(); vertices];
        for (edge, &(a, b)) in (vertices as u32..).zip(&ends) {
            if a != b {
                around[a as usize].push((b, edge));
                around[b as usize].push((a, edge));
            }
        }
        Self { shape, vertices, ends, around }
    }
}

impl Definition for Subgraph {
    fn kind(&self) -> Kind {
        match self.shape {
            Shape::Connected => Kind::Connected,
            Shape::Tree => Kind::Tree,
            Shape::Path(..) => Kind::Path,
        }
    }

    fn parameters(&self) -> Vec<i64> {
        let path = match self.shape {
            Shape::Path(from, to) => vec![from.into(), to.into()],
            _ => Vec::new(),
        };
        let ends = self.ends.iter().flat_map(|&(a, b)| [a.into(), b.into()]);
        path.into_iter().chain([self.vertices as i64]).chain(ends).collect()
    }

    fn holds(&self, of: &[i128]) -> bool {
        let (vertices, edges) = of.split_at(self.vertices);
        let chosen = self.ends.iter().zip(edges).filter(|edge| *edge.1 != 0);
        let chosen: Vec<_> = chosen.map(|edge| *edge.0).collect();
        if chosen.iter().any(|&(a, b)| vertices[a as usize] == 0 || vertices[b as usize] == 0) {
            return false;
        }
        let mut parts = UnionFind::new(self.vertices);
        let joins = chosen.iter().filter(|&&(a, b)| parts.join(a, b)).count();
        let is_connected = joins + 1 == vertices.iter().filter(|&&vertex| vertex != 0).count();
        let is_tree = is_connected && joins == chosen.len();
        match self.shape {
            Shape::Connected => is_connected,
            Shape::Path(from, to) if is_tree => {
                let mut degrees = vec![0; self.vertices];
                for (a, b) in chosen.into_iter().chain([(from, to)]) {
                    degrees[a as usize] += 1;
                    degrees[b as usize] += 1;
                }
                degrees.iter().zip(of).all(|(degree, vertex)| *degree == 2 * vertex)
            }
            _ => is_tree,
        }
    }

    fn filter(&self, posted: &Posted, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        self.narrow(&posted.items, store, &mut scratch.space.search)?;
        Ok(Status::Stable)
    }

    fn residue(&self, posted: &Posted, store: &Store, key: &mut Vec<u64>) {
        self.frontier(&posted.items, store, key);
    }

    /// The pairs of items that meet at a vertex.
    fn locality(&self, _: &Posted, _: &Store, limits: Limits) -> Option<Locality> {
        if self.around.iter().map(|around| around.len().pow(2)).sum::<usize>() > limits.most_pairs {
            return None;
        }
        let mut pairs = Vec::new();
        for (vertex, around) in self.around.iter().enumerate() {
            for (at, &(_, edge)) in around.iter().enumerate() {
                let others = around[..at].iter().map(|other| other.1 as usize).chain([vertex]);
                pairs.extend(others.map(|other| (other, edge as usize)));
            }
        }
        Some(Locality { pairs, states: Vec::new() })
    }

    fn encode(&self, arguments: &[NodeId], encoder: &mut Encoder) {
        let chosen: Vec<_> = arguments.iter().map(|&argument| encoder.exact(argument)).collect();
        let (vertices, edges) = chosen.split_at(self.vertices);
        let edges: Vec<_> = self.ends.iter().zip(edges).map(|(&(a, b), &it)| (a, b, it)).collect();
        encoder.clause(vertices.iter().copied());
        for &(a, b, edge) in &edges {
            [a, b].into_iter().for_each(|end| encoder.clause([!edge, vertices[end as usize]]));
        }
        let arcs = edges.iter().flat_map(|&(a, b, edge)| [(a, b, edge), (b, a, edge)]);
        encoder.all.post(Reachability::new(vertices.to_vec(), arcs, Priority::Costly));
        if self.shape == Shape::Connected {
            return;
        }

        let numbers: Vec<_> = chosen.iter().map(|&literal| encoder.as_number(literal)).collect();
        let weight = |at: usize| if at < self.vertices { -1 } else { 1 };
        let excess = numbers.iter().enumerate().map(|(at, &number)| (weight(at), number));
        encoder.compare(TRUE, Relation::Zero, Form::of(excess, 1), true);
        if let Shape::Path(from, to) = self.shape {
            let mut degrees: Vec<_> =
                numbers[..self.vertices].iter().map(|&it| vec![(-2, it)]).collect();
            let closed = self.ends.iter().zip(&numbers[self.vertices..]);
            for (&(a, b), &number) in closed.chain([(&(from, to), &View::constant(1))]) {
                [a, b].into_iter().for_each(|end| degrees[end as usize].push((1, number)));
            }
            for terms in degrees {
                encoder.compare(TRUE, Relation::Zero, Form::of(terms, 0), true);
            }
        }
        let (loops, others): (Vec<_>, _) = edges.into_iter().partition(|edge| edge.0 == edge.1);
        loops.into_iter().for_each(|edge| encoder.clause([!edge.2]));
        encoder.all.post(Forest::new(self.vertices, others));
    }
}
