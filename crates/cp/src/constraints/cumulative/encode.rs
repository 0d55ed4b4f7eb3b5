//! A resource as a timetable, with the tasks that cannot run together kept apart.

use super::explain::{Task, Timetable};
use crate::constraints::disjunctive::encode::MOST_ORDERED;
use crate::learning::encode::Encoder;
use crate::learning::literal::View;

impl Encoder<'_> {
    /// `of` has the starts, the durations, the demands and the capacity.
    pub(super) fn cumulative(&mut self, of: &[View]) {
        let (count, capacity) = (of.len() / 3, of[of.len() - 1]);
        of[count..].iter().for_each(|view| self.all.require(view.at_least(0)));
        let task =
            |at| Task { start: of[at], duration: of[count + at], demand: of[2 * count + at] };
        let mut tasks: Vec<_> = (0..count).map(task).collect();
        tasks.retain(|task| self.range(task.duration).1 > 0 && self.range(task.demand).1 > 0);
        for task in &tasks {
            self.at_most(task.duration.at_least(1), task.demand, capacity);
        }

        // The tasks of greatest demand, of which no two fit together.
        let (room, demand) = (self.range(capacity).1, |task: &Task| self.range(task.demand).0);
        tasks.sort_by_key(|task| -demand(task));
        let clashes = tasks.windows(2).take_while(|it| demand(&it[0]) + demand(&it[1]) > room);
        let apart = &tasks[..tasks.len().min(clashes.count() + 1)];
        if apart.len() <= MOST_ORDERED {
            let (starts, durations): (Vec<_>, Vec<_>) =
                apart.iter().map(|task| (task.start, task.duration)).unzip();
            self.disjunctive(&starts, &durations, false);
            if apart.len() == tasks.len() {
                return;
            }
        }
        self.all.post(Timetable::new(tasks, capacity, &self.all.trail));
    }
}
