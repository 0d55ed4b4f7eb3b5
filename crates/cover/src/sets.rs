//! Each item's live options, as sparse sets that are tidied lazily.
//!
//! ```text
//! an item's members:   L . L L . L | . . . .      L is a live option
//!                      <- extent ->               size is 4
//! ```
//!
//! Ruling an option out only flags it and lowers the sizes of its items. Once most of an extent is
//! dead, the live members are swapped to its front, so going through them costs about as much as
//! there are of them. Nothing leaves a list, so undoing restores only flags, sizes and extents.

use super::layout::{FREE, Layout, Member};
use super::matrix::Use;

/// An extent is tidied when it is this much longer than twice the size.
const SLACK: u32 = 24;
/// With more members than this, the lists are taken to be out of the cache.
const CACHED_MEMBERS: usize = 1 << 18;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    /// Its live options.
    pub size: u32,
    /// How many more options it must have.
    pub need: u32,
    /// Its field, while it has a live option.
    pub state: u32,
    extent: u32,
}

impl Item {
    #[inline]
    pub(crate) fn is_open(self) -> bool {
        self.size | self.need != 0
    }

    #[inline]
    pub(crate) fn ways(self) -> u32 {
        (self.size + 1).saturating_sub(self.need)
    }

    #[inline]
    pub(crate) fn field(self) -> u32 {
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

/// A state to go back to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    trail: usize,
    ruled_out: usize,
}

/// A move is [`take`](Self::take) or [`leave_out`](Self::leave_out). Each says whether every item can
/// still be covered: if so it must be [settled](Self::settle), and if not, undone.
#[derive(Clone, Debug)]
pub struct Sets {
    lists: Vec<List>,
    members: Vec<Member>,
    is_live: Vec<bool>,
    ruled_out: Vec<u32>,
    /// The items that each move changed, as they were before it.
    trail: Vec<(u32, Item)>,
}

impl Sets {
    pub(crate) fn new(layout: &Layout) -> Self {
        let list = |item: u32| {
            let (span, bounds) = (layout.members.span(item), layout.bounds.get(item as usize));
            let (need, state) = bounds.map_or((0, FREE), |bounds| (bounds.least, bounds.most));
            let item = Item { size: span.len() as u32, need, state, extent: span.len() as u32 };
            List { item, start: span.start as u32, saved: false }
        };
        let options = 0..layout.options.len() as u32;
        Self {
            lists: (0..layout.fields.len() as u32).map(list).collect(),
            members: layout.members.cells.clone(),
            is_live: vec![true; options.len()],
            ruled_out: options.filter(|&option| layout.options.row(option).is_empty()).collect(),
            trail: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn item(&self, item: u32) -> Item {
        self.lists[item as usize].item
    }

    #[inline]
    pub(crate) fn is_live(&self, option: u32) -> bool {
        self.is_live[option as usize]
    }

    /// How many options are live.
    #[inline]
    pub(crate) fn live(&self) -> u32 {
        (self.is_live.len() - self.ruled_out.len()) as u32
    }

    /// Appends the item's live options, in no order.
    #[inline]
    pub(crate) fn options_of(&self, item: u32, out: &mut Vec<u32>) {
        let List { start, item, .. } = self.lists[item as usize];
        let members = &self.members[start as usize..][..item.extent as usize];
        select(members, |member| self.is_live(member.option), out);
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), ruled_out: self.ruled_out.len() }
    }

    /// Roughly the steps that the moves since `mark` took.
    #[inline]
    pub(crate) fn work_since(&self, mark: Mark) -> usize {
        self.trail.len() - mark.trail + 4 * (self.ruled_out.len() - mark.ruled_out)
    }

    #[inline]
    pub(crate) fn take(&mut self, layout: &Layout, option: u32) -> bool {
        let cells = layout.options.row(option);
        for cell in cells.iter().filter(|cell| layout.is_primary(cell.item)) {
            let item = save(&mut self.lists, &mut self.trail, cell.item);
            (item.need, item.state) = (item.need.saturating_sub(1), item.state - 1);
        }
        self.leave_out(layout, option)
            && cells.iter().all(|&Use { item, colour }| {
                let own = &mut self.lists[item as usize].item;
                let clashes = if colour != 0 {
                    std::mem::replace(&mut own.state, colour) != colour
                } else {
                    own.state == 0 || !layout.is_primary(item)
                };
                !clashes || own.size == 0 || self.keep_only(layout, item, colour)
            })
    }

    #[inline]
    pub(crate) fn leave_out(&mut self, layout: &Layout, option: u32) -> bool {
        self.ruled_out.push(option);
        self.rule_out(layout, self.ruled_out.len() - 1)
    }

    /// Ends the move made since `mark`, and shows `changed` each item as it was and as it is.
    #[inline]
    pub(crate) fn settle(&mut self, mark: Mark, mut changed: impl FnMut(u32, Item, Item)) {
        for &(item, old) in &self.trail[mark.trail..] {
            let List { item: new, start, saved } = &mut self.lists[item as usize];
            *saved = false;
            if new.extent > 2 * new.size + SLACK && new.size > 0 {
                let members = &mut self.members[*start as usize..][..new.extent as usize];
                let mut front = 0;
                for at in 0..members.len() {
                    let is_live = self.is_live[members[at].option as usize];
                    members.swap(front, at);
                    front += usize::from(is_live);
                }
                new.extent = new.size;
            }
            changed(item, old, *new);
        }
    }

    /// Takes back the move made since `mark`, and shows `changed` each item as it was and as it is.
    #[inline]
    pub(crate) fn undo(&mut self, mark: Mark, mut changed: impl FnMut(u32, Item, Item)) {
        for (item, old) in self.trail.drain(mark.trail..) {
            let list = &mut self.lists[item as usize];
            list.saved = false;
            changed(item, std::mem::replace(&mut list.item, old), old);
        }
        for option in self.ruled_out.drain(mark.ruled_out..) {
            self.is_live[option as usize] = true;
        }
    }

    /// Gives up the means to undo the moves so far.
    pub(crate) fn forget(&mut self) {
        self.trail.clear();
    }

    /// Rules out the item's options, except those that give it `colour`, if that is not 0.
    #[inline]
    fn keep_only(&mut self, layout: &Layout, item: u32, colour: u32) -> bool {
        let (List { start, item, .. }, first) = (self.lists[item as usize], self.ruled_out.len());
        let members = &self.members[start as usize..][..item.extent as usize];
        let (is_live, kept) = (&self.is_live[..], if colour == 0 { u32::MAX } else { colour });
        let clashes = |member: Member| is_live[member.option as usize] & (member.colour != kept);
        select(members, clashes, &mut self.ruled_out);
        if self.members.len() > CACHED_MEMBERS {
            // The updates wait for memory one after another, whereas these reads wait all at once.
            let rows = self.ruled_out[first..].iter().map(|&option| layout.options.row(option));
            let sizes = rows.flatten().map(|cell| self.lists[cell.item as usize].item.size);
            std::hint::black_box(sizes.max());
        }
        self.rule_out(layout, first)
    }

    /// Carries out what `ruled_out` lists from `first` on.
    #[inline(always)]
    fn rule_out(&mut self, layout: &Layout, first: usize) -> bool {
        let (lists, mut viable) = (&mut self.lists[..], true);
        for &option in &self.ruled_out[first..] {
            self.is_live[option as usize] = false;
            for cell in layout.options.row(option) {
                let item = save(lists, &mut self.trail, cell.item);
                item.size -= 1;
                viable &= item.size >= item.need;
            }
            if !viable {
                break;
            }
        }
        viable
    }
}

#[inline(always)]
fn save<'a>(lists: &'a mut [List], trail: &mut Vec<(u32, Item)>, item: u32) -> &'a mut Item {
    let list = &mut lists[item as usize];
    if !list.saved {
        list.saved = true;
        trail.push((item, list.item));
    }
    &mut list.item
}

/// Appends the options of the `wanted` members, without a branch on each.
#[inline(always)]
fn select(members: &[Member], wanted: impl Fn(Member) -> bool, out: &mut Vec<u32>) {
    for chunk in members.chunks(64) {
        let mut mask = chunk.iter().rev().fold(0, |mask, &one| mask << 1 | u64::from(wanted(one)));
        while mask != 0 {
            out.push(chunk[mask.trailing_zeros() as usize].option);
            mask &= mask - 1;
        }
    }
}
