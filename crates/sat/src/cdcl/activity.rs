//! Variables in a heap, by how much they took part in recent conflicts (VSIDS).

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Activity {
    scores: Vec<f64>,
    increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    /// At first the lowest variables come first.
    pub(super) fn new(variables: usize) -> Self {
        let heap: Vec<_> = (0..variables as u32).collect();
        let scores = heap.iter().map(|&variable| 0.5 / (f64::from(variable) + 1.0)).collect();
        Self { scores, increment: 1.0, places: heap.clone(), heap }
    }

    /// Raises the variables of a conflict. Earlier conflicts then weigh `decay` times as much.
    pub(super) fn bump(&mut self, variables: &[u32], decay: f64) {
        for &variable in variables {
            self.scores[variable as usize] += self.increment;
            if self.places[variable as usize] != ABSENT {
                self.raise(variable, self.places[variable as usize] as usize);
            }
        }
        self.increment /= decay;
        if self.increment > 1e150 {
            self.scores.iter_mut().for_each(|score| *score *= 1e-150);
            self.increment *= 1e-150;
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.raise(variable as u32, self.heap.len() - 1);
        }
    }

    /// The most active variable that `is_wanted`. Those before it leave the heap.
    #[inline]
    pub(super) fn best(&mut self, mut is_wanted: impl FnMut(usize) -> bool) -> Option<usize> {
        loop {
            let best = *self.heap.first()? as usize;
            if is_wanted(best) {
                return Some(best);
            }
            self.places[best] = ABSENT;
            let last = self.heap.pop()?;
            if !self.heap.is_empty() {
                self.sink(last);
            }
        }
    }

    #[inline]
    fn score(&self, variable: u32) -> f64 {
        self.scores[variable as usize]
    }

    #[inline]
    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    fn raise(&mut self, variable: u32, mut place: usize) {
        while place > 0 && self.score(self.heap[(place - 1) / 2]) < self.score(variable) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    fn sink(&mut self, variable: u32) {
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let child = 2 * place + 1 + usize::from(self.score(right) > self.score(left));
            if self.score(self.heap[child]) <= self.score(variable) {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(variable, place);
    }
}
