//! Problems in four steps, beside hand-written recursion.

mod cliques;
mod golomb;
mod knapsack;
mod langford;
mod largest_clique;
mod polyominoes;
mod queens;
mod walks;

super::rivals! {
    walks: "Self-avoiding walks of 17 steps",
    polyominoes: "Polyominoes of 14 cells",
    cliques: "Cliques in a graph of 128 vertices",
    largest_clique: "The largest clique of 128 vertices",
    golomb: "The shortest Golomb ruler of 11 marks",
    knapsack: "A knapsack of 60 items",
    langford: "Langford pairings of 12",
    queens: "14 queens",
}

/// The neighbours of each vertex of a random graph.
fn graph(density: f64) -> Vec<u128> {
    let (mut rng, mut neighbours) = (fastrand::Rng::with_seed(1), vec![0; 128]);
    for (a, b) in (0..128).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|_| rng.f64() < density)
    {
        neighbours[a] |= 1 << b;
        neighbours[b] |= 1 << a;
    }
    neighbours
}

/// The places of the set bits, lowest first.
struct Bits(u128);

impl Iterator for Bits {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
