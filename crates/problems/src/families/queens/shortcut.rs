//! One solution on a large board: by a known pattern, or with givens by repairing a random board.

use backtrail::{Meter, Outcome};
use backtrail_formats::read::Cell;
use backtrail_solver::Solution;
use fastrand::Rng;

use super::search::{Placing, lines};
use super::{Queens, cells, symmetry};
use crate::Job;
use crate::family::Finding;

/// Up to here the first solution in order is found at once.
pub(super) const LARGEST_SEARCHED: usize = 20;
const RESTARTS: u64 = 24;

impl Queens {
    /// A solution from random boards, on a board that is too large for a shuffled search.
    pub(super) fn repaired(&self, seed: u64, job: &Job) -> Outcome<Option<Solution>> {
        let (mut rng, mut meter) = (Rng::with_seed(seed), Meter::new(&job.run));
        let restarts = if self.n > LARGEST_SEARCHED { RESTARTS } else { 0 };
        let mut attempts = (0..restarts).take_while(|_| job.run.check().is_ok());
        let found = attempts.find_map(|_| repair(self, &mut rng, &mut meter));
        job.run.check()?;
        Ok(found.map(|board| if self.distinct { self.first_of_its_kind(&board) } else { board }))
    }
}

impl Queens {
    fn one(&self, job: &Job) -> Outcome<Option<Solution>> {
        let mut found = self.givens.is_empty().then(|| pattern(self.n as i64));
        let mut meter = Meter::new(&job.run);
        for seed in 0..RESTARTS {
            found = found.or_else(|| repair(self, &mut Rng::with_seed(seed), &mut meter));
            job.run.check()?;
        }
        match found {
            Some(board) if self.distinct => Ok(Some(self.first_of_its_kind(&board))),
            Some(board) => Ok(Some(board)),
            // Only an exhaustive search can say that there is none.
            None => job.search(Placing::new(self)).first(),
        }
    }
}

impl Finding for Queens {
    fn name(&self) -> &'static str {
        if self.givens.is_empty() { "pattern" } else { "repair" }
    }

    fn find(&self, wanted: usize, job: &Job) -> Outcome<Vec<Solution>> {
        let Some(first) = self.one(job)? else { return Ok(Vec::new()) };
        let other = match wanted {
            1 => None,
            _ if self.givens.is_empty() && !self.distinct => Some(symmetry::mirrored(&first)),
            _ => repair(self, &mut Rng::with_seed(RESTARTS), &mut Meter::new(&job.run)),
        };
        job.run.check()?;
        let other = other
            .map(|it| if self.distinct { self.first_of_its_kind(&it) } else { it })
            .filter(|other| *other != first);
        Ok([first].into_iter().chain(other).collect())
    }

    fn is_exhaustive(&self) -> bool {
        false
    }

    fn accepts(&self, solution: &[i64]) -> bool {
        let mut taken = vec![false; 5 * self.n];
        let mut claim = |line| !std::mem::replace(&mut taken[line], true);
        solution.len() == self.n
            && cells(solution)
                .all(|q| q.column < self.n && lines(self.n, q).into_iter().all(&mut claim))
            && self.agrees_with_givens(solution)
            && self.keeps(solution)
    }
}

/// Two staircases of knight's moves, mended when `n` is 2 or 3 modulo 6 (Hoffman, Loessi and Moore,
/// 1969). It holds from 4 on.
pub(super) fn pattern(n: i64) -> Solution {
    let mut odd: Vec<_> = (1..n).step_by(2).collect();
    let mut even: Vec<_> = (0..n).step_by(2).collect();
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    odd.extend(even);
    odd
}

/// Deals the free columns to the open rows, avoiding clashes while that is easy, then swaps the
/// columns of two rows whenever that makes things no worse. It gives up after a while.
fn repair(queens: &Queens, rng: &mut Rng, meter: &mut Meter) -> Option<Solution> {
    let n = queens.n;
    let mut board = Diagonals { n, queens: vec![0; 5 * n], clashes: 0 };
    queens.givens.iter().for_each(|&given| board.add(given));
    let free = (0..n).filter(|&column| board.queens[column] == 0);
    let rows = (0..n).filter(|&row| queens.given_in(row).is_none());
    let mut open: Vec<_> = rows.zip(free).map(|(row, column)| Cell { row, column }).collect();

    let swap = |open: &mut [Cell], a: usize, b: usize| {
        (open[a].column, open[b].column) = (open[b].column, open[a].column);
    };
    for at in 0..open.len() {
        for _ in 0..32 {
            let other = rng.usize(at..open.len());
            swap(&mut open, at, other);
            if board.through(open[at]) == 0 {
                break;
            }
        }
        board.add(open[at]);
        meter.tick(1).then_some(())?;
    }

    let mut effort = 20_000 + 40 * open.len();
    while board.clashes > 0 {
        let attacked: Vec<_> = (0..open.len()).filter(|&at| board.through(open[at]) > 3).collect();
        for a in attacked.into_iter().cycle().take(open.len().max(64)) {
            effort = effort.checked_sub(1).filter(|_| meter.tick(1))?;
            let (b, before) = (rng.usize(..open.len()), board.clashes);
            if a == b || board.through(open[a]) == 3 {
                continue;
            }
            // A second swap takes the first back.
            for _ in 0..2 {
                [a, b].iter().for_each(|&at| board.remove(open[at]));
                swap(&mut open, a, b);
                [a, b].iter().for_each(|&at| board.add(open[at]));
                if board.clashes <= before {
                    break;
                }
            }
        }
    }
    let mut solution = vec![0; n];
    open.iter().chain(&queens.givens).for_each(|queen| solution[queen.row] = queen.column as i64);
    Some(solution)
}

struct Diagonals {
    n: usize,
    /// How many stand on each line.
    queens: Vec<u32>,
    /// Attacking pairs.
    clashes: u64,
}

impl Diagonals {
    fn through(&self, cell: Cell) -> u32 {
        lines(self.n, cell).iter().map(|&line| self.queens[line]).sum()
    }

    fn add(&mut self, cell: Cell) {
        self.clashes += u64::from(self.through(cell));
        lines(self.n, cell).iter().for_each(|&line| self.queens[line] += 1);
    }

    fn remove(&mut self, cell: Cell) {
        lines(self.n, cell).iter().for_each(|&line| self.queens[line] -= 1);
        self.clashes -= u64::from(self.through(cell));
    }
}
