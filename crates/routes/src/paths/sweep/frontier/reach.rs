//! Under a bound on the length: the least that it takes to join up a pattern's ends.

use backtrail::{Reason, Reservation};
use backtrail_solver::StopCheck;
use backtrail_solver::word::{mix, positions as slots};

use super::steps::{Pattern, SLOTS, Step, Steps};
use crate::paths::sweep::plan::Part;

const FAR: u32 = u32::MAX;

/// For each step, the distances between the slots along the edges that are undecided after it.
pub(crate) struct Distances {
    width: usize,
    tables: Vec<u32>,
    _memory: Reservation,
}

impl Distances {
    /// Adds the hubs to an empty graph, last first.
    pub(crate) fn new(part: &Part, stop: &mut StopCheck) -> Result<Self, Reason> {
        let _memory = stop.run.reserve(part.seats.len() * size_of::<Step>())?;
        let mut steps = Vec::with_capacity(part.seats.len());
        for step in Steps::new(part).map_while(Result::ok) {
            stop.tick(SLOTS)?;
            steps.push(step);
        }
        let used = steps.iter().fold(1, |used, step| used | step.live);
        let width = SLOTS - used.leading_zeros() as usize;
        let memory = stop.run.reserve(steps.len() * width * width * size_of::<u32>())?;
        let (mut tables, mut now) =
            (vec![0; steps.len() * width * width], vec![FAR; width * width]);
        for (step, after) in steps.iter().zip(tables.chunks_exact_mut(width * width)).rev() {
            stop.tick(now.len())?;
            after.copy_from_slice(&now);
            for slot in slots(step.leaving) {
                for other in 0..width {
                    let distance = if other == slot { 0 } else { FAR };
                    (now[slot * width + other], now[other * width + slot]) = (distance, distance);
                }
            }
            let hub = step.hub.bit.trailing_zeros() as usize;
            for arm in &step.arms {
                // No route passes through an apex.
                let onward = if arm.to.bit & step.apexes == 0 { step.live } else { arm.to.bit };
                let via = arm.to.bit.trailing_zeros() as usize;
                for slot in slots(onward) {
                    let distance = arm.length.saturating_add(now[via * width + slot]);
                    now[hub * width + slot] = now[hub * width + slot].min(distance);
                }
            }
            for a in slots(step.live) {
                let to_a = now[hub * width + a];
                for b in slots(step.live) {
                    let distance = to_a.saturating_add(now[hub * width + b]);
                    now[a * width + b] = now[a * width + b].min(distance);
                }
            }
        }
        Ok(Self { width, tables, _memory: memory })
    }

    pub(super) fn after(&self, step: usize) -> Reach<'_> {
        let size = self.width * self.width;
        Reach { width: self.width, table: &self.tables[step * size..][..size] }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    width: usize,
    table: &'a [u32],
}

impl Reach<'_> {
    /// Whether the pattern's ends may yet be joined up within `longest`. `known` remembers the least
    /// that some sets of ends take; its length is a power of two, and it starts as zeros.
    #[inline]
    pub(super) fn allows(
        &self,
        pattern: Pattern,
        step: &Step,
        longest: u32,
        known: &mut [(u64, u64)],
    ) -> bool {
        // An apex that is still free ends any fragment at no cost.
        if step.apexes & !step.leaving & !pattern.full != 0 {
            return true;
        }
        let known = &mut known[mix(0, pattern.ends) as usize & (known.len() - 1)];
        if known.0 != pattern.ends {
            *known = (pattern.ends, self.least(pattern.ends));
        }
        u64::from(pattern.length) + known.1 <= u64::from(longest)
    }

    fn between(&self, a: usize, b: usize) -> u64 {
        self.table[a * self.width + b].into()
    }

    /// Goemans and Williamson's lower bound on a matching. Moats grow round each cluster with an odd
    /// number of ends, and clusters merge when their moats meet. Any pairing crosses every moat.
    fn least(&self, ends: u64) -> u64 {
        const SCALE: u64 = 64;
        let (mut radii, mut clusters) = ([0; SLOTS], [0; SLOTS]);
        slots(ends).for_each(|end| clusters[end] = 1u64 << end);
        let (mut odd, mut odd_clusters, mut total) = (ends, u64::from(ends.count_ones()), 0);
        while odd != 0 {
            let mut first = (u64::MAX, 0, 0);
            for a in slots(odd) {
                for b in slots(ends & !clusters[a]) {
                    let gap = (SCALE * self.between(a, b)).saturating_sub(radii[a] + radii[b]);
                    let growth = gap >> (odd >> b & 1);
                    if growth < first.0 {
                        first = (growth, a, b);
                    }
                }
            }
            let (growth, a, b) = first;
            total += growth * odd_clusters;
            slots(odd).for_each(|end| radii[end] += growth);
            let merged = clusters[a] | clusters[b];
            slots(merged).for_each(|end| clusters[end] = merged);
            if odd >> b & 1 == 1 {
                (odd, odd_clusters) = (odd & !merged, odd_clusters - 2);
            } else {
                odd |= merged;
            }
        }
        total.div_ceil(SCALE)
    }
}
