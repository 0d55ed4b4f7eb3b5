//! What one listing tells of all the solutions, in little memory: samples and tallies.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::solutions::Reader;
use crate::{Count, Draws, Outcome, Reason, Reservation, Run};

/// The fewest solutions in a block.
const BLOCK: usize = 256;

/// Solutions come in blocks. After each, every sample draws a rank among all so far, and changes if that is in it.
pub(crate) fn sample<S: Clone>(
    samples: usize,
    seed: u64,
    run: &Run,
    list: impl FnOnce(Reader<S>) -> Outcome<()>,
) -> Outcome<Vec<S>> {
    let _memory = run.reserve(samples.saturating_mul(2 * size_of::<S>() + 128))?;
    let (mut drawn, mut block, mut draws, mut seen) = (Vec::new(), Vec::new(), Draws::new(seed), 0);
    let mut redraw = |block: &mut Vec<S>| {
        seen += block.len();
        for at in (0..samples).take_while(|_| !block.is_empty()) {
            match block.get(draws.index(seen)).cloned() {
                Some(new) if at == drawn.len() => drawn.push(new),
                Some(new) => drawn[at] = new,
                None => {}
            }
        }
        block.clear();
    };
    list(&mut |solution| {
        block.push(solution);
        if block.len() >= samples.max(BLOCK) {
            redraw(&mut block);
        }
        ControlFlow::Continue(())
    })?;
    redraw(&mut block);
    Ok(drawn)
}

/// How many solutions have each of their `keys`.
pub(crate) fn tally<S, K: Ord, I: IntoIterator<Item = K>>(
    mut keys: impl FnMut(S) -> I,
    run: &Run,
    list: impl FnOnce(Reader<S>) -> Outcome<()>,
) -> Outcome<BTreeMap<K, Count>> {
    let (mut counts, mut memory) = (BTreeMap::<K, u64>::new(), Reservation::empty(run));
    let mut fits = Ok::<_, Reason>(());
    list(&mut |solution| {
        keys(solution).into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
        let bytes = 2 * counts.len() * size_of::<(K, Count)>();
        if bytes > memory.bytes() {
            fits = memory.resize(bytes);
        }
        if fits.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    fits?;
    Ok(counts.into_iter().map(|(key, count)| (key, count.into())).collect())
}
