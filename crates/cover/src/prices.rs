//! A lower bound on the cost of a cover, from a price for each item.
//!
//! An option's *reduced* cost is its own less the prices of its items. Whatever the prices are, a cover
//! costs the reduced costs of its options, plus each price as often as its item is covered. So the bound
//! is exact in whole numbers, and floats only suggest good prices: by Barahona and Anbil's volume
//! algorithm on the Lagrangian relaxation.

use backtrail::{Outcome, Run};
use backtrail_solver::{Rows, StopCheck};

use super::matrix::{Bounds, Matrix};

/// Prices are in this fraction of a cost's unit.
const SCALE: i128 = 1 << 12;
/// Costs are below 2^64. With no price above this, no total can overflow.
const HIGHEST_PRICE: f64 = 1e23;
/// The rounds of the volume algorithm are within these, and go through about so many cells in all.
const ROUNDS: (usize, usize) = (50, 3000);
const MOST_CELLS: usize = 1 << 28;

#[derive(Debug)]
pub struct Prices {
    /// For each option. They are to be made least.
    pub costs: Vec<i128>,
    reduced: Vec<i128>,
    /// For each option, its items that have a price and may be covered more often than they must.
    loose: Rows<u32>,
    /// For each item, its price and how often it must be covered.
    items: Vec<(i128, u32)>,
    /// What no cover can beat.
    base: i128,
}

/// How often each item can be covered. One that has colours has no limit, and so no price.
fn ranges(matrix: &Matrix, options_of: &Rows<u32>) -> Vec<Option<Bounds>> {
    let range = |(bounds, options): (&Option<Bounds>, &[u32])| {
        let Bounds { least, most } = bounds.unwrap_or(Bounds { least: 0, most: 1 });
        Some(Bounds { least, most: most.min(options.len() as u32).max(least) })
    };
    let mut ranges: Vec<_> = matrix.bounds.iter().zip(options_of.iter()).map(range).collect();
    let coloured = matrix.options.cells.iter().filter(|cell| cell.colour != 0);
    coloured.for_each(|cell| ranges[cell.item as usize] = None);
    ranges
}

impl Prices {
    pub fn new(matrix: &Matrix, costs: Vec<i128>, run: &Run) -> Outcome<Self> {
        let _memory = run.reserve(8 * matrix.options.cells.len() + 64 * costs.len())?;
        let (options_of, stop) = (matrix.options_by_item(), &mut StopCheck::new(run));
        let ranges = ranges(matrix, &options_of);
        let whole =
            |price: &f64| (price * SCALE as f64).clamp(-HIGHEST_PRICE, HIGHEST_PRICE) as i128;
        let mut prices: Vec<_> =
            suggested(matrix, &costs, &ranges, stop)?.iter().map(whole).collect();
        let reduce = |(row, cost): (&[super::matrix::Use], &i128)| match row {
            [] => 0,
            _ => SCALE * cost - row.iter().map(|cell| prices[cell.item as usize]).sum::<i128>(),
        };
        let mut reduced: Vec<_> = matrix.options.iter().zip(&costs).map(reduce).collect();

        // An item that is covered just once takes over what its cheapest option lacks or has to spare.
        for is_rising in [false, true] {
            for item in matrix.primaries().filter(|&it| ranges[it as usize] == Some(Bounds::ONCE)) {
                let options = options_of.row(item);
                stop.tick(options.len())?;
                let least =
                    options.iter().map(|&option| reduced[option as usize]).min().unwrap_or(0);
                let change = if is_rising { least } else { least.min(0) };
                prices[item as usize] += change;
                options.iter().for_each(|&option| reduced[option as usize] -= change);
            }
        }

        let ranges =
            Vec::from_iter(ranges.iter().map(|it| it.unwrap_or(Bounds { least: 0, most: 0 })));
        let times = |price: i128, range: &Bounds| if price > 0 { range.least } else { range.most };
        let priced =
            prices.iter().zip(&ranges).map(|(&it, range)| it * i128::from(times(it, range)));
        let base = priced.chain(reduced.iter().map(|&it| it.min(0))).sum();
        let mut loose = Rows::default();
        for row in matrix.options.iter() {
            let is_loose = |&item: &u32| {
                prices[item as usize] > 0
                    && ranges[item as usize].least < ranges[item as usize].most
            };
            loose.cells.extend(row.iter().map(|cell| cell.item).filter(is_loose));
            loose.end_row();
        }
        let items = prices.into_iter().zip(ranges.iter().map(|range| range.least)).collect();
        Ok(Self { costs, reduced, loose, items, base })
    }

    /// A cost that no cover can beat.
    pub fn least(&self) -> i128 {
        self.bound_after(0)
    }

    pub fn total(&self, options: &[i64]) -> i128 {
        options.iter().map(|&option| self.costs[option as usize]).sum()
    }

    /// What no cover can beat once the bound has risen so far.
    pub(super) fn bound_after(&self, rise: i128) -> i128 {
        -(-self.base - rise).div_euclid(SCALE)
    }

    /// How far the bound may rise before it passes `ceiling`.
    pub(super) fn slack(&self, ceiling: i128) -> i128 {
        SCALE * ceiling - self.base
    }

    /// The matrix without the options that no cover within `ceiling` has.
    pub fn within(&self, matrix: &Matrix, ceiling: i128) -> Matrix {
        matrix.without(|option| self.reduced[option as usize] > self.slack(ceiling))
    }

    /// How far the bound rises if an option is taken, or left out, once the items are so often `covered`.
    #[inline]
    pub(super) fn rise(&self, (option, takes): (u32, bool), covered: &[u32]) -> i128 {
        let reduced = self.reduced[option as usize];
        if !takes {
            return -reduced.min(0);
        }
        let again = |&item: &u32| {
            let (price, least) = self.items[item as usize];
            if covered[item as usize] >= least { price } else { 0 }
        };
        reduced.max(0) + self.loose(option).iter().map(again).sum::<i128>()
    }

    /// The items of an option that [`rise`](Self::rise) must know about.
    #[inline]
    pub(super) fn loose(&self, option: u32) -> &[u32] {
        self.loose.row(option)
    }
}

/// The relaxation takes each option whose reduced cost is negative. Returns its value, and sets how
/// often that covers each item.
fn relaxed(
    (matrix, costs, ranges): (&Matrix, &[f64], &[Option<Bounds>]),
    prices: &[f64],
    covered: &mut [f64],
) -> f64 {
    covered.fill(0.0);
    let mut value = 0.0;
    for (row, cost) in matrix.options.iter().zip(costs).filter(|(row, _)| !row.is_empty()) {
        let reduced = cost - row.iter().map(|cell| prices[cell.item as usize]).sum::<f64>();
        if reduced < 0.0 {
            value += reduced;
            row.iter().for_each(|cell| covered[cell.item as usize] += 1.0);
        }
    }
    let priced = prices.iter().zip(ranges).filter_map(|(&price, &range)| {
        Some(price * f64::from(if price > 0.0 { range?.least } else { range?.most }))
    });
    value + priced.sum::<f64>()
}

/// Each round steps from the best prices so far, towards what an average of the last relaxations lacks.
fn suggested(
    matrix: &Matrix,
    costs: &[i128],
    ranges: &[Option<Bounds>],
    stop: &mut StopCheck,
) -> Outcome<Vec<f64>> {
    let costs: Vec<_> = costs.iter().map(|&cost| cost as f64).collect();
    let (problem, items) = ((matrix, &costs[..], ranges), ranges.len());
    let (mut best, mut prices) = (vec![0.0; items], vec![0.0; items]);
    let (mut average, mut covered, mut lack) = (best.clone(), best.clone(), best.clone());
    let mut value = relaxed(problem, &best, &mut average);
    let typical = costs.iter().map(|cost| cost.abs()).sum::<f64>() / costs.len().max(1) as f64;
    let (mut stride, mut share, mut failures) = (1.0, 0.1, 0);
    let cells = 1 + matrix.options.cells.len() + items;
    for round in 1..=(MOST_CELLS / cells).clamp(ROUNDS.0, ROUNDS.1) {
        stop.tick(cells)?;
        for (item, range) in ranges.iter().enumerate() {
            let Some(Bounds { least, most }) = *range else { continue };
            let wanted = match best[item] {
                0.0 => average[item].clamp(least.into(), most.into()),
                price => (if price > 0.0 { least } else { most }).into(),
            };
            lack[item] = wanted - average[item];
        }
        let norm = lack.iter().map(|lack| lack * lack).sum::<f64>();
        if norm < 1e-12 || stride < 1e-7 {
            break;
        }
        let step = stride * 0.05 * value.abs().max(typical) / norm;
        for (item, range) in ranges.iter().enumerate() {
            prices[item] = best[item] + step * lack[item];
            // An item that has a choice changes sides at 0, so a step ends there.
            if range.is_some_and(|it| it.least < it.most) && prices[item] * best[item] < 0.0 {
                prices[item] = 0.0;
            }
        }
        let own = relaxed(problem, &prices, &mut covered);
        average.iter_mut().zip(&covered).for_each(|(mean, now)| *mean += share * (now - *mean));
        if own > value {
            (value, stride, failures) = (own, f64::min(1.1 * stride, 2.0), 0);
            std::mem::swap(&mut best, &mut prices);
        } else if failures < 10 {
            failures += 1;
        } else {
            (stride, failures) = (0.66 * stride, 0);
        }
        share = if round % 100 == 0 { f64::max(0.7 * share, 0.002) } else { share };
    }
    Ok(best)
}
