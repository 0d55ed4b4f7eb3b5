//! Decisions by stages, as the model asks for them, or as a search with no conflicts yet would guess.

use fastrand::Rng;

use super::activity::Phases;
use super::literal::{Literal, View};
use super::trail::Trail;
use crate::search::branching::{Rule, ValueChoice, VariableChoice};
use crate::search::heuristics::{Pick, ValueHeuristic, VariableHeuristic};

/// A choice looks at no more open variables than this.
const HORIZON: usize = 512;

/// Views to be settled by stages, each with a rule.
pub(super) struct Stages {
    views: Vec<View>,
    /// Where each stage ends.
    rules: Vec<(usize, Rule)>,
    /// The cell that says how many of the views are known to be fixed.
    fixed: u32,
    rng: Rng,
}

impl Stages {
    pub(super) fn new(
        stages: impl IntoIterator<Item = (Vec<View>, Rule)>,
        trail: &mut Trail,
    ) -> Self {
        let (mut views, mut rules) = (Vec::new(), Vec::new());
        for (stage, rule) in stages {
            views.extend(stage.into_iter().filter(|&view| !trail.is_fixed(view)));
            rules.push((views.len(), rule));
        }
        let seed = rules.first().map_or(0, |(_, rule): &(_, Rule)| rule.heuristics.seed);
        Self { views, rules, fixed: trail.add_cell(0), rng: Rng::with_seed(seed) }
    }

    /// The next decision, by the rules or else towards `phases`. `None` if every view is fixed.
    pub(super) fn decide(&mut self, phases: Option<&Phases>, trail: &mut Trail) -> Option<Literal> {
        let known = trail.cell(self.fixed) as usize;
        let more = self.views[known..].iter().take_while(|&&view| trail.is_fixed(view)).count();
        if more > 0 {
            trail.subtract(self.fixed, -(more as i64));
        }
        let first = known + more;
        let &(end, rule) = self.rules.get(self.rules.partition_point(|stage| stage.0 <= first))?;
        let (view, seen) = choose(&self.views[first..end], rule, trail);
        trail.work += (more + 2 * seen) as u64;
        let (low, high) = trail.range(view);
        let is_narrow = high - low == 1 || trail.encodings.has(view.side);
        Some(match phases.filter(|_| is_narrow) {
            Some(phases) => assign(view, phases.value(view.side) + view.offset, trail),
            None => self.value(view, rule, trail),
        })
    }

    fn value(&mut self, view: View, rule: Rule, trail: &Trail) -> Literal {
        let (low, high) = trail.range(view);
        let middle = (low + high) >> 1;
        let nth = |place: i64| match trail.encodings.has(view.side) {
            true => (low..high)
                .filter(|&it| trail.contains(view, it))
                .nth(place as usize)
                .unwrap_or(high),
            false => low + place,
        };
        let mut pick = |pick| match pick {
            Pick::Middle => middle,
            Pick::Median => nth((trail.size(view) - 1) / 2),
            Pick::Random => nth(self.rng.i64(0..trail.size(view))),
        };
        match (rule.heuristics.value, rule.value) {
            (Some(ValueHeuristic::Assign(how)), _) => assign(view, pick(how), trail),
            (Some(ValueHeuristic::Exclude(how)), _) => !assign(view, pick(how), trail),
            (_, ValueChoice::Ascending) => view.at_most(low),
            (_, ValueChoice::Descending) => view.at_least(high),
            (_, ValueChoice::LowerHalf) => view.at_most(middle),
            (_, ValueChoice::UpperHalf) => view.at_least(middle + 1),
            (_, ValueChoice::Median) => assign(view, pick(Pick::Median), trail),
        }
    }
}

/// An open literal that takes an open view towards a value.
fn assign(view: View, value: i64, trail: &Trail) -> Literal {
    let (low, high) = trail.range(view);
    if value >= high {
        return view.at_least(high);
    }
    let equal = trail.equals(view, value).filter(|&equal| trail.is_open(equal));
    equal.unwrap_or(view.at_most(value.max(low)))
}

/// The best of `views`, the first of which is open, and how many it looked at.
fn choose(views: &[View], rule: Rule, trail: &Trail) -> (View, usize) {
    let regret = |view: View| {
        let (low, high) = trail.range(view);
        (low + 1..high).find(|&value| trail.contains(view, value)).unwrap_or(high) - low
    };
    let key = |view: View| match (rule.heuristics.variable, rule.variable) {
        (Some(VariableHeuristic::Regret), _) => -regret(view),
        (_, VariableChoice::InputOrder) => i64::MIN,
        (_, VariableChoice::SmallestDomain) => {
            Some(trail.size(view)).filter(|&it| it > 2).unwrap_or(i64::MIN)
        }
        (_, VariableChoice::LargestDomain) => -trail.size(view),
        (_, VariableChoice::SmallestValue) => trail.lower(view),
        (_, VariableChoice::LargestValue) => -trail.upper(view),
    };
    let (mut best, mut seen) = ((i64::MAX, views[0]), 0);
    let open = views.iter().enumerate().filter(|(_, view)| !trail.is_fixed(**view));
    for (place, &view) in open.take(HORIZON) {
        seen = place + 1;
        best = std::cmp::min_by_key(best, (key(view), view), |it| it.0);
        if best.0 == i64::MIN {
            break;
        }
    }
    (best.1, seen)
}
