//! Counting below a node, remembering the subproblems that recur.

use std::ops::Range;

use backtrail::{Count, Counter, Decision, Memo, Meter, Problem, Stop};
use backtrail_solver::Solution;
use backtrail_solver::cache_policy::Size;

use super::decisions;
use super::tree::Tree;
use super::witnesses::Witnesses;

/// A look at the memo, in nodes on sparse sets, and what each word of the key adds.
const PRICE: f32 = 0.25;
const PRICE_PER_WORD: f32 = 0.02;

/// Clones share the memo, and each learns for itself where to use it.
#[derive(Clone, Debug)]
pub struct MemoCounter {
    pub(super) tree: Tree,
    memo: Memo,
    key: Vec<u64>,
    witnesses: Witnesses,
}

struct Frame {
    rest: Range<u32>,
    count: Count,
    /// The policy's nodes when the search of this one began.
    since: u64,
    remember: bool,
}

impl MemoCounter {
    pub fn new(mut tree: Tree, memo: Memo) -> Self {
        tree.masks.unload();
        Self { tree, memo, key: Vec::new(), witnesses: Witnesses::default() }
    }

    /// The first `wanted` solutions below the current node, or all if there are fewer; `None` if the
    /// meter gave up first. The memo must have served for nothing else.
    pub(super) fn find(&mut self, wanted: usize, meter: &mut Meter) -> Option<Vec<Solution>> {
        self.witnesses = Witnesses::wanting(wanted);
        self.count_subtree(meter);
        let witnesses = std::mem::take(&mut self.witnesses);
        (!meter.is_interrupted()).then(|| witnesses.into_solutions())
    }

    /// Begins the current node, which is on sparse sets, or else gives its whole count.
    #[inline(always)]
    fn open(&mut self, meter: &mut Meter) -> Result<Frame, Count> {
        let Tree { sparse, policy, .. } = &mut self.tree;
        let children = sparse.children();
        let before = self.witnesses.len();
        if children == 0 {
            if sparse.is_solution() {
                self.witnesses.begin();
                self.witnesses.extend(before, &sparse.taken);
            }
            return Err(u64::from(sparse.is_solution()).into());
        }
        let size = Size::of(sparse.live());
        let remember = children > 1 && sparse.has_key() && policy.consults(size);
        if remember {
            sparse.key(&mut self.key);
            let known = self.memo.get(&self.key);
            let price = PRICE + PRICE_PER_WORD * sparse.key_length() as f32;
            policy.looked(size, price, known.is_some());
            known.map_or(Ok(()), Err)?;
        }
        let mut frame =
            Frame { rest: 0..children, count: Count::ZERO, since: policy.nodes, remember };
        if self.tree.masks.load(&mut self.tree.sparse, &self.tree.policy) {
            (frame.rest, frame.count) = (0..0, self.count_on_masks(meter));
            self.tree.masks.unload();
            self.witnesses.extend(before, &self.tree.sparse.taken);
        }
        Ok(frame)
    }

    #[inline(always)]
    fn close(&mut self, frame: Frame, finished: bool) -> Count {
        let Tree { sparse, policy, .. } = &mut self.tree;
        if sparse.children() > 1 {
            policy.searched(Size::of(sparse.live()), frame.since);
        }
        let is_kept = frame.remember && finished && self.witnesses.may_remember(&frame.count);
        if is_kept && !sparse.stop.must_give_up() {
            sparse.key(&mut self.key);
            self.memo.insert(&self.key, &frame.count);
        }
        frame.count
    }

    fn count_on_masks(&mut self, meter: &mut Meter) -> Count {
        self.tree.masks.count(&mut self.tree.policy, &self.memo, meter, &mut self.witnesses)
    }
}

impl Counter for MemoCounter {
    fn count_subtree(&mut self, meter: &mut Meter) -> Count {
        let mut frame = match self.open(meter) {
            Ok(frame) => frame,
            Err(count) => return count,
        };
        let mut ancestors = Vec::new();
        loop {
            let goes_on = !meter.is_interrupted() && !self.witnesses.is_enough();
            if let Some(child) = frame.rest.next().filter(|_| goes_on) {
                self.tree.policy.nodes += 1;
                if !self.tree.sparse.make(child) {
                    let _ = meter.refuse();
                    continue;
                }
                let _ = meter.tick(1);
                match self.open(meter) {
                    Ok(child) => ancestors.push(std::mem::replace(&mut frame, child)),
                    Err(count) => {
                        frame.count += count;
                        self.tree.sparse.undo();
                    }
                }
                continue;
            }
            let count = self.close(frame, !meter.is_interrupted());
            let Some(parent) = ancestors.pop() else { return count };
            self.tree.sparse.undo();
            frame = parent;
            frame.count += count;
        }
    }
}

/// The engine walks sparse sets alone, whose moves know their options.
impl Problem for MemoCounter {
    type Move = u32;
    type Moves = Range<u32>;
    type Solution = Solution;

    fn moves(&mut self) -> Range<u32> {
        0..self.tree.sparse.children()
    }

    fn make(&mut self, child: u32) -> bool {
        self.tree.make(child)
    }

    fn undo(&mut self, child: u32) {
        self.tree.undo(child);
    }

    fn is_solution(&self) -> bool {
        self.tree.is_solution()
    }

    fn solution(&self) -> Solution {
        self.tree.solution()
    }

    fn attach(&mut self, stop: Stop) {
        self.tree.attach(stop);
    }

    fn decision_of(&mut self, child: u32) -> Option<Decision> {
        self.tree.sparse.option_of(child).map(decisions::of)
    }

    fn assume(&mut self, assumed: &[Decision]) -> bool {
        let options = decisions::options(assumed, self.tree.sparse.layout.options.len());
        options.map(|options| self.tree.sparse.assume(&options)).is_some()
    }
}
