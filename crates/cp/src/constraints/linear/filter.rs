//! Linear constraints in general: over any variables, in 128 bits, and reified.

use num_integer::Integer;

use crate::propagation::store::{Store, Var, Wipeout};
use crate::propagators::{Propagated, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Zero,
    AtMostZero,
}

/// `truth` is 1 if `constant + Σ weight × value` stands in the relation, and 0 if not. No variable
/// appears twice, `truth` included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub terms: Box<[(i128, Var)]>,
    pub constant: i128,
    pub relation: Relation,
    pub truth: Var,
}

impl Linear {
    pub(crate) fn propagate(&self, store: &mut Store) -> Propagated {
        let (mut least, mut most, mut fixed) = (0, 0, self.constant);
        let (mut open, mut last, mut last_but_one) = (0, (0, 0), (0, 0));
        for &(weight, var) in &self.terms {
            let (low, high) = store.bounds(var);
            if low == high {
                fixed += weight * low;
            } else {
                let (low, high) = if weight > 0 { (low, high) } else { (high, low) };
                least += weight * low;
                most += weight * high;
                (open, last_but_one, last) = (open + 1, last, (weight, var));
            }
        }
        let (least, most) = (least + fixed, most + fixed);

        let decided = match self.relation {
            Relation::AtMostZero => (most <= 0 || least > 0).then_some(most <= 0),
            Relation::Zero if least > 0 || most < 0 => Some(false),
            Relation::Zero => match open {
                0 => Some(true),
                1 => (fixed % last.0 != 0 || !store.contains(last.1, -fixed / last.0))
                    .then_some(false),
                // Bounds alone would find this out one step at a time.
                2 if last.0.abs() > 1 => {
                    (fixed % last.0.gcd(&last_but_one.0) != 0).then_some(false)
                }
                _ => None,
            },
        };
        if let Some(truth) = decided {
            store.assign(self.truth, truth.into())?;
            return Ok(Status::Entailed);
        }
        if !store.is_fixed(self.truth) {
            return Ok(Status::Stable);
        }
        match (self.relation, store.min(self.truth) == 1) {
            (Relation::AtMostZero, true) => self.narrow(store, -least, most - least),
            (Relation::AtMostZero, false) => self.narrow(store, most - least, most - 1),
            (Relation::Zero, true) => self.narrow(store, -least, most),
            (Relation::Zero, false) if open == 1 => {
                let barred = -fixed / last.0;
                store.remove(last.1, barred)?;
                Ok(if store.contains(last.1, barred) { Status::Stable } else { Status::Entailed })
            }
            (Relation::Zero, false) => Ok(Status::Stable),
        }
    }

    /// The sum may rise this far from its least, and fall this far from its greatest.
    fn narrow(&self, store: &mut Store, rise: i128, fall: i128) -> Result<Status, Wipeout> {
        for &(weight, var) in &self.terms {
            let (low, high) = store.bounds(var);
            let (mut up, mut down) = if weight > 0 { (rise, fall) } else { (fall, rise) };
            if weight.abs() * (high - low) > up.min(down) {
                if weight.abs() != 1 {
                    (up, down) = (up / weight.abs(), down / weight.abs());
                }
                store.restrict(var, (high - down, low + up))?;
            }
        }
        Ok(Status::Unsettled)
    }

    pub(crate) fn fixed_part(&self, store: &Store) -> i128 {
        let fixed = self.terms.iter().filter(|term| store.is_fixed(term.1));
        fixed.map(|&(weight, var)| weight * store.min(var)).sum()
    }
}
