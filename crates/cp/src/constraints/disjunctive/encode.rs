//! Tasks that do not overlap, by a Boolean for the order of each pair, or else by a timetable.

use super::explain::EdgeFinding;
use crate::constraints::cumulative::explain::{Task, Timetable};
use crate::constraints::linear::encode::{Form, Relation};
use crate::learning::encode::{Encoder, MOST_ITEMS, pairs};
use crate::learning::literal::{FALSE, Literal, TRUE, View};
use crate::learning::propagators::Priority;

/// Up to so many tasks that cannot run together get a Boolean for the order of each pair.
pub(crate) const MOST_ORDERED: usize = 100;

impl Encoder<'_> {
    pub(crate) fn disjunctive(&mut self, starts: &[View], durations: &[View], is_strict: bool) {
        durations.iter().for_each(|view| self.all.require(view.at_least(0)));
        let tasks: Vec<_> = starts.iter().copied().zip(durations.iter().copied()).collect();
        let all_last = durations.iter().all(|&duration| self.range(duration).0 > 0);
        if tasks.len() > MOST_ORDERED && (all_last || !is_strict) {
            let one = View::constant(1);
            let tasks =
                tasks.iter().map(|&(start, duration)| Task { start, duration, demand: one });
            self.all.post(Timetable::new(tasks.collect(), one, &self.all.trail));
        } else {
            self.is_unfit |= tasks.len() > 4 * MOST_ITEMS;
            for (a, b) in pairs(&tasks).take(if self.is_unfit { 0 } else { usize::MAX }) {
                let excuses = [a.1, b.1].map(|it| if is_strict { FALSE } else { it.at_most(0) });
                self.apart(a, b, excuses);
            }
        }
        if (3..=MOST_ITEMS).contains(&tasks.len()) {
            self.all.post(EdgeFinding::new(tasks, Priority::Redundant));
        }
    }

    /// One task ends before the other starts, unless one of the excuses holds.
    fn apart(&mut self, a: (View, View), b: (View, View), excuses: [Literal; 2]) {
        let overlap =
            |a: (View, View), b: (View, View)| Form::of([(1, a.0), (1, a.1), (-1, b.0)], 0);
        let before = self.comparison(Relation::AtMostZero, overlap(a, b), true);
        self.choices.push(before.side());
        let is_sure = excuses.iter().all(|&excuse| self.all.trail.fails(excuse));
        let lasts = self.range(a.1).0 + self.range(b.1).0 > 0;
        if is_sure && lasts {
            // Both cannot hold, so one Boolean serves.
            return self.compare(!before, Relation::AtMostZero, overlap(b, a), true);
        }
        let after = self.comparison(Relation::AtMostZero, overlap(b, a), true);
        self.clause([before, after, excuses[0], excuses[1]]);
        self.clause([!before, !after, if lasts { FALSE } else { TRUE }]);
    }
}
