//! A varied solution of any search: short runs with the moves in random orders.

use backtrail::{Meter, Problem, Reason, Run};
use backtrail_circuit::Draws;

/// The dead ends that the first run may meet, and the number of runs. Each may meet a quarter more.
const FIRST_PATIENCE: u64 = if cfg!(test) { 2 } else { 64 };
const RUNS: usize = if cfg!(test) { 4 } else { 36 };

/// `None` says nothing of whether there is a solution.
pub(super) fn first<P: Problem + Clone>(
    problem: &P,
    seed: u64,
    run: &Run,
) -> Result<Option<P::Solution>, Reason> {
    let (mut draws, mut patience) = (Draws::new(seed), FIRST_PATIENCE);
    for attempt in 0..RUNS {
        // A search's own order may be what finds a solution, so some runs seldom depart from it.
        let rarity = if attempt % 2 == 0 { 1 } else { 2 << (attempt / 2 % 10) };
        let found = attempt_once(problem.clone(), (patience, rarity), &mut draws, run);
        run.check()?;
        if found.is_some() {
            return Ok(found);
        }
        patience += patience / 4;
    }
    Ok(None)
}

/// Shuffles the root, and one node in `rarity`. To stop at a solution is one more move.
fn attempt_once<P: Problem>(
    mut problem: P,
    (mut patience, rarity): (u64, usize),
    draws: &mut Draws,
    run: &Run,
) -> Option<P::Solution> {
    let mut choices = |problem: &mut P, rarity: usize| {
        let mut all = Vec::from_iter(problem.is_solution().then_some(None));
        // A node may have more moves than memory holds.
        all.extend(problem.moves().into_iter().take(1 << 16).map(Some));
        all.reverse();
        if draws.index(rarity) == 0 {
            draws.shuffle(&mut all);
        }
        all
    };
    problem.attach(run.stop_handle());
    let (mut meter, mut left) = (Meter::new(run), choices(&mut problem, 1));
    let (mut ancestors, mut found) = (Vec::new(), None);
    while found.is_none() && patience > 0 && meter.tick(1) {
        match left.pop() {
            Some(None) => found = Some(problem.solution()),
            Some(Some(m)) if problem.make(m) => {
                ancestors.push((std::mem::replace(&mut left, choices(&mut problem, rarity)), m));
            }
            Some(Some(_)) => {}
            None => {
                let (earlier, m) = ancestors.pop()?;
                problem.undo(m);
                (left, patience) = (earlier, patience - 1);
            }
        }
    }
    // The clones of a problem in Python share one object.
    ancestors.into_iter().rev().for_each(|(_, m)| problem.undo(m));
    found
}
