//! The search on sparse sets, for instances of any width.
//!
//! A move costs time in proportion to the options that it rules out, never to the number of items.
//!
//! The children of a node are those of the plain search, numbered from 0, without the options that
//! are not live. A move is refused if it leaves some item too few options.

use std::sync::Arc;

use backtrail::{Outcome, Run};
use backtrail_solver::StopCheck;

use super::layout::{Layout, Tail, write_key};
use super::sets::{Item, Mark, Sets};
use super::tournament::{ABSENT, Tournament};

/// Which item to branch on. Ties go to the first in the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The one with the fewest ways to go on.
    Fewest,
    /// One that leaves no choice, or else the first.
    Sweep,
}

/// What is known of one node.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The item to branch on; none at a solution.
    item: Option<u32>,
    children: u32,
    /// For an item that is not exact: where its first live option is among the layout's members.
    cursor: usize,
    /// Whether that item has already taken or left out an option.
    half_way: bool,
    /// Whether an option that was assumed away would be live by the key, which is then of no use.
    is_keyless: bool,
    open: u32,
    /// The key's words are zero before `low`, and as at the root from `high` on.
    low: u32,
    high: u32,
    /// The sets and the lengths of two stacks before the move that led here.
    mark: Mark,
    taken: usize,
    choices: usize,
}

/// What follows from the state of each item.
#[derive(Clone, Debug)]
struct Digest {
    rule: Rule,
    scores: Tournament,
    fields: Vec<u64>,
}

impl Digest {
    #[inline(always)]
    fn update(&mut self, layout: &Layout, item: u32, now: Item, field_changed: bool) {
        if field_changed {
            layout.fields[item as usize].write(&mut self.fields, now.field());
        }
        if layout.is_primary(item) {
            let ways = now.ways().min(if self.rule == Rule::Sweep { 2 } else { u32::MAX });
            self.scores.set(item, if now.is_open() { ways as i32 } else { ABSENT });
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sparse {
    pub layout: Arc<Layout>,
    pub sets: Sets,
    digest: Digest,
    fields_at_root: Vec<u64>,
    node: Node,
    ancestors: Vec<Node>,
    /// The options of the exact items being branched on, once a child has been asked for.
    choices: Vec<u32>,
    pub taken: Vec<u32>,
    /// The options that were taken or left out by assumption, and the root without them.
    assumed: Vec<u32>,
    unassumed: Option<Node>,
    pub stop: StopCheck,
}

impl Sparse {
    /// The root is where the first real choice has to be made.
    pub fn new(layout: Layout, rule: Rule, run: &Run) -> Outcome<Self> {
        let (sets, primaries) = (Sets::new(&layout), layout.bounds.len());
        let (scores, fields) = (Tournament::new(primaries), vec![0; layout.key_words]);
        let mut digest = Digest { rule, scores, fields };
        for item in 0..layout.fields.len() as u32 {
            digest.update(&layout, item, sets.item(item), true);
        }
        let open = (0..primaries as u32).filter(|&item| sets.item(item).is_open()).count() as u32;
        let mut sparse = Self {
            layout: Arc::new(layout),
            sets,
            digest,
            fields_at_root: Vec::new(),
            node: Node { open, ..Node::default() },
            ancestors: Vec::new(),
            choices: Vec::new(),
            taken: Vec::new(),
            assumed: Vec::new(),
            unassumed: None,
            stop: StopCheck::new(run),
        };
        sparse.choose();
        while sparse.children() == 1 && sparse.make(0) {
            sparse.ancestors.clear();
            sparse.sets.forget();
        }
        run.check()?;
        sparse.node.high = 0;
        sparse.fields_at_root.clone_from(&sparse.digest.fields);
        Ok(sparse)
    }

    pub fn rule(&self) -> Rule {
        self.digest.rule
    }

    #[inline]
    pub fn children(&self) -> u32 {
        self.node.children
    }

    #[inline]
    pub fn is_solution(&self) -> bool {
        self.node.item.is_none()
    }

    /// Whether the key alone, with no item at hand, says which options are live.
    pub fn is_settled(&self) -> bool {
        !self.node.half_way && !self.node.is_keyless
    }

    #[inline]
    pub(crate) fn has_key(&self) -> bool {
        !self.node.is_keyless
    }

    /// How many options are live.
    #[inline]
    pub fn live(&self) -> u32 {
        self.sets.live()
    }

    /// How many primary items are open.
    pub fn open(&self) -> u32 {
        self.node.open
    }

    pub(crate) fn open_items(&mut self) -> Vec<u32> {
        self.digest.scores.items()
    }

    /// At most how many words the key has.
    #[inline]
    pub(crate) fn key_length(&self) -> u32 {
        self.node.high.saturating_sub(self.node.low) + 2
    }

    #[inline]
    pub fn key(&self, key: &mut Vec<u64>) {
        let (low, mut high) = (self.node.low as usize, self.node.high.max(self.node.low) as usize);
        let fields = &self.digest.fields;
        while high > low && fields[high - 1] == self.fields_at_root[high - 1] {
            high -= 1;
        }
        let at_hand = self.node.item.filter(|_| self.node.half_way);
        let at_hand = at_hand.map(|item| (item, self.option_at_cursor()));
        write_key(key, (low, &fields[low..high], Tail::AsAtTheRoot), at_hand);
    }

    pub fn make(&mut self, child: u32) -> bool {
        let made = !self.stop.must_give_up()
            && self.option_of(child).is_some_and(|(option, takes)| self.step(option, takes));
        if made {
            self.choose();
        }
        made
    }

    /// The same, leaving out those of `options` that are then live and `is_barred`. Returns how often to
    /// undo.
    pub(super) fn make_without(
        &mut self,
        child: u32,
        options: &[u32],
        is_barred: impl Fn(u32) -> bool,
    ) -> Option<usize> {
        let (depth, (option, takes)) = (self.ancestors.len(), self.option_of(child)?);
        self.stop.add(options.len());
        let is_viable = !self.stop.must_give_up()
            && self.step(option, takes)
            && options
                .iter()
                .all(|&it| !self.sets.is_live(it) || !is_barred(it) || self.step(it, false));
        if !is_viable {
            (depth..self.ancestors.len()).for_each(|_| self.undo());
            return None;
        }
        self.choose();
        Some(self.ancestors.len() - depth)
    }

    /// The option that a child decides, and whether it takes it.
    #[inline]
    pub(crate) fn option_of(&mut self, child: u32) -> Option<(u32, bool)> {
        let item = self.node.item?;
        let exact = self.layout.is_exact(item);
        let option = if exact { self.choice(item, child) } else { self.option_at_cursor() };
        Some((option, exact || child == 0))
    }

    /// Whether the option is taken, if that is decided.
    pub(super) fn is_taken(&self, option: u32) -> Option<bool> {
        let is_live = self.sets.is_live(option) && !self.layout.options.row(option).is_empty();
        (!is_live).then(|| self.taken.contains(&option))
    }

    /// At the root: takes or leaves out these options, in place of those assumed before.
    pub fn assume(&mut self, options: &[(u32, bool)]) {
        while !self.ancestors.is_empty() {
            self.undo();
        }
        self.node = self.unassumed.take().unwrap_or(self.node);
        self.assumed.clear();
        self.choices.truncate(self.node.choices);
        if options.is_empty() {
            return;
        }
        self.unassumed = Some(self.node);
        // What is taken rules out most of what is left out.
        let (taken, left_out): (Vec<_>, Vec<_>) = options.iter().partition(|(_, takes)| *takes);
        let is_hopeless = self.children() == 0 && !self.is_solution();
        let fits = !is_hopeless
            && taken.into_iter().chain(left_out).all(|(option, takes)| {
                if let Some(is_taken) = self.is_taken(option) {
                    return is_taken == takes;
                }
                self.assumed.push(option);
                self.step(option, takes)
            });
        (self.node.item, self.node.is_keyless) = (None, true);
        if fits {
            self.choose();
        } else {
            (self.node.item, self.node.children) = (Some(0), 0);
        }
    }

    /// Takes or leaves out a live option, unless that leaves some item too few. The new node has yet
    /// to choose its item.
    #[inline(always)]
    pub(super) fn step(&mut self, option: u32, takes: bool) -> bool {
        let (layout, mark) = (&*self.layout, self.sets.mark());
        let viable = if takes {
            self.sets.take(layout, option)
        } else {
            self.sets.leave_out(layout, option)
        };
        self.stop.add(self.sets.work_since(mark));
        if !viable {
            self.sets.undo(mark, |_, _, _| ());
            return false;
        }

        self.ancestors.push(self.node);
        let node = &mut self.node;
        (node.mark, node.taken, node.choices) = (mark, self.taken.len(), self.choices.len());
        self.taken.extend(takes.then_some(option));
        self.sets.settle(mark, |item, old, new| {
            let field_changed = old.field() != new.field();
            self.digest.update(layout, item, new, field_changed);
            if field_changed {
                node.high = node.high.max(layout.fields[item as usize].word + 1);
                node.open -= u32::from(layout.is_primary(item) && new.size == 0);
            }
        });
        while self.digest.fields.get(node.low as usize) == Some(&0) {
            node.low += 1;
        }
        true
    }

    pub fn undo(&mut self) {
        let layout = &*self.layout;
        self.sets.undo(self.node.mark, |item, old, new| {
            self.digest.update(layout, item, new, old.field() != new.field());
        });
        self.taken.truncate(self.node.taken);
        self.choices.truncate(self.node.choices);
        self.node = self.ancestors.pop().unwrap_or(self.node);
    }

    fn choice(&mut self, item: u32, child: u32) -> u32 {
        let first = self.node.choices;
        if self.choices.len() == first {
            self.sets.options_of(item, &mut self.choices);
            self.choices[first..].sort_unstable();
        }
        self.choices[first + child as usize]
    }

    fn option_at_cursor(&self) -> u32 {
        self.layout.members.cells[self.node.cursor].option
    }

    fn choose(&mut self) {
        let node = &mut self.node;
        let at_hand = node.item.filter(|&item| self.sets.item(item).is_open());
        node.half_way = at_hand.is_some();
        // Once one item of an assumed option is done with, the key tells that the option is not live.
        let unfinished = || {
            let mut rows = self.assumed.iter().map(|&option| self.layout.options.row(option));
            rows.find(|row| row.iter().all(|cell| self.sets.item(cell.item).size > 0))
        };
        let unfinished = if node.is_keyless { unfinished().map(|row| row[0].item) } else { None };
        node.is_keyless = unfinished.is_some();
        node.item = at_hand.or(unfinished).or_else(|| self.digest.scores.winner());
        node.children = node.item.map_or(0, |item| self.sets.item(item).ways());
        if let Some(item) =
            node.item.filter(|&item| node.children > 0 && !self.layout.is_exact(item))
        {
            node.children = node.children.min(2);
            if !node.half_way {
                node.cursor = self.layout.members.span(item).start;
            }
            while !self.sets.is_live(self.option_at_cursor()) {
                self.node.cursor += 1;
            }
        }
    }
}
