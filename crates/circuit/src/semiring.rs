//! What a circuit is evaluated over. Each label has a score, and a solution's is their total.

use backtrail::{Count, Reason};
use backtrail_solver::StopCheck;

/// What is known of a set of solutions. The default is that of none.
pub(crate) trait Semiring: Clone + Default {
    /// So many solutions that score 0.
    fn of(ways: &Count) -> Self;

    /// Adds each solution of one part with each of the other, and with `shift` more.
    fn add_product(
        &mut self,
        shift: i128,
        parts: [&Self; 2],
        stop: &mut StopCheck,
    ) -> Result<(), Reason>;

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

/// The least score.
#[derive(Clone, Default)]
pub(crate) struct Least(pub(crate) Option<i128>);

impl Semiring for Least {
    fn of(_: &Count) -> Self {
        Self(Some(0))
    }

    fn add_product(
        &mut self,
        shift: i128,
        [a, b]: [&Self; 2],
        stop: &mut StopCheck,
    ) -> Result<(), Reason> {
        self.0 = a.0.zip(b.0).map(|(a, b)| shift + a + b).into_iter().chain(self.0).min();
        stop.tick(2)
    }
}

/// How many solutions have each score. The scores ascend, and no count is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram(pub Vec<(i128, Count)>);

impl Histogram {
    pub fn of(value: i128, count: Count) -> Self {
        [(value, count)].into_iter().collect()
    }

    /// Adds the solutions of `other`, each so many `times` and with `shift` more.
    fn add(&mut self, other: &Self, shift: i128, times: &Count) {
        let mut own = std::mem::take(&mut self.0).into_iter().peekable();
        self.0.reserve(own.len().max(other.0.len()));
        for (value, count) in &other.0 {
            let (value, mut count) = (value + shift, count.clone() * times);
            self.0.extend(std::iter::from_fn(|| own.next_if(|term| term.0 < value)));
            if let Some((_, earlier)) = own.next_if(|term| term.0 == value) {
                count += earlier;
            }
            self.0.push((value, count));
        }
        self.0.extend(own);
    }
}

impl FromIterator<(i128, Count)> for Histogram {
    /// The values must differ.
    fn from_iter<I: IntoIterator<Item = (i128, Count)>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().filter(|term| !term.1.is_zero()).collect();
        terms.sort_unstable_by_key(|term| term.0);
        Self(terms)
    }
}

impl Semiring for Histogram {
    fn of(ways: &Count) -> Self {
        Self::of(0, ways.clone())
    }

    fn add_product(
        &mut self,
        shift: i128,
        [a, b]: [&Self; 2],
        stop: &mut StopCheck,
    ) -> Result<(), Reason> {
        let [few, many] = if a.0.len() < b.0.len() { [a, b] } else { [b, a] };
        few.0.iter().try_for_each(|(value, times)| {
            self.add(many, shift + value, times);
            stop.tick(self.0.len() * (8 + times.heap_bytes()))
        })
    }

    fn bytes(&self) -> usize {
        let digits: usize = self.0.iter().map(|bar| bar.1.heap_bytes()).sum();
        size_of::<Self>() + size_of_val(&*self.0) + digits
    }
}
