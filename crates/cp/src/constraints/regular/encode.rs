//! An automaton as clauses that keep only values with support.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::constraints::Automaton;
use crate::constraints::table::encode::Supports;
use crate::learning::encode::Encoder;
use crate::learning::literal::{FALSE, Literal, TRUE, View};

impl Encoder<'_> {
    /// A Boolean for each state at each place, and for each step between two, on some accepting run.
    pub(super) fn regular(&mut self, views: &[View], automaton: &Automaton) {
        let mut layers = vec![vec![automaton.start]];
        for (place, &view) in views.iter().enumerate() {
            let leaving = layers[place].iter().flat_map(|&state| automaton.leaving(state));
            let possible = leaving.filter(|step| self.all.trail.contains(view, step.1));
            let mut next: Vec<_> = possible.map(|step| step.2).collect();
            if !self.tick(4 * next.len()) {
                return;
            }
            next.sort_unstable();
            next.dedup();
            next.shrink_to_fit();
            self.claim(4 * next.len());
            layers.push(next);
        }
        let last = layers.pop().into_iter().flatten();
        let accepted = last.filter(|&state| automaton.is_accepting[state as usize]);
        let mut later: HashMap<u32, Literal> = accepted.map(|state| (state, TRUE)).collect();
        for (place, (&view, states)) in views.iter().zip(layers).enumerate().rev() {
            let (mut here, mut supports) = (HashMap::default(), Supports::new());
            let mut entering: BTreeMap<Literal, Vec<Literal>> = BTreeMap::new();
            for state in states {
                if self.is_unfit {
                    return;
                }
                let steps = automaton.leaving(state).iter();
                let steps = steps.filter(|step| self.all.trail.contains(view, step.1));
                let steps: Vec<_> =
                    steps.filter_map(|it| Some((it.1, *later.get(&it.2)?))).collect();
                if steps.is_empty() {
                    continue;
                }
                let within = if place == 0 { TRUE } else { self.boolean() };
                let mut leaving = vec![!within];
                for &(value, next) in &steps {
                    let taken = if steps.len() == 1 { within } else { self.boolean() };
                    for needed in [within, next, self.equal(view, value)] {
                        self.clause([!taken, needed]);
                    }
                    leaving.push(taken);
                    supports.entry(value).or_default().push(taken);
                    entering.entry(next).or_insert_with(|| vec![!next]).push(taken);
                }
                self.clause(leaving);
                here.insert(state, within);
            }
            let mut unreached: Vec<_> = later.into_values().collect();
            unreached.sort_unstable();
            unreached.retain(|next| *next != TRUE && !entering.contains_key(next));
            unreached.into_iter().for_each(|next| self.clause([!next]));
            entering.into_values().for_each(|clause| self.clause(clause));
            self.supported(TRUE, view, supports);
            later = here;
        }
        self.clause([later.get(&automaton.start).copied().unwrap_or(FALSE)]);
    }
}
