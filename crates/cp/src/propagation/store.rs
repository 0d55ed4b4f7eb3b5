//! The domains of the variables, with a trail that takes changes back.
//!
//! A *small* variable spans at most 64 values, and its domain is one word: bit `i` stands for
//! `base + i`. A *wide* one keeps its bounds and, if it spans at most 4096 values, a mask of those that
//! are left. Its word is all ones until it is fixed and 1 after, so one test tells for any variable
//! whether it is fixed. The trail of words is also the queue of changes that have yet to be propagated.

use crate::expressions::operation::Bounds;

pub type Var = u32;

/// The most values that a variable with a mask spans.
const LONGEST_MASK: i128 = 4096;
const NONE: u32 = u32::MAX;

/// A domain has become empty.
#[derive(Clone, Copy, Debug)]
pub struct Wipeout;

pub type Narrowed = Result<(), Wipeout>;

pub(crate) fn is_small((low, high): Bounds) -> bool {
    high - low < 64
}

/// Whether a variable with these bounds can lose a value between them.
pub(crate) fn has_mask((low, high): Bounds) -> bool {
    high - low < LONGEST_MASK
}

/// Whether a word has at most one bit.
#[inline(always)]
pub(crate) fn is_single(word: u64) -> bool {
    word & word.wrapping_sub(1) == 0
}

/// The bits from `low` to `high`, of which either may be out of range.
#[inline(always)]
pub(crate) fn bits_between(low: i64, high: i64) -> u64 {
    if low > 63 || high < 0 { 0 } else { (!0 << low.max(0)) & (!0 >> (63 - high.min(63))) }
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    base: i128,
    /// For a wide variable: the number of its range, and the first cell of its mask.
    range: u32,
    mask: u32,
}

#[derive(Clone, Copy, Debug)]
struct Range {
    low: i128,
    high: i128,
    /// The values between the bounds that are gone. The bounds themselves never are.
    holes: u32,
    /// The epoch in which it was last put on the trail. Once in each is enough.
    saved: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub var: Var,
    old: u64,
    pub new: u64,
}

/// A state to come back to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub changes: usize,
    ranges: usize,
    cells: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Store {
    words: Vec<u64>,
    shapes: Vec<Shape>,
    ranges: Vec<Range>,
    /// Other words that are taken back: the propagators' own, then the masks.
    cells: Vec<u64>,
    /// In use up to `top`.
    trail: Vec<Change>,
    top: usize,
    range_trail: Vec<(u32, Range)>,
    cell_trail: Vec<(u32, u64)>,
    epoch: u64,
    /// The cell of a mask that was last put on the trail, and in which epoch.
    saved_mask: (u32, u64),
    /// Wide variables that have changed and have yet to be propagated.
    pub moved: Vec<Var>,
    /// The changes that are left out of `moved`, since they follow one to the same variable with no
    /// mark between.
    repeats: usize,
}

impl Store {
    /// Full domains, with every variable waiting to be propagated.
    pub(crate) fn new(domains: &[Bounds], cells: Vec<u64>) -> Self {
        let mut store = Self { cells, epoch: 1, top: domains.len(), ..Self::default() };
        for (var, &(low, high)) in (0..).zip(domains) {
            let (mut shape, mut word) = (Shape { base: low, range: NONE, mask: NONE }, !0);
            if is_small((low, high)) {
                word = bits_between(0, (high - low) as i64);
            } else {
                shape.range = store.ranges.len() as u32;
                store.ranges.push(Range { low, high, holes: 0, saved: 0 });
                if has_mask((low, high)) {
                    shape.mask = store.cells.len() as u32;
                    store.cells.extend((0..=(high - low) / 64).map(|_| !0));
                }
            }
            store.words.push(word);
            store.shapes.push(shape);
            store.trail.push(Change { var, old: word, new: word });
        }
        store
    }

    /// About what a new store takes.
    pub(crate) fn bytes_for(domains: &[Bounds]) -> usize {
        let masks = domains.iter().filter(|&&bounds| has_mask(bounds));
        masks.map(|(low, high)| (high - low) as usize / 8).sum::<usize>() + 128 * domains.len()
    }

    pub fn variables(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        fn held<T>(items: &Vec<T>) -> usize {
            items.capacity() * size_of::<T>()
        }
        let state = held(&self.words) + held(&self.shapes) + held(&self.ranges) + held(&self.cells);
        state
            + held(&self.trail)
            + held(&self.range_trail)
            + held(&self.cell_trail)
            + held(&self.moved)
    }

    #[inline(always)]
    pub(crate) fn word(&self, var: Var) -> u64 {
        self.words[var as usize]
    }

    #[inline(always)]
    pub fn is_fixed(&self, var: Var) -> bool {
        is_single(self.word(var))
    }

    #[inline(always)]
    pub(crate) fn is_small(&self, var: Var) -> bool {
        self.shapes[var as usize].range == NONE
    }

    /// Whether a value between the bounds can be removed.
    pub(crate) fn has_mask(&self, var: Var) -> bool {
        self.is_small(var) || self.shapes[var as usize].mask != NONE
    }

    /// The value of bit 0.
    #[inline]
    pub fn base(&self, var: Var) -> i128 {
        self.shapes[var as usize].base
    }

    #[inline]
    fn range(&self, var: Var) -> Option<&Range> {
        self.ranges.get(self.shapes[var as usize].range as usize)
    }

    #[inline]
    pub fn bounds(&self, var: Var) -> Bounds {
        let (base, word) = (self.base(var), self.word(var));
        match self.range(var) {
            Some(range) => (range.low, range.high),
            None => {
                (base + i128::from(word.trailing_zeros()), base + i128::from((word | 1).ilog2()))
            }
        }
    }

    /// The least value, which for a fixed variable is its value.
    #[inline]
    pub fn min(&self, var: Var) -> i128 {
        self.bounds(var).0
    }

    #[inline]
    pub(crate) fn size(&self, var: Var) -> u128 {
        match self.range(var) {
            Some(range) => range.high.abs_diff(range.low) + 1 - u128::from(range.holes),
            None => self.word(var).count_ones().into(),
        }
    }

    #[inline]
    pub fn contains(&self, var: Var, value: i128) -> bool {
        let Shape { base, mask, .. } = self.shapes[var as usize];
        match self.range(var) {
            Some(range) if value < range.low || value > range.high => false,
            Some(range) => range.holes == 0 || self.in_mask(mask, (value - base) as usize),
            None => (0..64).contains(&(value - base)) && self.word(var) >> (value - base) & 1 == 1,
        }
    }

    /// Which of the 64 values from `first` on it has.
    #[inline]
    pub(crate) fn window(&self, var: Var, first: i128) -> u64 {
        let Shape { base, mask, .. } = self.shapes[var as usize];
        let shifted = |word: u64, by: i128| match by {
            0..64 => word >> by,
            -63..0 => word << -by,
            _ => 0,
        };
        let Some(range) = self.range(var) else { return shifted(self.word(var), first - base) };
        let position = |value: i128| (value - first).clamp(-1, 64) as i64;
        let within = bits_between(position(range.low), position(range.high));
        if within == 0 || range.holes == 0 {
            return within;
        }
        let [low, high] = [range.low.max(first), range.high.min(first + 63)];
        let part = |value: i128| {
            let word = (value - base) as usize / 64;
            shifted(self.cells[mask as usize + word], first - base - 64 * word as i128)
        };
        within & (part(low) | part(high))
    }

    fn in_mask(&self, mask: u32, position: usize) -> bool {
        self.cells[mask as usize + position / 64] >> (position % 64) & 1 == 1
    }

    /// Appends words that, given the variable, tell its domain from any other.
    pub fn describe(&self, var: Var, key: &mut Vec<u64>) {
        let Some(&Range { low, high, holes, .. }) = self.range(var) else {
            return key.push(self.word(var));
        };
        key.extend([low, low >> 64, high, high >> 64, holes.into()].map(|half| half as u64));
        if holes > 0 {
            let Shape { base, mask, .. } = self.shapes[var as usize];
            let (low, high) = ((low - base) as i64, (high - base) as i64);
            key.extend((low / 64..=high / 64).map(|at| {
                self.cells[mask as usize + at as usize]
                    & bits_between(low - 64 * at, high - 64 * at)
            }));
        }
    }

    /// Keeps only these bits of a small variable.
    #[inline(always)]
    pub(crate) fn keep(&mut self, var: Var, bits: u64) -> Narrowed {
        let old = self.word(var);
        let new = old & bits;
        if new == 0 {
            return Err(Wipeout);
        }
        // Whether it changes is hard to predict, so the entry is written either way.
        self.make_room(1);
        self.trail[self.top] = Change { var, old, new };
        self.top += usize::from(new != old);
        self.words[var as usize] = new;
        Ok(())
    }

    /// [`keep`](Self::keep) for many variables. An error names the variable that is left with nothing.
    #[inline(always)]
    pub(crate) fn keep_each(
        &mut self,
        each: impl ExactSizeIterator<Item = (Var, u64)>,
    ) -> Result<(), Var> {
        self.make_room(each.len());
        let (words, trail, mut top) = (&mut self.words[..], &mut self.trail[..], self.top);
        let mut outcome = Ok(());
        for (var, bits) in each {
            let old = words[var as usize];
            let new = old & bits;
            if new == 0 {
                outcome = Err(var);
                break;
            }
            words[var as usize] = new;
            trail[top] = Change { var, old, new };
            top += usize::from(new != old);
        }
        self.top = top;
        outcome
    }

    #[inline(always)]
    fn make_room(&mut self, changes: usize) {
        if self.top + changes > self.trail.len() {
            self.trail.resize((2 * (self.top + changes)).max(256), Change::default());
        }
    }

    /// Keeps only the values within `bounds`.
    #[inline]
    pub(crate) fn restrict(&mut self, var: Var, (low, high): Bounds) -> Narrowed {
        let base = self.base(var);
        match self.range(var) {
            Some(range) if low <= range.low && range.high <= high => Ok(()),
            Some(&range) => {
                self.restrict_wide(var, range, low.max(range.low), high.min(range.high))
            }
            None => {
                let position = |value: i128| value.saturating_sub(base).clamp(-1, 64) as i64;
                self.keep(var, bits_between(position(low), position(high)))
            }
        }
    }

    pub(crate) fn assign(&mut self, var: Var, value: i128) -> Narrowed {
        self.restrict(var, (value, value))
    }

    fn restrict_wide(&mut self, var: Var, old: Range, mut low: i128, mut high: i128) -> Narrowed {
        while low <= high && !self.contains(var, low) {
            low += 1;
        }
        while low < high && !self.contains(var, high) {
            high -= 1;
        }
        if low > high {
            return Err(Wipeout);
        }
        let mut holes = 0;
        if old.holes > 0 {
            let Shape { base, mask, .. } = self.shapes[var as usize];
            let (low, high) = ((low - base) as i64, (high - base) as i64);
            for at in low / 64..=high / 64 {
                let gone = !self.cells[mask as usize + at as usize];
                holes += (gone & bits_between(low - 64 * at, high - 64 * at)).count_ones();
            }
        }
        self.set_range(var, low, high, holes);
        if low == high { self.keep(var, 1) } else { Ok(()) }
    }

    fn set_range(&mut self, var: Var, low: i128, high: i128, holes: u32) {
        let at = self.shapes[var as usize].range;
        let range = &mut self.ranges[at as usize];
        if range.saved != self.epoch {
            self.range_trail.push((at, *range));
            self.moved.push(var);
        } else if self.moved.last() == Some(&var) {
            self.repeats = self.repeats.wrapping_add(1);
        } else {
            self.moved.push(var);
        }
        *range = Range { low, high, holes, saved: self.epoch };
    }

    /// Removes a value, unless it lies between the bounds of a variable that has no mask.
    #[inline]
    pub(crate) fn remove(&mut self, var: Var, value: i128) -> Narrowed {
        if !self.contains(var, value) {
            return Ok(());
        }
        let Shape { base, mask, .. } = self.shapes[var as usize];
        match self.range(var).copied() {
            None => return self.keep(var, !(1 << (value - base))),
            Some(old) if value == old.low => {
                return self.restrict_wide(var, old, value + 1, old.high);
            }
            Some(old) if value == old.high => {
                return self.restrict_wide(var, old, old.low, value - 1);
            }
            Some(old) if mask != NONE => {
                let position = (value - base) as u32;
                let cell = mask + position / 64;
                // A run of values may be removed one by one, and needs one entry for each cell.
                if std::mem::replace(&mut self.saved_mask, (cell, self.epoch)) != (cell, self.epoch)
                {
                    self.cell_trail.push((cell, self.cell(cell)));
                }
                self.cells[cell as usize] &= !(1 << (position % 64));
                self.set_range(var, old.low, old.high, old.holes + 1);
            }
            Some(_) => {}
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn cell(&self, at: u32) -> u64 {
        self.cells[at as usize]
    }

    #[inline]
    pub(crate) fn set_cell(&mut self, at: u32, value: u64) {
        self.cell_trail.push((at, std::mem::replace(&mut self.cells[at as usize], value)));
    }

    pub(crate) fn fixed_since(&self, mark: Mark) -> impl Iterator<Item = Var> {
        self.changes()[mark.changes..].iter().filter(|it| is_single(it.new)).map(|it| it.var)
    }

    /// The changes of words since the root, oldest first.
    #[inline(always)]
    pub fn changes(&self) -> &[Change] {
        &self.trail[..self.top]
    }

    /// A number that grows with each change to a domain, until the changes are propagated.
    #[inline]
    pub(crate) fn events(&self) -> usize {
        self.repeats.wrapping_add(self.top + self.moved.len())
    }

    #[inline]
    pub fn mark(&mut self) -> Mark {
        self.epoch += 1;
        Mark { changes: self.top, ranges: self.range_trail.len(), cells: self.cell_trail.len() }
    }

    /// Goes back to `mark`, which stays valid.
    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        for change in self.trail[mark.changes..self.top].iter().rev() {
            self.words[change.var as usize] = change.old;
        }
        self.top = mark.changes;
        while self.cell_trail.len() > mark.cells
            && let Some((at, old)) = self.cell_trail.pop()
        {
            self.cells[at as usize] = old;
        }
        while self.range_trail.len() > mark.ranges
            && let Some((at, old)) = self.range_trail.pop()
        {
            self.ranges[at as usize] = old;
        }
        self.moved.clear();
        self.epoch += 1;
    }

    /// Makes the present state the root.
    pub(crate) fn forget_trail(&mut self) {
        (self.trail, self.range_trail, self.cell_trail) = Default::default();
        (self.top, self.saved_mask) = Default::default();
    }
}
