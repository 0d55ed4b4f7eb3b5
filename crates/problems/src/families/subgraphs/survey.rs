//! All the subgraphs at once, from a record of the general sweep; and their fixed edges as premises.

use std::sync::Arc;

use backtrail::{Outcome, Run};
use backtrail_circuit::trellis::Trellis;
use backtrail_circuit::{Draws, Histogram, gathered, trellis};
use backtrail_graph::Incidence;
use backtrail_routes::frontier::Plan;
use backtrail_routes::subgraphs::direct::spanning;
use backtrail_routes::subgraphs::finding::Known;
use backtrail_routes::subgraphs::wanted::Wanted;
use backtrail_solver::variables::Variable;
use backtrail_solver::{Solution, StopCheck};

use super::methods::Subgraphs;
use super::solution;
use crate::family::{Family, Offered, Premise, Premises, Survey, Tally};

/// In nanoseconds: the most for an order, and a sweep that is left to restricted counts, where those are
/// determinants and where they are not.
const ORDER_TIME: f64 = 3e8;
const SLOWER_THAN_DETERMINANTS: f64 = 1e9;
const HOPELESS: f64 = 1e13;

impl Subgraphs {
    pub(super) fn surveyed(&self, run: &Run) -> Offered<Box<dyn Survey + '_>> {
        let has_formula =
            spanning::applies(&self.wanted) && self.presentation.graph.weights.is_none();
        let most = if has_formula { SLOWER_THAN_DETERMINANTS } else { HOPELESS };
        let is_free = has_formula && self.fixed_edges().next().is_none();
        Ok(match Swept::new(self, most, run)? {
            Some(swept) => Some(Box::new(swept)),
            None => is_free.then(|| Box::new(Wilson(&self.wanted.graph)) as _),
        })
    }
}

/// Uniform spanning trees of a connected graph, by loop-erased random walks (Wilson, 1996).
struct Wilson<'a>(&'a Incidence);

impl Survey for Wilson<'_> {
    fn name(&self) -> &'static str {
        "random walks"
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let (graph, mut stop) = (self.0, StopCheck::new(run));
        let mut tree = || {
            // For each vertex but the root: the edge by which a walk last left it, and whether that stays.
            let mut exits = vec![(0, false); graph.vertices()];
            exits[0].1 = true;
            for start in 1..graph.vertices() {
                for is_kept in [false, true] {
                    let mut at = start;
                    while !exits[at].1 {
                        stop.tick(4)?;
                        let edges = graph.edges(at as u32);
                        let edge =
                            if is_kept { exits[at].0 } else { edges[draws.index(edges.len())] };
                        exits[at] = (edge, is_kept);
                        at = graph.across(edge, at as u32) as usize;
                    }
                }
            }
            let mut edges: Vec<_> = exits[1..].iter().map(|exit| exit.0).collect();
            edges.sort_unstable();
            Ok(solution(&edges))
        };
        gathered((0..samples).map(|_| tree()), run).map(Some)
    }
}

struct Swept<'a> {
    family: &'a Subgraphs,
    trellis: Trellis,
}

impl<'a> Swept<'a> {
    /// `None` if the graph is too wide.
    fn new(family: &'a Subgraphs, most_time: f64, run: &Run) -> Offered<Self> {
        let wanted = &family.wanted;
        let plan = Plan::new(wanted, run)?
            .map(|plan| plan.improved(wanted, ORDER_TIME, run))
            .transpose()?;
        let Some(plan) = plan.filter(|plan| plan.time() < most_time) else { return Ok(None) };
        let mut trellis = plan.into_trellis(run)?;
        if let Some((costs, optimum)) = wanted.costs.as_ref().zip(wanted.optimum) {
            trellis = trellis::cheapest(trellis, costs.of.clone(), optimum);
        }
        Ok(Some(Self { family, trellis }))
    }

    fn edges(&self) -> usize {
        self.family.wanted.fixed.len()
    }
}

impl Survey for Swept<'_> {
    fn name(&self) -> &'static str {
        "recorded frontier"
    }

    fn marginals(&self, run: &Run) -> Offered<Tally> {
        let (total, counts) = trellis::marginals(&self.trellis, self.edges(), run)?;
        Ok(Some((total, (0..).map(|edge| Variable::Copies(edge).is(1)).zip(counts).collect())))
    }

    fn histogram(&self, run: &Run) -> Offered<Histogram> {
        let weights: Vec<_> =
            (0..self.edges() as i64).map(|edge| self.family.value(&[edge])).collect();
        Ok(Some(trellis::histogram(&self.trellis, &weights, run)?))
    }

    fn sample(&self, samples: usize, draws: &mut Draws, run: &Run) -> Offered<Vec<Solution>> {
        let sorted = |mut edges: Vec<u32>| {
            edges.sort_unstable();
            Ok(solution(&edges))
        };
        let all = trellis::sample(&self.trellis, samples, draws, run)?;
        gathered(all.into_iter().map(sorted), run).map(Some)
    }
}

impl Subgraphs {
    fn fixed_edges(&self) -> impl Iterator<Item = (usize, bool)> {
        self.wanted.fixed.iter().enumerate().filter_map(|(edge, fixed)| Some((edge, (*fixed)?)))
    }
}

impl Premises for &Subgraphs {
    fn all(&self) -> Vec<Premise> {
        let premise =
            |(edge, is_taken)| Premise::decided(*self, Variable::Copies(edge).is(1), is_taken);
        self.fixed_edges().map(premise).collect()
    }

    fn keeping(&self, kept: &[usize]) -> Outcome<Arc<dyn Family>> {
        let mut wanted = Wanted::clone(&self.wanted);
        let dropped =
            self.fixed_edges().enumerate().filter(|(at, _)| kept.binary_search(at).is_err());
        dropped.for_each(|(_, (edge, _))| wanted.fixed[edge] = None);
        Ok(self.kept(wanted, Known::default()))
    }
}

#[cfg(test)]
#[test]
fn random_walks_give_each_spanning_tree_alike() {
    let kite = Incidence::new(4, vec![[0, 1], [1, 2], [2, 3], [3, 0], [1, 3]]);
    let mut trees = Wilson(&kite).sample(8000, &mut Draws::new(1), &Run::new()).unwrap().unwrap();
    trees.sort();
    let counts: Vec<_> = trees.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    assert!(
        counts.len() == 8 && counts.iter().all(|count| (880..1120).contains(count)),
        "{counts:?}"
    );
}
