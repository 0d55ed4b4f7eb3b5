//! The search on sparse sets, for instances of any width.
//!
//! Each item keeps its live options at the front of a list. Removing one swaps it behind the end, so
//! undoing a move only restores sizes (Knuth's "dancing cells"). A move costs time in proportion to
//! the options that it rules out, never to the number of items.
//!
//! The children of a node are those of the plain search, numbered from 0, without the options that
//! are not live. A move is refused if it leaves some item too few options. Checkpoints rely on both.

use std::sync::Arc;

use backtrail::{Outcome, Run};

use super::layout::{FREE, Layout, Tail, write_key};
use super::lookout::Lookout;
use super::matrix::Use;
use super::tournament::{ABSENT, Tournament};

/// Which item to branch on. Ties go to the first in the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// The one with the fewest ways to go on.
    Fewest,
    /// One that leaves no choice, or else the first.
    Sweep,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    /// Its live options.
    pub(super) size: u32,
    /// How many more options it must have.
    pub(super) need: u32,
    /// Its field, while it has a live option.
    pub(super) state: u32,
}

impl Item {
    #[inline]
    fn is_open(self) -> bool {
        self.size > 0 || self.need > 0
    }

    #[inline]
    fn ways(self) -> u32 {
        (self.size + 1).saturating_sub(self.need)
    }

    #[inline]
    fn score(self, rule: Rule) -> u32 {
        match rule {
            _ if !self.is_open() => ABSENT,
            Rule::Fewest => self.ways(),
            Rule::Sweep => self.ways().min(2),
        }
    }

    #[inline]
    fn field(self) -> u32 {
        if self.size > 0 { self.state } else { 0 }
    }
}

#[derive(Clone, Copy, Debug)]
struct List {
    item: Item,
    start: u32,
    /// Whether the move being made has put it on the trail.
    saved: bool,
}

/// What is known of one node.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The item to branch on; none at a solution.
    item: Option<u32>,
    children: u32,
    /// For an item that is not exact: where its first live option is in the layout's list.
    cursor: usize,
    /// Whether that item has already taken or left out an option.
    half_way: bool,
    live: u32,
    open: u32,
    /// The key's words are zero before `low`, and as at the root from `high` on.
    low: u32,
    high: u32,
    /// The lengths of these stacks before the move that led here.
    trail: usize,
    taken: usize,
    choices: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Sparse {
    pub(super) layout: Arc<Layout>,
    pub(super) rule: Rule,
    lists: Vec<List>,
    /// Cells of the layout's options, by item, and for each cell its place here.
    members: Vec<u32>,
    places: Vec<u32>,
    scores: Tournament,
    fields: Vec<u64>,
    fields_at_root: Vec<u64>,
    node: Node,
    ancestors: Vec<Node>,
    trail: Vec<(u32, Item)>,
    /// The options of the exact items being branched on, once a child has been asked for.
    choices: Vec<u32>,
    pub(super) taken: Vec<u32>,
    pub(super) lookout: Lookout,
}

impl Sparse {
    /// The root is where the first real choice has to be made.
    pub(super) fn new(layout: Layout, rule: Rule, run: &Run) -> Outcome<Self> {
        let list = |item: u32| {
            let (span, bounds) = (layout.cells_of.span(item), layout.bounds.get(item as usize));
            let (need, state) = bounds.map_or((0, FREE), |bounds| (bounds.least, bounds.most));
            let item = Item { size: span.len() as u32, need, state };
            List { item, start: span.start as u32, saved: false }
        };
        let lists: Vec<_> = (0..layout.fields.len() as u32).map(list).collect();
        let members = layout.cells_of.cells.clone();
        let mut places = vec![0; members.len()];
        (0..).zip(&members).for_each(|(place, &cell)| places[cell as usize] = place);
        let mut fields = vec![0; layout.key_words];
        for (field, list) in layout.fields.iter().zip(&lists) {
            field.write(&mut fields, list.item.field());
        }
        let primaries = lists[..layout.bounds.len()].iter().map(|list| list.item);
        let node = Node {
            live: layout.options.iter().filter(|row| !row.is_empty()).count() as u32,
            open: primaries.clone().filter(|item| item.is_open()).count() as u32,
            ..Node::default()
        };
        let mut sparse = Self {
            scores: Tournament::new(primaries.map(|item| item.score(rule))),
            layout: Arc::new(layout),
            rule,
            lists,
            members,
            places,
            fields,
            fields_at_root: Vec::new(),
            node,
            ancestors: Vec::new(),
            trail: Vec::new(),
            choices: Vec::new(),
            taken: Vec::new(),
            lookout: Lookout::default(),
        };
        sparse.lookout.stop = Some(run.stop_handle());
        sparse.choose();
        while sparse.children() == 1 && sparse.make(0) {
            sparse.ancestors.clear();
            sparse.trail.clear();
        }
        run.check()?;
        sparse.node.high = 0;
        sparse.fields_at_root.clone_from(&sparse.fields);
        Ok(sparse)
    }

    #[inline]
    pub(super) fn children(&self) -> u32 {
        self.node.children
    }

    #[inline]
    pub(super) fn is_solution(&self) -> bool {
        self.node.item.is_none()
    }

    pub(super) fn is_half_way(&self) -> bool {
        self.node.half_way
    }

    /// How many options are live.
    #[inline]
    pub(super) fn live(&self) -> u32 {
        self.node.live
    }

    /// How many primary items are open.
    pub(super) fn open(&self) -> u32 {
        self.node.open
    }

    pub(super) fn open_items(&self) -> impl Iterator<Item = (u32, Item)> {
        self.scores.items().map(|item| (item, self.lists[item as usize].item))
    }

    /// The item's cells in live options, in no order.
    #[inline]
    pub(super) fn live_cells(&self, item: u32) -> &[u32] {
        let list = &self.lists[item as usize];
        &self.members[list.start as usize..][..list.item.size as usize]
    }

    /// At most how many words the key has.
    #[inline]
    pub(super) fn key_length(&self) -> u32 {
        self.node.high.saturating_sub(self.node.low) + 2
    }

    #[inline]
    pub(super) fn key(&self, key: &mut Vec<u64>) {
        let (low, mut high) = (self.node.low as usize, self.node.high.max(self.node.low) as usize);
        while high > low && self.fields[high - 1] == self.fields_at_root[high - 1] {
            high -= 1;
        }
        let at_hand = self.node.item.filter(|_| self.node.half_way);
        let at_hand = at_hand.map(|item| (item, self.option_at_cursor()));
        write_key(key, (low, &self.fields[low..high], Tail::AsAtTheRoot), at_hand);
    }

    pub(super) fn make(&mut self, child: u32) -> bool {
        let Some(item) = self.node.item.filter(|_| !self.lookout.is_stopped()) else {
            return false;
        };
        let exact = self.layout.is_exact(item);
        let option = if exact { self.choice(item, child) } else { self.option_at_cursor() };
        self.ancestors.push(self.node);
        let node = &mut self.node;
        (node.trail, node.taken) = (self.trail.len(), self.taken.len());
        node.choices = self.choices.len();

        let mut removal = Removal {
            layout: &self.layout,
            lists: &mut self.lists,
            members: &mut self.members,
            places: &mut self.places,
            trail: &mut self.trail,
            removed: 0,
        };
        let viable = if exact || child == 0 {
            self.taken.push(option);
            removal.take(option)
        } else {
            removal.remove(option)
        };
        node.live -= removal.removed;
        self.lookout.add(removal.removed as usize + self.trail.len() - node.trail);
        if viable {
            self.settle();
            self.choose();
        } else {
            for (item, old) in self.trail.drain(node.trail..) {
                let list = &mut self.lists[item as usize];
                (list.item, list.saved) = (old, false);
            }
            self.rise();
        }
        viable
    }

    pub(super) fn undo(&mut self) {
        for at in self.node.trail..self.trail.len() {
            let (item, old) = self.trail[at];
            let new = std::mem::replace(&mut self.lists[item as usize].item, old);
            self.publish(item, new, old);
        }
        self.trail.truncate(self.node.trail);
        self.rise();
    }

    fn rise(&mut self) {
        self.taken.truncate(self.node.taken);
        self.choices.truncate(self.node.choices);
        self.node = self.ancestors.pop().unwrap_or(self.node);
    }

    fn choice(&mut self, item: u32, child: u32) -> u32 {
        let first = self.node.choices;
        if self.choices.len() == first {
            let list = &self.lists[item as usize];
            let cells = &self.members[list.start as usize..][..list.item.size as usize];
            self.choices.extend(cells.iter().map(|&cell| self.layout.owners[cell as usize]));
            self.choices[first..].sort_unstable();
        }
        self.choices[first + child as usize]
    }

    fn option_at_cursor(&self) -> u32 {
        self.layout.owners[self.layout.cells_of.cells[self.node.cursor] as usize]
    }

    /// Brings the scores and the key up to date with the lists that the move changed.
    fn settle(&mut self) {
        for at in self.node.trail..self.trail.len() {
            let (item, old) = self.trail[at];
            let list = &mut self.lists[item as usize];
            list.saved = false;
            let new = list.item;
            self.node.open -= u32::from(self.layout.is_primary(item) && !new.is_open());
            self.publish(item, old, new);
        }
        while self.fields.get(self.node.low as usize) == Some(&0) {
            self.node.low += 1;
        }
    }

    #[inline(always)]
    fn publish(&mut self, item: u32, from: Item, to: Item) {
        if from.field() != to.field() {
            let field = self.layout.fields[item as usize];
            field.write(&mut self.fields, to.field());
            self.node.high = self.node.high.max(field.word + 1);
        }
        if self.layout.is_primary(item) && from.score(self.rule) != to.score(self.rule) {
            self.scores.set(item, to.score(self.rule));
        }
    }

    fn choose(&mut self) {
        let node = &mut self.node;
        let at_hand = node.item.filter(|&item| self.lists[item as usize].item.is_open());
        (node.half_way, node.item) = (at_hand.is_some(), at_hand.or(self.scores.winner()));
        node.children = 0;
        let Some(item) = node.item else { return };
        let list = self.lists[item as usize];
        node.children = list.item.ways();
        if node.children > 0 && !self.layout.is_exact(item) {
            node.children = node.children.min(2);
            if !node.half_way {
                node.cursor = list.start as usize;
            }
            let (cells, end) = (&self.layout.cells_of.cells, list.start + list.item.size);
            while self.places[cells[node.cursor] as usize] >= end {
                node.cursor += 1;
            }
        }
    }
}

/// One move's work on the lists. Each method says whether every item can still be covered, and may
/// leave the work half done if not.
struct Removal<'a> {
    layout: &'a Layout,
    lists: &'a mut [List],
    members: &'a mut [u32],
    places: &'a mut [u32],
    trail: &'a mut Vec<(u32, Item)>,
    removed: u32,
}

impl Removal<'_> {
    #[inline]
    fn take(&mut self, option: u32) -> bool {
        let (layout, cells) = (self.layout, self.layout.options.row(option));
        for cell in cells.iter().filter(|cell| layout.is_primary(cell.item)) {
            let item = &mut self.save(cell.item).item;
            (item.need, item.state) = (item.need.saturating_sub(1), item.state - 1);
        }
        self.remove(option)
            && cells.iter().all(|&Use { item, colour }| {
                let state = &mut self.lists[item as usize].item.state;
                if colour != 0 {
                    std::mem::replace(state, colour) == colour || self.keep_only(item, colour)
                } else {
                    (layout.is_primary(item) && *state > 0) || self.keep_only(item, 0)
                }
            })
    }

    /// Removes the item's options, except those that give it `colour`, if that is not 0.
    #[inline]
    fn keep_only(&mut self, item: u32, colour: u32) -> bool {
        let list = self.lists[item as usize];
        // From the back, so that a swap moves only what has been looked at.
        (list.start..list.start + list.item.size).rev().all(|place| {
            let cell = self.members[place as usize] as usize;
            (colour != 0 && self.layout.options.cells[cell].colour == colour)
                || self.remove(self.layout.owners[cell])
        })
    }

    #[inline(always)]
    fn remove(&mut self, option: u32) -> bool {
        let (layout, mut viable) = (self.layout, true);
        let span = layout.options.span(option);
        for (cell, own) in span.clone().zip(&layout.options.cells[span]) {
            let list = self.save(own.item);
            list.item.size -= 1;
            viable &= list.item.size >= list.item.need;
            let (last, place) = (list.start + list.item.size, self.places[cell]);
            let other = std::mem::replace(&mut self.members[last as usize], cell as u32);
            self.members[place as usize] = other;
            self.places[other as usize] = place;
            self.places[cell] = last;
        }
        self.removed += 1;
        viable
    }

    #[inline(always)]
    fn save(&mut self, item: u32) -> &mut List {
        let list = &mut self.lists[item as usize];
        if !std::mem::replace(&mut list.saved, true) {
            self.trail.push((item, list.item));
        }
        list
    }
}
