//! Tables and automata, as clauses that keep only values with support.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Encoder;
use super::domains::MOST_ENCODED;
use crate::expressions::global::Automaton;
use crate::expressions::relation::Table;
use crate::learning::literal::{FALSE, Literal, TRUE, View};

/// For each value of a view, the literals of which one must hold if it has that value.
type Supports = BTreeMap<i64, Vec<Literal>>;

impl Encoder<'_> {
    fn supported(&mut self, condition: Literal, view: View, supports: Supports) {
        self.member(condition, view, &supports.keys().copied().collect(), true);
        for (value, literals) in supports {
            let has = self.equal(view, value);
            self.clause(literals.into_iter().chain([!condition, !has]));
        }
    }

    /// The literals that the views have these values; `None` if one cannot.
    fn row(&mut self, views: &[View], row: &[i64]) -> Option<Vec<Literal>> {
        let is_possible =
            views.iter().zip(row).all(|(&view, &value)| self.all.trail.contains(view, value));
        let is_wanted = self.tick(views.len()) && is_possible;
        is_wanted.then(|| views.iter().zip(row).map(|(&view, &it)| self.equal(view, it)).collect())
    }

    pub(super) fn table(&mut self, condition: Literal, views: &[View], table: &Table, truth: bool) {
        for &view in views {
            if self.width(view) <= MOST_ENCODED.min(2 * table.rows().len() as i64) {
                self.encode(view);
            }
        }
        let open: Vec<_> = (0..views.len()).filter(|&at| self.width(views[at]) > 1).collect();
        let (mut supports, mut any) = (vec![Supports::new(); views.len()], vec![!condition]);
        for row in table.rows() {
            if self.is_unfit {
                return;
            }
            let Some(literals) = self.row(views, row) else { continue };
            if !truth {
                self.clause(literals.into_iter().map(|has| !has).chain([!condition]));
                continue;
            }
            // Of two columns, each supports the other with no Boolean for the row.
            let taken = if open.len() > 2 { self.boolean() } else { TRUE };
            any.push(taken);
            for &at in &open {
                let support = match open[..] {
                    [a, b] => literals[a + b - at],
                    _ => taken,
                };
                supports[at].entry(row[at]).or_default().push(support);
                self.clause([if open.len() > 2 { !taken } else { TRUE }, literals[at]]);
            }
        }
        if truth {
            self.clause(any);
            for at in open {
                self.supported(condition, views[at], std::mem::take(&mut supports[at]));
            }
        }
    }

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
