//! A portfolio: methods take turns, so that a wrong guess at the best costs a small factor.
//!
//! Turns are measured in counted work, never in time, and the first method wins a round in which
//! several finish. So the answer is the same on every run, however many threads a round takes.

use backtrail::Outcome;
use parking_lot::Mutex;

use super::Solution;
use crate::Tuning;

/// Tests take such short turns that small problems need many.
pub const FIRST_TURN: Tuning<u64> = Tuning::new(1 << 18).in_tests(32);
/// A turn this long is worth a thread.
pub const LONG_TURN: Tuning<u64> = Tuning::new(1 << 20).in_tests(128);
/// How much less a method that merges states gets than the search, while it merges few.
const TOKEN_SHARE: u64 = 12;

/// As many solutions as were wanted, or else all that there are; `None` if the turn ended first.
pub type Turn = Outcome<Option<Vec<Solution>>>;

/// A method that can pause. Most look for a few solutions.
pub trait Resumable<A = Vec<Solution>>: Send {
    /// Goes on for about this much more work, and gives its answer if it has one by then.
    fn resume(&mut self, work: u64) -> Outcome<Option<A>>;
}

impl<A, F: FnMut(u64) -> Outcome<Option<A>> + Send> Resumable<A> for F {
    fn resume(&mut self, work: u64) -> Outcome<Option<A>> {
        self(work)
    }
}

/// What a method that merges states gets for the search's `work`.
pub fn share(work: u64, is_merging: bool) -> u64 {
    if is_merging { work } else { work / TOKEN_SHARE }
}

/// The turn after `spent` work, which is short enough to waste little of it.
pub fn turn_after(spent: u64) -> u64 {
    (spent / 4).max(FIRST_TURN.get())
}

/// The work of each round, without end. Methods that start afresh in each round need it to grow by a factor.
pub fn rounds(first: u64, growth: f64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(first), move |&work| {
        Some(((work as f64 * growth) as u64).min(1 << 55))
    })
}

/// The work of the next round, for a method with a whole share.
pub fn round_after(spent: u64) -> u64 {
    turn_after(spent).min(64 * LONG_TURN.get().max(spent / 1024))
}

/// A method, and its work in this round.
type Share<'a, A> = (&'a mut dyn Resumable<A>, u64);

/// Gives each method its work, and returns the answer of the first that has one, with its place.
pub fn round<A: Send>(turns: &mut [Share<A>], threads: usize) -> Outcome<Option<(usize, A)>> {
    // The longest turns go first, each to the thread that has least.
    let mut loads: Vec<(u64, Vec<_>)> =
        (0..threads.clamp(1, turns.len())).map(|_| (0, Vec::new())).collect();
    let mut turns: Vec<_> = turns.iter_mut().enumerate().filter(|(_, turn)| turn.1 > 0).collect();
    turns.sort_by_key(|(_, turn)| std::cmp::Reverse(turn.1));
    let is_shared = turns.get(1).is_some_and(|(_, turn)| turn.1 >= LONG_TURN.get());
    for (place, turn) in turns {
        let open = if is_shared { &mut loads[..] } else { &mut loads[..1] };
        if let Some(load) = open.iter_mut().min_by_key(|load| load.0) {
            load.0 += turn.1;
            load.1.push((place, turn));
        }
    }
    let first_of = |load: &Mutex<Vec<(usize, &mut Share<A>)>>| {
        let mut load = std::mem::take(&mut *load.lock());
        load.sort_by_key(|turn| turn.0);
        let mut answers = load.into_iter().map(|(place, (it, work))| (place, it.resume(*work)));
        answers.find_map(|(place, turn)| Some((place, turn.transpose()?)))
    };
    let loads: Vec<_> =
        loads.into_iter().filter(|it| it.0 > 0).map(|it| Mutex::new(it.1)).collect();
    let answers: Vec<_> = std::thread::scope(|scope| {
        let spawn = |load| std::thread::Builder::new().spawn_scoped(scope, move || first_of(load));
        let others: Vec<_> = loads.iter().skip(1).flat_map(spawn).collect();
        // It also takes any load that no thread has begun.
        let own: Vec<_> = loads.iter().map(first_of).collect();
        let joined = others.into_iter().map(|other| other.join());
        let joined = joined.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain(own).flatten().collect()
    });
    let first = answers.into_iter().min_by_key(|answer| answer.0);
    first.map(|(place, found)| Ok((place, found?))).transpose()
}
