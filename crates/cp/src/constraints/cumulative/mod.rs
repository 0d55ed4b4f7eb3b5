//! A cumulative resource, by time-tabling: the parts that tasks run in wherever they start add up to a
//! profile, and no task goes where it would lift that above the capacity.

mod encode;
pub(crate) mod explain;

use super::prelude::*;

impl Model {
    /// Whether tasks, each a start, a duration and a demand, at no time demand more than `capacity`. A
    /// task is over at its start plus its duration. No duration, demand or capacity may be negative.
    pub fn cumulative(&mut self, tasks: &[(Expr, Expr, Expr)], capacity: Expr) -> Expr {
        let (starts, durations) = (tasks.iter().map(|it| it.0), tasks.iter().map(|it| it.1));
        let arguments = starts.chain(durations).chain(tasks.iter().map(|it| it.2));
        self.global(Cumulative, &arguments.chain([capacity]).collect::<Vec<_>>())
    }
}

/// Starts, durations and demands, and last a capacity.
#[derive(Debug)]
struct Cumulative;

impl Definition for Cumulative {
    fn kind(&self) -> Kind {
        Kind::Cumulative
    }

    fn holds(&self, of: &[i128]) -> bool {
        let tasks = of.len() / 3;
        let changes = (0..tasks).flat_map(|at| {
            let (start, duration, demand) = (of[at], of[tasks + at], of[2 * tasks + at]);
            [(start, demand), (start + duration, -demand)]
        });
        // At each time, what ends comes before what starts.
        let mut changes: Vec<_> = changes.collect();
        changes.sort_unstable();
        let mut load = 0;
        of[tasks..].iter().all(|&value| value >= 0)
            && changes.iter().all(|&(_, change)| {
                load += change;
                load <= of[3 * tasks]
            })
    }

    fn work(&self, items: usize) -> usize {
        12 * items
    }

    fn filter(&self, posted: &Posted, store: &mut Store, scratch: &mut Scratch) -> Propagated {
        let items = &posted.items[..];
        let capacity = &items[items.len() - 1];
        items[items.len() / 3..].iter().try_for_each(|item| item.restrict(store, (0, FAR)))?;
        let (all, profile) = (&mut scratch.space.tasks, &mut scratch.space.times);
        all.clear();
        profile.clear();
        for (number, [start, duration, demand]) in tasks(items).enumerate() {
            let (earliest, latest) = start.bounds(store);
            let (duration, demand) = (duration.min(store), demand.min(store));
            all.push(Task { number, earliest, latest, duration, demand });
            if demand > 0 && latest < earliest + duration {
                profile.extend([(latest, demand), (earliest + duration, -demand)]);
            }
        }
        accumulate(profile);
        capacity.restrict(store, (profile.iter().map(|step| step.1).fold(0, i128::max), FAR))?;

        for (number, [start, duration, demand]) in tasks(items).enumerate() {
            let (task, most) = (scratch.space.tasks[number], capacity.max(store));
            if task.demand > most {
                duration.assign(store, 0)?;
            } else if task.duration > 0 {
                capacity.restrict(store, (task.demand, FAR))?;
                demand.restrict(store, (0, most))?;
            }
            if task.demand > most || [start, duration, demand].iter().all(|it| it.is_fixed(store)) {
                continue;
            }
            let (profile, end) = (&scratch.space.times, task.latest + duration.max(store));
            let first = profile.partition_point(|step| step.0 <= task.earliest).saturating_sub(1);
            let steps =
                &profile[first..profile.len().min(profile.partition_point(|it| it.0 < end) + 1)];
            let is_own = |from: i128| task.latest <= from && from < task.earliest + task.duration;
            // The second pass is for the greatest start of a wide variable.
            let backward = steps.windows(2).rev().filter(|_| task.earliest < task.latest);
            for step in steps.windows(2).chain(backward) {
                let ((from, height), until) = (step[0], step[1].0);
                if task.demand > 0 && is_own(from) {
                    demand.restrict(store, (0, most - height + task.demand))?;
                } else if height + task.demand > most {
                    if task.duration > 0 {
                        start.remove_range(store, (from - task.duration + 1, until - 1))?;
                    }
                    if task.latest < until {
                        duration.restrict(store, (0, (from - task.earliest).max(0)))?;
                    }
                }
            }
            scratch.tick(2 * steps.len())?;
        }
        Ok(Status::Stable)
    }

    /// The profile of the tasks that are wholly fixed, where the others may run, and what is fixed of those.
    fn residue(&self, posted: &Posted, store: &Store, key: &mut Vec<u64>) {
        let items = &posted.items[..];
        let is_fixed = |task: &[&Item; 3]| task.iter().all(|item| item.is_fixed(store));
        let open = tasks(items).filter(|task| !is_fixed(task));
        fixed_values(open.clone().flatten().chain(items.last()), store, key);
        let fixed = tasks(items).filter(is_fixed).map(|task| task.map(|item| item.min(store)));
        profile_within(fixed, open.map(|[start, duration, _]| (start, duration)), store, key);
    }

    fn encode(&self, arguments: &[NodeId], encoder: &mut Encoder) {
        let of = encoder.views_of(arguments);
        encoder.cumulative(&of);
    }
}

/// A task at its least duration and demand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub(super) number: usize,
    /// Of its start.
    pub(super) earliest: i128,
    pub(super) latest: i128,
    pub(super) duration: i128,
    pub(super) demand: i128,
}

/// The start, the duration and the demand of each task.
fn tasks(items: &[Item]) -> impl Iterator<Item = [&Item; 3]> + Clone {
    let count = items.len() / 3;
    (0..count).map(move |at| [0, 1, 2].map(|part| &items[part * count + at]))
}

/// Turns changes of the load into the times from which it has a new height.
fn accumulate(changes: &mut Vec<(i128, i128)>) {
    changes.sort_unstable_by_key(|change| change.0);
    changes.dedup_by(|next, change| {
        next.1 += change.1;
        change.1 = if next.0 == change.0 { next.1 } else { change.1 };
        next.0 == change.0
    });
}

/// Appends the profile of `fixed` tasks, over the time that some `open` start and duration may cover.
pub(super) fn profile_within<'a>(
    fixed: impl Iterator<Item = [i128; 3]>,
    open: impl Iterator<Item = (&'a Item, &'a Item)>,
    store: &Store,
    key: &mut Vec<u64>,
) {
    let (first, last) = open.fold((FAR, -FAR), |(first, last), (start, duration)| {
        (first.min(start.min(store)), last.max(start.max(store) + duration.max(store)))
    });
    let mut profile = Vec::new();
    for [start, duration, demand] in fixed {
        let (from, until) = (start.max(first), last.min(start + duration));
        if from < until && demand > 0 {
            profile.extend([(from, demand), (until, -demand)]);
        }
    }
    accumulate(&mut profile);
    profile.dedup_by_key(|step| step.1);
    // A height fits in 63 bits, and a time in 65.
    let words =
        |&(time, height): &(i128, i128)| [time as u64, (height << 1 | time >> 64 & 1) as u64];
    key.extend(profile.iter().flat_map(words));
}
