//! The plain search: Algorithm X, on the primary item with the fewest ways to go on.
//!
//! An option is live while nothing rules it out, and a primary item is open while it has a live
//! option or needs one. An item that is covered exactly once tries each of its options. Any other
//! takes or leaves out its first live option, and stays the item at hand until it has none.

use std::sync::Arc;

use backtrail::{Decision, Outcome, Problem, Reservation, Run, Stop};
use backtrail_solver::{Rows, Solution, StopCheck};

use super::decisions;
use super::matrix::{Bounds, Matrix, Use};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub item: u32,
    pub option: u32,
    pub take: bool,
}

/// The move that ruled an option out, by its depth, and the item over which it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash {
    pub depth: u32,
    pub item: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartialCover {
    /// For each option, why it is not live.
    pub clashes: Vec<Option<Clash>>,
    /// For each item, its live options and its chosen ones.
    pub live: Vec<u32>,
    pub covered: Vec<u32>,
    /// The options that are not live, in the order in which they were ruled out.
    trail: Vec<u32>,
    /// Each move, with the length of the trail before it.
    pub made: Vec<(Move, usize)>,
}

#[derive(Clone, Debug)]
pub struct Covering<'a> {
    pub matrix: &'a Matrix,
    pub options_of: Arc<(Rows<u32>, Reservation)>,
    pub state: PartialCover,
    /// Whether the assumptions contradict each other.
    is_refuted: bool,
    stop: StopCheck,
}

impl<'a> Covering<'a> {
    pub fn new(matrix: &'a Matrix, threads: usize, run: &Run) -> Outcome<Self> {
        let (items, options) = (matrix.items.len(), matrix.options.len());
        let shared = 4 * (matrix.options.cells.len() + items);
        let memory = run.reserve(shared + threads * (16 * options + 8 * items))?;
        let options_of = matrix.options_by_item();
        let state = PartialCover {
            clashes: vec![None; options],
            live: options_of.iter().map(|options| options.len() as u32).collect(),
            covered: vec![0; items],
            trail: Vec::new(),
            made: Vec::new(),
        };
        let options_of = Arc::new((options_of, memory));
        let mut covering =
            Self { matrix, options_of, state, is_refuted: false, stop: StopCheck::default() };
        for item in matrix.primaries() {
            if covering.is_full(item) {
                covering.rule_out_where(item, |_| true);
            }
        }
        Ok(covering)
    }

    fn bounds(&self, item: u32) -> Option<Bounds> {
        self.matrix.bounds[item as usize]
    }

    pub fn need(&self, item: u32) -> u32 {
        let least = self.bounds(item).map_or(0, |bounds| bounds.least);
        least.saturating_sub(self.state.covered[item as usize])
    }

    fn is_full(&self, item: u32) -> bool {
        self.state.covered[item as usize] >= self.bounds(item).map_or(1, |bounds| bounds.most)
    }

    fn is_open(&self, item: u32) -> bool {
        self.state.live[item as usize] > 0 || self.need(item) > 0
    }

    /// The options that could be the item's next, and one more if it could do without.
    fn ways(&self, item: u32) -> u32 {
        (self.state.live[item as usize] + 1).saturating_sub(self.need(item))
    }

    fn next_item(&self) -> Option<u32> {
        let open = self.matrix.primaries().filter(|&item| self.is_open(item));
        let scarcest = open.min_by_key(|&item| self.ways(item))?;
        let at_hand = self.state.made.last().map(|(m, _)| m.item);
        at_hand.filter(|&item| self.is_open(item) && self.ways(scarcest) > 0).or(Some(scarcest))
    }

    pub fn cell(&self, option: u32, item: u32) -> Option<Use> {
        self.matrix.options.row(option).iter().copied().find(|cell| cell.item == item)
    }

    fn rule_out(&mut self, option: u32, item: u32) {
        let state = &mut self.state;
        if state.clashes[option as usize].is_none() {
            state.clashes[option as usize] = Some(Clash { depth: state.made.len() as u32, item });
            state.trail.push(option);
            let cells = self.matrix.options.row(option);
            cells.iter().for_each(|cell| state.live[cell.item as usize] -= 1);
            self.stop.add(cells.len());
        }
    }

    fn rule_out_where(&mut self, item: u32, clashes: impl Fn(Use) -> bool) {
        for at in self.options_of.0.span(item) {
            let option = self.options_of.0.cells[at];
            if self.state.clashes[option as usize].is_none()
                && self.cell(option, item).is_some_and(&clashes)
            {
                self.rule_out(option, item);
            }
        }
        self.stop.add(self.options_of.0.span(item).len());
    }

    /// Whether the option is taken, if that is decided.
    fn is_taken(&self, option: u32) -> Option<bool> {
        if self.matrix.options.row(option).is_empty() {
            return Some(false);
        }
        let clash = self.state.clashes[option as usize]?;
        let cause = clash.depth.checked_sub(1).map(|at| self.state.made[at as usize].0);
        Some(cause.is_some_and(|cause| cause.take && cause.option == option))
    }

    /// Takes or leaves out an option that is not yet decided, unless that leaves an item too few.
    fn decide(&mut self, (option, take): (u32, bool)) -> bool {
        let mut items = self.matrix.options.row(option).iter().map(|cell| cell.item);
        let item = items.find(|&item| self.matrix.is_primary(item));
        item.is_some_and(|item| self.make(Move { item, option, take }))
    }

    pub fn taken(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.state.made.iter().filter(|(m, _)| m.take).map(|(m, _)| m.option)
    }
}

impl Problem for Covering<'_> {
    type Move = Move;
    type Moves = Vec<Move>;
    type Solution = Solution;

    fn moves(&mut self) -> Vec<Move> {
        self.stop.add(self.matrix.items.len());
        let Some(item) = self.next_item().filter(|_| !self.is_refuted) else { return Vec::new() };
        let options = self.options_of.0.row(item).iter().copied();
        if self.bounds(item) == Some(Bounds::ONCE) {
            return options.map(|option| Move { item, option, take: true }).collect();
        }
        // With no live option left, a dead one is offered so that a trace can say why.
        let is_live = |&option: &u32| self.state.clashes[option as usize].is_none();
        let first = options.clone().find(is_live).or(options.last());
        first
            .iter()
            .flat_map(|&option| [true, false].map(|take| Move { item, option, take }))
            .collect()
    }

    fn make(&mut self, m: Move) -> bool {
        let is_live = self.state.clashes[m.option as usize].is_none();
        if !is_live || self.ways(m.item) <= u32::from(!m.take) || self.stop.must_give_up() {
            return false;
        }
        self.state.made.push((m, self.state.trail.len()));
        self.rule_out(m.option, m.item);
        for &own in if m.take { self.matrix.options.row(m.option) } else { &[] } {
            self.state.covered[own.item as usize] += 1;
            if self.is_full(own.item) {
                self.rule_out_where(own.item, |other| own.colour == 0 || other != own);
            }
        }
        true
    }

    fn undo(&mut self, m: Move) {
        let state = &mut self.state;
        let Some((_, mark)) = state.made.pop() else { return };
        for option in state.trail.drain(mark..) {
            state.clashes[option as usize] = None;
            let cells = self.matrix.options.row(option);
            cells.iter().for_each(|cell| state.live[cell.item as usize] += 1);
        }
        if m.take {
            let cells = self.matrix.options.row(m.option);
            cells.iter().for_each(|cell| state.covered[cell.item as usize] -= 1);
        }
    }

    fn is_solution(&self) -> bool {
        !self.is_refuted && !self.matrix.primaries().any(|item| self.is_open(item))
    }

    fn solution(&self) -> Solution {
        let mut options: Solution = self.taken().map(i64::from).collect();
        options.sort_unstable();
        options
    }

    fn attach(&mut self, stop: Stop) {
        self.stop = StopCheck::of(&stop);
    }

    fn decision_of(&mut self, m: Move) -> Option<Decision> {
        // A move on an option that is already decided is refused, so it stands for no solution.
        let is_live = self.is_taken(m.option).is_none();
        let decision = decisions::of((m.option, m.take));
        Some(if is_live { decision } else { Decision::new(decision.variable, 2..=2) })
    }

    fn assume(&mut self, assumed: &[Decision]) -> bool {
        while let Some(&(m, _)) = self.state.made.last() {
            self.undo(m);
        }
        let Some(options) = decisions::options(assumed, self.matrix.options.len()) else {
            return false;
        };
        self.is_refuted = !options.into_iter().all(|(option, take)| {
            self.is_taken(option).map_or_else(|| self.decide((option, take)), |is| is == take)
        });
        true
    }
}
