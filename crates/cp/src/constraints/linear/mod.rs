//! Sums, and the equations and inequalities on them.

pub(crate) mod compile;
pub(crate) mod encode;
mod explain;
pub(crate) mod filter;
pub(crate) mod shortcuts;
pub(crate) mod small;
pub(crate) mod tally;

use smallvec::SmallVec;

use crate::expressions::builder::{Expr, Model};
use crate::expressions::digest::Digest;
use crate::expressions::graph::NodeId;
use crate::expressions::operation::Operation;

impl Model {
    /// The sum of each weight times its expression, plus `constant`.
    pub fn linear(&mut self, terms: &[(i64, Expr)], constant: i64) -> Expr {
        let digest = Digest::of("linear", &[]).with(
            terms
                .iter()
                .flat_map(|(weight, term)| [*weight, term.digest.0 as i64])
                .chain([constant]),
        );
        digest.on(self
            .weighted(terms.iter().map(|&(weight, term)| (weight.into(), term)), constant.into()))
    }

    /// The sum of `terms`; of conditions, how many hold.
    pub fn sum(&mut self, terms: &[Expr]) -> Expr {
        Digest::of("sum", terms).on(self.weighted(terms.iter().map(|&term| (1, term)), 0))
    }

    /// `a - b`.
    pub fn difference(&mut self, a: Expr, b: Expr) -> Expr {
        let digest = Digest::of("difference", &[a, b]);
        digest.on(self.weighted([(1, a), (-1, b)], 0))
    }

    #[doc(hidden)]
    pub fn weighted(
        &mut self,
        terms: impl IntoIterator<Item = (i128, Expr)>,
        constant: i128,
    ) -> Expr {
        let (mut weights, mut nodes) = (Vec::new(), SmallVec::<[NodeId; 8]>::new());
        let mut guards = SmallVec::<[NodeId; 8]>::new();
        for (weight, term) in terms {
            let term = self.own(term);
            guards.push(term.guard);
            if weight != 0 && self.graph.value(term.node) != Some(0) {
                weights.push(weight);
                nodes.push(term.node);
            }
        }
        let node = match (&weights[..], constant) {
            ([1], 0) => nodes[0],
            _ => self.node(Operation::Linear(weights.into(), constant), &nodes),
        };
        Expr { guard: self.conjunction(guards), ..self.total(node) }
    }
}
