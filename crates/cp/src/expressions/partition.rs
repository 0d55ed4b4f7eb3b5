//! Disjoint sets of vertices, by union and find.

#[derive(Clone, Debug, Default)]
pub struct Partition(Vec<u32>);

impl Partition {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    /// Sets every vertex apart again.
    pub fn reset(&mut self, vertices: usize) {
        self.0.clear();
        self.0.extend(0..vertices as u32);
    }

    /// The least vertex of the set.
    #[inline]
    pub fn find(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let above = self.0[self.0[vertex as usize] as usize];
            (self.0[vertex as usize], vertex) = (above, above);
        }
        vertex
    }

    /// Returns whether they were apart.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
