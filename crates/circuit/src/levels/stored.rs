//! Levels whose first steps are kept, so that they are made only once.

use std::sync::Arc;

use backtrail::{Reason, Run};

use super::{Arcs, Level, Levels, Next};

struct Steps {
    arcs: Vec<Arc<Arcs>>,
    /// The level after them, unless that is the last.
    rest: Option<Levels>,
}

struct Stored {
    steps: Arc<Steps>,
    done: usize,
}

/// Keeps steps until they take `most` bytes. It returns their bytes if they are all.
pub(crate) fn stored(
    levels: Levels,
    most: usize,
    run: &Run,
) -> Result<(Levels, Option<usize>), Reason> {
    let (mut steps, mut bytes) = (Steps { arcs: Vec::new(), rest: Some(levels) }, 0);
    while bytes < most
        && let Some(level) = steps.rest.take()
        && let Some((next, arcs)) = level.next(run)?
    {
        bytes += arcs.bytes() + arcs.choices.iter().map(|it| 24 + 4 * it.len()).sum::<usize>();
        steps.arcs.push(arcs);
        steps.rest = Some(next);
    }
    let bytes = steps.rest.is_none().then_some(bytes);
    Ok((Arc::new(Stored { steps: steps.into(), done: 0 }), bytes))
}

impl Level for Stored {
    fn next(&self, run: &Run) -> Next {
        let Some(arcs) = self.steps.arcs.get(self.done) else {
            return self.steps.rest.as_ref().map_or(Ok(None), |rest| rest.next(run));
        };
        Ok(Some((Arc::new(Self { steps: self.steps.clone(), done: self.done + 1 }), arcs.clone())))
    }

    fn bytes(&self) -> usize {
        0
    }
}
