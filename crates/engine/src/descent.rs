//! Uniform samples of a search tree with keys, by going down to ranks with a count of each subtree.
//!
//! Equal keys need only mean equal counts, so nothing but counts is remembered.

use crate::{Count, Draws, Keyed, Memo, Meter, Problem, Reason, Run};

struct Descent<'a, P: Problem> {
    problem: &'a mut P,
    made: Vec<P::Move>,
    memo: Memo,
    meter: Meter,
}

/// A node's moves that are still to come.
type Rest<P> = <<P as Problem>::Moves as IntoIterator>::IntoIter;

impl<P: Problem> Drop for Descent<'_, P> {
    fn drop(&mut self) {
        self.made.drain(..).rev().for_each(|m| self.problem.undo(m));
    }
}

impl<P: Keyed> Descent<'_, P> {
    fn make(&mut self, m: P::Move) -> bool {
        let is_made = self.problem.make(m);
        self.made.extend(is_made.then_some(m));
        is_made
    }

    /// At the root, it does nothing.
    fn undo(&mut self) {
        self.made.pop().into_iter().for_each(|m| self.problem.undo(m));
    }

    /// A node's count if it is known, and else its moves, its own solution and its key.
    fn enter(&mut self) -> Result<(Rest<P>, Count, Vec<u64>), Count> {
        let mut key = Vec::new();
        self.problem.key(&mut key);
        match (!key.is_empty()).then(|| self.memo.get(&key)).flatten() {
            Some(known) => Err(known),
            None => {
                let own = u64::from(self.problem.is_solution()).into();
                Ok((self.problem.moves().into_iter(), own, key))
            }
        }
    }

    /// The solutions at and below the current node.
    fn count(&mut self) -> Result<Count, Reason> {
        let mut ancestors = Vec::new();
        let mut node = match self.enter() {
            Ok(node) => node,
            Err(known) => return Ok(known),
        };
        loop {
            if !self.meter.tick(1) {
                self.meter.run().check()?;
            }
            let below = match node.0.next() {
                Some(m) if !self.make(m) => continue,
                Some(_) => match self.enter() {
                    Ok(child) => {
                        ancestors.push(std::mem::replace(&mut node, child));
                        continue;
                    }
                    Err(known) => known,
                },
                None => {
                    if !node.2.is_empty() {
                        self.memo.insert(&node.2, &node.1);
                    }
                    let Some(parent) = ancestors.pop() else {
                        return self.meter.run().check().map(|()| node.1);
                    };
                    std::mem::replace(&mut node, parent).1
                }
            };
            self.undo();
            node.1 += below;
        }
    }
}

/// So many uniform solutions, or none if there is none. All go down together, in the order of their ranks.
pub(crate) fn sample<P: Keyed>(
    problem: &mut P,
    samples: usize,
    draws: &mut Draws,
    run: &Run,
) -> Result<Vec<P::Solution>, Reason> {
    let mut descent =
        Descent { problem, made: Vec::new(), memo: Memo::new(run), meter: Meter::new(run) };
    let total = descent.count()?;
    let mut ranks: Vec<_> = (0..if total.is_zero() { 0 } else { samples })
        .map(|at| (draws.below(&total), at))
        .collect();
    ranks.sort_unstable_by(|a, b| b.cmp(a));
    // The solutions that are behind, and for each node of the path its moves that are to come.
    let (mut passed, mut found, mut path) = (Count::ZERO, Vec::new(), Vec::new());
    let mut has_entered = true;
    while let Some((rank, _)) = ranks.last() {
        if std::mem::take(&mut has_entered) {
            if descent.problem.is_solution() {
                while let Some((_, at)) = ranks.pop_if(|rank| rank.0 == passed) {
                    found.push((at, descent.problem.solution()));
                }
                passed += 1;
            }
            path.push(descent.problem.moves().into_iter());
            continue;
        }
        let Some(rest) = path.last_mut() else {
            return Err(Reason::failed("equal keys have unequal counts"));
        };
        match rest.next() {
            Some(m) if descent.make(m) => {
                let below = descent.count()?;
                if rank.minus(&passed) < below {
                    has_entered = true;
                } else {
                    passed += below;
                    descent.undo();
                }
            }
            Some(_) => {}
            None => {
                descent.undo();
                path.pop();
            }
        }
    }
    found.sort_by_key(|found| found.0);
    run.check().map(|()| found.into_iter().map(|found| found.1).collect())
}
