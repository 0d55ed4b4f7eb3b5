//! A graph whose twins stand side by side, and what is left of a question about its paths.
//!
//! Twins have the same neighbours, each other aside, so any one of them does for the next on a path. The
//! last that is left is always taken, so the first of a class is there as long as any is, and stands for all.

use super::set::Set;

/// The paths of at most `most` vertices `within` a set, from one of `ends[0]` to one of `ends[1]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paths<const W: usize> {
    pub(super) ends: [Set<W>; 2],
    pub(super) within: Set<W>,
    pub(super) most: usize,
}

/// For each side and each number from 0 to `most`: the vertices that so many on a path can reach.
pub(super) type Layers<const W: usize> = [Vec<Set<W>>; 2];

pub(super) struct Twins<const W: usize> {
    pub(super) neighbours: Vec<Set<W>>,
    /// For each vertex, its whole class.
    pub(super) classes: Vec<Set<W>>,
    /// The first of each class, and of each whose members are adjacent.
    pub(super) firsts: Set<W>,
    pub(super) cliques: Set<W>,
}

impl<const W: usize> Twins<W> {
    /// From the neighbours of each vertex, and the first of its class.
    pub(super) fn new(neighbours: &[Vec<usize>], firsts: &[usize]) -> Self {
        let neighbours: Vec<_> =
            neighbours.iter().map(|list| Set::of(list.iter().copied())).collect();
        let class = |&first: &usize| {
            Set::of((first..firsts.len()).take_while(|&other| firsts[other] == first))
        };
        let classes: Vec<_> = firsts.iter().map(class).collect();
        let is_clique = |&first: &usize| !(neighbours[first] & classes[first]).is_empty();
        let (cliques, firsts) =
            (Set::of(firsts.iter().copied().filter(is_clique)), Set::of(firsts.iter().copied()));
        Self { neighbours, classes, firsts, cliques }
    }

    #[inline(always)]
    fn around(&self, set: Set<W>) -> Set<W> {
        let mut around = Set::EMPTY;
        (set & self.firsts).for_each(|vertex| around = around | self.neighbours[vertex]);
        around
    }

    /// Drops the vertices that no walk of an allowed length passes. Returns the fewest vertices on a path.
    #[inline(always)]
    pub(super) fn narrow(
        &self,
        paths: &mut Paths<W>,
        [forward, backward]: &mut Layers<W>,
    ) -> Option<usize> {
        let Paths { ends: [from, to], within, most } = *paths;
        let (mut layer, mut seen) = (from, from);
        forward.clear();
        forward.push(Set::EMPTY);
        for _ in 1..most {
            forward.push(seen);
            layer = (self.around(layer) & within).without(seen);
            seen = seen | layer;
        }
        forward.push(seen);
        let fewest = forward.iter().position(|&reached| !(reached & to).is_empty())?;

        (layer, seen) = (to & seen, to & seen);
        backward.clear();
        backward.push(Set::EMPTY);
        for reached in forward[1..most].iter().rev() {
            backward.push(seen);
            layer = (self.around(layer) & *reached).without(seen);
            seen = seen | layer;
        }
        backward.push(seen);
        *paths = Paths {
            ends: [from & seen, to & seen],
            within: seen,
            most: most.min(seen.len() as usize),
        };
        Some(fewest)
    }

    /// The paths that are left once one of `first`'s class begins them, and how many could.
    #[inline(always)]
    pub(super) fn after(&self, paths: &Paths<W>, first: usize) -> (Paths<W>, u64) {
        let twins = (self.classes[first] & paths.within).len();
        let within = paths.within.without(Set::of([first + twins as usize - 1]));
        let next = self.neighbours[first + twins as usize - 1] & within;
        (Paths { ends: [next, paths.ends[1] & within], within, most: paths.most - 1 }, twins)
    }
}
