//! Any operation, by its definition: weak, and the last resort.

use backtrail::Stop;

use super::{Propagator, Wake};
use crate::expressions::operation::Operation;
use crate::learning::literal::{LARGEST, Literal, View};
use crate::learning::trail::{Failed, Implied, Trail};

/// The last open argument has each of its values tried, if it has no more than these.
const FEW_VALUES: i64 = 64;

pub(crate) struct Function {
    pub operation: Operation,
    pub arguments: Vec<View>,
    pub result: View,
    pub stop: Stop,
}

fn narrow(value: i128) -> i64 {
    value.clamp((-4 * LARGEST).into(), (4 * LARGEST).into()) as i64
}

impl Function {
    fn apply(&self, values: &[i128], trail: &mut Trail) -> Result<i64, Failed> {
        trail.work += 64 + 4 * values.len() as u64;
        let value = self.operation.apply(values, &self.stop);
        trail.is_interrupted |= value.is_none();
        value.map(narrow).ok_or(Failed)
    }
}

impl Propagator for Function {
    fn wakes(&self) -> Vec<Wake> {
        self.arguments.iter().chain([&self.result]).copied().map(Wake::Bounds).collect()
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let Self { operation, arguments, result, .. } = &*self;
        trail.work += 16 + 4 * arguments.len() as u64;
        let wide =
            |at: usize| (trail.lower(arguments[at]).into(), trail.upper(arguments[at]).into());
        let (low, high) = operation.bounds(arguments.len(), wide);
        let ends = [result.at_least(narrow(low)), result.at_most(narrow(high))];
        if !ends.iter().all(|&end| trail.holds(end)) {
            let sides = arguments.iter().flat_map(|argument| [argument.side, -argument.side]);
            let premises: Vec<_> = sides.map(|side| trail.strongest(side)).collect();
            let reason = trail.store(premises);
            return ends.into_iter().try_for_each(|end| trail.set(end, reason));
        }

        let mut open = arguments.iter().enumerate().filter(|(_, view)| !trail.is_fixed(**view));
        let (open, None) = (open.next(), open.next()) else { return Ok(()) };
        let mut values: Vec<i128> =
            arguments.iter().map(|&view| trail.lower(view).into()).collect();
        let fixed = arguments.iter().filter(|&&view| trail.is_fixed(view));
        let mut premises: Vec<Literal> = fixed.flat_map(|&view| trail.fixing(view)).collect();
        let Some((at, &view)) = open else {
            let (value, reason) = (self.apply(&values, trail)?, trail.store(premises));
            trail.set(result.at_least(value), reason)?;
            return trail.set(result.at_most(value), reason);
        };
        let (low, high) = trail.range(view);
        let is_few = high - low < FEW_VALUES && trail.encodings.has(view.side);
        for value in (low..=if is_few { high - 1 } else { low }).chain([high]) {
            if !trail.contains(view, value) {
                continue;
            }
            values[at] = value.into();
            let outcome = self.apply(&values, trail)?;
            let equal = trail.equals(*result, outcome);
            let needs =
                [result.at_least(outcome), result.at_most(outcome)].into_iter().chain(equal);
            if let Some(failing) = needs.into_iter().find(|&need| trail.fails(need)) {
                premises.push(!failing);
                trail.remove(view, value, &premises)?;
                premises.pop();
            }
        }
        Ok(())
    }
}
