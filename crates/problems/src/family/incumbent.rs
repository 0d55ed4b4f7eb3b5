//! The best solution so far, which an optimisation keeps in case it is stopped.

use std::fmt;
use std::sync::Arc;

use backtrail_formats::Decimal;
use parking_lot::Mutex;

/// The best solution that an optimisation has found so far. See [`Job::best_so_far`](crate::Job::best_so_far).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Incumbent {
    /// The solution.
    pub solution: Vec<i64>,
    /// Its objective. A total weight that is not whole is rounded towards the worse.
    pub value: i64,
    /// An objective that no solution can beat, if one is proved. It is rounded towards the better.
    pub bound: Option<i64>,
    /// `value`, not rounded.
    pub exact_value: Decimal,
    /// `bound`, not rounded.
    pub exact_bound: Option<Decimal>,
}

type Listener = Arc<dyn Fn(&Incumbent) + Send + Sync>;

/// What one optimisation has reported.
#[derive(Default)]
pub(super) struct Record {
    state: Mutex<State>,
    pub(super) listener: Mutex<Option<Listener>>,
}

#[derive(Default)]
struct State {
    maximize: bool,
    places: u32,
    best: Option<(Vec<i64>, i128)>,
    bound: Option<i128>,
}

impl State {
    fn is_better(&self, value: i128, other: i128) -> bool {
        if self.maximize { value > other } else { value < other }
    }

    fn incumbent(&self) -> Option<Incumbent> {
        let (solution, value) = self.best.clone()?;
        let exact_value = Decimal::new(value, self.places);
        let exact_bound = self.bound.map(|bound| Decimal::new(bound, self.places));
        let value = exact_value.rounded(!self.maximize);
        let bound = exact_bound.as_ref().map(|bound| bound.rounded(self.maximize));
        Some(Incumbent { solution, value, bound, exact_value, exact_bound })
    }
}

impl Record {
    pub(super) fn begin(&self, maximize: bool, places: u32) {
        *self.state.lock() = State { maximize, places, ..State::default() };
    }

    pub(super) fn best(&self) -> Option<Incumbent> {
        self.state.lock().incumbent()
    }

    /// The listener hears of one improvement at a time, and in their order.
    pub(super) fn improve(&self, solution: &[i64], value: i128) {
        let (listener, mut state) = (self.listener.lock(), self.state.lock());
        if state.best.as_ref().is_none_or(|best| state.is_better(value, best.1)) {
            state.best = Some((solution.into(), value));
            let heard = listener.as_ref().and_then(|it| Some((it, state.incumbent()?)));
            drop(state);
            heard.iter().for_each(|(listener, best)| listener(best));
        }
    }

    pub(super) fn bound(&self, bound: i128) {
        let mut state = self.state.lock();
        if state.bound.is_none_or(|known| state.is_better(known, bound)) {
            state.bound = Some(bound);
        }
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Record").field(&self.best()).finish()
    }
}
