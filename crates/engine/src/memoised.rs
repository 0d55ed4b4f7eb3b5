//! Counting each distinct subproblem once, for a problem that can name its subproblems.

use crate::tuned::Kernel;
use crate::walk::grow;
use crate::{Count, Memo, Meter, Problem, Reservation};

/// A problem in which different moves lead to the same subproblem.
///
/// Run it with [`Search::count_memoised`](crate::Search::count_memoised).
pub trait Keyed: Problem {
    /// Appends words that determine how many solutions lie at and below the current node: two nodes
    /// with equal keys must have equal counts. Append nothing to keep a node out of the table.
    fn key(&self, key: &mut Vec<u64>);
}

pub(crate) struct Memoised(pub(crate) Memo);

struct Frame<P: Problem> {
    rest: <P::Moves as IntoIterator>::IntoIter,
    count: Count,
    /// Where this node's key starts in the stack of keys.
    key: usize,
}

impl<P: Keyed> Kernel<P> for Memoised {
    fn count(&mut self, problem: &mut P, meter: &mut Meter) -> Count {
        let mut memory = Reservation::empty(meter.run());
        let (mut keys, mut key) = (Vec::new(), Vec::new());
        let mut open = |problem: &mut P, keys: &mut Vec<u64>| -> Result<Frame<P>, Count> {
            key.clear();
            problem.key(&mut key);
            if !key.is_empty()
                && let Some(count) = self.0.get(&key)
            {
                return Err(count);
            }
            let count = u64::from(problem.is_solution()).into();
            let frame = Frame { rest: problem.moves().into_iter(), count, key: keys.len() };
            keys.extend_from_slice(&key);
            Ok(frame)
        };

        let mut stack: Vec<(Frame<P>, P::Move)> = Vec::new();
        let mut frame = match open(problem, &mut keys) {
            Ok(frame) => frame,
            Err(known) => return known,
        };
        loop {
            let next = if meter.is_interrupted() { None } else { frame.rest.next() };
            if let Some(m) = next {
                if !problem.make(m) {
                    let _ = meter.refuse();
                    continue;
                }
                if stack.len() == stack.capacity() {
                    stack = grow(stack, &mut memory, meter);
                }
                let _ = meter.tick(1);
                match open(problem, &mut keys) {
                    Ok(child) => stack.push((std::mem::replace(&mut frame, child), m)),
                    Err(known) => {
                        frame.count += known;
                        problem.undo(m);
                    }
                }
                continue;
            }
            let finished = !meter.is_interrupted() && !meter.run().is_abandoned();
            if finished && keys.len() > frame.key {
                self.0.insert(&keys[frame.key..], &frame.count);
            }
            keys.truncate(frame.key);
            let Some((mut parent, m)) = stack.pop() else { return frame.count };
            problem.undo(m);
            parent.count += frame.count;
            frame = parent;
        }
    }
}
