//! The sweep as levels: the same patterns and transitions, with the arcs kept and nothing counted.
//!
//! State 0 of each level stands for the cycles that have closed.

use std::sync::Arc;

use backtrail::{Meter, Reason, Run};
use backtrail_circuit::levels::{Arcs, Bundle, Level, Levels, Next};
use backtrail_solver::StopCheck;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::moves::Move;
use super::reach::Distances;
use super::scratch::Scratch;
use super::shapes::{Catalogue, Shape, Shapes};
use super::steps::{Pattern, Step, Steps};
use super::transitions::{Source, TransitionContext, Transitions};
use crate::paths::sweep::plan::Part;

const NONE: u32 = u32::MAX;

struct Schedule {
    steps: Vec<Step>,
    longest: u32,
    distances: Option<Distances>,
    labels: Vec<Vec<u32>>,
}

struct Patterns {
    schedule: Arc<Schedule>,
    steps_done: usize,
    /// Each with its shape and its first state.
    blocks: Vec<(Pattern, u32, u32)>,
    shapes: Shapes,
}

/// The cycles of a part, up to a length; `None` if it is too wide. In place of its ways, each edge has
/// its place in `labels`. Place 1 has no label.
pub(crate) fn levels(
    part: &Part,
    longest: u32,
    labels: Vec<Vec<u32>>,
    run: &Run,
) -> Result<Option<Levels>, Reason> {
    let steps = Steps::new(part);
    let tied = steps.live();
    let Ok(steps) = steps.collect() else { return Ok(None) };
    let distances =
        (longest > 0).then(|| Distances::new(part, &mut StopCheck::new(run))).transpose()?;
    let only = Shape { ends: tied.count_ones(), matings: [u64::from(tied != 0)].into() };
    let catalogue = Catalogue::new(run);
    let shape = catalogue.file(0, |_| false, || only)?;
    Ok(Some(Arc::new(Patterns {
        schedule: Arc::new(Schedule { steps, longest, distances, labels }),
        steps_done: 0,
        blocks: vec![(Pattern { ends: tied, ..Pattern::default() }, shape, 0)],
        shapes: catalogue.close(),
    })))
}

impl Level for Patterns {
    fn next(&self, run: &Run) -> Next {
        let Schedule { steps, longest, distances, labels } = &*self.schedule;
        let Some(step) = steps.get(self.steps_done) else { return Ok(None) };
        let (stop, scratch) = (&mut StopCheck::new(run), &mut Scratch::new(run));
        let mut choices = IndexSet::<_, FixedState>::from_iter([[1, 1]]);
        // The first level has no state for closed cycles.
        let mut closing = Vec::from_iter((self.steps_done > 0).then_some((0, 0)));
        // The new patterns, each with its last arrival, which names the one before it.
        let mut targets =
            IndexMap::with_capacity_and_hasher(self.blocks.len(), FixedState::default());
        let _memory = run.reserve(96 * self.blocks.len())?;
        let mut arrivals = Vec::new();
        for &(pattern, shape, from) in &self.blocks {
            stop.tick(step.arms.len())?;
            scratch.make_room(&mut arrivals, step.arms.len() * step.arms.len() + 1)?;
            step.moves(pattern, *longest, |made, edges| {
                let choice = choices.insert_full(edges).0 as u32;
                let Move::Onward(pattern, link) = made else { return closing.push((from, choice)) };
                let last = targets.entry(pattern).or_insert(NONE);
                let previous = std::mem::replace(last, arrivals.len() as u32);
                arrivals.push((Source::new(shape, link), from, choice, previous));
            });
        }

        let (catalogue, mut transitions) = (Catalogue::new(run), Transitions::keeping());
        let context = TransitionContext { old: &self.shapes, new: &catalogue };
        let reach = distances.as_ref().map(|distances| distances.after(self.steps_done));
        let mut reaches = vec![(0, 0); if reach.is_some() { 1 << 10 } else { 0 }];
        let (mut arcs, mut meter) = (Arcs { states: 1, ..Arcs::default() }, Meter::new(run));
        let (mut blocks, mut sorted) = (Vec::with_capacity(targets.len()), Vec::new());
        scratch.make_room(&mut arcs.bundles, arrivals.len() + closing.len())?;
        for (pattern, last) in targets {
            if reach.is_some_and(|reach| !reach.allows(pattern, step, *longest, &mut reaches)) {
                continue;
            }
            sorted.clear();
            let mut at = last;
            while let Some(&arrival) = arrivals.get(at as usize) {
                sorted.push(arrival);
                at = arrival.3;
            }
            sorted.sort_unstable();
            let (sources, ends) = (sorted.iter().map(|it| it.0), pattern.ends.count_ones());
            let transition = transitions.get(sources, ends, &context, scratch, stop)?;
            let to = u32::try_from(arcs.states).map_err(|_| scratch.exhausted())?;
            if transition.states > 0 {
                let lines = sorted.iter().zip(transitions.places(transition));
                arcs.bundles.extend(lines.map(|(it, pairs)| Bundle {
                    from: it.1,
                    to,
                    pairs,
                    choice: it.2,
                }));
                blocks.push((pattern, transition.shape, to));
                arcs.states += transition.states as usize;
            }
            if !meter.tick(transition.states) {
                run.check()?;
            }
        }
        arcs.pairs = transitions.into_transfers();
        closing.into_iter().for_each(|(from, choice)| arcs.add(choice, [[from, 0]]));
        arcs.pairs.shrink_to_fit();
        let edges = |two: [u32; 2]| two.map(|place| &labels[place as usize][..]).concat();
        arcs.choices = choices.into_iter().map(edges).collect();
        let (schedule, shapes) = (self.schedule.clone(), catalogue.close());
        Ok(Some((
            Arc::new(Self { schedule, steps_done: self.steps_done + 1, blocks, shapes }),
            arcs.into(),
        )))
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.blocks) + self.shapes.bytes()
    }
}
