//! Circuits, and connected parts of a graph.

use super::Encoder;
use super::linear::{Form, Relation};
use crate::expressions::global::{Edges, Global};
use crate::learning::literal::{FALSE, Literal, TRUE, View};
use crate::learning::propagators::{Forest, NoSubtour, Priority, Reachability};

impl Encoder<'_> {
    pub(super) fn circuit(&mut self, next: &[View], is_whole: bool) {
        let count = next.len();
        next.iter().for_each(|&view| self.restrict(view, (0, count as i128 - 1)));
        self.all_different(next, None);
        if self.all.is_refuted || count < 2 || !self.claim(2 * count * count * size_of::<Literal>())
        {
            return;
        }
        let (mut matrix, mut arcs) = (vec![vec![FALSE; count]; count], Vec::new());
        for (tail, &view) in next.iter().enumerate() {
            let values = self.values(view);
            self.note_values(view, values.iter().copied());
            for (head, used) in values {
                matrix[tail][head as usize] = used;
                arcs.push((tail as u32, head as u32, used));
            }
        }
        let present: Vec<_> = (0..count).map(|vertex| !matrix[vertex][vertex]).collect();
        present.iter().filter(|_| is_whole).for_each(|&literal| self.all.require(literal));
        self.circuits.extend(is_whole.then(|| matrix.clone()));
        let reversed = arcs.iter().map(|&(tail, head, used)| (head, tail, used));
        self.all.post(Reachability::new(present.clone(), reversed, Priority::Redundant));
        self.all.post(Reachability::new(present.clone(), arcs, Priority::Redundant));
        self.all.post(NoSubtour::new(next.to_vec(), matrix, present));
    }

    /// `chosen` has a literal for each vertex, and then for each edge.
    pub(super) fn subgraph(&mut self, global: &Global, graph: &Edges, chosen: &[Literal]) {
        let (vertices, edges) = chosen.split_at(graph.vertices);
        let edges: Vec<_> = graph.ends.iter().zip(edges).map(|(&(a, b), &it)| (a, b, it)).collect();
        self.clause(vertices.iter().copied());
        for &(a, b, edge) in &edges {
            [a, b].into_iter().for_each(|end| self.clause([!edge, vertices[end as usize]]));
        }
        let arcs = edges.iter().flat_map(|&(a, b, edge)| [(a, b, edge), (b, a, edge)]);
        self.all.post(Reachability::new(vertices.to_vec(), arcs, Priority::Dear));
        if matches!(global, Global::Connected(_)) {
            return;
        }

        let numbers: Vec<_> = chosen.iter().map(|&literal| self.as_number(literal)).collect();
        let weight = |at: usize| if at < graph.vertices { -1 } else { 1 };
        let excess = numbers.iter().enumerate().map(|(at, &number)| (weight(at), number));
        self.compare(TRUE, Relation::Zero, Form::of(excess, 1), true);
        if let Global::Path(_, from, to) = *global {
            let mut degrees: Vec<_> =
                numbers[..graph.vertices].iter().map(|&it| vec![(-2, it)]).collect();
            let closed = graph.ends.iter().zip(&numbers[graph.vertices..]);
            for (&(a, b), &number) in closed.chain([(&(from, to), &View::constant(1))]) {
                [a, b].into_iter().for_each(|end| degrees[end as usize].push((1, number)));
            }
            for terms in degrees {
                self.compare(TRUE, Relation::Zero, Form::of(terms, 0), true);
            }
        }
        let (loops, others): (Vec<_>, _) = edges.into_iter().partition(|edge| edge.0 == edge.1);
        loops.into_iter().for_each(|edge| self.clause([!edge.2]));
        self.all.post(Forest::new(graph.vertices, others));
    }
}
