//! Transitions: how the counts of a new block are gathered from those of old ones.
//!
//! That depends only on the shapes of the old blocks and the links that lead from them. A transition is
//! worked out once, by hashing matings, and then serves every block that is reached in the same way
//! as plain lists of indexes. On a grid, nearly all do.

use std::ops::Range;

use backtrail::Reason;
use backtrail_solver::StopCheck;
use backtrail_solver::word::mix;
use hashbrown::HashTable;

use super::mates::{Link, stored, unfolded, words};
use super::scratch::Scratch;
use super::shapes::{Catalogue, Shape, Shapes};

/// Transitions are forgotten when they hold this many transfers.
const MOST_TRANSFERS: usize = 1 << 18;
const VACANT: u32 = u32::MAX;

/// An old block's shape and the link to apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Source(u64);

impl Source {
    #[inline]
    pub(super) fn new(shape: u32, link: Link) -> Self {
        Self(u64::from(shape) << 16 | u64::from(link.0))
    }

    fn shape(self, shapes: &Shapes) -> &Shape {
        shapes.get((self.0 >> 16) as u32)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    hash: u64,
    /// Where its lines start, and how many there are.
    lines: (u32, u32),
    pub(super) shape: u32,
    /// The size of the shape. It is 0, and there is no shape, if every link makes a cycle.
    pub(super) states: u32,
}

#[derive(Default)]
pub(super) struct Transitions {
    known: HashTable<Transition>,
    /// For each source of each transition, its transfers.
    lines: Vec<(Source, Range<usize>)>,
    /// An index in an old block, and the index in the new one to add its count to.
    transfers: Vec<[u32; 2]>,
    /// While a transition is worked out: its matings, a hash table of them, and their final indexes.
    matings: Vec<u64>,
    table: Vec<u32>,
    indexes: Vec<u32>,
    /// How many it holds beyond [`MOST_TRANSFERS`].
    pub(super) more_transfers: usize,
}

/// What a transition is worked out from, and where its shape goes.
pub(super) struct TransitionContext<'a> {
    pub(super) old: &'a Shapes,
    pub(super) new: &'a Catalogue,
}

#[inline(always)]
fn padded<const W: usize>(mating: &[u64]) -> [u64; W] {
    std::array::from_fn(|at| mating.get(at).copied().unwrap_or(0))
}

/// The place of `mating` in the table, or the vacant one where it belongs, and its hash.
#[inline(always)]
fn seek<const W: usize>(table: &[u32], known: &[[u64; W]], mating: [u64; W]) -> (usize, u64) {
    let hash = mating.into_iter().fold(0, mix);
    let mut place = hash as usize & (table.len() - 1);
    while known.get(table[place] as usize).is_some_and(|other| *other != mating) {
        place = (place + 1) & (table.len() - 1);
    }
    (place, hash)
}

impl Transitions {
    /// Transitions that are never forgotten, so that their transfers can be kept.
    pub(super) fn keeping() -> Self {
        Self { more_transfers: usize::MAX / 2, ..Self::default() }
    }

    /// For each of the transition's sources, its place among [the transfers](Self::into_transfers).
    pub(super) fn places(&self, transition: Transition) -> impl Iterator<Item = Range<u32>> {
        let lines = &self.lines[transition.lines.0 as usize..][..transition.lines.1 as usize];
        lines.iter().map(|(_, place)| place.start as u32..place.end as u32)
    }

    pub(super) fn into_transfers(self) -> Vec<[u32; 2]> {
        self.transfers
    }

    pub(super) fn forget(&mut self) {
        self.known.clear();
        self.lines.clear();
        self.transfers.clear();
    }

    /// The transfers for each of the transition's sources.
    #[inline]
    pub(super) fn transfers(&self, transition: Transition) -> impl Iterator<Item = &[[u32; 2]]> {
        let lines = &self.lines[transition.lines.0 as usize..][..transition.lines.1 as usize];
        lines.iter().map(|(_, transfers)| &self.transfers[transfers.clone()])
    }

    /// The transition for a block of `ends` ends. The sources come sorted.
    #[inline]
    pub(super) fn get(
        &mut self,
        sources: impl ExactSizeIterator<Item = Source> + Clone,
        ends: u32,
        context: &TransitionContext,
        scratch: &mut Scratch,
        stop: &mut StopCheck,
    ) -> Result<Transition, Reason> {
        let hash = sources.clone().map(|source| source.0).fold(0, mix);
        let matches = |transition: &Transition| {
            let lines = &self.lines[transition.lines.0 as usize..][..transition.lines.1 as usize];
            lines.iter().map(|line| line.0).eq(sources.clone())
        };
        if let Some(&transition) = self.known.find(hash, matches) {
            return Ok(transition);
        }
        if self.transfers.len() + 16 * self.lines.len() > MOST_TRANSFERS + self.more_transfers {
            self.forget();
        }
        let first = self.lines.len();
        scratch.make_room(&mut self.lines, sources.len())?;
        self.lines.extend(sources.map(|source| (source, 0..0)));
        let shapes = self.lines[first..].iter().map(|line| line.0.shape(context.old));
        let work_out = match shapes.map(|shape| shape.ends).fold(ends, u32::max) {
            ..=8 => Self::work_out::<1, 1>,
            9..=16 => Self::work_out::<2, 1>,
            17..=24 => Self::work_out::<3, 3>,
            _ => Self::work_out::<8, 8>,
        };
        let (shape, states) = work_out(self, first, ends, context, scratch, stop)?;
        let lines = (first as u32, (self.lines.len() - first) as u32);
        let transition = Transition { hash, lines, shape, states };
        self.known.insert_unique(hash, transition, |transition| transition.hash);
        Ok(transition)
    }

    /// Fills in the lines from `first` on. Returns the shape and its size. A mating has at most `W`
    /// words, and `S` when it is stored.
    fn work_out<const W: usize, const S: usize>(
        &mut self,
        first: usize,
        ends: u32,
        context: &TransitionContext,
        scratch: &mut Scratch,
        stop: &mut StopCheck,
    ) -> Result<(u32, u32), Reason> {
        let Self { lines, transfers, matings, table, indexes, .. } = self;
        let offered: usize =
            lines[first..].iter().map(|line| line.0.shape(context.old).len()).sum();
        if offered >= VACANT as usize {
            return Err(scratch.exhausted());
        }
        let possible = (1..ends as usize).step_by(2).fold(1, usize::saturating_mul).min(offered);
        scratch.fill(table, (3 * possible).next_power_of_two(), VACANT)?;
        scratch.lengthen(matings, possible * S, 0)?;
        scratch.make_room(transfers, offered)?;
        let (known, table) = (matings.as_chunks_mut::<S>().0, table.as_mut_slice());
        let (mut states, mut hash, start) = (0, u64::from(ends), transfers.len());
        for (source, range) in &mut lines[first..] {
            let (shape, link) = (source.shape(context.old), Link(source.0 as u16));
            stop.tick(shape.matings.len())?;
            range.start = transfers.len();
            let old = shape
                .matings
                .chunks_exact(if S == 1 { 1 } else { words(shape.ends) })
                .map(unfolded::<W>);
            link.apply(
                old,
                ends,
                #[inline(always)]
                |from, mating| {
                    let mating = stored::<W, S>(mating, ends);
                    let (place, own_hash) = seek(table, known, mating);
                    if table[place] == VACANT {
                        (table[place], known[states]) = (states as u32, mating);
                        states += 1;
                        // A sum, so that the same set has the same hash in any order.
                        hash = hash.wrapping_add(own_hash);
                    }
                    transfers.push([from as u32, table[place]]);
                },
            );
            range.end = transfers.len();
        }
        if states == 0 {
            return Ok((0, 0));
        }

        scratch.lengthen(indexes, states, 0)?;
        let known = &known[..states];
        let mut is_new = false;
        let is_same = |shape: &Shape| {
            let mut theirs = shape
                .matings
                .chunks_exact(if S == 1 { 1 } else { words(ends) })
                .map(padded::<S>)
                .zip(0..);
            (shape.ends, shape.len()) == (ends, states)
                && theirs.all(|(mating, index)| {
                    let own = table[seek(table, known, mating).0];
                    indexes.get_mut(own as usize).map(|moved| *moved = index).is_some()
                })
        };
        let shape = context.new.file(hash, is_same, || {
            is_new = true;
            let matings = match words(ends) {
                all if all == S => known.as_flattened().into(),
                some => (0..states * some).map(|at| known[at / some][at % some]).collect(),
            };
            Shape { ends, matings }
        })?;
        if !is_new {
            transfers[start..].iter_mut().for_each(|[_, to]| *to = indexes[*to as usize]);
        }
        Ok((shape, states as u32))
    }
}
