//! Maxima and products.

use super::{Priority, Propagator, Wake};
use crate::learning::literal::View;
use crate::learning::trail::{Implied, Trail};

/// The result is no more than the greatest item. Differences say that it is no less.
pub(crate) struct Maximum {
    pub items: Vec<View>,
    pub result: View,
}

impl Propagator for Maximum {
    fn wakes(&self) -> Vec<Wake> {
        self.items.iter().map(|&item| -item).chain([self.result]).map(Wake::Lower).collect()
    }

    fn priority(&self) -> Priority {
        Priority::Cheap
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let Self { items, result } = self;
        trail.work += 2 * items.len() as u64;
        let (low, mut most, mut reaching, mut last) = (trail.lower(*result), i64::MIN, 0, 0);
        for (at, &item) in items.iter().enumerate() {
            let high = trail.upper(item);
            most = most.max(high);
            if high >= low {
                (reaching, last) = (reaching + 1, at);
            }
        }
        let most = most.max(low - 1);
        trail.imply(result.at_most(most), items.iter().map(|item| item.at_most(most)))?;
        if reaching == 1 {
            let others = items[..last].iter().chain(&items[last + 1..]);
            let premises = others.map(|item| item.at_most(low - 1)).chain([result.at_least(low)]);
            trail.imply(items[last].at_least(low), premises)?;
        }
        Ok(())
    }
}

/// The product of two factors, none of the three negative.
pub(crate) struct Product {
    pub factors: [View; 2],
    pub result: View,
}

impl Propagator for Product {
    fn wakes(&self) -> Vec<Wake> {
        [self.factors[0], self.factors[1], self.result].map(Wake::Bounds).into()
    }

    fn priority(&self) -> Priority {
        Priority::Cheap
    }

    fn propagate(&mut self, _: u32, trail: &mut Trail) -> Implied {
        let Self { factors: [a, b], result } = *self;
        trail.work += 24;
        let ((a_low, a_high), (b_low, b_high)) = (trail.range(a), trail.range(b));
        let least = result.at_least(a_low.saturating_mul(b_low));
        trail.imply(least, [a.at_least(a_low), b.at_least(b_low)])?;
        // A factor of zero is reason enough.
        let bounds = [(a.at_most(a_high), b_high), (b.at_most(b_high), a_high)];
        let bounds = bounds.into_iter().filter(|&(_, other)| other > 0 || a_high == b_high);
        trail.imply(result.at_most(a_high.saturating_mul(b_high)), bounds.map(|it| it.0))?;
        for (own, other) in [(a, b), (b, a)] {
            let ((low, high), (least, most)) = (trail.range(result), trail.range(other));
            if most > 0 && low > 0 {
                let factor = (low - 1) / most + 1;
                let premises = [result.at_least((factor - 1) * most + 1), other.at_most(most)];
                trail.imply(own.at_least(factor), premises)?;
            }
            if least > 0 {
                let factor = high / least;
                let premises = [result.at_most((factor + 1) * least - 1), other.at_least(least)];
                trail.imply(own.at_most(factor), premises)?;
            }
        }
        Ok(())
    }
}
