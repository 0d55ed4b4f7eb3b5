//! An order of the vertices round a cycle, changed by exchanges of two edges that can be taken back.

pub(super) struct Cycle {
    pub(super) order: Vec<u32>,
    places: Vec<u32>,
    /// The exchanges since it was last [kept](Self::keep).
    log: Vec<[u32; 4]>,
    /// How many vertices it has moved.
    pub(super) moved: u64,
}

impl Cycle {
    pub(super) fn new(order: Vec<u32>) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(&order).for_each(|(place, &vertex)| places[vertex as usize] = place);
        Self { order, places, log: Vec::new(), moved: 0 }
    }

    #[inline]
    pub(super) fn place(&self, vertex: u32) -> usize {
        self.places[vertex as usize] as usize
    }

    #[inline]
    pub(super) fn next(&self, vertex: u32, forwards: bool) -> u32 {
        let (place, last) = (self.place(vertex), self.order.len() - 1);
        self.order[match forwards {
            true if place == last => 0,
            true => place + 1,
            false => place.checked_sub(1).unwrap_or(last),
        }]
    }

    /// Whether the way from `first` to `last` passes `middle`, which may be either.
    #[inline]
    pub(super) fn is_between(&self, [first, middle, last]: [u32; 3], forwards: bool) -> bool {
        let (first, last) = if forwards { (first, last) } else { (last, first) };
        let ahead = |vertex| self.place(vertex).wrapping_sub(self.place(first));
        ahead(middle) <= ahead(last)
    }

    /// Where the cycle runs `a b … c d`, makes it `a c … b d`.
    pub(super) fn exchange(&mut self, [a, b, c, d]: [u32; 4]) {
        self.log.push([a, c, b, d]);
        self.reverse([a, b, c, d]);
    }

    fn reverse(&mut self, [a, b, c, d]: [u32; 4]) {
        let [a, b, c, d] = if self.next(a, true) == b { [a, b, c, d] } else { [d, c, b, a] };
        let all = self.order.len();
        let inside = (self.place(c) + all - self.place(b)) % all + 1;
        let (first, last, length) =
            if 2 * inside <= all { (b, c, inside) } else { (d, a, all - inside) };
        let (mut low, mut high) = (self.place(first), self.place(last));
        self.moved += length as u64;
        for _ in 0..length / 2 {
            self.order.swap(low, high);
            self.places[self.order[low] as usize] = low as u32;
            self.places[self.order[high] as usize] = high as u32;
            low = if low + 1 == all { 0 } else { low + 1 };
            high = high.checked_sub(1).unwrap_or(all - 1);
        }
    }

    pub(super) fn mark(&self) -> usize {
        self.log.len()
    }

    /// The vertices whose edges have changed since `mark`.
    pub(super) fn touched(&self, mark: usize) -> &[u32] {
        self.log[mark..].as_flattened()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        while self.log.len() > mark {
            self.log.pop().into_iter().for_each(|exchange| self.reverse(exchange));
        }
    }

    pub(super) fn keep(&mut self) {
        self.log.clear();
    }
}
