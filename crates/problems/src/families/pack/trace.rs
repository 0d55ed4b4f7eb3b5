//! The plain search for a cover, as pieces on a board. Most placements overlap another, so its pruning
//! offers only those that fit, and refuses one that leaves a cell or a piece with none.

use backtrail::{Explain, Problem, Stop};
use backtrail_cover::search::{Clash, Covering, Move};
use backtrail_view::{Depict, Fill, Mark, Prospect, Scene, Tone};

use super::puzzle::Puzzle;

pub(super) struct Traced<'a> {
    search: Covering<'a>,
    puzzle: &'a Puzzle,
    prune: bool,
    /// The item that the last move would have left with too few placements.
    stranded: Option<u32>,
}

impl<'a> Traced<'a> {
    pub(super) fn new(search: Covering<'a>, puzzle: &'a Puzzle, prune: bool) -> Self {
        Self { search, puzzle, prune, stranded: None }
    }

    fn item_name(&self, item: u32) -> String {
        let name = self.search.matrix.name(item);
        if (item as usize) < self.puzzle.cells.len() { format!("cell {name}") } else { name.into() }
    }

    fn places(&self, placement: u32) -> Vec<usize> {
        self.puzzle
            .placements
            .row(placement)
            .iter()
            .map(|&cell| self.puzzle.place_of(cell))
            .collect()
    }

    /// How many more pieces of a kind may be laid.
    fn copies(&self, kind: usize) -> Prospect {
        let laid =
            self.search.taken().filter(|&it| self.puzzle.kind_of[it as usize] == kind as u32);
        let most = self.puzzle.kinds[kind].bounds(self.puzzle.cells.len()).most;
        Prospect::Copies { item: kind, left: most.saturating_sub(laid.count() as u32) }
    }

    /// A kind in its flattest orientation, with its layers side by side.
    fn item(&self, number: usize) -> Prospect {
        let kind = &self.puzzle.kinds[number];
        let flattest = kind.orientations.iter().min_by_key(|shape| shape.sides());
        let squares = flattest.into_iter().filter(|_| !kind.is_hole).flat_map(|shape| {
            let step = shape.sides()[2] + 1;
            let square = move |&[layer, row, column]: &[i32; 3]| {
                (row as usize, (layer * step + column) as usize)
            };
            shape.0.iter().map(square)
        });
        let is_single = kind.bounds(self.puzzle.cells.len()).most == 1;
        let fill = is_single.then_some(Fill::Group(number as u32));
        Prospect::Item { name: kind.name().into(), squares: squares.collect(), fill }
    }

    /// The item over which a placement was ruled out, and the move that did it.
    fn cause(&self, m: Move) -> Option<(u32, Option<Move>)> {
        let Clash { depth, item } = self.search.state.clashes[m.option as usize]?;
        Some((item, depth.checked_sub(1).map(|at| self.search.state.made[at as usize].0)))
    }
}

impl<'a> Problem for Traced<'a> {
    type Move = Move;
    type Moves = <Covering<'a> as Problem>::Moves;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        let mut moves = self.search.moves();
        moves.retain(|m| !self.prune || self.search.state.clashes[m.option as usize].is_none());
        moves
    }

    fn make(&mut self, m: Move) -> bool {
        let is_made = self.search.make(m);
        let search = &self.search;
        let mut items = search.matrix.primaries().filter(|_| is_made && self.prune);
        self.stranded = items.find(|&item| search.need(item) > search.state.live[item as usize]);
        drop(items);
        if self.stranded.is_some() {
            self.search.undo(m);
        }
        is_made && self.stranded.is_none()
    }

    fn undo(&mut self, m: Move) {
        self.search.undo(m);
    }

    fn is_solution(&self) -> bool {
        self.search.is_solution()
    }

    fn solution(&self) {}

    fn attach(&mut self, stop: Stop) {
        self.search.attach(stop);
    }
}

impl Explain for Traced<'_> {
    fn describe(&self, m: Move) -> String {
        let verb = if m.take { "lay" } else { "do without" };
        format!("for {}, {verb} {}", self.item_name(m.item), self.puzzle.placement_name(m.option))
    }

    fn refusal(&self, m: Move) -> String {
        if let Some(item) = self.stranded {
            return match (item as usize) < self.puzzle.cells.len() {
                true => format!("no piece could then cover {}", self.item_name(item)),
                false => format!("that leaves no room for {}", self.item_name(item)),
            };
        }
        match self.cause(m) {
            Some((item, Some(cause)))
                if cause.option != m.option && (item as usize) < self.puzzle.cells.len() =>
            {
                format!(
                    "{} is taken by {}",
                    self.item_name(item),
                    self.puzzle.kind(cause.option).name()
                )
            }
            Some((_, cause)) if cause.is_none_or(|cause| cause.option != m.option) => {
                format!("no {} is left", self.puzzle.kind(m.option).name())
            }
            _ => crate::cover::trace::refusal(&self.search, m),
        }
    }
}

impl Depict for Traced<'_> {
    fn scene(&self) -> Scene {
        self.puzzle.empty_scene()
    }

    fn targets(&self, m: Move) -> Vec<usize> {
        self.places(m.option)
    }

    fn changes(&self, m: Move) -> Vec<(usize, Mark)> {
        let (kind, area) = (self.puzzle.kind(m.option), self.puzzle.cells.len());
        let colour = match kind.bounds(area).most {
            1 => self.puzzle.kind_of[m.option as usize] as usize,
            _ => self.puzzle.kinds.len() + self.search.state.made.len(),
        };
        match (m.take, kind.is_hole) {
            (false, _) => Vec::new(),
            (true, true) => self
                .places(m.option)
                .into_iter()
                .map(|it| (it, Mark::new("hole", Tone::Faint)))
                .collect(),
            (true, false) => self.puzzle.marks((kind.name(), m.option), colour as u32),
        }
    }

    fn conflicts(&self, m: Move) -> Vec<usize> {
        match self.stranded.map(|item| (item, None)).or_else(|| self.cause(m)) {
            Some((cell, _)) if (cell as usize) < self.puzzle.cells.len() => {
                vec![self.puzzle.place_of(cell)]
            }
            Some((_, Some(cause))) => self.places(cause.option),
            _ => Vec::new(),
        }
    }

    fn prospects(&self, m: Option<Move>, is_made: bool) -> Vec<Vec<Prospect>> {
        let kinds = 0..self.puzzle.kinds.len();
        match m {
            _ if kinds.len() > Prospect::MOST_ITEMS || !is_made => Vec::new(),
            Some(m) => vec![vec![self.copies(self.puzzle.kind_of[m.option as usize] as usize)]],
            None => vec![kinds.flat_map(|kind| [self.item(kind), self.copies(kind)]).collect()],
        }
    }
}
