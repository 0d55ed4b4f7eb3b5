//! A largest matching, by Edmonds's blossom algorithm.

use backtrail::Reason;
use backtrail_solver::StopCheck;

use super::breadth_first::NONE;
use super::{Incidence, UnionFind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Unseen,
    Even,
    Odd,
    /// In a tree from which no path augments. No later path can use it either.
    Spent,
}

struct Forest<'a> {
    graph: &'a Incidence,
    mates: Vec<u32>,
    labels: Vec<Label>,
    /// The vertex before each on an alternating path that enters it by an unmatched edge.
    parents: Vec<u32>,
    /// The root of each vertex is the base of its blossom.
    bases: UnionFind,
    /// When each base was last passed in looking for a common one.
    visits: Vec<u64>,
    clock: u64,
    seen: Vec<u32>,
    queue: Vec<u32>,
}

/// The edges of a largest matching among the usable ones. It starts greedily from `first`, and keeps
/// every vertex matched that those match.
pub fn largest(
    graph: &Incidence,
    is_usable: impl Fn(u32) -> bool,
    first: impl Iterator<Item = u32>,
    stop: &mut StopCheck,
) -> Result<Vec<u32>, Reason> {
    let vertices = graph.vertices();
    let mut forest = Forest {
        graph,
        mates: vec![NONE; vertices],
        labels: vec![Label::Unseen; vertices],
        parents: vec![NONE; vertices],
        bases: UnionFind::new(vertices),
        visits: vec![0; vertices],
        clock: 0,
        seen: Vec::new(),
        queue: Vec::new(),
    };
    for [a, b] in first.filter(|&edge| is_usable(edge)).map(|edge| graph.ends[edge as usize]) {
        stop.tick(0)?;
        if forest.mates[a as usize] == NONE && forest.mates[b as usize] == NONE {
            (forest.mates[a as usize], forest.mates[b as usize]) = (b, a);
        }
    }
    for root in 0..vertices as u32 {
        if forest.mates[root as usize] == NONE {
            let label =
                if forest.augment(root, &is_usable, stop)? { Label::Unseen } else { Label::Spent };
            for vertex in forest.seen.drain(..) {
                forest.labels[vertex as usize] = label;
                forest.bases.set_parent(vertex, vertex);
            }
        }
    }
    // Of parallel edges, the first that is usable.
    let matched = (0..).zip(&graph.ends).filter(|&(edge, &[a, b])| {
        let is_matched = forest.mates[a as usize] == b && is_usable(edge);
        if is_matched {
            (forest.mates[a as usize], forest.mates[b as usize]) = (NONE, NONE);
        }
        is_matched
    });
    Ok(matched.map(|(edge, _)| edge).collect())
}

impl Forest<'_> {
    fn label(&mut self, vertex: u32, label: Label) {
        if std::mem::replace(&mut self.labels[vertex as usize], label) == Label::Unseen {
            self.seen.push(vertex);
        }
        self.queue.extend((label == Label::Even).then_some(vertex));
    }

    /// Grows a tree from a vertex without a mate until a path gives it one.
    fn augment(
        &mut self,
        root: u32,
        is_usable: impl Fn(u32) -> bool,
        stop: &mut StopCheck,
    ) -> Result<bool, Reason> {
        let (graph, mut done) = (self.graph, 0);
        self.queue.clear();
        self.label(root, Label::Even);
        while let Some(&from) = self.queue.get(done) {
            done += 1;
            for (_, to) in graph.around(from).filter(|&(edge, _)| is_usable(edge)) {
                stop.tick(2)?;
                match self.labels[to as usize] {
                    Label::Unseen => {
                        self.label(to, Label::Odd);
                        self.parents[to as usize] = from;
                        if self.mates[to as usize] == NONE {
                            self.flip(to);
                            return Ok(true);
                        }
                        self.label(self.mates[to as usize], Label::Even);
                    }
                    Label::Even => {
                        if self.bases.root(from) == self.bases.root(to) {
                            continue;
                        }
                        let base = self.common_base(from, to);
                        let mut members = self.open_side(from, to, base);
                        members.extend(self.open_side(to, from, base));
                        for member in members {
                            let own = self.bases.root(member);
                            self.bases.set_parent(own, base);
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(false)
    }

    fn flip(&mut self, mut end: u32) {
        while end != NONE {
            let before = self.parents[end as usize];
            self.mates[end as usize] = before;
            end = std::mem::replace(&mut self.mates[before as usize], end);
        }
    }

    fn common_base(&mut self, mut a: u32, mut b: u32) -> u32 {
        self.clock += 1;
        loop {
            if a != NONE {
                a = self.bases.root(a);
                if std::mem::replace(&mut self.visits[a as usize], self.clock) == self.clock {
                    return a;
                }
                a = self.parents.get(self.mates[a as usize] as usize).copied().unwrap_or(NONE);
            }
            std::mem::swap(&mut a, &mut b);
        }
    }

    /// Makes one side of a blossom even, with paths that go round by the `other`. Returns its vertices.
    fn open_side(&mut self, mut vertex: u32, mut other: u32, base: u32) -> Vec<u32> {
        let mut members = Vec::new();
        while self.bases.root(vertex) != base {
            self.parents[vertex as usize] = other;
            other = self.mates[vertex as usize];
            if self.labels[other as usize] == Label::Odd {
                self.label(other, Label::Even);
            }
            members.extend([vertex, other]);
            vertex = self.parents[other as usize];
        }
        members
    }
}
