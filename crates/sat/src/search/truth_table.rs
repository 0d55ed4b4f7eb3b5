//! Counting a component of a few variables by trying all their values at once, a bit for each.

use backtrail_solver::word::positions;

use super::kernel::{Clause, Variables};

pub(super) const MOST_VARIABLES: u32 = 10;
const WORDS: usize = 1 << (MOST_VARIABLES - 6);

/// For each place and sign, the assignments that make that literal true. Bit `k` of the number of an
/// assignment is the value at place `k`.
static PATTERNS: [[u64; WORDS]; 32] = {
    let mut patterns = [[0; WORDS]; 32];
    let mut at = 0;
    while at < (MOST_VARIABLES as usize) << MOST_VARIABLES {
        let (place, assignment) = (at >> MOST_VARIABLES, at % (1 << MOST_VARIABLES));
        patterns[2 * place + (assignment >> place & 1)][assignment / 64] |= 1 << (assignment % 64);
        at += 1;
    }
    patterns
};

/// The solutions of `open` under `clauses` and the binary clauses among them.
#[inline]
pub(super) fn count(variables: &Variables, open: u64, clauses: &[Clause]) -> u64 {
    match open.count_ones() {
        ..=6 => count_in::<1>(variables, open, clauses),
        7..=8 => count_in::<4>(variables, open, clauses),
        _ => count_in::<WORDS>(variables, open, clauses),
    }
}

fn count_in<const N: usize>(variables: &Variables, open: u64, clauses: &[Clause]) -> u64 {
    let (mut places, mut next) = ([0u8; 64], 0);
    let mut place = |set: u64| {
        for variable in positions(set) {
            places[variable & 63] = 2 * next;
            next += 1;
        }
        usize::from(next)
    };
    // Hidden variables take the high places, to be folded away.
    let (counted, all) = (place(open & variables.counted), place(open & !variables.counted));
    let pattern = |variable: usize, positive: u64| {
        &PATTERNS[(usize::from(places[variable & 63]) + (positive >> variable & 1) as usize) & 31]
    };

    let mut table = [u64::MAX; N];
    for clause in clauses {
        let mut satisfying = [0; N];
        for variable in positions(clause.variables) {
            let pattern = pattern(variable, clause.positive);
            (0..N).for_each(|word| satisfying[word] |= pattern[word]);
        }
        (0..N).for_each(|word| table[word] &= satisfying[word]);
    }
    for variable in positions(open & variables.with_binary) {
        let later = open >> variable << variable;
        for (implied, opposite) in variables.implied[variable & 63].iter().zip([u64::MAX, 0]) {
            let own = pattern(variable, opposite);
            for (others, sign) in implied.iter().zip([0, u64::MAX]) {
                for other in positions(others & later) {
                    let other = pattern(other, sign);
                    (0..N).for_each(|word| table[word] &= own[word] | other[word]);
                }
            }
        }
    }

    for place in (counted..all).rev() {
        match place.checked_sub(6) {
            Some(high) => (0..1 << high).for_each(|word| table[word] |= table[word + (1 << high)]),
            None => table[0] |= table[0] >> (1 << place),
        }
    }
    match counted.checked_sub(6) {
        Some(high) => table[..1 << high].iter().map(|word| u64::from(word.count_ones())).sum(),
        None => (table[0] << (64 - (1 << counted))).count_ones().into(),
    }
}
