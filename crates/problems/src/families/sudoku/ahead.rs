//! The 9x9 puzzles of one text, searched ahead of the questions. Whoever asks about one is likely to ask
//! about the next, and the search is fastest with a puzzle in every lane of every thread.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use backtrail::Run;
use backtrail_formats::sudoku::reader::Clues;
use backtrail_solver::Resources;
use parking_lot::Mutex;

use super::lanes::{Found, Queue, searches};
use super::vector::LANES;

/// How many puzzles are searched at first, and at most while the questions come in order.
const FIRST_WINDOW: usize = 2 * LANES;
const LONGEST_WINDOW: usize = 1 << 12;
/// A thread is worth starting for so many puzzles.
const PER_THREAD: usize = 4 * LANES;

/// The results for some consecutive puzzles.
#[derive(Default)]
pub(super) struct Ahead(Mutex<Window>);

#[derive(Default)]
struct Window {
    start: usize,
    wants_two: bool,
    /// `None` where a stop came first.
    found: Vec<Option<Found>>,
}

impl Ahead {
    /// The result of searching puzzle `number` alone.
    pub(super) fn found(
        &self,
        puzzles: &[Clues],
        number: usize,
        wants_two: bool,
        resources: Resources,
    ) -> Found {
        let known = |window: &Window| {
            let found = window.found.get(number.checked_sub(window.start)?)?;
            found.clone().filter(|_| window.wants_two == wants_two)
        };
        let length = {
            let window = self.0.lock();
            if let Some(found) = known(&window) {
                return found;
            }
            match window.found.len() {
                0 => FIRST_WINDOW,
                last if number == window.start + last && window.wants_two == wants_two => {
                    if last < FIRST_WINDOW { FIRST_WINDOW } else { LONGEST_WINDOW }
                }
                _ => 1,
            }
        };
        let puzzles = &puzzles[number..puzzles.len().min(number + length)];
        let window =
            Window { start: number, wants_two, found: search_all(puzzles, wants_two, resources) };
        let found = known(&window).expect("the first puzzle is taken even after a stop");
        *self.0.lock() = window;
        found
    }
}

fn search_all(puzzles: &[Clues], wants_two: bool, resources: Resources) -> Vec<Option<Found>> {
    let (taken, found) = (AtomicUsize::new(0), Mutex::new(vec![None; puzzles.len()]));
    let search = searches().next().expect("the portable search runs anywhere");
    let work = || {
        search(&mut Share {
            puzzles,
            wants_two,
            run: resources.run,
            taken: &taken,
            own: 0..0,
            found: &found,
        });
    };
    std::thread::scope(|scope| {
        for _ in 1..resources.threads.min(puzzles.len() / PER_THREAD) {
            // Without another thread, this one does it all.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    found.into_inner()
}

/// One thread's way to the puzzles, which it takes a few at a time.
struct Share<'a> {
    puzzles: &'a [Clues],
    wants_two: bool,
    run: &'a Run,
    taken: &'a AtomicUsize,
    own: std::ops::Range<usize>,
    found: &'a Mutex<Vec<Option<Found>>>,
}

impl Queue for Share<'_> {
    fn wants_two(&self) -> bool {
        self.wants_two
    }

    fn next(&mut self) -> Option<(usize, &[u8])> {
        if self.own.is_empty() {
            let start = self.taken.fetch_add(LANES / 2, Relaxed);
            if start > 0 && self.run.check().is_err() {
                return None;
            }
            self.own = start..self.puzzles.len().min(start + LANES / 2);
        }
        self.own.next().map(|number| (number, &*self.puzzles[number].values))
    }

    fn finish(&mut self, puzzle: usize, found: Found) {
        self.found.lock()[puzzle] = Some(found);
    }
}
