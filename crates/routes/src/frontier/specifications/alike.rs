//! Edges that are all taken or all left out. The state has a bit for each set that is partly decided.

use foldhash::HashMap;

use crate::frontier::schedule::{Schedule, Step};
use crate::frontier::specification::{Rules, Specification};

/// What a step does with its set's bit.
#[derive(Clone, Copy)]
struct Turn {
    bit: u64,
    is_first: bool,
    is_last: bool,
}

struct Alike(Vec<Turn>);

impl Rules {
    /// `sets` has the number of each edge's set.
    pub fn and_alike(self, sets: &[u32], schedule: &Schedule) -> Option<Self> {
        let set_of = |step: &Step| sets[step.edge as usize];
        let last: HashMap<_, _> = schedule.steps.iter().map(|it| (set_of(it), it.number)).collect();
        let (mut bits, mut free) = (HashMap::default(), u64::MAX);
        let turn = |step: &Step| {
            let (set, lowest) = (set_of(step), free & free.wrapping_neg());
            let (is_first, is_last) = (!bits.contains_key(&set), last[&set] == step.number);
            let bit = *bits.entry(set).or_insert(lowest);
            free = if is_last { free | bit } else { free & !bit };
            (bit != 0).then_some(Turn { bit, is_first, is_last })
        };
        Some(self.and(Alike(schedule.steps.iter().map(turn).collect::<Option<_>>()?)))
    }
}

impl Specification for Alike {
    type State = u64;

    fn root(&self) -> u64 {
        0
    }

    #[inline(always)]
    fn step(&self, taken: &mut u64, step: &Step, is_taken: bool) -> bool {
        let Turn { bit, is_first, is_last } = self.0[step.number];
        let agrees = is_first || (*taken & bit != 0) == is_taken;
        *taken = if is_taken && !is_last { *taken | bit } else { *taken & !bit };
        agrees
    }

    fn words(&self) -> usize {
        1
    }

    fn read(&self, words: &[u64]) -> u64 {
        words[0]
    }

    fn write(&self, &taken: &u64, words: &mut [u64]) {
        words[0] = taken;
    }

    fn room(&self, _: &Step) -> f64 {
        1.0
    }
}
