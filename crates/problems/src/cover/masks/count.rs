//! Counting on masks, by recursion that is compiled for each width.

use backtrail::{Count, Memo, Meter};

use super::cpu::Instructions;
use super::residue::Residue;
use super::sheet::{Bits, Node, Room, Sheet, View, WIDTHS, give_back, meet, ones, with_width};
use crate::cover::layout::{FREE, Tail, write_key};
use crate::cover::ledger::{Ledger, Size};

/// A look at the memo, in nodes on masks.
const PRICE: f32 = 10.0;

pub(super) struct Counting<'a, I> {
    pub(super) instructions: I,
    pub(super) residue: &'a Residue,
    pub(super) room: &'a mut Room,
    pub(super) ledger: &'a mut Ledger,
    pub(super) memo: &'a Memo,
    pub(super) meter: &'a mut Meter,
    pub(super) keys: &'a mut Keys,
    /// Solutions reached one by one, which cannot overflow, and those that came from the memo.
    pub(super) reached: u64,
    pub(super) recalled: Count,
}

/// Room to write keys in.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    /// All zero between uses.
    fields: Vec<u64>,
    /// The words of `fields` that the residue's items lie in.
    span: std::ops::Range<usize>,
    key: Vec<u64>,
}

impl Keys {
    pub(super) fn prepare(&mut self, residue: &Residue, key_words: usize) {
        self.fields.resize(key_words, 0);
        let words = residue.items.iter().map(|(_, field)| field.word as usize);
        self.span = words.clone().min().unwrap_or(0)..words.max().map_or(0, |last| last + 1);
    }

    #[inline(always)]
    fn write<const W: usize>(&mut self, view: &View<W>, node: &Node, room: &Room) {
        let (residue, live) = (view.residue, node.live::<W>());
        let is_used = |column: usize| meet(&view.columns[column], &live);
        let mut set = |column: usize, value| residue.items[column].1.write(&mut self.fields, value);
        node.open().iter().for_each(|&column| set(column.into(), 1));
        for column in residue.multiples.iter().map(|multiple| usize::from(multiple.column)) {
            set(column, if is_used(column) { room[column] } else { 0 });
        }
        for column in residue.secondaries.iter().map(|&column| usize::from(column)) {
            set(column, if is_used(column) { FREE } else { 0 });
        }
        // An item whose live options all agree on a colour is as good as bound to it.
        for colour in &residue.colours {
            if !is_used(colour.column.into()) && is_used(colour.item.into()) {
                set(colour.item.into(), colour.number);
            }
        }

        let words = &mut self.fields[self.span.clone()];
        let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let start = words.iter().position(|&word| word != 0).unwrap_or(0);
        let next = if node.half_way { Bits::of(view.choices(node)).next() } else { None };
        let at_hand = next.map(|bit| {
            let row = residue.rows[usize::from(view.rows[bit])];
            (residue.items[usize::from(node.column)].0, row.option)
        });
        write_key(
            &mut self.key,
            (self.span.start + start, &words[start..end], Tail::Zeros),
            at_hand,
        );
        words.fill(0);
    }
}

impl<I: Instructions> Counting<'_, I> {
    /// Counts below the first of `nodes`, which is on the last of `sheets`. The others are scratch.
    pub(super) fn count(mut self, sheets: &mut [Sheet], nodes: &mut [Node]) -> Count {
        if let [narrower @ .., sheet] = sheets {
            with_width!(narrower.len(), W => {
                self.visit::<W>(&sheet.view(self.residue), narrower, nodes);
            });
        }
        self.recalled + self.reached
    }

    #[inline(always)]
    fn visit<const W: usize>(&mut self, view: &View<W>, spare: &mut [Sheet], nodes: &mut [Node]) {
        self.instructions.run(
            #[inline(always)]
            move || self.visit_inline(view, spare, nodes),
        );
    }

    #[inline(always)]
    fn visit_inline<const W: usize>(
        &mut self,
        view: &View<W>,
        spare: &mut [Sheet],
        nodes: &mut [Node],
    ) {
        let [node, below @ ..] = nodes else { unreachable!("there is a node for each depth") };
        let live = ones(&node.live::<W>());
        let (size, since) = (Size::of(live), self.ledger.nodes);
        let branches = node.ways > 1;
        let mut earlier = None;
        if branches && self.ledger.consults(size) {
            earlier = self.recall(view, node, size);
            if earlier.is_none() {
                return;
            }
        }
        match if W > 1 && branches { view.narrower(node, live, self.ledger) } else { None } {
            Some(index) => self.narrow(view, &mut spare[..=index], node, below),
            None => self.branch(view, spare, node, below),
        }
        if branches {
            self.ledger.searched(size, since);
        }
        if let Some(earlier) = earlier {
            self.remember(view, node, earlier);
        }
    }

    #[inline(always)]
    fn branch<const W: usize>(
        &mut self,
        view: &View<W>,
        spare: &mut [Sheet],
        node: &Node,
        below: &mut [Node],
    ) {
        self.ledger.nodes += u64::from(node.ways);
        if !self.meter.tick(node.ways) {
            return;
        }
        // A multiple item leaves out the options before the one it takes, and at last all of them.
        let (mut rest, mut choices) = (node.live::<W>(), Bits::of(view.choices(node)));
        for _ in 0..node.ways {
            let (mut live, mut taken, mut covered) = (rest, None, 0);
            if let Some(bit) = choices.next() {
                if !node.exact {
                    rest[bit / 64] &= !(1 << (bit % 64));
                    live = rest;
                }
                let row = view.take(bit, &mut live, self.room);
                (taken, covered) = (Some(row), self.residue.rows[row].exact);
            }
            if view.survey((node, covered), (&live, self.room), &mut below[0]) {
                if below[0].ways == 0 {
                    self.reached += 1;
                } else {
                    self.visit(view, spare, below);
                }
            }
            if let Some(row) = taken {
                give_back(self.residue, row, self.room);
            }
        }
    }

    /// Branches on the last of `sheets`, drawn afresh.
    #[inline(always)]
    fn narrow<const W: usize>(
        &mut self,
        view: &View<W>,
        sheets: &mut [Sheet],
        node: &Node,
        below: &mut [Node],
    ) {
        self.instructions.run(
            #[inline(always)]
            move || {
                let [spare @ .., sheet] = sheets else { return };
                let mut node = node.clone();
                view.redraw(&mut node, sheet, WIDTHS[spare.len()]);
                self.branch_on(sheet, spare, &node, below);
            },
        );
    }

    #[inline(never)]
    fn branch_on(&mut self, sheet: &Sheet, spare: &mut [Sheet], node: &Node, below: &mut [Node]) {
        with_width!(spare.len(), W => self.instructions.run(
            #[inline(always)]
            move || self.branch::<W>(&sheet.view(self.residue), spare, node, below),
        ));
    }

    /// Adds the node's count if it is known. If not, it starts a count of the node's own, and
    /// returns what had been counted before.
    #[inline(always)]
    fn recall<const W: usize>(&mut self, view: &View<W>, node: &Node, size: Size) -> Option<Count> {
        self.write_key(view, node);
        let known = self.memo.get(&self.keys.key);
        self.ledger.looked(size, PRICE, known.is_some());
        match known {
            Some(count) => {
                self.recalled += count;
                None
            }
            None => Some(self.drain()),
        }
    }

    #[inline(always)]
    fn remember<const W: usize>(&mut self, view: &View<W>, node: &Node, earlier: Count) {
        let count = self.drain();
        if !self.meter.is_interrupted() {
            self.write_key(view, node);
            self.memo.insert(&self.keys.key, &count);
        }
        self.recalled = earlier + count;
    }

    #[inline(always)]
    fn write_key<const W: usize>(&mut self, view: &View<W>, node: &Node) {
        self.instructions.run(
            #[inline(always)]
            move || self.keys.write(view, node, self.room),
        );
    }

    #[inline(never)]
    fn drain(&mut self) -> Count {
        std::mem::take(&mut self.recalled) + std::mem::take(&mut self.reached)
    }
}
