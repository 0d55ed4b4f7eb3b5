//! A formula's circuit. The count's portfolio runs with a recorder on its search, and the method that ends first
//! gives the circuit.

use backtrail::{Reason, Run};
use backtrail_circuit::Circuit;
use backtrail_circuit::nodes::Part;
use backtrail_solver::Budget;

use crate::count::{Counter, Standing};
use crate::formula::{Formula, Lit};
use crate::search::Recorder;
use crate::simplify::{Kept, simplify};

pub struct Recorded {
    pub circuit: Circuit,
    pub labels: usize,
    /// For each counted variable, its label when it is false and when it is true. Variables that are equal share
    /// theirs.
    pub shown: Vec<[u32; 2]>,
}

/// `None` if it does not fit in memory.
pub fn compile(formula: &Formula, run: &Run) -> Result<Option<Recorded>, Reason> {
    let mut budget = Budget::new(run);
    let simplified = simplify(formula, Kept { frozen: &[], is_labelled: true }, &mut budget)?;
    let mut lits = vec![Lit::default(); formula.variables()];
    for (own, &original) in simplified.originals.iter().enumerate() {
        lits[original as usize] = Lit::new(own, true);
    }
    for &(variable, equal) in simplified.equivalences.iter().rev() {
        lits[variable] =
            if equal.value() { lits[equal.variable()] } else { !lits[equal.variable()] };
    }
    let shown = formula.counted().map(|variable| [(!lits[variable]).0, lits[variable].0]).collect();
    let labels = 2 * simplified.originals.len().max(1);

    let mut counter = Counter::of(simplified, &Standing::start(), 1, budget)?;
    *counter.workers.recorder() = Some(Recorder::new(run));
    let root = loop {
        let root = counter.turn()?;
        if counter.workers.recorder().as_ref().is_some_and(|it| it.nodes.is_full()) {
            return Ok(None);
        } else if let Some(root) = root {
            break Part::of(root.to_u64().unwrap_or(0) as u32);
        }
    };
    let nodes = counter.workers.recorder().take().map(|mut recorder| {
        recorder.nodes.root = root;
        recorder.nodes.hold_stack(0);
        recorder.nodes.into()
    });
    let levels = counter.layers.and_then(|layers| layers.into_levels()).map(Circuit::Levels);
    Ok(levels.or(nodes).map(|circuit| Recorded { circuit, labels, shown }))
}
