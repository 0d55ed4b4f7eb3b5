//! Linear constraints over small variables, worked on bit positions in machine words.
//!
//! A term is a weight times the position of a bit; the variables' bases are part of the constant.

use backtrail_solver::word::positions;

use crate::propagation::store::{Narrowed, Store, Var, Wipeout, bits_between, is_single};
use crate::propagators::{Propagated, Status};

/// A longer sum narrows all its terms in one step of a trace, which would otherwise take quadratic time.
const MOST_TERMS_IN_TURN: usize = 32;

/// `constant + Σ weight × position` is zero, or at most zero. No variable appears twice.
#[derive(Clone, Debug)]
pub struct Sum {
    pub terms: Box<[(i64, Var)]>,
    pub constant: i64,
    pub equal: bool,
}

#[inline(always)]
fn ends(word: u64) -> (i64, i64) {
    (word.trailing_zeros().into(), (word | 1).ilog2().into())
}

impl Sum {
    #[inline]
    pub(crate) fn propagate(&self, store: &mut Store) -> Propagated {
        self.narrow::<false>(store)
    }

    /// Narrows the terms until none changes, or just `ONCE` from the bounds as they stand: then a short
    /// sum narrows only one.
    #[inline]
    pub fn narrow<const ONCE: bool>(&self, store: &mut Store) -> Propagated {
        loop {
            let (mut least, mut most, mut widest) = (self.constant, self.constant, 0);
            let (mut open, mut last, mut last_but_one) = (0, 0, 0);
            for (at, &(weight, var)) in self.terms.iter().enumerate() {
                let (low, high) = ends(store.word(var));
                let (a, b) = (weight * low, weight * high);
                least += a.min(b);
                most += a.max(b);
                widest = widest.max((a - b).abs());
                let is_open = low != high;
                open += usize::from(is_open);
                last_but_one = std::hint::select_unpredictable(is_open, last, last_but_one);
                last = std::hint::select_unpredictable(is_open, at, last);
            }
            // How far the sum may rise from its least, and fall from its greatest.
            let (rise, fall) = (-least, if self.equal { most } else { i64::MAX / 2 });
            if rise < 0 || fall < 0 {
                return Err(Wipeout);
            }
            if open == 0 || (!self.equal && most <= 0) {
                return Ok(Status::Entailed);
            }
            if self.equal && open == 2 {
                match_pair(store, self.terms[last_but_one], self.terms[last], least)?;
                return Ok(Status::Stable);
            }
            if widest <= rise.min(fall) {
                return Ok(Status::Stable);
            }
            for &(weight, var) in &self.terms {
                let (low, high) = ends(store.word(var));
                let (mut up, mut down) = if weight > 0 { (rise, fall) } else { (fall, rise) };
                if weight.abs() * (high - low) > up.min(down) {
                    if weight.abs() != 1 {
                        (up, down) = (up / weight.abs(), down / weight.abs());
                    }
                    store.keep(var, bits_between(high - down, low + up))?;
                    if ONCE && self.terms.len() <= MOST_TERMS_IN_TURN {
                        return Ok(Status::Unsettled);
                    }
                }
            }
            if open == 1 {
                return Ok(Status::Entailed);
            } else if ONCE {
                return Ok(Status::Unsettled);
            }
        }
    }

    pub(crate) fn fixed_part(&self, store: &Store) -> i64 {
        let fixed = self.terms.iter().filter(|term| store.is_fixed(term.1));
        fixed.map(|&(weight, var)| weight * ends(store.word(var)).0).sum()
    }
}

/// Keeps only the values of an equation's last two open terms that have a partner. `least` is the
/// least that the whole sum can be.
#[inline]
fn match_pair(store: &mut Store, (a, x): (i64, Var), (b, y): (i64, Var), least: i64) -> Narrowed {
    let (xs, ys) = (store.word(x), store.word(y));
    let lowest = |weight: i64, (low, high): (i64, i64)| (weight * low).min(weight * high);
    let target = lowest(a, ends(xs)) + lowest(b, ends(ys)) - least;
    let (kept_x, kept_y) = if a.abs() == 1 && b.abs() == 1 {
        // The partner of position p is `target / own weight - p` or `+ p`: a mirror, or a shift.
        let partners = |word: u64, sum: i64| match a == b {
            true => shifted(word.reverse_bits(), sum - 63),
            false => shifted(word, sum),
        };
        (partners(ys, target * a), partners(xs, target * b))
    } else {
        positions(xs).fold((0, 0), |(kept_x, kept_y), position| {
            let rest = target - a * position as i64;
            let partner = if rest % b == 0 { ys & bits_between(rest / b, rest / b) } else { 0 };
            (kept_x | u64::from(partner != 0) << position, kept_y | partner)
        })
    };
    store.keep(x, kept_x)?;
    store.keep(y, kept_y)
}

#[inline(always)]
fn shifted(word: u64, by: i64) -> u64 {
    match by {
        0..64 => word << by,
        -63..0 => word >> -by,
        _ => 0,
    }
}

/// `constant + Σ weight × position` is not zero, as seen from one of its three or four variables.
/// It is run straight away when that one is fixed, and costs three loads while two others are open.
#[derive(Clone, Debug)]
pub struct Disequality {
    /// Padded with a fixed variable of weight 0.
    pub others: [Var; 3],
    pub weights: [i32; 3],
    pub(crate) own_weight: i32,
    pub constant: i32,
    pub constraint: u32,
}

impl Disequality {
    #[inline(always)]
    pub fn propagate(&self, position: u32, store: &mut Store) -> Narrowed {
        let [a, b, c] = self.others;
        let (a, b, c) = (store.word(a), store.word(b), store.word(c));
        let open = |word| usize::from(!is_single(word));
        if open(a) + open(b) + open(c) > 1 {
            return Ok(());
        }
        // If all are fixed, the first stands in for the open one.
        let last = open(b) + 2 * open(c);
        let term = |at: usize, word: u64| self.weights[at] * word.trailing_zeros() as i32;
        let terms = [term(0, a), term(1, b), term(2, c)];
        let rest =
            self.constant + self.own_weight * position as i32 + terms[0] + terms[1] + terms[2];
        let (rest, weight) = (terms[last] - rest, self.weights[last]);
        let barred = match weight.abs() {
            1 => rest * weight,
            _ if rest % weight == 0 => rest / weight,
            _ => return Ok(()),
        };
        let bits = !1u64.checked_shl(barred as u32).unwrap_or(0);
        store.keep(self.others[last], bits)
    }
}
