//! Disjoint sets of vertices, joined by size. Paths are not compressed, so a union can be undone.

#[derive(Clone, Debug)]
pub struct DisjointSets {
    parents: Vec<u32>,
    sizes: Vec<u32>,
    /// The members of each set, as a ring.
    next: Vec<u32>,
}

impl DisjointSets {
    pub fn new(vertices: usize) -> Self {
        let own = || (0..vertices as u32).collect();
        Self { parents: own(), sizes: vec![1; vertices], next: own() }
    }

    #[inline]
    pub fn root(&self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            vertex = self.parents[vertex as usize];
        }
        vertex
    }

    pub fn are_joined(&self, [a, b]: [u32; 2]) -> bool {
        self.root(a) == self.root(b)
    }

    pub fn size(&self, vertex: u32) -> u32 {
        self.sizes[self.root(vertex) as usize]
    }

    pub fn roots(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.parents).filter(|&(vertex, &parent)| vertex == parent).map(|it| it.0)
    }

    pub fn members(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let next = move |&member: &u32| Some(self.next[member as usize]).filter(|&it| it != vertex);
        std::iter::successors(Some(vertex), next)
    }

    /// Joins two vertices' sets, if they differ. Returns the root that is one no longer.
    #[inline]
    pub fn join(&mut self, ends: [u32; 2]) -> Option<u32> {
        let [a, b] = ends.map(|end| self.root(end) as usize);
        if a == b {
            return None;
        }
        let (small, large) = if self.sizes[a] < self.sizes[b] { (a, b) } else { (b, a) };
        self.parents[small] = large as u32;
        self.sizes[large] += self.sizes[small];
        self.next.swap(small, large);
        Some(small as u32)
    }

    /// Takes back the last union, given what that returned.
    pub fn split(&mut self, small: u32) {
        let large = std::mem::replace(&mut self.parents[small as usize], small) as usize;
        self.sizes[large] -= self.sizes[small as usize];
        self.next.swap(small as usize, large);
    }
}
