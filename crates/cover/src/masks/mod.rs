//! The search on bit masks, for a subproblem of up to 4,096 options and 256 primary items.
//!
//! It takes over from the sparse sets at one node, and gives each node below the same children as
//! they do under [`Rule::Fewest`]. A sweep on masks has a tree of its own, so it only counts.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod count;
mod cpu;
mod keys;
mod residue;
mod sheet;

use backtrail::{Count, Memo, Meter};
use backtrail_solver::cache_policy::{CachePolicy, Size};

use self::bits::{FewBits, lowest, ones};
use self::count::Counting;
use self::cpu::{Instructions, Portable};
use self::keys::Keys;
use self::residue::{MOST_PRIMARIES, Residue};
use self::sheet::{Draft, Node, Room, Sheet, WIDEST, WIDTHS, give_back, width_for, with_width};
use super::sparse::{Rule, Sparse};
use super::witnesses::Witnesses;

/// The instruction set in use.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Cpu {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }
}

/// Evaluates `$body` with `$instructions` set to those of `$cpu`.
macro_rules! with_cpu {
    ($cpu:expr, $instructions:ident => $body:expr) => {
        match $cpu {
            Cpu::Portable => {
                let $instructions = Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2($instructions) => $body,
        }
    };
}

/// A node on the path from where the masks were loaded.
#[derive(Clone, Copy, Debug)]
struct PathNode {
    /// The index of its sheet. Sheets narrow along the path, so one of each width is enough.
    sheet: usize,
    /// The row that was taken to get here.
    row: Option<u16>,
    live: u32,
}

#[derive(Clone, Debug)]
pub struct Masks {
    cpu: Cpu,
    sweep: bool,
    residue: Residue,
    room: Box<Room>,
    sheets: [Sheet; WIDTHS.len()],
    /// Empty unless loaded.
    path: Vec<PathNode>,
    /// The node of each step, and then enough for the deepest search.
    nodes: Vec<Node>,
    keys: Keys,
    /// No subproblem with this many live options is loaded, since one was too large in other ways.
    too_many: u32,
}

impl Masks {
    pub(crate) fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            sweep: false,
            residue: Residue::default(),
            room: Box::new([0; _]),
            sheets: Default::default(),
            path: Vec::new(),
            nodes: Vec::new(),
            keys: Keys::default(),
            too_many: 64 * WIDEST as u32 + 1,
        }
    }

    #[inline]
    pub(crate) fn is_loaded(&self) -> bool {
        !self.path.is_empty()
    }

    /// Takes over the current node of `sparse`, if it fits and that is likely to pay.
    #[inline]
    pub fn load(&mut self, sparse: &mut Sparse, policy: &CachePolicy) -> bool {
        let fits = sparse.live() < self.too_many && sparse.open() as usize <= MOST_PRIMARIES;
        fits && sparse.children() > 1
            && sparse.is_settled()
            && pays(sparse, policy)
            && self.take_over(sparse)
    }

    fn take_over(&mut self, sparse: &mut Sparse) -> bool {
        let (live, residue) = (sparse.live(), &mut self.residue);
        if !residue.load(sparse) {
            self.too_many = live;
            return false;
        }
        self.room[..residue.room.len()].copy_from_slice(&residue.room);
        self.keys.prepare(residue, sparse.layout.key_words);
        self.sweep = sparse.rule() == Rule::Sweep;
        // Every move covers an exact item or rules out an option, and a redrawn node is a copy.
        let moves = if residue.multiples.is_empty() { sparse.open() } else { live };
        self.nodes.resize(self.nodes.len().max(moves as usize + WIDTHS.len() + 2), Node::BLANK);

        let index = width_for(live);
        self.sheets[index].draw(residue, WIDTHS[index]);
        with_width!(index, W => {
            let root = Draft { live: lowest::<W>(live as usize), open: residue.exact };
            let view = self.sheets[index].view(residue);
            view.expand(&Node::BLANK, (&root, &self.room), self.sweep, &mut self.nodes[0])
        });
        self.path.push(PathNode { sheet: index, row: None, live });
        true
    }

    /// Hands the node at which it was loaded back to the sparse sets.
    pub(crate) fn unload(&mut self) {
        self.path.clear();
    }

    pub(crate) fn depth(&self) -> usize {
        self.path.len()
    }

    #[inline]
    pub(crate) fn children(&self) -> u32 {
        let node = &self.nodes[self.path.len() - 1];
        if node.exact { node.ways } else { node.ways.min(2) }
    }

    #[inline]
    pub(crate) fn is_solution(&self) -> bool {
        self.children() == 0
    }

    pub(crate) fn taken(&self) -> impl Iterator<Item = u32> {
        self.path.iter().filter_map(|step| Some(self.residue.rows[usize::from(step.row?)].option))
    }

    #[inline]
    pub(crate) fn make(&mut self, child: u32, policy: &CachePolicy) -> bool {
        let sheet = self.path[self.path.len() - 1].sheet;
        with_cpu!(self.cpu, instructions => with_width!(sheet, W => instructions.run(
            #[inline(always)]
            move || self.step::<W>(sheet, child, policy, instructions),
        )))
    }

    #[inline(always)]
    fn step<const W: usize>(
        &mut self,
        mut sheet: usize,
        child: u32,
        policy: &CachePolicy,
        instructions: impl Instructions,
    ) -> bool {
        let (spare, wider) = self.sheets.split_at_mut(sheet);
        let view = wider[0].view::<W>(&self.residue);
        let [node, next, ..] = &mut self.nodes[self.path.len() - 1..] else {
            unreachable!("there is a node for each depth")
        };
        let mut choices = FewBits::of(view.choices(node));
        for _ in 0..if node.exact { child } else { 0 } {
            choices.next();
        }
        let Some(bit) = choices.next() else { return false };
        let mut draft = Draft { live: *node.live(), open: node.open };
        if !node.exact {
            draft.live[bit / 64] &= !(1 << (bit % 64));
        }
        let taken = node.exact || child == 0;
        if taken {
            view.take(view.row(bit), &mut draft, &mut self.room);
        }
        if !view.expand(node, (&draft, &self.room), false, next) {
            if taken {
                give_back(&self.residue, view.row(bit), &mut self.room);
            }
            return false;
        }
        let live = ones(&draft.live);
        if next.ways > 1
            && let Some(index) = view.narrower((next, live), policy, instructions)
        {
            spare[index].redraw(
                (view.sheet, W),
                WIDTHS[index],
                next,
                (&self.residue, instructions),
            );
            sheet = index;
        }
        self.path.push(PathNode { sheet, row: taken.then_some(view.sheet.rows[bit]), live });
        true
    }

    /// Takes back its last move, and returns the children and the live options of the node that it
    /// left. With no move to take back, it unloads.
    #[inline]
    pub(crate) fn undo(&mut self) -> Option<(u32, u32)> {
        let step = self.path.pop().filter(|_| self.is_loaded())?;
        if let Some(row) = step.row {
            give_back(&self.residue, &self.residue.rows[usize::from(row)], &mut self.room);
        }
        Some((self.nodes[self.path.len()].ways, step.live))
    }

    /// The solutions at and below the current node.
    pub(super) fn count(
        &mut self,
        policy: &mut CachePolicy,
        memo: &Memo,
        meter: &mut Meter,
        witnesses: &mut Witnesses,
    ) -> Count {
        if self.is_solution() {
            witnesses.begin();
            return Count::ONE;
        }
        let depth = self.path.len() - 1;
        let (residue, room, keys) = (&self.residue, &mut *self.room, &mut self.keys);
        let (sweep, reached, recalled) = (self.sweep, 0, Count::ZERO);
        let (spare, wider) = self.sheets.split_at_mut(self.path[depth].sheet);
        with_cpu!(self.cpu, instructions => {
            let counting = Counting {
                instructions, sweep, residue, room, policy, memo, meter, keys, reached, recalled,
                witnesses,
            };
            counting.count(&wider[0], spare, &mut self.nodes[depth..])
        })
    }
}

/// Compares the two, in words scanned: a node on masks looks at every open item, while one on sparse
/// sets looks only at the options that it rules out.
fn pays(sparse: &Sparse, policy: &CachePolicy) -> bool {
    const CELL_REMOVED: f32 = 12.0;
    const CELL_LOADED: f32 = 16.0;
    const SHORT_OPTION: f32 = 1.5;
    const SPARSE_NODE: f32 = 200.0;
    let options = &sparse.layout.options;
    let length = options.cells.len() as f32 / options.len() as f32;
    if sparse.rule() == Rule::Sweep {
        // The two write different keys for one subproblem, so a sweep must not waver between them.
        return length > SHORT_OPTION;
    }
    let (cells, open) = (sparse.live() as f32 * length, sparse.open() as f32);
    let on_sets = SPARSE_NODE + CELL_REMOVED * cells * (length * length / open).min(1.0) / 2.0;
    let on_masks = open * (WIDTHS[width_for(sparse.live())] + 2) as f32;
    policy.expected(Size::of(sparse.live())) * (on_sets - on_masks) > CELL_LOADED * cells
}
