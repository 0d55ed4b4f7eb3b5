//! Permutations, combinations and subsets.
//!
//! Equal items give each distinct arrangement once. A solution is a sequence of kinds of item, and
//! solutions are listed in lexicographic order, so subsets run: (none), 1, 1 2, 2.

mod formula;
mod items;
mod line;
mod population;
mod search;
mod successor;
#[cfg(test)]
mod tests;

use backtrail::{Decision, Outcome};
use backtrail_circuit::Draws;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use backtrail_view::{Layout, Mark, Picture, Scene, Tone, Tracer};
use serde_json::Value;

pub use self::items::Items;
use self::search::Choosing;
use self::successor::Successors;
use crate::family::methods::{Formula, Walked};
use crate::family::{
    Counting, Decisions, LineWriter, Listing, Offered, Population, Presentation, Restriction,
    Scope, Solver, Tree,
};
use crate::{Instance, Job, Style, show};

/// The orderings of `k` of the items, or of all of them.
///
/// ```
/// use backtrail_problems::{Job, arrange};
///
/// let letters = arrange::Items::named("mississippi".chars())?;
/// let anagrams = arrange::permutations(letters, None);
/// assert_eq!(anagrams.count(&Job::new(&backtrail::Run::new()))?, 34650);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn permutations(items: Items, k: Option<usize>) -> Instance {
    let k = k.unwrap_or(items.len());
    Instance::new(Arrangements { items, shape: Shape::Permutations(k) })
}

/// The choices of `k` of the items.
pub fn combinations(items: Items, k: usize) -> Instance {
    Instance::new(Arrangements { items, shape: Shape::Combinations(k) })
}

/// The choices of any number of the items.
pub fn subsets(items: Items) -> Instance {
    Instance::new(Arrangements { items, shape: Shape::Subsets })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Permutations(usize),
    Combinations(usize),
    Subsets,
}

impl Shape {
    fn length(self) -> Option<usize> {
        match self {
            Self::Permutations(k) | Self::Combinations(k) => Some(k),
            Self::Subsets => None,
        }
    }
}

#[derive(Debug)]
struct Arrangements {
    items: Items,
    shape: Shape,
}

impl Arrangements {
    /// A table with an entry for each position.
    fn slots(&self, chosen: &[i64]) -> Scene {
        let slots = self.shape.length().unwrap_or(usize::MAX).min(self.items.len());
        let labels = (1..=slots).map(|position| position.to_string()).collect();
        let mut scene = Scene::new(Layout::Table { labels });
        for (position, &kind) in chosen.iter().enumerate() {
            scene.set(position, Mark::new(self.items.name(kind as usize), Tone::Chosen));
        }
        scene
    }

    /// For each item in order: its kind, and whether a combination or a subset has it.
    fn membership(&self, solution: &[i64]) -> Vec<(usize, bool)> {
        let mut chosen = solution.iter().peekable();
        let kinds = self.items.each().into_iter();
        kinds.map(|kind| (kind as usize, chosen.next_if_eq(&&kind).is_some())).collect()
    }
}

impl Presentation for Arrangements {
    fn title(&self) -> String {
        let n = self.items.len();
        match self.shape {
            Shape::Permutations(k) if k == n => format!("permutations of {n} items"),
            Shape::Permutations(k) => format!("permutations of {k} out of {n} items"),
            Shape::Combinations(k) => format!("combinations of {k} out of {n} items"),
            Shape::Subsets => format!("subsets of {n} items"),
        }
    }

    fn identity(&self) -> Vec<i64> {
        let copies = self.items.copies().iter().copied();
        self.shape.length().into_iter().chain(copies).map(|number| number as i64).collect()
    }

    /// An item at a position of a permutation; otherwise that a first, second or later copy is chosen.
    fn decisions(&self) -> Decisions<'_> {
        let kinds = || self.items.copies().iter().enumerate();
        match self.shape {
            Shape::Permutations(k) => Box::new((0..k.min(self.items.len())).flat_map(move |at| {
                kinds().map(move |(kind, _)| Variable::Entry(at).is(kind as i64))
            })),
            _ => Box::new(kinds().flat_map(|(kind, &copies)| {
                (1..=copies as i64)
                    .map(move |copy| Variable::Copies(kind).within(copy, copies as i64))
            })),
        }
    }

    fn decision_name(&self, decision: Decision) -> String {
        match Variable::of(decision) {
            Variable::Entry(at) => format!("{}={}", at + 1, self.items.name(decision.low as usize)),
            Variable::Copies(kind) if decision.low == 1 => self.items.name(kind).into(),
            Variable::Copies(kind) => format!("{} (copy {})", self.items.name(kind), decision.low),
        }
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        vec![match Variable::of(decision) {
            Variable::Entry(at) => (at, Some(self.items.name(decision.low as usize).into())),
            Variable::Copies(kind) => (kind, None),
        }]
    }

    fn nouns(&self) -> (&'static str, &'static str) {
        ("position", "item")
    }

    fn styles(&self) -> &'static [Style] {
        match self.shape {
            Shape::Permutations(_) => &[Style::Line, Style::Picture],
            _ => &[Style::Line, Style::Picture, Style::Bits],
        }
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        show::spaced(solution, out, |&kind, out| {
            out.extend(self.items.name(kind as usize).bytes())
        });
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        self.slots(solution)
    }

    /// A permutation in its order; a choice among all the items, with a dot for each one left out.
    fn picture(&self, solution: &[i64]) -> Picture {
        let row = match self.shape {
            Shape::Permutations(_) => solution.iter().map(|&kind| (kind as usize, true)).collect(),
            _ => self.membership(solution),
        };
        Picture::grid(1, row.len(), |_, at| match row[at] {
            (kind, true) => (self.items.name(kind), Tone::Chosen),
            (_, false) => ("·", Tone::Faint),
        })
    }

    fn bits(&self, solution: &[i64]) -> Picture {
        let row = self.membership(solution);
        Picture::grid(1, row.len(), |_, at| {
            if row[at].1 { ("1", Tone::Chosen) } else { ("0", Tone::Faint) }
        })
    }

    fn data(&self, solution: &[i64]) -> Value {
        solution.iter().map(|&kind| self.items.data(kind as usize)).collect()
    }
}

impl Solver for Arrangements {
    fn population(&self, within: &[Restriction], _: Scope) -> Option<Box<dyn Population + '_>> {
        Some(Box::new(population::Rest::new(self, &Restriction::decisions(within)?)?))
    }

    fn varied(&self, seed: u64, _: &Job) -> Offered<Solution> {
        Ok(population::Rest::new(self, &[]).map(|rest| rest.shuffled(&mut Draws::new(seed))))
    }

    fn plain(&self, _: &Job) -> Outcome<Box<dyn Tree + '_>> {
        Ok(Walked::plain(1, Choosing::new(self, true)))
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        tracer.follow(Choosing::new(self, prune))
    }

    fn has_pruning(&self) -> bool {
        self.shape != Shape::Subsets
    }

    fn obstacle(&self) -> Option<String> {
        let (k, n) = (self.shape.length()?, self.items.len());
        (k > n).then(|| format!("k is {k}, and the items number {n}"))
    }

    fn counting(&self, _: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        Ok(Some(Formula::named("formula", |run| {
            formula::count(self.items.copies(), self.shape, run)
        })))
    }

    fn listing(&self, _: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(Some(Box::new(Successors(self))))
    }

    fn line_writer(&self) -> Option<Box<dyn LineWriter + '_>> {
        Some(Box::new(Successors(self)))
    }
}
