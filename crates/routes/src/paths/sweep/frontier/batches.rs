//! Cutting a level into batches that share no successor.
//!
//! Blocks of one [class](Sorting::class) stay together unless they are too many.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use backtrail::Reason;
use backtrail_solver::StopCheck;
use parking_lot::Mutex;

use super::level::{Group, Sorting};
use super::scratch::Scratch;

/// A group with fewer blocks is one batch, for one thread.
const FEW: usize = 512;
/// The most blocks that a batch is meant to have, so that its tables stay in the cache.
const MANY: usize = 8192;

#[derive(Default)]
pub(super) struct Batches {
    /// Those that no thread has taken. A group lasts until the last of its batches is done.
    waiting: Mutex<VecDeque<(Arc<Group>, Range<usize>)>>,
    /// The indexes of the blocks in their groups, batch after batch.
    blocks: Vec<u32>,
    /// While a group is cut: where each batch ends, and the batch of each block.
    ends: Vec<u32>,
    batch_of_block: Vec<u32>,
    /// For each class of blocks, its first batch and how many it has.
    classes: Vec<(u32, u32)>,
}

impl Batches {
    pub(super) fn take(&self) -> Option<(Arc<Group>, &[u32])> {
        self.waiting.lock().pop_front().map(|(group, blocks)| (group, &self.blocks[blocks]))
    }

    pub(super) fn abandon(&self) {
        self.waiting.lock().clear();
    }

    pub(super) fn cut(
        &mut self,
        groups: &[Arc<Group>],
        sorting: Sorting,
        threads: usize,
        scratch: &mut Scratch,
        stop: &mut StopCheck,
    ) -> Result<(), Reason> {
        let total: usize = groups.iter().map(|group| group.blocks.len()).sum();
        let most = if threads == 1 { MANY } else { (total / (4 * threads)).clamp(1, MANY) };
        self.abandon();
        scratch.lengthen(&mut self.blocks, total, 0)?;
        let mut first = 0;
        for group in groups {
            self.sort(group, first, (sorting, most), scratch, stop)?;
            let mut start = first;
            for end in self.ends.iter().map(|&end| first + end as usize) {
                self.waiting
                    .get_mut()
                    .push_back((group.clone(), std::mem::replace(&mut start, end)..end));
            }
            first += group.blocks.len();
        }
        Ok(())
    }

    /// Lists a group's blocks from `first` on, in batches of about the `most` blocks.
    fn sort(
        &mut self,
        group: &Group,
        first: usize,
        (sorting, most): (Sorting, usize),
        scratch: &mut Scratch,
        stop: &mut StopCheck,
    ) -> Result<(), Reason> {
        let Self { blocks, ends, batch_of_block, classes, .. } = self;
        let (blocks, count) = (&mut blocks[first..], group.blocks.len());
        if count < FEW.min(most) {
            blocks.iter_mut().zip(0..count as u32).for_each(|(block, index)| *block = index);
            return scratch.fill(ends, 1, count as u32);
        }

        scratch.lengthen(batch_of_block, count, 0)?;
        scratch.fill(classes, sorting.classes(), (0, 0))?;
        for (block, class) in group.blocks.iter().zip(&mut *batch_of_block) {
            stop.tick(0)?;
            *class = sorting.class(block.pattern()) as u32;
            classes[*class as usize].1 += 1;
        }
        let mut batches = 0;
        for class in &mut *classes {
            *class = (batches, class.1.div_ceil(most as u32));
            batches += class.1;
        }

        scratch.fill(ends, batches as usize, 0)?;
        for (block, batch) in group.blocks.iter().zip(&mut *batch_of_block) {
            stop.tick(0)?;
            let (first, several) = classes[*batch as usize];
            *batch =
                first + (((sorting.hash(block.pattern()) >> 32) * u64::from(several)) >> 32) as u32;
            ends[*batch as usize] += 1;
        }
        ends.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        for (&batch, index) in batch_of_block[..count].iter().zip(0..) {
            stop.tick(0)?;
            blocks[ends[batch as usize] as usize] = index;
            ends[batch as usize] += 1;
        }
        Ok(())
    }
}
