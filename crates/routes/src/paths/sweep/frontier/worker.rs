//! Carrying one batch of blocks over a step.
//!
//! First the moves of all the patterns are sorted by where they lead. Then each new block is written
//! once, from its transition.

use backtrail::{Count, Meter, Reason, Run};
use backtrail_circuit::levels::limbs::{gather, gather_residues};
use backtrail_solver::StopCheck;
use backtrail_solver::prefetch::prefetch;
use backtrail_solver::word::mix;

use super::level::{Address, Group, Writer};
use super::moves::Move;
use super::pages::{Pages, Setback};
use super::reach::Reach;
use super::scratch::Scratch;
use super::shapes::Catalogue;
use super::steps::{Pattern, Step};
use super::transitions::{Source, TransitionContext, Transitions};
use crate::paths::sweep::plan::Tally;

const NONE: u32 = u32::MAX;
/// Old counts are fetched so many new blocks ahead, and up to so many words of a block.
const AHEAD: usize = 3;
const MOST_PREFETCHED: usize = 256;

/// What the workers of one step share.
pub(super) struct Task<'a> {
    pub(super) step: &'a Step,
    pub(super) longest: u32,
    pub(super) reach: Option<Reach<'a>>,
    /// If counts are kept as residues, their modulus.
    pub(super) modulus: Option<u64>,
    pub(super) shapes: &'a Catalogue,
    pub(super) store: &'a Pages,
}

/// A move from an old block.
#[derive(Clone, Copy)]
struct Arrival {
    source: Source,
    counts: Address,
    ways: u64,
    /// The words of its counts, up to a limit.
    words: u32,
    /// The previous arrival at the same pattern.
    previous: u32,
}

pub(super) struct Worker {
    pub(super) writer: Writer,
    /// The cycles that were closed.
    pub(super) closed: Tally,
    pub(super) transitions: Transitions,
    /// The rank of the groups whose shapes those transitions name.
    pub(super) rank: Option<usize>,
    /// The new patterns, each with its last arrival, and a hash table of them.
    targets: Vec<(Pattern, u32)>,
    table: Vec<u32>,
    arrivals: Vec<Arrival>,
    sorted: Vec<Arrival>,
    /// What [`Reach`] remembers during a batch.
    reaches: Vec<(u64, u64)>,
    scratch: Scratch,
}

/// The place of `pattern` in the table, or the vacant one where it belongs.
#[inline(always)]
fn seek(table: &[u32], targets: &[(Pattern, u32)], pattern: Pattern) -> usize {
    let hash = mix(mix(pattern.ends, u64::from(pattern.length) << 40), pattern.full);
    let mut place = hash as usize & (table.len() - 1);
    while targets.get(table[place] as usize).is_some_and(|target| target.0 != pattern) {
        place = (place + 1) & (table.len() - 1);
    }
    place
}

impl Worker {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            writer: Writer::default(),
            closed: Tally::new(),
            transitions: Transitions::default(),
            rank: None,
            targets: Vec::new(),
            table: Vec::new(),
            arrivals: Vec::new(),
            sorted: Vec::new(),
            reaches: Vec::new(),
            scratch: Scratch::new(run),
        }
    }

    pub(super) fn carry(
        &mut self,
        group: &Group,
        batch: &[u32],
        task: &Task,
        run: &Run,
    ) -> Result<(), Setback> {
        if self.rank.replace(group.rank) != Some(group.rank) {
            self.transitions.forget();
        }
        let stop = &mut StopCheck::new(run);
        self.list_moves(group, batch, task, stop)?;
        self.writer.moves += self.arrivals.len() as u64;
        self.write_blocks(group, task, stop)
    }

    fn list_moves(
        &mut self,
        group: &Group,
        batch: &[u32],
        task: &Task,
        stop: &mut StopCheck,
    ) -> Result<(), Reason> {
        let Self { closed, targets, table, arrivals, scratch, .. } = self;
        let Task { step, longest, .. } = *task;
        let most_moves = step.arms.len() * (step.arms.len() + 1) / 2 + 1;
        targets.clear();
        arrivals.clear();
        scratch.fill(table, (4 * batch.len()).next_power_of_two(), NONE)?;
        for block in batch.iter().map(|&index| &group.blocks[index as usize]) {
            stop.tick(most_moves)?;
            scratch.make_room(targets, most_moves)?;
            scratch.make_room(arrivals, most_moves)?;
            if 2 * (targets.len() + most_moves) > table.len() {
                scratch.fill(
                    table,
                    (4 * (targets.len() + most_moves)).next_power_of_two(),
                    NONE,
                )?;
                for (index, target) in targets.iter().enumerate() {
                    stop.tick(0)?;
                    let place = seek(table, targets, target.0);
                    table[place] = index as u32;
                }
            }
            let words = (group.shapes.get(block.shape).len() * block.counts.limbs())
                .min(MOST_PREFETCHED) as u32;
            step.moves(block.pattern(), longest, |made, [one, other]| {
                match (made, u64::from(one) * u64::from(other)) {
                    (Move::Onward(pattern, link), ways) => {
                        let place = seek(table, targets, pattern);
                        if table[place] == NONE {
                            table[place] = targets.len() as u32;
                            targets.push((pattern, NONE));
                        }
                        let last = &mut targets[table[place] as usize].1;
                        let previous = std::mem::replace(last, arrivals.len() as u32);
                        let source = Source::new(block.shape, link);
                        arrivals.push(Arrival {
                            source,
                            counts: block.counts,
                            ways,
                            words,
                            previous,
                        });
                    }
                    // Two ends have one mating.
                    (Move::Closed(length), ways) => {
                        let count =
                            Count::from_words(&group.counts(block.counts)[..block.counts.limbs()]);
                        *closed.entry(length).or_default() += count * ways;
                    }
                }
            });
        }
        Ok(())
    }

    fn write_blocks(
        &mut self,
        group: &Group,
        task: &Task,
        stop: &mut StopCheck,
    ) -> Result<(), Setback> {
        let Self { writer, transitions, targets, arrivals, sorted, reaches, scratch, .. } = self;
        if task.reach.is_some() {
            scratch.fill(reaches, targets.len().next_power_of_two().min(1 << 14), (0, 0))?;
        }
        let context = TransitionContext { old: &group.shapes, new: task.shapes };
        let mut meter = Meter::new(&stop.run);
        for (at, &(pattern, mut last)) in targets.iter().enumerate() {
            let mut later = targets.get(at + AHEAD).map_or(NONE, |target| target.1);
            while let Some(arrival) = arrivals.get(later as usize) {
                prefetch(&group.counts(arrival.counts)[..arrival.words as usize]);
                later = arrival.previous;
            }
            stop.tick(8)?;
            if task
                .reach
                .is_some_and(|reach| !reach.allows(pattern, task.step, task.longest, reaches))
            {
                continue;
            }
            sorted.clear();
            while let Some(arrival) = arrivals.get(last as usize) {
                sorted.push(*arrival);
                last = arrival.previous;
            }
            sorted.sort_unstable_by_key(|arrival| arrival.source);
            let sources = sorted.iter().map(|arrival| arrival.source);
            let ends = pattern.ends.count_ones();
            let transition = transitions.get(sources, ends, &context, scratch, stop)?;
            if transition.states == 0 {
                continue;
            }
            let fill = |counts: &mut [u64], limbs| {
                sorted.iter().zip(transitions.transfers(transition)).all(|(arrival, transfers)| {
                    let (old, ways) = (group.counts(arrival.counts), arrival.ways);
                    let Some(modulus) = task.modulus else {
                        return gather(
                            counts,
                            old,
                            (limbs, arrival.counts.limbs()),
                            transfers,
                            ways,
                        );
                    };
                    gather_residues(counts, old, modulus, transfers, ways);
                    true
                })
            };
            // Counts start as wide as the old ones. The rare block that overflows them is done again.
            let mut limbs = sorted.iter().fold(1, |most, arrival| arrival.counts.limbs().max(most));
            let (states, within) = (transition.states as usize, (task.store, &stop.run));
            while !writer.add(pattern, transition.shape, (states, limbs), within, |counts| {
                fill(counts, limbs)
            })? {
                limbs += 1;
            }
            if !meter.tick(transition.states) {
                stop.run.check()?;
            }
        }
        Ok(())
    }
}
