//! The item with the lowest score, found without looking at every item.
//!
//! Scores lie in blocks, and the blocks play a knock-out. Setting a score only marks its block, which
//! is looked through when a winner is next asked for.

/// The score of an item that takes no part. Scores are signed, since every CPU can compare several
/// of those at once.
pub(crate) const ABSENT: i32 = i32::MAX;
const BLOCK: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Tournament {
    blocks: Vec<[i32; BLOCK]>,
    is_stale: Vec<bool>,
    stale: Vec<usize>,
    /// A binary tree, with its root at 1. Each node holds the least `score << 32 | block` below it.
    rounds: Vec<i64>,
}

impl Tournament {
    /// All the items are absent at first.
    pub(crate) fn new(items: usize) -> Self {
        let blocks = items.div_ceil(BLOCK);
        Self {
            blocks: vec![[ABSENT; BLOCK]; blocks],
            is_stale: vec![false; blocks],
            stale: Vec::new(),
            rounds: vec![i64::MAX; 2 * blocks.next_power_of_two()],
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, item: u32, score: i32) {
        let block = item as usize / BLOCK;
        self.blocks[block][item as usize % BLOCK] = score;
        if !self.is_stale[block] {
            self.is_stale[block] = true;
            self.stale.push(block);
        }
    }

    /// The first item with the lowest score.
    #[inline]
    pub(crate) fn winner(&mut self) -> Option<u32> {
        for block in self.stale.drain(..) {
            self.is_stale[block] = false;
            let score = self.blocks[block].iter().fold(ABSENT, |least, &score| least.min(score));
            let (mut at, mut least) =
                (self.rounds.len() / 2 + block, i64::from(score) << 32 | block as i64);
            while at > 0 && self.rounds[at] != least {
                self.rounds[at] = least;
                least = least.min(self.rounds[at ^ 1]);
                at /= 2;
            }
        }
        let (score, block) = ((self.rounds[1] >> 32) as i32, self.rounds[1] as u32 as usize);
        let scores = self.blocks.get(block).filter(|_| score != ABSENT)?;
        Some((BLOCK * block + scores.iter().position(|&own| own == score)?) as u32)
    }

    /// The items that take part, in order.
    pub(crate) fn items(&mut self) -> Vec<u32> {
        self.winner();
        let (mut items, mut pending, leaves) = (Vec::new(), vec![1usize], self.rounds.len() / 2);
        while let Some(at) = pending.pop() {
            match at.checked_sub(leaves) {
                _ if (self.rounds[at] >> 32) as i32 == ABSENT => {}
                None => pending.extend([2 * at + 1, 2 * at]),
                Some(block) => {
                    let scores = ((BLOCK * block) as u32..).zip(self.blocks[block]);
                    items
                        .extend(scores.filter(|&(_, score)| score != ABSENT).map(|(item, _)| item));
                }
            }
        }
        items
    }
}
