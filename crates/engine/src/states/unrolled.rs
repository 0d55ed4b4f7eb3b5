//! Small cycles, written out, so that the dynamic programs apply.
//!
//! A route that leaves a strong component never comes back. So where it may go depends only on its last state and on
//! which states of that component it has visited. With a copy of the state for each such set, there is no cycle.

use foldhash::HashMap;

use super::Cost;
use super::expansion::Move;
use super::shape::Shape;
use crate::{Reason, Reservation, Run, StopCheck, StrongComponents};

/// The most moves that the copies of one component may have.
const MOVES: u32 = 1 << 17;
const COPY_BYTES: usize = 96;

/// A shape with the same routes, and the state that each of its own is a copy of.
type Unrolled<C> = (Shape<C>, Vec<u32>);

/// `None` if it would be too large.
pub(super) fn unrolled<C: Cost>(
    shape: &Shape<C>,
    run: &Run,
) -> Result<Option<Unrolled<C>>, Reason> {
    let (mut stop, mut memory) = (StopCheck::new(run), Reservation::empty(run));
    let _components = run.reserve(40 * shape.len())?;
    let successors = |it| &shape.ends[shape.moves(it)];
    let parts = StrongComponents::new((shape.len(), successors), [0].into_iter(), &mut stop)?;
    if parts.largest() > 64 {
        return Ok(None);
    }
    let (mut bits, mut spent) = (vec![0u64; shape.len()], vec![0; parts.iter().count()]);
    for (bit, &state) in parts.iter().flat_map(|members| members.iter().enumerate()) {
        bits[state as usize] = 1 << bit;
    }
    let (mut copies, mut numbers) = (vec![(0, bits[0])], HashMap::default());
    let (mut unrolled, mut from) = (Shape::new(shape.has_costs(), run), 0);
    while let Some(&(state, visited)) = copies.get(from as usize) {
        let part = parts.component[state as usize];
        for at in shape.moves(state) {
            stop.tick(16)?;
            let next = shape.ends[at];
            let visited = if parts.component[next as usize] == part { visited } else { 0 };
            if visited & bits[next as usize] == 0 {
                let to = *numbers.entry((next, visited | bits[next as usize])).or_insert_with_key(
                    |&new| {
                        copies.push(new);
                        copies.len() as u32 - 1
                    },
                );
                unrolled.add(Move { from, to, is_new: false, cost: shape.cost_at(at) })?;
                spent[part as usize] += u32::from(visited != 0);
            }
        }
        let bytes = COPY_BYTES * copies.len() + 4 * unrolled.ends.len();
        if spent[part as usize] > MOVES || !run.account().allows(bytes, 4) {
            return Ok(None);
        }
        memory.hold(bytes)?;
        from += 1;
    }
    let goals = copies.iter().map(|it| shape.goals[it.0 as usize]).collect();
    Ok(Some((unrolled.finished(goals)?, copies.into_iter().map(|it| it.0).collect())))
}
