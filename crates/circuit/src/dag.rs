//! The record of a search with a memo: a directed acyclic graph of sums and products.
//!
//! A node's solutions are those of its arcs. An arc's are its labels, with a solution of each of its two
//! parts. Where values are interchangeable, a part may be a node under a *renaming*: the labels of one
//! variable then lie side by side, and the renaming permutes their *positions*.

use std::ops::Range;

use backtrail::{Count, Outcome, Reason, Reservation, Run};
use backtrail_solver::{Solution, StopCheck};
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Draws, Histogram, gathered};

/// The position of a label that no renaming touches.
pub const FIXED: u8 = u8::MAX;

/// The default has no solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub node: u32,
    /// 0 for none.
    renaming: u32,
}

impl Part {
    /// One solution, with no labels.
    pub const UNIT: Self = Self::of(1);

    pub const fn of(node: u32) -> Self {
        Self { node, renaming: 0 }
    }

    pub fn is_empty(self) -> bool {
        self.node == 0
    }
}

struct Arc {
    labels: Range<u32>,
    parts: [Part; 2],
}

/// A node comes after its parts.
pub struct Dag {
    pub root: Part,
    /// For each node, where its arcs end, and its number of solutions.
    nodes: Vec<(u32, Count)>,
    arcs: Vec<Arc>,
    labels: Vec<u32>,
    /// For each position within a part, the one that it stands for.
    renamings: IndexSet<Box<[u8]>, FixedState>,
    /// The arcs of the nodes that are not closed yet.
    pending: Vec<Arc>,
    memory: Reservation,
    most_bytes: usize,
    /// Those of the digits of large counts, and of the stack of the search that makes it.
    digit_bytes: usize,
    stack: Reservation,
    is_full: bool,
}

impl Dag {
    /// It takes half of the run's memory at most.
    pub fn new(run: &Run) -> Self {
        Self {
            root: Part::default(),
            nodes: vec![(0, Count::ZERO), (0, Count::ONE)],
            arcs: Vec::new(),
            labels: Vec::new(),
            renamings: [Box::default()].into_iter().collect(),
            pending: Vec::new(),
            memory: Reservation::empty(run),
            most_bytes: (run.memory_limit() / 2).min(u32::MAX as usize),
            digit_bytes: 0,
            stack: Reservation::empty(run),
            is_full: false,
        }
    }

    /// Whether it has outgrown its memory, and is of no use.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Books what the search that makes it holds, which is of no use without it.
    pub fn hold_stack(&mut self, bytes: usize) {
        if bytes > self.stack.bytes() || bytes == 0 {
            self.is_full |= !self.stack.try_resize(bytes + bytes / 8);
        }
    }

    /// Starts a node. Nodes are closed in the reverse order.
    pub fn open(&self) -> usize {
        self.pending.len()
    }

    pub fn has_arcs(&self, opened: usize) -> bool {
        self.pending.len() > opened
    }

    /// Gives the last open node an arc. Neither part is empty.
    pub fn add(&mut self, labels: impl IntoIterator<Item = u32>, parts: [Part; 2]) {
        let first = self.labels.len() as u32;
        self.labels.extend(labels);
        self.pending.push(Arc { labels: first..self.labels.len() as u32, parts });
    }

    pub fn close(&mut self, opened: usize) -> Part {
        let count = self.pending[opened..].iter().map(|arc| self.ways(arc)).sum();
        self.close_with(opened, count)
    }

    /// Gives every solution these labels too.
    pub fn add_to_all(&mut self, labels: impl IntoIterator<Item = u32>) {
        if !self.root.is_empty() {
            let opened = self.open();
            self.add(labels, [self.root, Part::UNIT]);
            self.root = self.close(opened);
        }
    }

    /// A node whose one label stands for any of so many values.
    pub fn any_of(&mut self, label: u32, values: Count) -> Part {
        let opened = self.open();
        self.add([label], [Part::UNIT; 2]);
        self.close_with(opened, values)
    }

    fn close_with(&mut self, opened: usize, count: Count) -> Part {
        if !self.has_arcs(opened) {
            return Part::default();
        }
        self.arcs.extend(self.pending.drain(opened..));
        self.digit_bytes += count.heap_bytes();
        self.nodes.push((self.arcs.len() as u32, count));
        let renamings = self.renamings.len() * (48 + self.renamed());
        let bytes = size_of_val(&*self.nodes) + size_of_val(&*self.arcs) + 4 * self.labels.len();
        let bytes = (bytes + renamings) * 3 / 2 + self.digit_bytes;
        if bytes > self.memory.bytes() {
            self.is_full |= bytes > self.most_bytes || !self.memory.try_resize(bytes + bytes / 8);
        }
        Part::of(self.nodes.len() as u32 - 1)
    }

    pub fn product(&mut self, parts: [Part; 2]) -> Part {
        match parts {
            [Part::UNIT, other] | [other, Part::UNIT] => other,
            _ if parts.iter().any(|part| part.is_empty()) => Part::default(),
            _ => {
                let opened = self.open();
                self.add([], parts);
                self.close(opened)
            }
        }
    }

    /// A node in which position `p` stands for `renaming[p]`.
    pub fn under(&mut self, node: u32, renaming: &[u8]) -> Part {
        if renaming.is_sorted() {
            return Part::of(node);
        }
        let known = self.renamings.get_index_of(renaming);
        let renaming = known.unwrap_or_else(|| self.renamings.insert_full(renaming.into()).0);
        Part { node, renaming: renaming as u32 }
    }

    /// How many positions there are, if any is ever renamed.
    fn renamed(&self) -> usize {
        self.renamings.last().map_or(0, |renaming| renaming.len())
    }

    fn arcs_of(&self, node: usize) -> &[Arc] {
        &self.arcs[self.nodes[node - 1].0 as usize..self.nodes[node].0 as usize]
    }

    fn labels_of(&self, arc: &Arc) -> &[u32] {
        &self.labels[arc.labels.start as usize..arc.labels.end as usize]
    }

    fn count_of(&self, part: Part) -> &Count {
        &self.nodes[part.node as usize].1
    }

    fn ways(&self, arc: &Arc) -> Count {
        self.count_of(arc.parts[0]).clone() * self.count_of(arc.parts[1])
    }

    pub fn count(&self) -> Count {
        self.count_of(self.root).clone()
    }

    /// For each label, whose `positions` are given, the solutions that have it.
    ///
    /// The *flow* of a node is the number of ways to complete it. It is followed by a square of the same
    /// for each pair of a position there and the one that it stands for at the root.
    pub fn marginals(&self, positions: &[u8], run: &Run) -> Result<Vec<Count>, Reason> {
        let (side, mut stop) = (self.renamed(), StopCheck::new(run));
        let (width, mut live) = (1 + side * side, 1);
        // No flow or marginal is more than the whole count.
        let digits = self.count_of(self.root).heap_bytes();
        let each = size_of::<Count>() + digits;
        let mut memory =
            run.reserve(self.nodes.len() * size_of::<Vec<Count>>() + positions.len() * each)?;
        let (least, mut flows) = (memory.bytes(), vec![Vec::new(); self.nodes.len()]);
        let mut marginals = vec![Count::ZERO; positions.len()];
        let pass = |flows: &mut [Vec<Count>], flow: &[Count], part: Part, times: &Count| {
            let (own, renaming) =
                (&mut flows[part.node as usize], &self.renamings[part.renaming as usize]);
            let is_new = own.is_empty();
            own.resize(width, Count::ZERO);
            own[0] += flow[0].clone() * times;
            for (position, row) in own[1..].chunks_exact_mut(side.max(1)).enumerate() {
                let above = renaming.get(position).map_or(position, |&above| above.into());
                let terms = row.iter_mut().zip(&flow[1 + above * side..]);
                terms.filter(|it| !it.1.is_zero()).for_each(|(sum, it)| *sum += it.clone() * times);
            }
            usize::from(is_new)
        };
        let is_diagonal = |at: usize| at == 0 || (at - 1).is_multiple_of(side + 1);
        let identity: Vec<_> = (0..width).map(|at| u64::from(is_diagonal(at)).into()).collect();
        pass(&mut flows, &identity, self.root, &Count::ONE);
        for node in (2..self.nodes.len()).rev() {
            let flow = std::mem::take(&mut flows[node]);
            for arc in self.arcs_of(node).iter().filter(|_| !flow.is_empty()) {
                stop.tick((width + arc.labels.len()) * (1 + digits))?;
                let ways = self.ways(arc);
                for &label in self.labels_of(arc) {
                    let (label, position) = (label as usize, positions[label as usize]);
                    let (first, row) = match usize::from(position) {
                        _ if position == FIXED || side == 0 => (label, &flow[..1]),
                        position => (label - position, &flow[1 + position * side..][..side]),
                    };
                    let terms = marginals[first..].iter_mut().zip(row);
                    terms.for_each(|(sum, flow)| *sum += flow.clone() * &ways);
                }
                let [a, b] = arc.parts;
                for (part, other) in [(a, b), (b, a)].into_iter().filter(|it| it.0 != Part::UNIT) {
                    live += pass(&mut flows, &flow, part, self.count_of(other));
                }
            }
            live -= usize::from(!flow.is_empty());
            let bytes = least + live * width * each;
            if bytes > memory.bytes() {
                memory.resize(bytes + bytes / 8)?;
            }
        }
        Ok(marginals)
    }

    /// The solutions by the total `score` of their labels, which no renaming changes.
    pub fn histogram(&self, score: impl Fn(u32) -> i128, run: &Run) -> Result<Histogram, Reason> {
        let (mut stop, mut memory) = (StopCheck::new(run), Reservation::empty(run));
        let mut uses = vec![0u32; self.nodes.len()];
        let parts = self.arcs.iter().flat_map(|arc| arc.parts).chain([self.root]);
        parts.for_each(|part| uses[part.node as usize] += 1);
        let (mut all, mut bytes) = (vec![Histogram::default(), Histogram::of(0, Count::ONE)], 0);
        for node in 2..self.nodes.len() {
            let mut own = Histogram::default();
            for arc in self.arcs_of(node) {
                let shift: i128 = self.labels_of(arc).iter().map(|&label| score(label)).sum();
                let [a, b] = arc.parts.map(|part| part.node as usize);
                for (value, times) in &all[b].0 {
                    stop.tick(8 * (own.0.len() + all[a].0.len()))?;
                    own.add(&all[a], shift + value, times);
                }
                for part in [a, b].into_iter().filter(|&part| part > 1) {
                    uses[part] -= 1;
                    if uses[part] == 0 {
                        bytes -= std::mem::take(&mut all[part]).bytes();
                    }
                }
            }
            // The label of `any_of` stands for more than one solution.
            if let [(_, count)] = &mut own.0[..] {
                count.clone_from(&self.nodes[node].1);
            }
            bytes += own.bytes();
            if bytes > memory.bytes() {
                memory.resize(bytes + bytes / 8)?;
            }
            all.push(own);
        }
        Ok(all.swap_remove(self.root.node as usize))
    }

    /// The labels of so many uniform solutions, or of none if there is none. Nothing may be renamed.
    pub fn samples(
        &self,
        samples: usize,
        draws: &mut Draws,
        run: &Run,
        solution: impl Fn(Vec<u32>) -> Solution,
    ) -> Outcome<Vec<Solution>> {
        let samples = if self.root.is_empty() { 0 } else { samples };
        let draw = |_| {
            run.check()?;
            Ok(solution(self.sample(&[], draws)))
        };
        gathered((0..samples).map(draw), run)
    }

    /// The labels of a uniform solution, of which there must be one. Those of an arc come before those
    /// of its parts.
    pub fn sample(&self, positions: &[u8], draws: &mut Draws) -> Vec<u32> {
        let (mut labels, side) = (Vec::new(), self.renamed());
        // The renamings up to the root, end to end; each part waits with the start of its parent's.
        let (mut names, mut waiting) = (Vec::from_iter(0..side as u8), vec![(self.root, 0)]);
        while let Some((part, mut start)) = waiting.pop() {
            if part.renaming != 0 {
                let above = std::mem::replace(&mut start, names.len());
                for &position in &self.renamings[part.renaming as usize] {
                    names.push(names[above + usize::from(position)]);
                }
            }
            let arc = match self.arcs_of(part.node as usize) {
                [] => continue,
                [only] => only,
                all => {
                    let (drawn, mut sum) = (draws.below(self.count_of(part)), Count::ZERO);
                    let is_reached = |arc: &&Arc| {
                        sum += self.ways(arc);
                        sum > drawn
                    };
                    all.iter().find(is_reached).expect("the arcs add up to the count")
                }
            };
            labels.extend(self.labels_of(arc).iter().map(|&label| {
                match positions.get(label as usize).filter(|&&it| it != FIXED && side > 0) {
                    Some(&own) => label - u32::from(own) + u32::from(names[start + own as usize]),
                    None => label,
                }
            }));
            waiting.extend(arc.parts.iter().filter(|&&it| it != Part::UNIT).map(|&it| (it, start)));
        }
        labels
    }
}
