//! Which constraints a refutation rests on.

use backtrail::{Outcome, Run};
use backtrail_solver::Tuning;

use super::{Assuming, Root};
use crate::expressions::builder::Model;
use crate::expressions::operation::Bounds;

/// A global constraint under a condition prunes little, so a refutation that takes more is not waited for.
const MOST_WORK: Tuning<u64> = Tuning::new(1 << 27).in_tests(1 << 16);

/// Some of the `givens`, and of the `groups` of constraints numbered after those, that leave no solution
/// with the other constraints. `None` if none are found soon.
pub fn core(
    model: &Model,
    givens: &[(usize, i64)],
    groups: &[Vec<usize>],
    run: &Run,
) -> Outcome<Option<Vec<usize>>> {
    let (mut model, mut asked) = (model.clone(), Vec::<(usize, Bounds)>::new());
    let mut outputs: Vec<_> =
        model.output_nodes().into_iter().map(|node| model.total(node)).collect();
    asked.extend(givens.iter().map(|&(output, value)| (output, (value.into(), value.into()))));
    for group in groups {
        let selector = model.bool();
        for &at in group {
            let conditional = model.implies(selector, model.total(model.constraints[at]));
            model.constraints[at] = model.truth(conditional);
        }
        asked.push((outputs.len(), (1, 1)));
        outputs.push(selector);
    }
    model.outputs(&outputs);
    if model.check().is_err() {
        return Ok(None);
    }
    let bounds = |node| model.graph.bounds(node);
    let root = Root {
        variables: model.variables.iter().map(|declared| bounds(declared.node)).collect(),
        outputs: model.output_nodes().into_iter().map(bounds).collect(),
        objective: None,
    };
    let mut solver = Assuming::new((&model, root), run);
    solver.ask(asked);
    Ok(solver.resume(MOST_WORK.get())?.and_then(Result::err))
}
