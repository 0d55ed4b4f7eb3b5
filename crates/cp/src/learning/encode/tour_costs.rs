//! Finding the sums whose terms depend on the arcs of a circuit, however the model has written them.

use backtrail_solver::Tuning;
use foldhash::HashMap;

use super::Encoder;
use crate::learning::literal::{Literal, Side, View};
use crate::learning::propagators::{DEAREST_ARC, HEADS, TourCost};
use crate::learning::sum::{Sum, Term};

/// The least circuit for which a bound pays.
const FEWEST_VERTICES: Tuning<usize> = Tuning::new(8).in_tests(3);
/// So many sums at most get one.
const MOST_BOUNDED: usize = 8;

/// The tail and the head of each arc's literal.
type Ends = HashMap<Literal, (usize, usize)>;

impl Encoder<'_> {
    /// Notes that each literal gives a view its value.
    pub(super) fn note_values(&mut self, view: View, values: impl Iterator<Item = (i64, Literal)>) {
        let sign = if view.side.is_negative() { -1 } else { 1 };
        let values = values.map(|(value, literal)| (literal, sign * (value - view.offset)));
        self.values_by.entry(view.side.variable()).or_default().extend(values);
    }

    /// Comes after all else. A sum that only holds the score up needs no bound. Returns whether any got one.
    pub(crate) fn bound_tours(&mut self, score: Option<View>) -> bool {
        let mut bounds = Vec::new();
        for arcs in self
            .circuits
            .iter()
            .filter(|arcs| (FEWEST_VERTICES.get()..=HEADS as usize).contains(&arcs.len()))
        {
            let pairs = (0..arcs.len()).flat_map(|a| (0..arcs.len()).map(move |b| (a, b)));
            let mut ends: Ends = pairs.map(|(a, b)| (arcs[a][b], (a, b))).collect();
            ends.retain(|&arc, _| self.all.trail.is_open(arc));
            let is_wanted = |sum: &&Sum| {
                2 * sum.terms.len() >= arcs.len()
                    && self.all.trail.holds(sum.condition)
                    && sum.terms.iter().all(|term| Some(-term.side) != score.map(|it| it.side))
            };
            let sums = self.all.sums.iter().filter(is_wanted);
            let room = MOST_BOUNDED - bounds.len();
            bounds.extend(sums.filter_map(|sum| self.tour_cost(arcs, &ends, sum)).take(room));
        }
        bounds.into_iter().map(|bound| self.all.post(bound)).count() > 0
    }

    /// `None` unless most vertices have a say in the sum.
    fn tour_cost(&self, arcs: &[Vec<Literal>], ends: &Ends, sum: &Sum) -> Option<TourCost> {
        let (mut costs, mut others) = (vec![Vec::new(); arcs.len()], Vec::new());
        for &Term { side, weight, .. } in &sum.terms {
            let Some((tail, values)) = self.by_successor(side, arcs, ends) else {
                others.push((weight, side));
                continue;
            };
            costs[tail].resize(arcs.len(), 0i64);
            let weight = if side.is_negative() { -weight } else { weight };
            for (head, value) in values {
                let cost = costs[tail][head].checked_add(weight.checked_mul(value)?);
                costs[tail][head] = cost.filter(|cost| cost.abs() <= DEAREST_ARC)?;
            }
        }
        (2 * costs.iter().filter(|row| !row.is_empty()).count() >= arcs.len()).then(|| {
            costs.iter_mut().for_each(|row| row.resize(arcs.len(), 0));
            TourCost::new((arcs, &costs), (others, sum.bound), &self.all.trail)
        })
    }

    /// The vertex whose successor fixes a side's variable, and its value for each where that is not 0.
    fn by_successor(
        &self,
        side: Side,
        arcs: &[Vec<Literal>],
        ends: &Ends,
    ) -> Option<(usize, Vec<(usize, i64)>)> {
        let (variable, trail) = (Side::of(side.variable()), &self.all.trail);
        if let Some(&(tail, head)) = ends.get(&variable.at_least(1))
            && trail.range(variable) == (0, 1)
        {
            return Some((tail, vec![(head, 1)]));
        }
        let values = self.values_by.get(&side.variable())?;
        let tail = values.iter().find_map(|(literal, _)| ends.get(literal))?.0;
        let values: HashMap<_, _> = values.iter().copied().collect();
        let open = arcs[tail].iter().enumerate().filter(|(_, arc)| !trail.fails(**arc));
        Some((
            tail,
            open.map(|(head, arc)| Some((head, *values.get(arc)?))).collect::<Option<_>>()?,
        ))
    }
}
