//! Levels kept to their cheapest paths: an arc stays if no other reaches its state for less.

use std::sync::Arc;

use backtrail::Run;
use backtrail_solver::StopCheck;

use super::{Arcs, Level, Levels, Next};

const UNREACHED: i128 = i128::MAX;

/// The solutions whose edges' `costs` add up to `optimum`. None may cost less.
pub fn cheapest(levels: Levels, costs: Vec<i128>, optimum: i128) -> Levels {
    Arc::new(Cheapest { inner: Some(levels), least: vec![-optimum], costs: costs.into() })
}

struct Cheapest {
    /// None after one more step than it has, in which the optimum is checked.
    inner: Option<Levels>,
    /// For each state, the least cost of a path into it, less the optimum.
    least: Vec<i128>,
    costs: Arc<[i128]>,
}

impl Level for Cheapest {
    fn next(&self, run: &Run) -> Next {
        let Some(inner) = &self.inner else { return Ok(None) };
        let level = |inner, least| Arc::new(Self { inner, least, costs: self.costs.clone() });
        let mut kept = Arcs { choices: vec![Vec::new()], states: 1, ..Arcs::default() };
        let Some((inner, arcs)) = inner.next(run)? else {
            kept.add(0, (self.least[0] == 0).then_some([0, 0]));
            return Ok(Some((level(None, Vec::new()), kept.into())));
        };
        let _memory = run.reserve(arcs.bytes() + arcs.states * size_of::<i128>())?;
        let (prices, mut stop) = (arcs.totals(&self.costs), StopCheck::new(run));
        let mut least = vec![UNREACHED; arcs.states];
        let priced = |bundle: &super::Bundle, [from, to]: [usize; 2]| {
            let before = Some(self.least[from]).filter(|&cost| cost != UNREACHED)?;
            Some((before + prices[bundle.choice as usize], [from, to]))
        };
        for bundle in &arcs.bundles {
            stop.tick(bundle.pairs.len())?;
            for (cost, [_, to]) in arcs.ends(bundle).filter_map(|ends| priced(bundle, ends)) {
                least[to] = least[to].min(cost);
            }
        }
        for bundle in &arcs.bundles {
            stop.tick(bundle.pairs.len())?;
            let all = arcs.ends(bundle).filter_map(|ends| priced(bundle, ends));
            let tight = all.filter(|&(cost, [_, to])| cost == least[to]);
            kept.add(bundle.choice, tight.map(|(_, ends)| ends.map(|end| end as u32)));
            kept.bundles.pop_if(|bundle| bundle.pairs.is_empty());
        }
        (kept.choices, kept.states) = (arcs.choices.clone(), arcs.states);
        Ok(Some((level(Some(inner), least), kept.into())))
    }

    fn bytes(&self) -> usize {
        self.inner.as_ref().map_or(0, |inner| inner.bytes()) + size_of_val(&*self.least)
    }
}
