//! Uniform samples of any search tree, by going down to ranks with a count of each subtree.
//!
//! Equal keys need only mean equal counts, so nothing but counts is remembered.

use backtrail::{Count, Memo, Meter, Problem, Reason, Run};

use super::{Draws, minus};

pub(crate) type Key<P> = fn(&P, &mut Vec<u64>);

struct Descent<P> {
    problem: P,
    key: Option<Key<P>>,
    memo: Memo,
    meter: Meter,
}

/// A node's moves that are still to come.
type Rest<P> = <<P as Problem>::Moves as IntoIterator>::IntoIter;

impl<P: Problem> Descent<P> {
    /// A node's count if it is known, and else its moves, its own solution and its key.
    fn enter(&mut self) -> Result<(Rest<P>, Count, Vec<u64>), Count> {
        let mut key = Vec::new();
        self.key.into_iter().for_each(|write| write(&self.problem, &mut key));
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
            let (below, m) = match node.0.next() {
                Some(m) if !self.problem.make(m) => continue,
                Some(m) => match self.enter() {
                    Ok(child) => {
                        ancestors.push((std::mem::replace(&mut node, child), m));
                        continue;
                    }
                    Err(known) => (known, m),
                },
                None => {
                    if !node.2.is_empty() {
                        self.memo.insert(&node.2, &node.1);
                    }
                    let Some((parent, m)) = ancestors.pop() else {
                        return self.meter.run().check().map(|()| node.1);
                    };
                    (std::mem::replace(&mut node, parent).1, m)
                }
            };
            self.problem.undo(m);
            node.1 += below;
        }
    }
}

/// So many uniform solutions, or none if there is none. All go down together, in the order of their ranks.
pub(crate) fn sample<P: Problem>(
    (mut problem, key): (P, Option<Key<P>>),
    samples: usize,
    draws: &mut Draws,
    run: &Run,
) -> Result<Vec<P::Solution>, Reason> {
    problem.attach(run.stop_handle());
    let mut descent = Descent { problem, key, memo: Memo::new(run), meter: Meter::new(run) };
    let total = descent.count()?;
    let mut ranks: Vec<_> = (0..if total.is_zero() { 0 } else { samples })
        .map(|at| (draws.below(&total), at))
        .collect();
    ranks.sort_unstable_by(|a, b| b.cmp(a));
    // The solutions that are behind, and for each node of the path its moves and the one to it.
    let (mut passed, mut found, mut path) = (Count::ZERO, Vec::new(), Vec::new());
    let mut entered = Some(None);
    while let Some((rank, _)) = ranks.last() {
        if let Some(made) = entered.take() {
            if descent.problem.is_solution() {
                while let Some((_, at)) = ranks.pop_if(|rank| rank.0 == passed) {
                    found.push((at, descent.problem.solution()));
                }
                passed += 1;
            }
            path.push((descent.problem.moves().into_iter(), made));
            continue;
        }
        let Some((rest, made)) = path.last_mut() else {
            return Err(Reason::failed("equal keys have unequal counts"));
        };
        match rest.next() {
            Some(m) if descent.problem.make(m) => {
                let below = descent.count()?;
                if minus(rank, &passed) < below {
                    entered = Some(Some(m));
                } else {
                    passed += below;
                    descent.problem.undo(m);
                }
            }
            Some(_) => {}
            None => {
                made.iter().for_each(|&m| descent.problem.undo(m));
                path.pop();
            }
        }
    }
    found.sort_by_key(|found| found.0);
    run.check().map(|()| found.into_iter().map(|found| found.1).collect())
}
