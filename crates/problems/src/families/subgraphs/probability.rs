//! The chance that keeping each edge with a chance of its own gives a solution.
//!
//! Each chance is a whole number over a power of ten, so this is a count in which every set has a weight.

use std::ops::ControlFlow;

use backtrail::{InputError, Outcome};
use backtrail_formats::Decimal;
use backtrail_formats::graph::NamedGraph;
use backtrail_formats::read::quoted;
use backtrail_routes::frontier::Ways;
use backtrail_routes::subgraphs::direct::whole;
use num_bigint::BigUint;
use num_integer::Integer;

use super::counting::{FRONTIER, Swept, plan_if_faster};
use super::methods::Subgraphs;
use super::options::Chance;
use crate::Job;
use crate::family::methods::BACKTRACK;
use crate::family::{Probability, Solver};

/// The most digits after the point in an answer.
const MOST_PLACES: u64 = 1 << 20;

#[derive(Debug)]
pub(super) struct Chances {
    /// For each edge, the odds that it is lost and that it is kept, in lowest terms.
    odds: Vec<[BigUint; 2]>,
    /// What the odds were divided by, which makes them chances with so many places in all.
    divisors: Vec<BigUint>,
    places: u32,
}

impl Chances {
    pub(super) fn new(chance: &Chance, graph: &NamedGraph) -> Result<Self, InputError> {
        let mut chances = Self { odds: Vec::new(), divisors: Vec::new(), places: 0 };
        let of = |edge: usize| match (chance, &graph.weights) {
            (Chance::Each(each), _) => Ok(each.clone()),
            (Chance::Weights, _) if graph.heaviest.is_some() => Err(InputError::new(
                "edges of different chances cannot be merged; give --parallel keep",
            )),
            (Chance::Weights, Some(weights)) => Ok(weights.decimal(weights.units[edge])),
            (Chance::Weights, None) => {
                Err(InputError::new("this graph has no weights to take as chances"))
            }
        };
        if let Chance::Each(each) = chance
            && odds(each).is_none()
        {
            return Err(InputError::new(format!("a probability is from 0 to 1, not {each}")));
        }
        for (edge, &(a, b)) in graph.edges.iter().enumerate() {
            let own = of(edge)?;
            if u64::from(chances.places) + u64::from(own.parts().1) > MOST_PLACES {
                let why =
                    format!("the probability would have more than {MOST_PLACES} decimal places");
                return Err(InputError::new(why));
            }
            let [lost, kept] = odds(&own).ok_or_else(|| {
                let [a, b] = [a, b].map(|end| quoted(&graph.names[end as usize]));
                InputError::new(format!(
                    "the edge from {a} to {b} weighs {own}; a probability is from 0 to 1"
                ))
            })?;
            let divisor = lost.gcd(&kept);
            chances.odds.push([lost / &divisor, kept / &divisor]);
            chances.divisors.push(divisor);
            chances.places += own.parts().1;
        }
        Ok(chances)
    }

    /// The weight of a set, whose edges are ascending.
    fn weight(&self, edges: &[i64]) -> BigUint {
        let own = (0..)
            .zip(&self.odds)
            .map(|(edge, odds)| &odds[usize::from(edges.binary_search(&edge).is_ok())]);
        own.product()
    }
}

fn odds(chance: &Decimal) -> Option<[BigUint; 2]> {
    let (kept, all) = (chance.parts().0.to_biguint()?, BigUint::from(10u8).pow(chance.parts().1));
    (kept <= all).then(|| [all - &kept, kept])
}

impl Subgraphs {
    /// The total weight of the solutions.
    fn weighted_count(&self, chances: &Chances, job: &Job, plain: bool) -> Outcome<BigUint> {
        let (wanted, odds) = (&self.wanted, &chances.odds);
        let counted = |counting: Box<dyn crate::family::Counting + '_>| {
            job.note("counted by", counting.method().0);
            counting.count(job, None).map_err(|stopped| stopped.with(()))
        };
        if !plain && self.obstacle.is_some() {
            return Ok(BigUint::ZERO);
        }
        // If all solutions weigh the same, any way to count will do.
        if !plain
            && wanted.size.start() == wanted.size.end()
            && odds.windows(2).all(|pair| pair[0] == pair[1])
            && let Some(counting) = self.counting(job)?
        {
            let one = Vec::from_iter(0..i64::from(*wanted.size.start()));
            return Ok(whole(&counted(counting)?.to_words()) * chances.weight(&one));
        }
        if !plain && let Some(plan) = plan_if_faster(wanted, &job.run)? {
            let total = Swept { wanted, plan: Some(plan) }.total(
                Ways { weights: Some(odds) },
                job,
                None,
            )?;
            let dropped = (0..).zip(odds).filter(|&(edge, _)| !wanted.is_swept(edge));
            return Ok(dropped.fold(whole(&total), |total, (_, [lost, _])| total * lost));
        }
        if !plain {
            job.note("counted by", BACKTRACK);
        }
        let mut total = BigUint::ZERO;
        self.plain(job)?.list(job, &mut |solution| {
            total += chances.weight(solution);
            ControlFlow::Continue(())
        })?;
        Ok(total)
    }
}

impl Probability for Subgraphs {
    fn name(&self) -> &'static str {
        FRONTIER
    }

    fn compute(&self, job: &Job, plain: bool) -> Outcome<Decimal> {
        let Some(chances) = &self.chances else { return Ok(0.into()) };
        let total = self.weighted_count(chances, job, plain)?;
        Ok(Decimal::new(total * chances.divisors.iter().product::<BigUint>(), chances.places))
    }
}
