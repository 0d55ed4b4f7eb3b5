//! Listing in the plain search's order. While the search finds solutions quickly it is left alone. The
//! work that it wastes goes to a diagram too, which then keeps it out of every empty subtree.

use backtrail::{Outcome, Problem, Reason, Run};
use backtrail_routes::frontier::DiagramBuilder;
use backtrail_routes::subgraphs::direct;
use backtrail_routes::subgraphs::direct::tours;
use backtrail_routes::subgraphs::finding::Known;
use backtrail_routes::subgraphs::rival::{Rival, budgets};
use backtrail_routes::subgraphs::search::{ByDiagram, ByKnown, ByRelaxation, Event, Walk};
use backtrail_routes::subgraphs::wanted::Wanted;
use backtrail_solver::Tuning;

use super::methods::Subgraphs;
use crate::Job;
use crate::family::{Listing, Reader};

const GUIDED: &str = "guided";
/// The nanoseconds for each edge that a solution may take without waste.
const EDGE_TIME: Tuning<f64> = Tuning::new(60.0).in_tests(0.0);
/// A diagram that takes longer is not waited for, where a direct method can guide.
const QUICK_DIAGRAM: f64 = 1e9;
/// The salesman is first asked for so many tours, which are often all.
const FEW_TOURS: usize = 256;

/// The diagram as a guide, once it is complete; `None` within that if it has no solution.
fn complete(
    builder: &mut Option<DiagramBuilder>,
    budget: f64,
    wanted: &Wanted,
    run: &Run,
) -> Result<Option<Option<ByDiagram>>, Reason> {
    let is_complete = builder.as_mut().map_or(Ok(false), |builder| builder.resume(budget))?;
    let Some(builder) = builder.take_if(|_| is_complete) else { return Ok(None) };
    let diagram = builder.finish(wanted.costs.as_ref().map(|costs| &costs.of[..]))?;
    let has_solution = diagram.cost == Some(wanted.optimum.unwrap_or(0));
    has_solution.then(|| ByDiagram::new(diagram, run)).transpose().map(Some)
}

impl Listing for &Subgraphs {
    fn name(&self) -> &'static str {
        GUIDED
    }

    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()> {
        let (wanted, resources, mut known) = (&self.wanted, job.resources(), self.known.clone());
        let mut rival = Rival::new(wanted, &job.run);
        if !known.is_all
            && wanted.costs.is_some()
            && direct::is_quicker(wanted, &mut rival)?
            && let Some(tours) = tours::some(wanted, &wanted.fixed, FEW_TOURS, resources)?
        {
            known = Known::up_to(FEW_TOURS, tours);
        }
        let (mut walk, mut earned) = (Walk::new(wanted, &job.run)?, 0.0);
        if known.is_all {
            walk.rely_on(ByKnown::new(&known.solutions));
            earned = f64::INFINITY;
        }
        for wasted in budgets(wanted) {
            loop {
                match walk.resume(wasted + earned)? {
                    Event::Solution if reader(&walk.search.solution()).is_continue() => {
                        earned += EDGE_TIME.get() * wanted.fixed.len() as f64;
                    }
                    Event::Paused => break,
                    _ => return Ok(()),
                }
            }
            let start = |plan, run: &Run| Ok((Some(DiagramBuilder::new(plan, run)?), run.clone()));
            let resume =
                |(builder, run): &mut (_, Run), budget| complete(builder, budget, wanted, run);
            if let Some(guide) = rival.turn(wasted, start, resume)? {
                let Some(guide) = guide else { break };
                walk.rely_on(guide);
                earned = f64::INFINITY;
            } else if walk.guide.is_none()
                && direct::can_guide(wanted)
                && rival.time()? > QUICK_DIAGRAM
            {
                walk.guide = Some(Box::new(ByRelaxation { resources, witness: None }));
            }
        }
        Ok(())
    }
}
