//! How many solutions have each value: a polynomial with few or scattered terms.

use backtrail::Count;

/// The values ascend, and no count is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram(pub Vec<(i128, Count)>);

impl Histogram {
    pub fn of(value: i128, count: Count) -> Self {
        [(value, count)].into_iter().collect()
    }

    pub fn bytes(&self) -> usize {
        let digits: usize = self.0.iter().map(|bar| bar.1.heap_bytes()).sum();
        size_of::<Self>() + size_of_val(&*self.0) + digits
    }

    /// Adds the solutions of `other`, each so many `times` and with `shift` more.
    pub fn add(&mut self, other: &Self, shift: i128, times: &Count) {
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
