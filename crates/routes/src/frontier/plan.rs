//! A schedule with its rules, and the search for its order.

use backtrail::{Reason, Reservation, Run};
use backtrail_graph::{Graph, order};
use backtrail_solver::StopCheck;

use super::forecast::Forecast;
use super::schedule::{Schedule, Step};
use super::specification::Rules;
use crate::paths::sweep::EFFORT_TIME;

/// The nanoseconds for an order at a first glance, and the most for a second look.
const FIRST_ORDER: f64 = 2e6;
const LAST_ORDER: f64 = 2e10;
/// The second look gets the sweep's time divided by this. No order rescues a sweep that is longer.
const ORDER_SHARE: f64 = 24.0;
const HOPELESS: f64 = 1e15;

/// The sets of edges that are to be swept.
pub trait Subject {
    fn vertices(&self) -> usize;

    /// The edges to decide, each with its number. There are no loops.
    fn edges(&self) -> Box<dyn Iterator<Item = (u32, [u32; 2])> + '_>;

    /// Whether an edge must be taken, or must not.
    fn fixed(&self, edge: u32) -> Option<bool>;

    /// Whether the steps run backwards, so that each hub's edges lead to earlier vertices.
    fn is_reversed(&self) -> bool;

    /// Whether a vertex of the frontier has as many states with one edge decided as with several.
    fn is_priced_by_width(&self) -> bool;

    /// `None` if the frontier is too wide for them.
    fn rules(&self, schedule: &Schedule) -> Option<Rules>;
}

pub struct Plan {
    pub schedule: Schedule,
    pub(super) rules: Rules,
    /// The nanoseconds of the longest search for its order.
    order_time: f64,
    _memory: Reservation,
}

impl Plan {
    /// A plan in the best order that about so many nanoseconds find; `None` if that is too wide.
    fn searched(subject: &dyn Subject, time: f64, run: &Run) -> Result<Option<Self>, Reason> {
        let edges: Vec<_> = subject.edges().map(|(_, ends)| ends).collect();
        let arcs = edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let graph = Graph::from_arcs(subject.vertices(), arcs);
        let stop = &mut StopCheck::new(run);
        let plan = Self::in_order(subject, order::of_any(&graph, time / EFFORT_TIME, stop)?, run)?;
        if !subject.is_priced_by_width() || time > FIRST_ORDER {
            return Ok(plan);
        }
        // Orders are priced for paths, which shun a grid's diagonals. Those are short but for a few.
        let layered = Self::in_order(subject, order::by_layers(&graph, stop)?, run)?;
        Ok(plan.into_iter().chain(layered).min_by(|a, b| a.time().total_cmp(&b.time())))
    }

    pub fn in_order(
        subject: &dyn Subject,
        order: Vec<u32>,
        run: &Run,
    ) -> Result<Option<Self>, Reason> {
        let _memory = run.reserve(subject.edges().count() * 2 * size_of::<Step>())?;
        let schedule = Schedule::new(subject, order, &mut StopCheck::new(run))?;
        Ok(subject.rules(&schedule).map(|rules| Self {
            schedule,
            rules,
            order_time: FIRST_ORDER,
            _memory,
        }))
    }

    /// A plan in the order that a first glance finds; `None` if that is too wide.
    pub fn new(subject: &dyn Subject, run: &Run) -> Result<Option<Self>, Reason> {
        Self::searched(subject, FIRST_ORDER, run)
    }

    /// Spends a share of the sweep's time on a better order, but at most about `most` nanoseconds.
    pub fn improved(mut self, subject: &dyn Subject, most: f64, run: &Run) -> Result<Self, Reason> {
        // Each look is longer than the last, and a better order lowers the budget.
        loop {
            let (own, spent) = (self.time(), self.order_time);
            let time = (own / ORDER_SHARE).min(most).min(LAST_ORDER).min(8.0 * spent);
            if time < 2.0 * spent || own > HOPELESS && spent > 64.0 * FIRST_ORDER {
                return Ok(self);
            }
            if let Some(other) = Self::searched(subject, time, run)?.filter(|it| it.time() < own) {
                self = other;
            }
            self.order_time = time;
        }
    }

    /// The nanoseconds that a count is expected to take, before any of it has run.
    pub fn time(&self) -> f64 {
        Forecast::new(self).after(0, 1, 1).nanoseconds
    }
}
