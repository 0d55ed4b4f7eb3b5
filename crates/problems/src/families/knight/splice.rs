//! A tour of any board that has one, in linear time.
//!
//! The search finds a tour of a small core that holds the start. Then blocks are added one beside
//! another. A corner has only two moves, so a tour that does not end there makes both. One of them,
//! `a b`, is replaced by a detour `a c ... d b` through the whole of the next block:
//!
//! ```text
//! . . a | . . . . . .
//! . . . | d . . . . .
//! . b . | c . . . . .
//! ```
//!
//! The detour leaves the new block's corners as they are needed for the blocks after it. There are
//! finitely many cores and blocks, and the tests try them all.
//!
//! A board with a side of 4 falls into two halves that a tour crosses between only once, so there each
//! block has a detour for each half.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use backtrail::{Meter, Outcome, Run, Search};
use backtrail_formats::read::{Cell, Size};
use backtrail_graph::Graph;
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::query::Ends;
use backtrail_routes::paths::search::Touring;
use backtrail_solver::Solution;
use fastrand::Rng;

use super::leaps::tours;
use super::theory;

const NONE: u32 = u32::MAX;
/// From `c` to `d` through half of a block of 4 by 3, whose `c` and `d` lie elsewhere than in the picture.
const HALF_DETOUR: [(usize, usize); 6] = [(1, 1), (3, 2), (2, 0), (0, 1), (2, 2), (3, 0)];

/// A tour from `start`, which theory must allow. It is closed if the board has a closed tour.
pub(super) fn tour(size: Size, start: Cell, run: &Run) -> Outcome<Option<Solution>> {
    let _memory = run.reserve(size.rows * size.columns * 16)?;
    // From here on, there are no more rows than columns.
    let (strides, size, start) = if size.rows <= size.columns {
        ([size.columns, 1], size, start)
    } else {
        (
            [1, size.columns],
            Size { rows: size.columns, columns: size.rows },
            Cell { row: start.column, column: start.row },
        )
    };
    let closed = theory::against_closed(size).is_none();
    let (least, block) = match size.rows {
        3 => (9, 4),
        4 => (5, 3),
        _ => (5, 6),
    };
    let held = if closed { size.cell(0) } else { start };
    let rows = Cut::new(size.rows, held.row, least, block);
    let columns = Cut::new(size.columns, held.column, least, block);
    let links = vec![[NONE; 2]; size.rows * size.columns];
    let mut builder = Builder { strides, links, detours: HashMap::new(), run };

    let core = Size { rows: rows.length, columns: columns.length };
    let first = (held.row - rows.start) * core.columns + held.column - columns.start;
    let ends = if closed { Ends::Closed } else { Ends::From(first as u32) };
    let frame = builder.frame(rows.start, columns.start);
    let across = columns
        .extensions()
        .map(|(edge, way)| (builder.frame(rows.start, edge).facing(way), rows.length));
    let mut blocks: Vec<_> = across.collect();
    for (left, width) in columns.pieces() {
        blocks.extend(
            rows.extensions()
                .map(|(edge, way)| (builder.frame(edge, left).transposed().facing(way), width)),
        );
    }

    // The core's tour may end in a corner only by the move that a block needs there.
    let corners = [0, core.rows - 1]
        .map(|row| [0, core.columns - 1].map(|column| frame.cell(Cell { row, column })));
    let halves = blocks.iter().flat_map(|&(frame, height)| frame.halves(height));
    let joints: Vec<_> =
        halves.map(Frame::joint).filter(|(a, _)| corners.as_flattened().contains(a)).collect();
    let is_joinable = |tour: &[Cell]| match *tour {
        [.., before, last] if !closed => {
            joints.iter().all(|&(a, b)| a != frame.cell(last) || b == frame.cell(before))
        }
        _ => true,
    };
    let Some(tour) = search(core, ends, is_joinable, run)? else { return Ok(None) };
    let squares = tour.iter().chain(tour.first().filter(|_| closed));
    builder.link(&squares.map(|&cell| frame.cell(cell)).collect::<Vec<_>>());

    for (frame, height) in blocks {
        if !builder.extend(frame, Size { rows: height, columns: block })? {
            return Ok(None);
        }
    }
    Ok(Some(builder.walk(builder.frame(start.row, start.column).square(0, 0))))
}

/// A way from `c` to `d` through a block, or through half of one that has four rows.
fn detour(block: Size, run: &Run) -> Outcome<Option<Vec<Cell>>> {
    if block.rows == 4 {
        return Ok(Some(HALF_DETOUR.map(|(row, column)| Cell { row, column }).to_vec()));
    }
    let width = block.columns as u32;
    search(block, Ends::Between { start: 2 * width, goals: vec![width] }, |_| true, run)
}

/// A tour of a small board that `suits`.
///
/// A search that has to turn back far seldom recovers, so it starts again with its ties broken
/// otherwise. Each attempt may take longer than the last, so in the end one is exhaustive.
fn search(
    size: Size,
    ends: Ends,
    suits: impl Fn(&[Cell]) -> bool,
    run: &Run,
) -> Outcome<Option<Vec<Cell>>> {
    let (mut problem, mut rng) = (tours(size, ends), Rng::with_seed(0));
    let (mut meter, mut nodes) = (Meter::new(run), 4 * (size.rows * size.columns) as u64);
    loop {
        let attempt = Run::new().max_nodes(nodes);
        let cells =
            |tour: Solution| tour.into_iter().map(|square| size.cell(square as usize)).collect();
        let found = Search::within(Touring::new(&problem, true), &attempt)
            .solutions()
            .map(|tour| tour.map(cells))
            .find(|tour: &Outcome<Vec<_>>| tour.as_ref().map_or(true, |tour| suits(tour)));
        if !meter.tick(attempt.stats().nodes as u32) {
            run.check()?;
        }
        if let Ok(found) = found.transpose() {
            return Ok(found);
        }
        let shuffled = Graph::new((0..problem.graph.vertices() as u32).map(|square| {
            let mut leaps = problem.graph.neighbours(square).to_vec();
            rng.shuffle(&mut leaps);
            leaps
        }));
        problem = PathProblem::new(shuffled, false, problem.query.clone());
        nodes += nodes / 16;
    }
}

/// One side of the board, cut into the core and blocks of one length.
#[derive(Clone, Copy)]
struct Cut {
    side: usize,
    block: usize,
    start: usize,
    length: usize,
}

impl Cut {
    /// The core is `least` long or more, and holds `held` away from any end that a block is joined to.
    fn new(side: usize, held: usize, least: usize, block: usize) -> Self {
        let start = held.saturating_sub(1).min(side.saturating_sub(least)) / block * block;
        let needed = (start + least).max(held + 2);
        let after = side.saturating_sub(needed) / block * block;
        Self { side, block, start, length: side - start - after }
    }

    /// For each block, from the core outwards: its nearest line, and which way it lies from there.
    fn extensions(self) -> impl Iterator<Item = (usize, isize)> {
        let after = (self.start + self.length..self.side).step_by(self.block).map(|edge| (edge, 1));
        after.chain((0..self.start).rev().step_by(self.block).map(|edge| (edge, -1)))
    }

    /// Where the core and each block start, and their lengths.
    fn pieces(self) -> impl Iterator<Item = (usize, usize)> {
        let blocks = (0..self.start)
            .step_by(self.block)
            .chain((self.start + self.length..self.side).step_by(self.block));
        blocks.map(move |start| (start, self.block)).chain([(self.start, self.length)])
    }
}

/// Coordinates that put a block where the picture above has it.
#[derive(Clone, Copy)]
struct Frame {
    origin: isize,
    down: isize,
    right: isize,
}

impl Frame {
    fn square(self, row: isize, column: isize) -> u32 {
        (self.origin + row * self.down + column * self.right) as u32
    }

    fn facing(self, way: isize) -> Self {
        Self { right: self.right * way, ..self }
    }

    fn transposed(self) -> Self {
        Self { down: self.right, right: self.down, ..self }
    }

    fn cell(self, cell: Cell) -> u32 {
        self.square(cell.row as isize, cell.column as isize)
    }

    /// The squares `a` and `b`.
    fn joint(self) -> (u32, u32) {
        (self.square(0, -1), self.square(2, -2))
    }

    /// A frame for each detour through a block: the second half's is upside down.
    fn halves(self, height: usize) -> impl Iterator<Item = Self> {
        let second = Self { origin: self.origin + 3 * self.down, down: -self.down, ..self };
        [self].into_iter().chain((height == 4).then_some(second))
    }
}

struct Builder<'a> {
    /// How far apart the numbers of squares are, a row and a column apart.
    strides: [usize; 2],
    /// Each square's neighbours in the tour.
    links: Vec<[u32; 2]>,
    /// By the height of the block.
    detours: HashMap<usize, Vec<Cell>>,
    run: &'a Run,
}

impl Builder<'_> {
    fn frame(&self, row: usize, column: usize) -> Frame {
        let [down, right] = self.strides.map(|stride| stride as isize);
        Frame { origin: row as isize * down + column as isize * right, down, right }
    }

    /// Leads the tour through one more block. `false` if the block has no detour.
    fn extend(&mut self, frame: Frame, block: Size) -> Outcome<bool> {
        self.run.check()?;
        if let Entry::Vacant(unknown) = self.detours.entry(block.rows) {
            let Some(detour) = detour(block, self.run)? else { return Ok(false) };
            unknown.insert(detour);
        }
        for frame in frame.halves(block.rows) {
            let (a, b) = frame.joint();
            self.relink(a, b, NONE);
            self.relink(b, a, NONE);
            let inside = self.detours[&block.rows].iter().map(|&cell| frame.cell(cell));
            self.link(&[a].into_iter().chain(inside).chain([b]).collect::<Vec<_>>());
        }
        Ok(true)
    }

    fn link(&mut self, squares: &[u32]) {
        for step in squares.windows(2) {
            self.relink(step[0], NONE, step[1]);
            self.relink(step[1], NONE, step[0]);
        }
    }

    fn relink(&mut self, square: u32, old: u32, new: u32) {
        let links = &mut self.links[square as usize];
        debug_assert!(links.contains(&old));
        links[usize::from(links[0] != old)] = new;
    }

    fn walk(&self, start: u32) -> Solution {
        let steps = std::iter::successors(Some((NONE, start)), |&(before, square)| {
            let next = self.links[square as usize]
                .into_iter()
                .find(|&next| next != before && next != NONE)?;
            Some((square, next))
        });
        steps.take(self.links.len()).map(|(_, square)| square.into()).collect()
    }
}
