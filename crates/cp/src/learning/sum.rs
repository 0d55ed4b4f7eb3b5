//! Sums: if a condition holds, positive weights times their sides add up to no more than a bound.
//!
//! The slack, which is the bound less the least that the terms can add up to, follows each change. So
//! a sum is looked at only when some term is wider than that, and is explained only when it is asked.

use super::literal::{Literal, Side};
use super::trail::{Implied, NONE, Reason, Trail};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) side: Side,
    pub(crate) weight: i64,
    /// Its weight times the width of its variable, at most.
    width: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Sum {
    pub(crate) condition: Literal,
    /// The widest first.
    pub(crate) terms: Box<[Term]>,
    pub(crate) widest: i64,
    pub(crate) bound: i64,
    /// The cell that has the slack.
    pub(crate) slack: u32,
}

impl Sum {
    /// No event may have been propagated yet, and no two terms have one variable.
    pub(crate) fn new(
        condition: Literal,
        terms: &[(i64, Side)],
        bound: i64,
        trail: &mut Trail,
    ) -> Self {
        let least: i64 = terms.iter().map(|&(weight, side)| weight * trail.root_lower(side)).sum();
        let term = |&(weight, side): &(i64, Side)| Term {
            side,
            weight,
            width: weight * (trail.upper(side) - trail.lower(side)),
        };
        let mut terms: Box<[_]> = terms.iter().map(term).collect();
        terms.sort_by_key(|term| -term.width);
        Self {
            condition,
            widest: terms[0].width,
            terms,
            bound,
            slack: trail.add_cell(bound - least),
        }
    }

    /// Every change so far has been taken from the slack.
    pub(crate) fn propagate(&self, number: u32, trail: &mut Trail) -> Implied {
        let slack = trail.cell(self.slack);
        trail.work += 4;
        if slack < 0 {
            return trail.set(!self.condition, Reason::Sum(number, NONE));
        }
        if !trail.holds(self.condition) {
            return Ok(());
        }
        for (place, term) in (0..).zip(&self.terms).take_while(|(_, term)| term.width > slack) {
            let (low, high) = trail.range(term.side);
            trail.work += 1;
            if term.weight * (high - low) > slack {
                let most = low + slack / term.weight;
                trail.set((-term.side).at_least(-most), Reason::Sum(number, place))?;
            }
        }
        Ok(())
    }

    /// Why `needed` held at `time`, with bounds as weak as the slack allows.
    pub(crate) fn explain(
        &self,
        (place, needed): (u32, Literal),
        time: u32,
        trail: &Trail,
        out: &mut Vec<Literal>,
    ) {
        let mut spare = -self.bound - 1;
        if let Some(term) = self.terms.get(place as usize) {
            out.push(self.condition);
            spare += term.weight * (!needed).bound();
        }
        let start = out.len();
        for (at, term) in (0..).zip(&self.terms) {
            // One literal for each term, so that the next loop can pair them.
            let held = trail.strongest_before(term.side, if at == place { 0 } else { time });
            spare += if at == place { 0 } else { term.weight * held.bound() };
            out.push(held);
        }
        debug_assert!(spare >= 0, "the sum implies no such thing");
        let gain = |term: &Term, held: Literal| held.bound() - trail.root_lower(term.side);
        // Whole literals go first, from the narrow end.
        for (term, held) in self.terms.iter().zip(&mut out[start..]).rev() {
            if spare == 0 {
                break;
            } else if term.weight * gain(term, *held) <= spare {
                spare -= term.weight * gain(term, *held);
                *held = term.side.at_least(trail.root_lower(term.side));
            }
        }
        let mut kept = start;
        for (at, term) in (start..).zip(&self.terms) {
            let held = out[at];
            if gain(term, held) > 0 {
                let less = if spare < term.weight { 0 } else { spare / term.weight };
                spare -= less * term.weight;
                out[kept] = term.side.at_least(held.bound() - less);
                kept += 1;
            }
        }
        out.truncate(kept);
    }
}
