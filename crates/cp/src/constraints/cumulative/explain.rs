//! A resource that tasks share: the timetable of their compulsory parts, explained at single points of
//! time (Schutt, Feydy, Stuckey and Wallace, 2011).

use crate::learning::literal::{Literal, View};
use crate::learning::propagators::{Propagator, Wake};
use crate::learning::trail::{Implied, Trail};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub start: View,
    pub duration: View,
    pub demand: View,
}

/// What was known of a task when the timetable was made.
#[derive(Clone, Copy, Debug)]
struct Known {
    earliest: i64,
    latest: i64,
    duration: i64,
    demand: i64,
}

impl Known {
    fn covers(&self, time: i64) -> bool {
        self.latest <= time && time < self.earliest + self.duration
    }
}

pub(crate) struct Timetable {
    /// The greatest demand first, so that explanations have few tasks.
    tasks: Vec<Task>,
    capacity: View,
    known: Vec<Known>,
    changes: Vec<(i64, i64)>,
    /// Each stretch of time with a compulsory demand: its start, its end and that demand.
    timetable: Vec<(i64, i64, i64)>,
    premises: Vec<Literal>,
}

impl Timetable {
    pub(crate) fn new(mut tasks: Vec<Task>, capacity: View, trail: &Trail) -> Self {
        tasks.sort_by_key(|task| -trail.upper(task.demand));
        let (known, changes, timetable, premises) = Default::default();
        Self { tasks, capacity, known, changes, timetable, premises }
    }

    fn tabulate(&mut self, trail: &Trail) {
        self.known.clear();
        self.changes.clear();
        self.timetable.clear();
        for task in &self.tasks {
            let (earliest, latest) = trail.range(task.start);
            let (duration, demand) = (trail.lower(task.duration), trail.lower(task.demand));
            self.known.push(Known { earliest, latest, duration, demand });
            if latest < earliest + duration && demand > 0 {
                self.changes.extend([(latest, demand), (earliest + duration, -demand)]);
            }
        }
        self.changes.sort_unstable_by_key(|change| change.0);
        let mut height = 0;
        for pair in self.changes.windows(2) {
            height += pair[0].1;
            if pair[0].0 < pair[1].0 && height > 0 {
                self.timetable.push((pair[0].0, pair[1].0, height));
            }
        }
    }

    /// Makes the premises say that tasks other than `own` take over `room` all through `from..=to`.
    /// Returns what they take.
    fn explain_load(&mut self, (from, to): (i64, i64), own: usize, room: i64) -> i64 {
        self.premises.clear();
        let mut load = 0;
        for (at, (task, known)) in self.tasks.iter().zip(&self.known).enumerate() {
            if load > room {
                break;
            } else if at != own && known.covers(from) && known.demand > 0 {
                load += known.demand;
                self.premises.extend([
                    task.start.at_most(from),
                    task.start.at_least(to + 1 - known.duration),
                    task.duration.at_least(known.duration),
                    task.demand.at_least(known.demand),
                ]);
            }
        }
        load
    }

    /// Implies `moved`, which keeps a task from the times `span`; `near` is its bound on that side.
    fn push(
        &mut self,
        own: usize,
        span: (i64, i64),
        [near, moved]: [Literal; 2],
        trail: &mut Trail,
    ) -> Implied {
        let (task, Known { duration, demand, .. }) = (self.tasks[own], self.known[own]);
        let load = self.explain_load(span, own, trail.upper(self.capacity) - demand);
        trail.work += self.tasks.len() as u64;
        self.premises.extend([
            near,
            task.duration.at_least(duration),
            task.demand.at_least(demand),
            self.capacity.at_most(load + demand - 1),
        ]);
        trail.imply(moved, self.premises.iter().copied())
    }

    fn fit(&mut self, own: usize, capacity: i64, trail: &mut Trail) -> Implied {
        let (start, known) = (self.tasks[own].start, self.known[own]);
        let Known { mut earliest, mut latest, duration, demand } = known;
        let is_full =
            |(from, _, height): (i64, i64, i64)| height + demand > capacity && !known.covers(from);
        let mut at = self.timetable.partition_point(|stretch| stretch.1 <= earliest);
        while let Some(&stretch) = self.timetable.get(at).filter(|it| it.0 < earliest + duration) {
            trail.work += 1;
            if is_full(stretch) {
                // One point if that is enough, and otherwise the rest of the stretch.
                let first = stretch.1.min(earliest + duration) - 1;
                let last = (stretch.1 - 1).min(first.max(latest));
                let bounds = [start.at_least(first + 1 - duration), start.at_least(last + 1)];
                self.push(own, (first, last), bounds, trail)?;
                earliest = stretch.1;
            }
            at += 1;
        }
        let mut at = self.timetable.partition_point(|stretch| stretch.0 < latest + duration);
        while let Some(&stretch) = self.timetable[..at].last().filter(|it| it.1 > latest) {
            trail.work += 1;
            if is_full(stretch) {
                let last = stretch.0.max(latest);
                let bounds = [start.at_most(last), start.at_most(stretch.0 - duration)];
                self.push(own, (stretch.0, last), bounds, trail)?;
                latest = stretch.0 - duration;
            }
            at -= 1;
        }
        Ok(())
    }
}

impl Propagator for Timetable {
    fn wakes(&self) -> Vec<Wake> {
        let each =
            |it: &Task| [Wake::Bounds(it.start), Wake::Lower(it.duration), Wake::Lower(it.demand)];
        self.tasks.iter().flat_map(each).chain([Wake::Lower(-self.capacity)]).collect()
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        self.tabulate(trail);
        trail.work += (4 * self.tasks.len() + 6 * self.changes.len()) as u64;
        let Some(&(from, to, peak)) = self.timetable.iter().max_by_key(|stretch| stretch.2) else {
            return Ok(());
        };
        let (least, capacity) = trail.range(self.capacity);
        if peak > least {
            let middle = from + (to - from) / 2;
            let load = self.explain_load((middle, middle), usize::MAX, capacity);
            let needed = self.capacity.at_least(load.min(capacity + 1));
            trail.imply(needed, self.premises.iter().copied())?;
        }
        for own in 0..self.tasks.len() {
            let Known { earliest, latest, duration, demand } = self.known[own];
            if earliest < latest && duration > 0 && peak + demand > capacity {
                self.fit(own, capacity, trail)?;
            }
        }
        Ok(())
    }
}
