//! The plain search: an edge is taken, and then left out. It defines the solutions and their order.
//!
//! The next edge is the first open one at the latest vertex that a taken edge has reached, so that a
//! path grows at its end; if there is none, the first open one of all. A vertex that can take no more
//! edges, or no more that lead one way, has those left out at once. A solution is a leaf.

mod probes;
mod pruning;

use std::sync::Arc;

use backtrail::{Decision, Problem, Reason, Reservation, Run, Stop};
use backtrail_graph::DisjointSets;
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::shortest::Shortest;
use backtrail_solver::variables::Variable;
use backtrail_solver::walk::Working;
use backtrail_solver::{Solution, StopCheck};

pub use self::probes::predicted_time;
use super::wanted::{Edges, Shape, Wanted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub edge: u32,
    pub is_taken: bool,
}

/// Why a move is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    TooManyAt(u32),
    TooFewAt(u32),
    DeadEnd(u32),
    /// Two arcs would leave this vertex, or two would enter it.
    Fork(u32),
    TooMany,
    TooFew,
    Cycle,
    ClosesEarly,
    /// These two can no longer be joined.
    Apart([u32; 2]),
    /// An edge that is left out would lie within a part.
    Inside(u32),
    PartTooLarge,
    /// This vertex alone is too large for a part.
    VertexTooLarge(u32),
    Parts,
    TooCostly,
}

/// What a refused move came to before it was taken back.
#[derive(Clone, Debug, Default)]
pub struct Refusal {
    /// The other edges that it left out.
    pub ruled_out: Vec<u32>,
    /// The cost of the taken edges and, if it was too costly, what no solution with them can beat.
    pub cost: i128,
    pub bound: i128,
}

/// All that a move changes but the arrays.
#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    decided: usize,
    /// The entry on top of the stack of reached vertices, and how many entries there are.
    top: u32,
    entries: usize,
    /// No earlier edge is open.
    first_open: u32,
    taken: u32,
    /// The taken edges that joined two components.
    joins: u32,
    /// The vertices that have an edge, those that have none yet and must, and those that need more.
    touched: u32,
    awaited: u32,
    lacking: u32,
    cost: i128,
    /// The sum of the open edges' costs that are negative.
    rebate: i128,
}

#[derive(Clone, Debug)]
pub struct EdgeSearch<'a> {
    pub wanted: &'a Wanted,
    /// Whether it looks at the whole graph to refuse a move, and not only at the edge's ends.
    pub prune: bool,
    /// No solution may cost more.
    pub(crate) ceiling: Option<i128>,
    pub choices: Vec<Option<bool>>,
    /// For each vertex, its taken edges, those of them that start there, and its open ones.
    degrees: Vec<u32>,
    exits: Vec<u32>,
    open: Vec<u32>,
    sets: DisjointSets,
    /// In a partition, the size of each set, at its root.
    part_sizes: Vec<u64>,
    /// The decided edges, each with the set that it joined to another.
    trail: Vec<(u32, Option<u32>)>,
    /// Those that are taken.
    taken: Vec<u32>,
    /// Reached vertices, each with the entry below it.
    stack: Vec<(u32, u32)>,
    now: Totals,
    before: Vec<Totals>,
    /// Why the root has no solution, and why the last move was refused.
    pub obstacle: Option<Fault>,
    pub fault: Option<Fault>,
    /// More about that move, in a search that is [explained](Self::explained).
    pub refusal: Option<Refusal>,
    shortest: Shortest,
    is_spanning: bool,
    /// In units of a step and a half.
    pub(super) work: u64,
    stop: StopCheck,
    _memory: Option<Arc<Reservation>>,
}

impl<'a> EdgeSearch<'a> {
    pub fn new(wanted: &'a Wanted, prune: bool) -> Self {
        let (graph, required) = (&*wanted.graph, wanted.required().count() as u32);
        let (vertices, edges) = (graph.vertices(), graph.ends.len());
        let rebate = wanted.costs.iter().flat_map(|costs| &costs.of).map(|&cost| cost.min(0)).sum();
        let mut search = Self {
            wanted,
            prune,
            ceiling: wanted.optimum,
            choices: vec![None; edges],
            degrees: vec![0; vertices],
            exits: vec![0; vertices],
            open: (0..vertices as u32).map(|vertex| graph.edges(vertex).len() as u32).collect(),
            sets: DisjointSets::new(vertices),
            part_sizes: match &wanted.shape {
                Shape::Partition(_, sizes) => sizes.to_vec(),
                _ => Vec::new(),
            },
            trail: Vec::new(),
            taken: Vec::new(),
            stack: Vec::new(),
            now: Totals {
                top: NONE,
                awaited: required,
                lacking: required,
                rebate,
                ..Totals::default()
            },
            before: Vec::new(),
            obstacle: None,
            fault: None,
            refusal: None,
            shortest: Shortest::new(vertices),
            is_spanning: wanted.is_spanning(),
            work: 0,
            stop: StopCheck::default(),
            _memory: None,
        };
        search.obstacle = search.begin().err();
        search
    }

    /// One that prunes, and holds its memory.
    pub fn within(wanted: &'a Wanted, run: &Run) -> Result<Self, Reason> {
        let _memory = Some(Arc::new(run.reserve(Self::bytes(wanted))?));
        Ok(Self { _memory, ..Self::new(wanted, true) })
    }

    /// One that keeps its last [`refusal`](Self::refusal), and refuses a move that ends above the ceiling.
    pub fn explained(wanted: &'a Wanted, prune: bool) -> Self {
        Self { refusal: Some(Refusal::default()), ..Self::new(wanted, prune) }
    }

    /// Whether the root's own bound leaves room for a solution within the ceiling.
    pub(super) fn has_hope(&mut self) -> bool {
        let mut root = Self { ceiling: self.ceiling, ..Self::new(self.wanted, false) };
        let has_hope = root.obstacle.is_none() && root.look_ahead(true).is_ok();
        self.work += root.work + root.choices.len() as u64;
        has_hope
    }

    /// The edges that a move of the path has decided, each with whether it is taken.
    pub(super) fn decided_by(&self, depth: usize) -> impl Iterator<Item = (u32, bool)> {
        let span =
            self.before[depth].decided..self.before.get(depth + 1).unwrap_or(&self.now).decided;
        self.trail[span].iter().map(|&(edge, _)| (edge, self.choices[edge as usize] == Some(true)))
    }

    /// The same for the last move. There must be one.
    pub fn last_decided(&self) -> impl Iterator<Item = (u32, bool)> {
        self.decided_by(self.before.len() - 1)
    }

    /// About how many bytes one takes.
    pub fn bytes(wanted: &Wanted) -> usize {
        72 * wanted.graph.vertices() + 128 * wanted.graph.ends.len()
    }

    fn begin(&mut self) -> Result<(), Fault> {
        let wanted = self.wanted;
        match &wanted.shape {
            Shape::Links(pairs) => pairs.iter().rev().for_each(|pair| self.push(pair[0])),
            Shape::Tree | Shape::Cycle => wanted.required().take(1).for_each(|it| self.push(it)),
            Shape::Partition(rule, sizes) => {
                if let Some(vertex) = sizes.iter().position(|&size| size > rule.most) {
                    return Err(Fault::VertexTooLarge(vertex as u32));
                }
            }
            _ => {}
        }
        (0..self.open.len() as u32).try_for_each(|vertex| self.check_vertex(vertex))?;
        for (edge, &fixed) in (0..).zip(&wanted.fixed) {
            fixed.map_or(Ok(()), |is_taken| self.decide(Move { edge, is_taken }))?;
        }
        (0..self.open.len() as u32).try_for_each(|vertex| self.close_if_full(vertex))?;
        self.settle(true)
    }

    fn push(&mut self, vertex: u32) {
        self.stack.push((vertex, self.now.top));
        (self.now.top, self.now.entries) = (self.now.entries as u32, self.now.entries + 1);
    }

    fn check_vertex(&self, vertex: u32) -> Result<(), Fault> {
        let at = vertex as usize;
        let (range, degree, open) = (&self.wanted.degrees[at], self.degrees[at], self.open[at]);
        let passes_through = matches!(self.wanted.shape, Shape::Cycle | Shape::Links(_));
        if degree.max(*range.start()) > *range.end() {
            Err(Fault::TooManyAt(vertex))
        } else if degree + open < *range.start() {
            Err(Fault::TooFewAt(vertex))
        } else if passes_through && (degree, open) == (1, 0) && *range.start() != 1 {
            Err(Fault::DeadEnd(vertex))
        } else if self.wanted.graph.is_directed && degree == 2 && self.exits[at] != 1 {
            Err(Fault::Fork(vertex))
        } else {
            Ok(())
        }
    }

    /// Puts a choice on the trail, and then checks it.
    fn decide(&mut self, Move { edge, is_taken }: Move) -> Result<(), Fault> {
        let (wanted, ends) = (self.wanted, self.wanted.graph.ends[edge as usize]);
        let clash = self.clash_in_partition(edge, is_taken);
        let joined = if is_taken { self.sets.join(ends) } else { None };
        if let Some(small) = joined.filter(|_| !self.part_sizes.is_empty()) {
            self.part_sizes[self.sets.root(small) as usize] += self.part_sizes[small as usize];
        }
        let cost = wanted.costs.as_ref().map_or(0, |costs| costs.of[edge as usize]);
        self.trail.push((edge, joined));
        self.choices[edge as usize] = Some(is_taken);
        (self.now.decided, self.now.rebate) = (self.now.decided + 1, self.now.rebate - cost.min(0));
        ends.iter().for_each(|&end| self.open[end as usize] -= 1);
        self.work += 8;
        if is_taken {
            self.taken.push(edge);
            self.now.taken += 1;
            self.now.joins += u32::from(joined.is_some());
            self.now.cost += cost;
            self.exits[ends[0] as usize] += 1;
            for end in ends {
                self.degrees[end as usize] += 1;
                let (degree, least) =
                    (self.degrees[end as usize], *wanted.degrees[end as usize].start());
                self.now.lacking -= u32::from(degree == least);
                if degree == 1 {
                    self.now.touched += 1;
                    self.now.awaited -= u32::from(least > 0);
                    self.push(end);
                }
            }
        }
        ends.into_iter().try_for_each(|end| self.check_vertex(end))?;
        match wanted.shape {
            _ if !is_taken || joined.is_some() => clash.map_or(Ok(()), Err),
            Shape::Forest | Shape::Tree | Shape::Links(_) => Err(Fault::Cycle),
            Shape::Cycle if self.pieces() > 1 => Err(Fault::ClosesEarly),
            _ => Ok(()),
        }
    }

    fn clash_in_partition(&mut self, edge: u32, is_taken: bool) -> Option<Fault> {
        let Shape::Partition(sizes, _) = self.wanted.shape else { return None };
        let (graph, sets) = (&self.wanted.graph, &self.sets);
        let mut roots = graph.ends[edge as usize].map(|end| sets.root(end));
        roots.sort_by_key(|&root| sets.size(root));
        let [small, large] = roots;
        if small == large || !is_taken {
            return (small == large && !is_taken).then_some(Fault::Inside(edge));
        } else if self.part_sizes[small as usize] + self.part_sizes[large as usize] > sizes.most {
            return Some(Fault::PartTooLarge);
        }
        self.work += 8 * u64::from(sets.size(small));
        let mut around = sets.members(small).flat_map(|member| graph.around(member));
        let is_cut = |&(edge, to): &(u32, u32)| {
            self.choices[edge as usize] == Some(false) && sets.root(to) == large
        };
        around.find(is_cut).map(|(edge, _)| Fault::Inside(edge))
    }

    fn close_if_full(&mut self, vertex: u32) -> Result<(), Fault> {
        let (Wanted { graph, degrees, .. }, at) = (self.wanted, vertex as usize);
        let (is_full, has_exit) = (self.degrees[at] == *degrees[at].end(), self.exits[at] > 0);
        if is_full || graph.is_directed && self.degrees[at] == 1 {
            for &edge in graph.edges(vertex) {
                if self.choices[edge as usize].is_none()
                    && (is_full || (graph.ends[edge as usize][0] == vertex) == has_exit)
                {
                    self.decide(Move { edge, is_taken: false })?;
                }
            }
        }
        Ok(())
    }

    /// After a move: finds where the next one is, and checks the totals.
    fn settle(&mut self, is_root: bool) -> Result<(), Fault> {
        let (now, size) = (&mut self.now, &self.wanted.size);
        while let Some(&(vertex, below)) = self.stack.get(now.top as usize)
            && self.open[vertex as usize] == 0
        {
            (now.top, self.work) = (below, self.work + 1);
        }
        while self.choices.get(now.first_open as usize).is_some_and(Option::is_some) {
            now.first_open += 1;
        }
        if now.taken.max(*size.start()) > *size.end() {
            return Err(Fault::TooMany);
        } else if now.taken + ((self.choices.len() - now.decided) as u32) < *size.start() {
            return Err(Fault::TooFew);
        }
        let is_over = self.refusal.is_some() && self.next_edge().is_none();
        self.check_cost(self.now.cost + if is_over { 0 } else { self.now.rebate })?;
        if self.prune { self.look_ahead(is_root) } else { Ok(()) }
    }

    /// That a cost which no solution from here can beat is within the ceiling.
    fn check_cost(&mut self, bound: i128) -> Result<(), Fault> {
        if self.ceiling.is_none_or(|ceiling| bound <= ceiling) {
            return Ok(());
        }
        if let Some(refusal) = &mut self.refusal {
            (refusal.cost, refusal.bound) = (self.now.cost, bound);
        }
        Err(Fault::TooCostly)
    }

    /// The components that have an edge.
    fn pieces(&self) -> u32 {
        self.now.touched - self.now.joins
    }

    pub(crate) fn next_edge(&self) -> Option<u32> {
        let Totals { top, entries, first_open, taken, .. } = self.now;
        let grows = matches!(self.wanted.shape, Shape::Tree | Shape::Cycle | Shape::Links(_));
        // A partition must still see that no open edge lies within a part.
        let is_full =
            taken == *self.wanted.size.end() && !matches!(self.wanted.shape, Shape::Partition(..));
        if self.obstacle.is_some() || is_full {
            None
        } else if let Some(&(vertex, _)) = self.stack.get(top as usize) {
            let edges = self.wanted.graph.edges(vertex).iter();
            edges.copied().find(|&edge| self.choices[edge as usize].is_none())
        } else {
            Some(first_open)
                .filter(|&it| (it as usize) < self.choices.len() && !(grows && entries > 0))
        }
    }

    pub fn edges(&self) -> Edges {
        self.taken()
    }

    fn taken<T: From<u32> + Ord>(&self) -> Vec<T> {
        let mut edges = Vec::from_iter(self.taken.iter().copied().map(T::from));
        edges.sort_unstable();
        edges
    }
}

impl Problem for EdgeSearch<'_> {
    type Move = Move;
    type Moves = std::iter::Take<std::array::IntoIter<Move, 2>>;
    type Solution = Solution;

    fn moves(&mut self) -> Self::Moves {
        let (edge, moves) = self.next_edge().map_or((0, 0), |edge| (edge, 2));
        [Move { edge, is_taken: true }, Move { edge, is_taken: false }].into_iter().take(moves)
    }

    fn make(&mut self, m: Move) -> bool {
        let (ends, work) = (self.wanted.graph.ends[m.edge as usize], self.work);
        if self.stop.must_give_up() {
            return false;
        }
        self.before.push(self.now);
        self.work += 8;
        let decided = self.decide(m);
        let closed =
            decided.and_then(|()| ends.into_iter().try_for_each(|end| self.close_if_full(end)));
        self.fault = closed.and_then(|()| self.settle(false)).err();
        self.stop.add((self.work - work) as usize);
        if self.fault.is_some() {
            if let Some(refusal) = &mut self.refusal {
                let others = &self.trail[self.before[self.before.len() - 1].decided + 1..];
                refusal.ruled_out = others.iter().map(|&(edge, _)| edge).collect();
            }
            self.undo(m);
        }
        self.fault.is_none()
    }

    fn undo(&mut self, _: Move) {
        self.now = self.before.pop().unwrap_or(self.now);
        self.stack.truncate(self.now.entries);
        self.taken.truncate(self.now.taken as usize);
        for (edge, joined) in self.trail.drain(self.now.decided..).rev() {
            let was_taken = self.choices[edge as usize].take() == Some(true);
            let ends = self.wanted.graph.ends[edge as usize];
            self.exits[ends[0] as usize] -= u32::from(was_taken);
            for end in ends {
                self.open[end as usize] += 1;
                self.degrees[end as usize] -= u32::from(was_taken);
            }
            if let Some(small) = joined.filter(|_| !self.part_sizes.is_empty()) {
                self.part_sizes[self.sets.root(small) as usize] -= self.part_sizes[small as usize];
            }
            joined.into_iter().for_each(|root| self.sets.split(root));
        }
    }

    fn is_solution(&self) -> bool {
        let (Totals { taken, joins, lacking, cost, .. }, sets) = (self.now, &self.sets);
        let has_shape = || match &self.wanted.shape {
            Shape::Any | Shape::Forest => true,
            Shape::Tree => self.pieces() == 1,
            Shape::Connected(terminals) => {
                terminals.iter().all(|&it| sets.are_joined([it, terminals[0]]))
            }
            Shape::Cycle => self.pieces() == 1 && taken == joins + 1,
            Shape::Links(pairs) => {
                self.pieces() as usize == pairs.len() && pairs.iter().all(|&it| sets.are_joined(it))
            }
            Shape::Partition(sizes, _) => {
                self.open.len() as u32 - joins == sizes.parts
                    && sets.roots().all(|root| self.part_sizes[root as usize] >= sizes.least)
            }
        };
        self.obstacle.is_none()
            && lacking == 0
            && self.next_edge().is_none()
            && taken >= *self.wanted.size.start()
            && self.ceiling.is_none_or(|ceiling| cost <= ceiling)
            && has_shape()
    }

    fn solution(&self) -> Solution {
        self.taken()
    }

    fn attach(&mut self, stop: Stop) {
        self.stop = StopCheck::of(&stop);
    }

    fn decision_of(&mut self, m: Move) -> Option<Decision> {
        Some(Variable::Copies(m.edge as usize).is(m.is_taken.into()))
    }
}

impl Working for EdgeSearch<'_> {
    fn work(&self) -> u64 {
        self.work + self.work / 2
    }
}
