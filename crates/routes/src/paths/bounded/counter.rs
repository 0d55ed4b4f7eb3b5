//! The search, which grows a path from one end and remembers the count of what is left.
//!
//! Growing from both ends in turn leaves more different remainders, and is several times slower.

use std::sync::Arc;

use arrayvec::ArrayVec;
use backtrail::{Approach, Count, Counter, Memo, Meter, Problem};

use super::twins::{Layers, Paths, Twins};
use super::walks::{MOST_SPARE, Walks};

#[derive(Clone)]
pub(super) struct Growing<const W: usize> {
    graph: Arc<Twins<W>>,
    memo: Memo,
    /// For each node down to the current one, and the number of prefixes that it stands for. The
    /// root's children are the questions.
    stack: Vec<(Paths<W>, u128)>,
    questions: Arc<[Paths<W>]>,
    layers: Layers<W>,
    walks: Walks,
}

impl<const W: usize> Growing<W> {
    pub(super) fn new(graph: Twins<W>, questions: Vec<Paths<W>>, memo: Memo) -> Self {
        let walks = Walks::new(graph.neighbours.len());
        Self {
            graph: Arc::new(graph),
            memo,
            stack: Vec::new(),
            questions: questions.into(),
            layers: Layers::default(),
            walks,
        }
    }

    fn count(&mut self, mut paths: Paths<W>, meter: &mut Meter) -> u128 {
        let Some(fewest) = self.graph.narrow(&mut paths, &mut self.layers) else { return 0 };
        let Paths { ends, within, most } = paths;
        let mut key = ArrayVec::<u64, { 3 * super::MOST_WORDS + 1 }>::new();
        [ends[0], ends[1], within].iter().for_each(|set| key.extend(set.0));
        key.push(most as u64);
        if let Some(known) = self.memo.get(&key).and_then(|count| count.to_u128()) {
            return known;
        } else if !meter.tick(1) {
            return 0;
        }
        let total = if most <= fewest + MOST_SPARE {
            self.walks.count(&self.graph, &paths, &self.layers, fewest)
        } else {
            let longer = (paths.ends[0] & self.graph.firsts).members().map(|first| {
                let (rest, twins) = self.graph.after(&paths, first);
                self.count(rest, meter) * u128::from(twins)
            });
            u128::from((ends[0] & ends[1]).len()) + longer.sum::<u128>()
        };
        if !meter.is_interrupted() {
            self.memo.insert(&key, &Count::from_u128(total));
        }
        total
    }
}

impl<const W: usize> Problem for Growing<W> {
    /// A question, and then the first vertex of a class.
    type Move = usize;
    type Moves = Vec<usize>;
    type Solution = ();

    fn moves(&mut self) -> Vec<usize> {
        match self.stack.last() {
            None => (0..self.questions.len()).collect(),
            Some((paths, _)) if paths.most > 1 => {
                (paths.ends[0] & self.graph.firsts).members().collect()
            }
            Some(_) => Vec::new(),
        }
    }

    fn make(&mut self, m: usize) -> bool {
        let (mut paths, weight) = self.stack.last().map_or_else(
            || (self.questions[m], 1),
            |(paths, weight)| {
                let (rest, twins) = self.graph.after(paths, m);
                (rest, weight * u128::from(twins))
            },
        );
        let has_any = self.graph.narrow(&mut paths, &mut self.layers).is_some();
        self.stack.extend(has_any.then_some((paths, weight)));
        has_any
    }

    fn undo(&mut self, _: usize) {
        self.stack.pop();
    }

    fn is_solution(&self) -> bool {
        !self.weight().is_zero()
    }

    fn solution(&self) {}
}

impl<const W: usize> Counter for Growing<W> {
    fn approach(&mut self) -> Approach {
        if self.stack.is_empty() { Approach::Descend } else { Approach::Either }
    }

    /// The paths that one more vertex completes.
    fn weight(&self) -> Count {
        let completed = |(paths, weight): &(Paths<W>, u128)| {
            weight * u128::from((paths.ends[0] & paths.ends[1]).len())
        };
        Count::from_u128(self.stack.last().map_or(0, completed))
    }

    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        let Some(&(paths, weight)) = self.stack.last() else { return Count::ZERO };
        Count::from_u128(weight * self.count(paths, meter))
    }
}
