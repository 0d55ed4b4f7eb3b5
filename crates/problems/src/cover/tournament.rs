//! The item with the lowest score, kept up to date without looking at every item.

/// The score of an item that takes no part.
pub(super) const ABSENT: u32 = u32::MAX;

/// A binary tree, with its root at 1, in which each node holds the least `score << 32 | item` below.
#[derive(Clone, Debug)]
pub(super) struct Tournament(Vec<u64>);

impl Tournament {
    pub(super) fn new(scores: impl ExactSizeIterator<Item = u32>) -> Self {
        let leaves = scores.len().next_power_of_two();
        let mut nodes = vec![u64::MAX; 2 * leaves];
        for (item, score) in scores.enumerate() {
            nodes[leaves + item] = u64::from(score) << 32 | item as u64;
        }
        (1..leaves).rev().for_each(|at| nodes[at] = nodes[2 * at].min(nodes[2 * at + 1]));
        Self(nodes)
    }

    #[inline]
    pub(super) fn set(&mut self, item: u32, score: u32) {
        let mut at = self.0.len() / 2 + item as usize;
        let mut least = u64::from(score) << 32 | u64::from(item);
        while at > 0 && self.0[at] != least {
            self.0[at] = least;
            least = least.min(self.0[at ^ 1]);
            at /= 2;
        }
    }

    /// The first item with the lowest score.
    #[inline]
    pub(super) fn winner(&self) -> Option<u32> {
        self.is_present(1).then_some(self.0[1] as u32)
    }

    /// The items that take part, in order.
    pub(super) fn items(&self) -> impl Iterator<Item = u32> {
        let mut pending = vec![1];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    at if !self.is_present(at) => {}
                    at if 2 * at >= self.0.len() => return Some(self.0[at] as u32),
                    at => pending.extend([2 * at + 1, 2 * at]),
                }
            }
        })
    }

    #[inline]
    fn is_present(&self, at: usize) -> bool {
        (self.0[at] >> 32) as u32 != ABSENT
    }
}
