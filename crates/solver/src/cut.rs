//! Cutting a problem into shards by what the user declared, so that any solver makes the same ones.
//!
//! Write a solution as the values of the declared variables, in their order and in 64 bits each. Its
//! shard is a hash of the first `depth` bits. A solver only chooses the depth, which every shard
//! records, and finds the prefixes that may lead to a solution.

use std::collections::BTreeMap;

use backtrail::{Decision, Outcome, Run, Shard};
use fastrand::Rng;

use super::variables::Variable;
use crate::word::mix;

const PREFIXES_PER_SHARD: u64 = 1024;
const MOST_PREFIXES: u64 = 1 << 23;
/// How many decisions the probes that choose a depth may try, and how many probes there are at most.
const PROBING: u64 = 1 << 16;
const MOST_PROBES: u32 = 1024;
/// A depth is given up if it takes more decisions than this for each prefix that was wanted.
const PATIENCE: u64 = 64;

/// A solver that can decide the declared variables one by one.
pub trait Declared {
    /// The variable at this place in the order, and bounds on it; `None` past the last.
    fn variable(&self, place: usize) -> Option<(Variable, (i64, i64))>;

    /// Makes a decision, or returns `false` if that is seen to leave no solution.
    fn push(&mut self, decision: Decision) -> bool;

    fn pop(&mut self);
}

/// One shard: the prefixes that are dealt to it.
#[derive(Debug)]
pub struct Cut {
    pub depth: u64,
    pub cases: Vec<Vec<Decision>>,
}

impl Cut {
    /// Without a `depth`, it takes about the least that has a thousand prefixes for each shard.
    pub fn new(
        solver: &mut impl Declared,
        shard: Shard,
        depth: Option<u64>,
        run: &Run,
    ) -> Outcome<Self> {
        Self::with_prefixes(PREFIXES_PER_SHARD, solver, shard, depth, run)
    }

    /// The same with so many for each shard, for a method that loses much by each.
    pub fn with_prefixes(
        per_shard: u64,
        solver: &mut impl Declared,
        shard: Shard,
        depth: Option<u64>,
        run: &Run,
    ) -> Outcome<Self> {
        let wanted = (u64::from(shard.count()) * per_shard).min(MOST_PREFIXES);
        let (mut depths, most) = match depth {
            Some(depth) => (vec![depth], u64::MAX),
            None if shard.count() == 1 => (Vec::new(), 0),
            None => (promising_depths(solver, wanted, run)?, PATIENCE * wanted),
        };
        loop {
            // Depth 0 takes no decision, so it never fails.
            let depth = depths.pop().unwrap_or(0);
            if let Some(cases) = deal(solver, (shard, depth), most, run)? {
                return Ok(Self { depth, cases });
            }
        }
    }
}

/// The first bit that is still open, and the two halves of its variable.
struct Split {
    /// How many bits come before it.
    bits: u64,
    halves: [Decision; 2],
}

/// Moves `place` on to the first open variable, adding the fixed ones that lie within `depth` to
/// `hash`. `None` means that all within `depth` are fixed.
fn split(solver: &impl Declared, depth: u64, (place, hash): &mut (usize, u64)) -> Option<Split> {
    loop {
        let before = 64 * *place as u64;
        let (variable, (low, high)) = solver.variable(*place).filter(|_| before < depth)?;
        let (wanted, shared) = ((depth - before).min(64) as u32, (low ^ high).leading_zeros());
        if shared < wanted {
            let upper = if shared == 0 { 0 } else { high >> (63 - shared) << (63 - shared) };
            let halves = [variable.within(low, upper - 1), variable.within(upper, high)];
            return Some(Split { bits: before + u64::from(shared), halves });
        }
        (*place, *hash) = (*place + 1, mix(*hash, (low >> (64 - wanted)) as u64));
    }
}

/// Depths with ever more prefixes, by Knuth's estimate, up to about as many as are `wanted`.
fn promising_depths(solver: &mut impl Declared, wanted: u64, run: &Run) -> Outcome<Vec<u64>> {
    // How the sum of the probes' weights changes with the depth.
    let mut changes = BTreeMap::<u64, f64>::new();
    let (mut rng, mut probes, mut tried) = (Rng::with_seed(0), 0, 0);
    while probes < MOST_PROBES && tried < PROBING {
        let (mut at, mut weight, mut made) = ((0, 0), 1.0, 0);
        while weight > 0.0
            && weight < (64 * wanted) as f64
            && tried < 2 * PROBING
            && let Some(Split { bits, halves }) = split(solver, u64::MAX, &mut at)
        {
            run.check()?;
            let fits = |&half: &Decision| solver.push(half).then(|| solver.pop()).is_some();
            let open: Vec<_> = halves.into_iter().filter(fits).collect();
            *changes.entry(bits + 1).or_default() += weight * (open.len() as f64 - 1.0);
            (weight, tried) = (weight * open.len() as f64, tried + 2);
            if !open.is_empty() {
                made += u32::from(solver.push(open[rng.u32(..open.len() as u32) as usize]));
            }
        }
        (0..made).for_each(|_| solver.pop());
        probes += 1;
    }
    // One depth for each eightfold of prefixes, the last of which may fall short of it.
    let (mut depths, mut sum, mut widest, mut next) = (vec![0], f64::from(probes), 1.0, 8.0);
    for (depth, change) in changes {
        sum += change;
        let prefixes = sum / f64::from(probes);
        if prefixes > widest && widest < wanted as f64 {
            if widest < next {
                depths.pop();
            } else {
                next = 8.0 * widest;
            }
            depths.push(depth);
            widest = prefixes;
        }
    }
    Ok(depths)
}

/// The decisions of each prefix of the shard; `None` if it takes over `most` to find them.
fn deal(
    solver: &mut impl Declared,
    (shard, depth): (Shard, u64),
    most: u64,
    run: &Run,
) -> Outcome<Option<Vec<Vec<Decision>>>> {
    // The decisions made, and those still to try, each with how many it comes after and where.
    let (mut made, mut open, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    let (mut reached, mut tried) = (Some((0, 0)), 0);
    while tried <= most {
        if let Some(mut at) = reached {
            match split(solver, depth, &mut at) {
                Some(split) => open.extend([1, 0].map(|half| (split.halves[half], made.len(), at))),
                None if mix(at.1, 0) % u64::from(shard.count()) + 1 == u64::from(shard.index()) => {
                    cases.push(without_implied(&made));
                }
                None => {}
            }
        }
        let Some((decision, after, at)) = open.pop() else { break };
        made.drain(after..).for_each(|_| solver.pop());
        run.check()?;
        reached = solver.push(decision).then_some(at);
        made.extend(reached.map(|_| decision));
        tried += 1;
    }
    made.iter().for_each(|_| solver.pop());
    run.check()?;
    Ok((tried <= most).then_some(cases))
}

/// Of the decisions that halve one variable again and again, the last says it all.
fn without_implied(made: &[Decision]) -> Vec<Decision> {
    made.chunk_by(|a, b| a.variable == b.variable)
        .map(|halvings| halvings[halvings.len() - 1])
        .collect()
}
