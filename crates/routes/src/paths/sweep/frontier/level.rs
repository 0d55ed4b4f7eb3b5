//! The states between two steps, with their counts.
//!
//! States with the same pattern form a *block*: a shape, and a flat array with a count for each of its
//! matings, all of as many words as the largest needs. A large level is written in *groups* of blocks
//! that the next step cannot bring together. That step frees each group as soon as it has carried it, so
//! the two levels together take little more room than one.

use std::sync::Arc;

use backtrail::{Reason, Run};
use backtrail_solver::word::mix;

use super::pages::{LARGEST_PAGE, Page, Pages, Setback};
use super::scratch::Scratch;
use super::shapes::Shapes;
use super::steps::{Pattern, Step};

/// The groups that the blocks of one [rank](Sorting::rank) are dealt into.
const WAYS: usize = 8;
/// The bits for a word's place in a page, and for a page's in a group.
const PLACE_BITS: u32 = LARGEST_PAGE.ilog2();
pub(super) const MOST_LIMBS: usize = (1 << (64 - 2 * PLACE_BITS)) - 1;

/// Where a block's counts are: from the high bits down, the words in each, the page and the first word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address(u64);

impl Address {
    #[inline]
    pub(super) fn limbs(self) -> usize {
        (self.0 >> (2 * PLACE_BITS)) as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    ends: u64,
    full: u64,
    length: u32,
    pub(super) shape: u32,
    pub(super) counts: Address,
}

impl Block {
    #[inline]
    pub(super) fn pattern(&self) -> Pattern {
        Pattern { ends: self.ends, full: self.full, length: self.length }
    }
}

/// Sorts patterns by the slots that a step leaves alone. Those that differ there never meet.
#[derive(Clone, Copy)]
pub(super) struct Sorting {
    untouched: u64,
    before_hub: u64,
    side: u32,
}

impl Sorting {
    pub(super) fn of(step: &Step) -> Self {
        let untouched = step.live & !step.touched;
        Self { untouched, before_hub: step.hub.before, side: untouched.count_ones() + 1 }
    }

    pub(super) fn classes(self) -> usize {
        (self.side * self.side) as usize
    }

    /// Patterns with the most untouched ends have the largest shapes, and come first.
    #[inline]
    fn rank(self, pattern: Pattern) -> usize {
        (self.side - 1 - (pattern.ends & self.untouched).count_ones()) as usize
    }

    /// Patterns with as many untouched ends on each side of the hub need the same transitions.
    #[inline]
    pub(super) fn class(self, pattern: Pattern) -> usize {
        let before = pattern.ends & self.untouched & self.before_hub;
        self.rank(pattern) * self.side as usize + before.count_ones() as usize
    }

    #[inline]
    pub(super) fn hash(self, pattern: Pattern) -> u64 {
        mix(mix(0, pattern.ends & self.untouched), pattern.full & self.untouched)
    }
}

pub(super) struct Group {
    pub(super) blocks: Vec<Block>,
    /// Shared by the groups of one rank, which come one after another.
    pub(super) shapes: Arc<Shapes>,
    pub(super) rank: usize,
    pub(super) pages: Vec<Page>,
    _memory: Scratch,
}

impl Group {
    /// The words from the first of a block's counts on.
    #[inline]
    pub(super) fn counts(&self, Address(address): Address) -> &[u64] {
        let [page, word] = [PLACE_BITS, 0].map(|shift| (address >> shift) as usize % LARGEST_PAGE);
        &self.pages[page].words()[word..]
    }
}

pub(crate) struct Level {
    /// Empty once a step has begun to consume them.
    pub(super) groups: Vec<Arc<Group>>,
    /// The most words in a count.
    pub(super) limbs: usize,
    pub(super) states: u64,
    /// The moves between patterns that were tried to make it.
    moves: u64,
    pub(super) page_bytes: usize,
    bytes: usize,
}

impl Level {
    /// Collects what the writers have written, and leaves them empty.
    pub(super) fn collect(
        writers: &mut [&mut Writer],
        shapes: Shapes,
        run: &Run,
    ) -> Result<Self, Reason> {
        let mut level = Self {
            groups: Vec::new(),
            limbs: 1,
            states: 0,
            moves: 0,
            page_bytes: 0,
            bytes: shapes.bytes(),
        };
        let mut drafts = Vec::new();
        for writer in writers {
            level.limbs = level.limbs.max(std::mem::take(&mut writer.limbs));
            level.moves += std::mem::take(&mut writer.moves);
            level.states += std::mem::take(&mut writer.states);
            drafts.extend(
                writer
                    .drafts
                    .drain(..)
                    .enumerate()
                    .filter_map(|(group, draft)| Some((group, draft?))),
            );
        }
        drafts.sort_by_key(|(group, _)| *group);
        let mut whole: Vec<(usize, Box<Draft>)> = Vec::new();
        for (group, draft) in drafts {
            match whole.last_mut() {
                Some((last, first)) if *last == group => first.append(*draft)?,
                _ => whole.push((group, draft)),
            }
        }

        let mut ranks: Vec<_> = whole.chunk_by_mut(|a, b| a.0 / WAYS == b.0 / WAYS).collect();
        let shapes = match ranks.len() {
            1 => vec![shapes],
            _ => shapes.divide(
                ranks.iter_mut().map(|rank| {
                    rank.iter_mut()
                        .flat_map(|(_, draft)| &mut draft.blocks)
                        .map(|block| &mut block.shape)
                }),
                run,
            )?,
        };
        let sizes = ranks.iter().map(|rank| rank.len());
        let shapes: Vec<_> = shapes
            .into_iter()
            .zip(sizes)
            .flat_map(|(shapes, size)| std::iter::repeat_n(Arc::new(shapes), size))
            .collect();
        for ((group, draft), shapes) in whole.into_iter().zip(shapes) {
            let Draft { blocks, pages, memory, .. } = *draft;
            level.page_bytes += pages.iter().map(Page::bytes).sum::<usize>();
            level.bytes += size_of_val(&*blocks);
            level.groups.push(Arc::new(Group {
                blocks,
                shapes,
                rank: group / WAYS,
                pages,
                _memory: memory,
            }));
        }
        level.bytes += level.page_bytes;
        Ok(level)
    }

    pub(crate) fn states(&self) -> u64 {
        self.states
    }

    pub(crate) fn moves(&self) -> u64 {
        self.moves
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether each count is one word.
    pub(crate) fn is_narrow(&self) -> bool {
        self.limbs == 1
    }

    /// Whether a step that was stopped has consumed it.
    pub(crate) fn is_spent(&self) -> bool {
        self.groups.is_empty() && self.states > 0
    }
}

/// One thread's share of a group that is being written.
struct Draft {
    blocks: Vec<Block>,
    pages: Vec<Page>,
    /// The page that small blocks go to.
    open: usize,
    memory: Scratch,
}

impl Draft {
    fn append(&mut self, other: Self) -> Result<(), Reason> {
        if self.pages.len() + other.pages.len() > LARGEST_PAGE {
            return Err(self.memory.exhausted());
        }
        let moved = (self.pages.len() as u64) << PLACE_BITS;
        self.memory.make_room(&mut self.blocks, other.blocks.len())?;
        let blocks = other
            .blocks
            .iter()
            .map(|&block| Block { counts: Address(block.counts.0 + moved), ..block });
        self.blocks.extend(blocks);
        self.pages.extend(other.pages);
        Ok(())
    }
}

/// One thread's share of a level that is being written.
#[derive(Default)]
pub(super) struct Writer {
    /// Without one, the level is one group.
    sorting: Option<Sorting>,
    drafts: Vec<Option<Box<Draft>>>,
    limbs: usize,
    states: u64,
    pub(super) moves: u64,
}

impl Writer {
    pub(super) fn new(sorting: Option<Sorting>) -> Self {
        let groups = sorting.map_or(1, |sorting| WAYS * sorting.side as usize);
        Self { sorting, drafts: (0..groups).map(|_| None).collect(), ..Self::default() }
    }

    /// Adds a block if `fill`, which is given its counts as zeros, finds that they have enough `limbs`.
    #[inline]
    pub(super) fn add(
        &mut self,
        pattern: Pattern,
        shape: u32,
        (states, limbs): (usize, usize),
        (store, run): (&Pages, &Run),
        fill: impl FnOnce(&mut [u64]) -> bool,
    ) -> Result<bool, Setback> {
        let group = self.sorting.map_or(0, |sorting| {
            WAYS * sorting.rank(pattern) + sorting.hash(pattern) as usize % WAYS
        });
        let Draft { blocks, pages, open, memory } =
            &mut **self.drafts[group].get_or_insert_with(|| {
                Box::new(Draft {
                    blocks: Vec::new(),
                    pages: Vec::new(),
                    open: usize::MAX,
                    memory: Scratch::new(run),
                })
            });
        let (words, mut number) = (states * limbs, *open);
        if pages.get(number).is_none_or(|page| page.words().len() - page.used < words) {
            if pages.len() == LARGEST_PAGE || limbs >= MOST_LIMBS {
                return Err(memory.exhausted().into());
            }
            number = pages.len();
            // A block that is larger than a page has one to itself.
            let is_shared = words <= store.page_words;
            pages.push(store.page(if is_shared { store.page_words } else { words })?);
            *open = if is_shared { number } else { *open };
        }
        let page = &mut pages[number];
        let start = page.used;
        let counts = &mut page.words_mut()[start..start + words];
        counts.fill(0);
        if !fill(counts) {
            if number != *open {
                pages.pop();
            }
            return Ok(false);
        }
        page.used += words;
        memory.make_room(blocks, 1)?;
        let counts =
            Address(((limbs as u64) << PLACE_BITS | number as u64) << PLACE_BITS | start as u64);
        let Pattern { ends, full, length } = pattern;
        blocks.push(Block { ends, full, length, shape, counts });
        (self.states, self.limbs) = (self.states + states as u64, self.limbs.max(limbs));
        Ok(true)
    }
}
