//! An order of the primary items in which subproblems recur.
//!
//! Cover the items in some order. At each point, the frontier is the items that an earlier choice may
//! have used and a later one may still use, and what is left to do depends on their states alone. So
//! the narrower the frontier, the fewer subproblems there are. It is measured in the bits that
//! those states take, roughly.
//!
//! The order decides how a sweep is cut into shards and checkpoints, so it must never change.

use backtrail::{Outcome, Run};

use super::matrix::{Matrix, Rows};

/// The given order is kept if it is this narrow.
const NARROW_ENOUGH: u32 = 8;
/// The search for a better order gives up with more candidates than this, or after so many steps.
const MOST_CANDIDATES: usize = 1024;
const MOST_STEPS: usize = 1 << 28;

pub(super) struct Order {
    pub(super) items: Vec<u32>,
    /// The frontier at its widest.
    pub(super) width: u32,
    /// The width of all the items together.
    pub(super) whole: u32,
    /// The sum of the frontier's fourth powers, which the wide stretches dominate.
    weight: u128,
}

impl Order {
    /// The given order or, if clearly narrower, one that is grown from an end of the instance.
    pub(super) fn narrowest(matrix: &Matrix, run: &Run) -> Outcome<Self> {
        let mut best = Self::measure(matrix, matrix.primaries().collect());
        if best.width <= NARROW_ENOUGH {
            return Ok(best);
        }
        let _memory = run.reserve(4 * matrix.options.cells.len() + 48 * matrix.items.len())?;
        let options_of = matrix.options_by_item();
        let mut start = matrix.primaries().min_by_key(|&item| options_of.row(item).len());
        // The first growth may have begun in the middle, but it finishes at an end.
        for _ in 0..2 {
            let Some(first) = start else { break };
            let Some(items) = Growth::new(matrix, &options_of).run(first, run)? else { break };
            start = items.last().copied();
            let grown = Self::measure(matrix, items);
            if grown.weight * 4 < best.weight * 3 {
                best = grown;
            }
        }
        Ok(best)
    }

    fn measure(matrix: &Matrix, items: Vec<u32>) -> Self {
        let mut ranks = vec![u32::MAX; matrix.items.len()];
        (0..).zip(&items).for_each(|(rank, &item)| ranks[item as usize] = rank);
        // An option is decided with its first item. These are each item's first and last decisions.
        let mut spans = vec![(u32::MAX, 0); ranks.len()];
        let mut states = vec![0; ranks.len()];
        for row in matrix.options.iter() {
            let decided = row.iter().map(|cell| ranks[cell.item as usize]).min().unwrap_or(0);
            for cell in row {
                let (first, last) = &mut spans[cell.item as usize];
                (*first, *last) = (decided.min(*first), decided.max(*last));
                let colours = if cell.colour == 0 { 1 } else { matrix.colours.len() as u32 };
                let most = matrix.bounds[cell.item as usize].map_or(colours, |bounds| bounds.most);
                let states = &mut states[cell.item as usize];
                *states += u32::from(*states < most);
            }
        }
        let mut changes = vec![0; items.len()];
        let bits = states.iter().map(|&states| states.max(1).ilog2() + 1);
        for ((first, last), bits) in spans.into_iter().zip(bits.clone()) {
            if first < last {
                changes[first as usize] += bits as i32;
                changes[last as usize] -= bits as i32;
            }
        }
        let (mut frontier, mut width, mut weight) = (0u32, 0, 0);
        for change in changes {
            frontier = frontier.wrapping_add_signed(change);
            width = width.max(frontier);
            weight += u128::from(frontier.min(1 << 16)).pow(4);
        }
        Self { items, width, whole: bits.sum(), weight }
    }
}

/// King's greedy ordering of a sparse matrix: next comes the candidate that reaches the fewest new
/// items, and of those the one that has waited longest.
struct Growth<'a> {
    matrix: &'a Matrix,
    options_of: &'a Rows<u32>,
    reached: Vec<bool>,
    /// For each item that is or was a candidate: how many of it and its neighbours are not reached.
    unreached: Vec<Option<u32>>,
    candidates: Vec<u32>,
    /// For each item, the value of `steps` when it was last seen as a neighbour.
    seen: Vec<usize>,
    steps: usize,
}

impl<'a> Growth<'a> {
    fn new(matrix: &'a Matrix, options_of: &'a Rows<u32>) -> Self {
        let items = matrix.items.len();
        Self {
            matrix,
            options_of,
            reached: vec![false; items],
            unreached: vec![None; items],
            candidates: Vec::new(),
            seen: vec![0; items],
            steps: 0,
        }
    }

    fn run(mut self, start: u32, run: &Run) -> Outcome<Option<Vec<u32>>> {
        let (mut order, mut seeds) =
            (Vec::new(), [start].into_iter().chain(self.matrix.primaries()));
        loop {
            let growth = |&at: &usize| self.unreached[self.candidates[at] as usize];
            let Some(at) = (0..self.candidates.len()).min_by_key(growth) else {
                match seeds.find(|&item| self.unreached[item as usize].is_none()) {
                    Some(seed) => self.nominate(seed),
                    None => return Ok(Some(order)),
                }
                continue;
            };
            self.steps += self.candidates.len();
            let next = self.candidates.remove(at);
            order.push(next);
            for item in self.neighbours(next) {
                if !self.reached[item as usize] {
                    run.check()?;
                    self.reach(item);
                }
                if self.is_hopeless() {
                    return Ok(None);
                }
            }
        }
    }

    fn is_hopeless(&self) -> bool {
        self.candidates.len() > MOST_CANDIDATES || self.steps > MOST_STEPS
    }

    fn reach(&mut self, item: u32) {
        self.reached[item as usize] = true;
        let neighbours = self.neighbours(item);
        for &other in &neighbours {
            if let Some(unreached) = &mut self.unreached[other as usize] {
                *unreached -= 1;
            }
        }
        // A secondary item is never covered in its own right, so its neighbours stand in for it.
        if self.matrix.is_primary(item) {
            self.nominate(item);
        } else {
            neighbours.into_iter().for_each(|other| self.nominate(other));
        }
    }

    fn nominate(&mut self, item: u32) {
        let is_new = self.matrix.is_primary(item) && self.unreached[item as usize].is_none();
        if is_new && !self.is_hopeless() {
            let neighbours = self.neighbours(item).into_iter();
            let unreached = neighbours.filter(|&other| !self.reached[other as usize]).count();
            self.unreached[item as usize] = Some(unreached as u32);
            self.candidates.push(item);
        }
    }

    /// The items of the item's options, itself included, once each.
    fn neighbours(&mut self, item: u32) -> Vec<u32> {
        self.steps += 1;
        let (stamp, mut neighbours) = (self.steps, Vec::new());
        for &option in self.options_of.row(item) {
            for cell in self.matrix.options.row(option) {
                self.steps += 1;
                if std::mem::replace(&mut self.seen[cell.item as usize], stamp) != stamp {
                    neighbours.push(cell.item);
                }
            }
        }
        neighbours
    }
}
