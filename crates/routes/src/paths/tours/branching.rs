//! A complete search for tours that takes or drops one edge at a time, wherever the graph is tightest.
//!
//! Each turn is a restart. It keeps the counts of conflicts, which draw the search to the hard parts
//! (the dom/wdeg rule of Boussemart, Hemery, Lecoutre and Sais).

use backtrail::Reason;
use backtrail_solver::Budget;

use super::Found;
use super::forcing::{Choice, Forcing, tour};

/// Offers tours until enough are found or the budget is spent. Says whether it has offered all.
pub(crate) fn search(
    forcing: &mut Forcing,
    found: &mut Found,
    work: u64,
    budget: &mut Budget,
) -> Result<bool, Reason> {
    let (until, root) = (budget.after(work), forcing.mark());
    // The edges that were taken by choice, each with the mark before it.
    let (mut chosen, mut is_sound) = (Vec::new(), true);
    let mut is_exhausted = false;
    while budget.work < until && !found.is_enough() && !is_exhausted {
        if is_sound {
            budget.node(20 + forcing.live.len() as u64)?;
            if let Some(edge) = tightest(forcing) {
                chosen.push((edge, forcing.mark()));
                is_sound = forcing.decide(edge, true, budget)?;
                continue;
            }
            let links = (0..forcing.live.len() as u32).map(|vertex| {
                let around = forcing.around(vertex);
                let taken =
                    around.filter(|&(edge, _)| forcing.choices[edge as usize] == Choice::Taken);
                taken.fold([0; 2], |[_, last], (_, other)| [last, other])
            });
            found.offer(tour(found.problem, &links.collect::<Vec<_>>()));
        }
        match chosen.pop() {
            Some((edge, mark)) => {
                forcing.undo_to(mark);
                is_sound = forcing.decide(edge, false, budget)?;
            }
            None => is_exhausted = true,
        }
    }
    forcing.undo_to(root);
    Ok(is_exhausted)
}

/// An open edge of the vertex with the fewest ways to be completed for each conflict, if any is open.
fn tightest(forcing: &Forcing) -> Option<u32> {
    let (mut best, mut least) = (None, (1, 0));
    let vertices = forcing.live.iter().zip(&forcing.taken).zip(&forcing.conflicts);
    for (vertex, ((&live, &taken), &conflicts)) in (0..).zip(vertices) {
        let own = (u64::from(live - 1) * u64::from(2 - taken), u64::from(conflicts));
        if taken < 2 && own.0 * least.1 < least.0 * own.1 {
            (best, least) = (Some(vertex), own);
        }
    }
    let open =
        forcing.around(best?).filter(|&(edge, _)| forcing.choices[edge as usize] == Choice::Open);
    open.min_by_key(|&(_, other)| forcing.live[other as usize]).map(|(edge, _)| edge)
}
