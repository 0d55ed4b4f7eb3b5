//! The circuit of any search tree whose subproblems have keys.

use backtrail::{Count, Memo, Meter, Problem, Reason, Run};

use super::nodes::{Nodes, Part};

pub trait Recorded: Problem {
    /// Writes words that fix the labels of the solutions below this node, or none.
    fn key(&self, key: &mut Vec<u64>);

    /// The label of a move, if it has one.
    fn label(&mut self, m: Self::Move) -> Option<u32>;
}

struct Frame<P: Problem> {
    rest: <P::Moves as IntoIterator>::IntoIter,
    opened: usize,
    /// Where its key starts.
    key: usize,
}

/// `None` if it does not fit in memory. The problem is left at its root.
pub fn record<P: Recorded>(problem: &mut P, run: &Run) -> Result<Option<Nodes>, Reason> {
    let (memo, mut meter) = (Memo::with_limit(run, run.memory_limit() / 3), Meter::new(run));
    let (mut nodes, mut keys, mut key) = (Nodes::new(run), Vec::new(), Vec::new());
    let mut enter = |problem: &mut P, nodes: &mut Nodes, keys: &mut Vec<u64>| {
        key.clear();
        problem.key(&mut key);
        if let Some(known) = (!key.is_empty()).then(|| memo.get(&key)).flatten() {
            return Err(Part::of(known.to_u64().unwrap_or(0) as u32));
        }
        let (opened, start) = (nodes.open(), keys.len());
        keys.extend_from_slice(&key);
        nodes.hold_stack(8 * keys.capacity());
        if problem.is_solution() {
            nodes.add(None, [Part::UNIT; 2]);
        }
        Ok(Frame::<P> { rest: problem.moves().into_iter(), opened, key: start })
    };
    problem.attach(run.stop_handle());
    let Ok(mut frame) = enter(problem, &mut nodes, &mut keys) else { return Ok(None) };
    let mut ancestors = Vec::new();
    loop {
        let goes_on = !meter.is_interrupted() && !nodes.is_full();
        let (below, m, label) = if let Some(m) = frame.rest.next().filter(|_| goes_on) {
            let label = problem.label(m);
            if !problem.make(m) {
                let _ = meter.refuse();
                continue;
            }
            let _ = meter.tick(1);
            match enter(problem, &mut nodes, &mut keys) {
                Ok(child) => {
                    ancestors.push((std::mem::replace(&mut frame, child), m, label));
                    continue;
                }
                Err(known) => (known, m, label),
            }
        } else {
            let part = nodes.close(frame.opened);
            if keys.len() > frame.key {
                memo.insert(&keys[frame.key..], &Count::from(u64::from(part.node)));
                keys.truncate(frame.key);
            }
            let Some((parent, m, label)) = ancestors.pop() else {
                nodes.root = part;
                nodes.hold_stack(0);
                return run.check().map(|()| Some(nodes).filter(|nodes| !nodes.is_full()));
            };
            frame = parent;
            (part, m, label)
        };
        problem.undo(m);
        // A record that is to be thrown away adds up nothing on the way back.
        if goes_on && !below.is_empty() {
            nodes.add(label, [below, Part::UNIT]);
        }
    }
}
