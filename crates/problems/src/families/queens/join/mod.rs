//! Counting by joining half-boards, which gains on extending boards as they grow.
//!
//! A *split* gives each column to the rows above the middle, to those below, or to the middle row of an
//! odd board. Its solutions are the [pairs](pairs) of an upper and a lower [half](halves) that share no
//! diagonal. Mirroring the board and turning it over map splits to splits, so one stands for up to four.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod counting;
mod halves;
mod pairs;
mod routines;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use backtrail::{Approach, Count, Counter, Decision, Meter, Outcome, Problem, Reservation, Shard};
use backtrail_solver::Resources;
use backtrail_solver::variables::Variable;
use backtrail_solver::word::mix;

pub(super) use self::counting::{JOIN, Joined};
use self::halves::{Blocks, Halves};
use self::pairs::Pairs;
pub(super) use self::routines::Routines;

/// The boards that it takes. Past these, one split is minutes of work that cannot be saved part-way.
pub(super) const SIZES: RangeInclusive<usize> = 5..=25;

/// Whether it is faster than the kernel. An odd board's middle row multiplies the divisions.
pub(super) fn pays(n: usize) -> bool {
    if cfg!(test) { n >= 14 } else { n == 16 || n >= 18 }
}

/// The most halves in a list, and the fewest that memory may force. More are joined in several lists.
const LIST_LENGTHS: RangeInclusive<usize> = if cfg!(test) { 8..=600 } else { 1 << 12..=1 << 22 };
/// What a thread needs for each half of a list, with room to spare.
const BYTES_PER_HALF: usize = 256;

const UPPER: u8 = 0;
const LOWER: u8 = 1;
const MIDDLE: u8 = 2;

/// The tree of splits. It decides the columns from the centre outwards, left before right.
pub(super) struct Splits {
    n: usize,
    /// Where each column so far has its queen.
    parts: Vec<u8>,
    blocks: Arc<Blocks>,
    routines: Routines,
    list_length: usize,
    /// Splits are leaves and no solutions, which the engine's cut may lose. So a hash deals them out.
    shard: Option<Shard>,
    /// The upper halves, the lower ones and their pairs; made by the thread that first needs them.
    scratch: Option<([Halves; 2], Pairs, Reservation)>,
}

impl Clone for Splits {
    fn clone(&self) -> Self {
        Self { parts: self.parts.clone(), blocks: self.blocks.clone(), scratch: None, ..*self }
    }
}

impl Splits {
    /// The least memory in which it is sure to run.
    pub(super) fn least_memory(n: usize, threads: usize) -> usize {
        2 * Blocks::most_bytes(n) + threads * BYTES_PER_HALF * LIST_LENGTHS.start()
    }

    pub(super) fn new(n: usize, routines: Routines, resources: Resources) -> Outcome<Self> {
        let spare = resources.run.memory_limit().saturating_sub(Blocks::most_bytes(n));
        let list_length = spare / resources.threads.max(1) / BYTES_PER_HALF;
        Ok(Self {
            n,
            parts: Vec::new(),
            blocks: Arc::new(Blocks::new(n, routines, resources.run)?),
            routines,
            list_length: list_length.clamp(*LIST_LENGTHS.start(), *LIST_LENGTHS.end()),
            shard: None,
            scratch: None,
        })
    }

    fn column(&self, depth: usize) -> usize {
        let step = depth + self.n % 2;
        if step.is_multiple_of(2) {
            self.n / 2 - step / 2 - (1 - self.n % 2)
        } else {
            self.n / 2 + step / 2
        }
    }

    /// How the columns so far compare with their three images, as far as those are known.
    fn against_images(&self) -> [Ordering; 3] {
        let odd = self.n % 2;
        [(true, false), (false, true), (true, true)].map(|(is_mirrored, is_turned_over)| {
            let image = (0..self.parts.len()).map_while(|depth| {
                let opposite = ((depth + odd) ^ 1).saturating_sub(odd);
                let part = *self.parts.get(if is_mirrored { opposite } else { depth })?;
                Some(if is_turned_over && part != MIDDLE { part ^ 1 } else { part })
            });
            let mut orders = self.parts.iter().zip(image).map(|(own, other)| own.cmp(&other));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    fn is_in_shard(&self) -> bool {
        self.shard.filter(|_| self.parts.len() == self.n).is_none_or(|shard| {
            let hash = self.parts.iter().fold(0, |hash, &part| mix(hash, part.into()));
            hash % u64::from(shard.count()) + 1 == u64::from(shard.index())
        })
    }

    fn columns_of(&self, part: u8) -> u32 {
        let depths = (0..self.n).filter(|&depth| self.parts[depth] == part);
        depths.fold(0, |columns, depth| columns | 1 << self.column(depth))
    }

    /// The solutions of the current split alone.
    fn count_pairs(&mut self, meter: &mut Meter) -> u64 {
        let [upper, lower, middle] = [UPPER, LOWER, MIDDLE].map(|part| self.columns_of(part));
        let Self { n, routines, list_length, ref blocks, .. } = *self;
        let ([above, below], pairs, memory) = self.scratch.get_or_insert_with(|| {
            let halves = [(); 2].map(|()| Halves::new(blocks.clone(), list_length));
            (halves, Pairs::new(n, routines), Reservation::empty(meter.run()))
        });
        let mut found = 0;
        above.for_each_list(upper, middle, &mut |uppers| {
            below.for_each_list(lower, middle, &mut |lowers| {
                found += pairs.count(uppers, lowers, meter);
                !meter.is_interrupted()
            })
        });
        // A refusal stops the run.
        let _ = memory.resize(above.bytes() + below.bytes() + pairs.bytes());
        found
    }

    /// The nodes and the solutions of a split that is drawn from all of them.
    fn count_random(&mut self, random: &mut fastrand::Rng, meter: &mut Meter) -> (u64, u64) {
        let looked_up =
            |splits: &Self| splits.scratch.as_ref().map_or(0, |(_, pairs, _)| pairs.looked_up);
        self.parts = [UPPER, LOWER].repeat(self.n / 2);
        self.parts.resize(self.n, MIDDLE);
        random.shuffle(&mut self.parts);
        let (before, found) = (looked_up(self), self.count_pairs(meter));
        self.parts.clear();
        (looked_up(self) - before, found)
    }
}

impl Problem for Splits {
    type Move = u8;
    type Moves = Range<u8>;
    type Solution = ();

    fn moves(&mut self) -> Range<u8> {
        if self.parts.len() == self.n { 0..0 } else { UPPER..MIDDLE + (self.n % 2) as u8 }
    }

    fn make(&mut self, part: u8) -> bool {
        let room = if part == MIDDLE { 1 } else { self.n / 2 };
        let has_room = self.parts.iter().filter(|&&other| other == part).count() < room;
        self.parts.push(part);
        let is_kept = has_room
            && self.against_images().iter().all(|order| order.is_le())
            && self.is_in_shard();
        if !is_kept {
            self.parts.pop();
        }
        is_kept
    }

    fn undo(&mut self, _: u8) {
        self.parts.pop();
    }

    fn is_solution(&self) -> bool {
        false
    }

    fn solution(&self) {}

    /// Entry `n + 1 + column` is that column's part, in the image of a solution that has the least split.
    fn decision_of(&mut self, part: u8) -> Option<Decision> {
        Some(Variable::Entry(self.n + 1 + self.column(self.parts.len())).is(part.into()))
    }
}

impl Counter for Splits {
    fn approach(&mut self) -> Approach {
        if self.parts.len() == self.n { Approach::Whole } else { Approach::Descend }
    }

    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        let images = 4 / (1 + self.against_images().iter().filter(|order| order.is_eq()).count());
        (self.count_pairs(meter) * images as u64).into()
    }
}
