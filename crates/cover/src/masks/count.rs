//! Counting on masks, by recursion that is compiled for each width.

use backtrail::{Count, Memo, Meter};
use backtrail_solver::cache_policy::{CachePolicy, Size};

use super::bits::{FewBits, ones};
use super::cpu::Instructions;
use super::keys::Keys;
use super::residue::Residue;
use super::sheet::{Draft, Node, Room, Sheet, WIDTHS, give_back, with_width};
use crate::witnesses::Witnesses;

/// A look at the memo, in nodes. A sweep is chosen because its entries will be wanted again, often
/// long after they were made, so it is charged less than a look takes.
const PRICE: f32 = 12.0;
const PRICE_IN_A_SWEEP: f32 = 2.0;

pub(super) struct Counting<'a, I> {
    pub(super) instructions: I,
    pub(super) sweep: bool,
    pub(super) residue: &'a Residue,
    pub(super) room: &'a mut Room,
    pub(super) policy: &'a mut CachePolicy,
    pub(super) memo: &'a Memo,
    pub(super) meter: &'a mut Meter,
    pub(super) keys: &'a mut Keys,
    /// Solutions reached one by one, which cannot overflow, and those that came from the memo.
    pub(super) reached: u64,
    pub(super) recalled: Count,
    pub(super) witnesses: &'a mut Witnesses,
}

/// Each method counts below the first of `nodes`, which is on `sheet`. The other nodes and the
/// `spare` sheets, one of each narrower width, are scratch.
impl<I: Instructions> Counting<'_, I> {
    pub(super) fn count(mut self, sheet: &Sheet, spare: &mut [Sheet], nodes: &mut [Node]) -> Count {
        with_width!(spare.len(), W => self.visit::<W>(sheet, spare, nodes));
        self.drain()
    }

    #[inline(always)]
    fn visit<const W: usize>(&mut self, sheet: &Sheet, spare: &mut [Sheet], nodes: &mut [Node]) {
        let node = &nodes[0];
        if node.ways == 1 {
            return self.branch::<W>(sheet, spare, nodes);
        }
        let live = ones(node.live::<W>());
        let (size, since) = (Size::of(live), self.policy.nodes);
        let view = sheet.view::<W>(self.residue);
        let narrower = view.narrower((node, live), self.policy, self.instructions);
        if self.policy.consults(size) {
            return self.recall(size, narrower, sheet, spare, nodes);
        }
        match narrower {
            None => self.branch::<W>(sheet, spare, nodes),
            Some(_) => self.branch_on(narrower, sheet, spare, nodes),
        }
        self.policy.searched(size, since);
    }

    #[inline(always)]
    fn branch<const W: usize>(&mut self, sheet: &Sheet, spare: &mut [Sheet], nodes: &mut [Node]) {
        self.instructions.run(
            #[inline(always)]
            move || {
                let [node, below @ ..] = nodes else {
                    unreachable!("there is a node for each depth")
                };
                self.policy.nodes += u64::from(node.ways);
                if !self.meter.tick(node.ways) {
                    return;
                }
                let view = sheet.view::<W>(self.residue);
                // A multiple item leaves out the options before the one it takes, and at last all.
                let (mut rest, mut choices) = (*node.live(), FewBits::of(view.choices(node)));
                for _ in 0..node.ways {
                    let bit = choices.next();
                    if let Some(bit) = bit.filter(|_| !node.exact) {
                        rest[bit / 64] &= !(1 << (bit % 64));
                    }
                    let mut draft = Draft { live: rest, open: node.open };
                    let row = bit.map(|bit| view.row(bit));
                    if let Some(row) = row {
                        view.take(row, &mut draft, self.room);
                    }
                    let mut is_enough = false;
                    if view.expand(node, (&draft, self.room), self.sweep, &mut below[0]) {
                        let before = self.witnesses.len();
                        if below[0].ways == 0 {
                            self.reached += 1;
                            self.witnesses.begin();
                        } else {
                            self.visit::<W>(sheet, spare, below);
                        }
                        is_enough = self.witnesses.len() != before
                            && self.witnesses.extend(before, row.map(|row| row.option).as_slice());
                    }
                    if let Some(row) = row {
                        give_back(self.residue, row, self.room);
                    }
                    if is_enough {
                        return;
                    }
                }
            },
        );
    }

    /// Branches on a `narrower` sheet, drawn afresh, or else on this one.
    #[inline(never)]
    fn branch_on(
        &mut self,
        narrower: Option<usize>,
        sheet: &Sheet,
        spare: &mut [Sheet],
        nodes: &mut [Node],
    ) {
        let wider = (sheet, WIDTHS[spare.len()]);
        let (sheet, spare, nodes) = match narrower {
            None => (sheet, spare, nodes),
            Some(index) => {
                let (spare, rest) = spare.split_at_mut(index);
                // The node itself stays on its own sheet, for its key.
                let (node, below) = nodes.split_at_mut(1);
                below[0].clone_from(&node[0]);
                rest[0].redraw(
                    wider,
                    WIDTHS[index],
                    &mut below[0],
                    (self.residue, self.instructions),
                );
                (&rest[0], spare, below)
            }
        };
        with_width!(spare.len(), W => self.branch::<W>(sheet, spare, nodes));
    }

    /// Takes the node's count from the memo, or else counts it and stores it there.
    #[inline(never)]
    fn recall(
        &mut self,
        size: Size,
        narrower: Option<usize>,
        sheet: &Sheet,
        spare: &mut [Sheet],
        nodes: &mut [Node],
    ) {
        let drawn = (sheet, WIDTHS[spare.len()]);
        let known = self.memo.get(self.keys.of((&nodes[0], self.room), drawn, self.residue));
        let price = if self.sweep { PRICE_IN_A_SWEEP } else { PRICE };
        self.policy.looked(size, price, known.is_some());
        if let Some(count) = known {
            self.recalled += count;
            return;
        }
        let (earlier, since) = (self.drain(), self.policy.nodes);
        self.branch_on(narrower, sheet, spare, nodes);
        self.policy.searched(size, since);
        let count = self.drain();
        if !self.meter.is_interrupted() && self.witnesses.may_remember(&count) {
            self.memo.insert(self.keys.of((&nodes[0], self.room), drawn, self.residue), &count);
        }
        self.recalled = earlier + count;
    }

    #[inline]
    fn drain(&mut self) -> Count {
        std::mem::take(&mut self.recalled) + std::mem::take(&mut self.reached)
    }
}
