//! Edges that join the same two vertices: one edge that is listed from both ends, or parallel ones.

use std::str::FromStr;

use backtrail::InputError;
use smallvec::SmallVec;

use super::edges::Edges;
use super::exact::ExactWeights;

/// What becomes of edges that join the same two vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parallel {
    /// `keep`: each is an edge of its own.
    Keep,
    /// `merge`: they are one edge, with the better of their weights.
    Merge,
}

impl FromStr for Parallel {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        match &name.to_ascii_lowercase()[..] {
            "keep" => Ok(Self::Keep),
            "merge" => Ok(Self::Merge),
            _ => Err(InputError::new("parallel edges take keep or merge")),
        }
    }
}

type Bundle = SmallVec<[usize; 2]>;

/// The numbers of the edges that are no loops, sorted by their ends.
pub struct Bundles(Vec<(u64, u32)>);

impl Bundles {
    pub fn new(edges: &Edges, directed: bool) -> Self {
        let key = |&(from, to): &(u32, u32)| {
            let (low, high) = if directed || from < to { (from, to) } else { (to, from) };
            u64::from(low) << 32 | u64::from(high)
        };
        let proper = edges.ends.iter().zip(0..).filter(|((from, to), _)| from != to);
        let mut sorted: Vec<_> = proper.map(|(ends, edge)| (key(ends), edge)).collect();
        sorted.sort_unstable();
        Self(sorted)
    }

    fn iter(&self) -> impl Iterator<Item = Bundle> {
        let bundles = self.0.chunk_by(|one, other| one.0 == other.0);
        bundles.map(|bundle| bundle.iter().map(|it| it.1 as usize).collect())
    }

    /// Whether every edge is listed just once in each direction.
    pub fn are_mirrored(&self, edges: &Edges) -> bool {
        self.iter().all(|it| matches!(it[..], [a, b] if edges.ends[a] != edges.ends[b]))
    }
}

impl Edges {
    /// Drops the loops and deals with the repeats. If it is `mirrored`, an edge and its reverse are one,
    /// and that text says what to do if their weights differ.
    ///
    /// Returns the complaint about the first edge that has a parallel one, if any has.
    pub fn simplify(
        &mut self,
        bundles: &Bundles,
        parallel: Parallel,
        mirrored: Option<&str>,
    ) -> Result<Option<InputError>, InputError> {
        let mut is_kept = vec![false; self.ends.len()];
        let (mut repeats, mut clashes, mut merged) = (None, None, Vec::new());
        let weight = |edge: usize| self.weights.as_ref().map_or(0, |it| it.units[edge]);
        for bundle in bundles.iter() {
            let mut own = bundle.clone();
            if mirrored.is_some() && bundle.len() > 1 {
                let clash;
                (own, clash) = self.without_mirrors(&bundle, weight);
                clashes = clashes.into_iter().chain(clash).min();
            }
            repeats = repeats.into_iter().chain(own.get(1).copied()).min();
            if parallel == Parallel::Keep {
                own.into_iter().for_each(|edge| is_kept[edge] = true);
                continue;
            }
            is_kept[bundle[0]] = true;
            let weights = || bundle.iter().map(|&edge| weight(edge));
            let range = weights().min().zip(weights().max()).filter(|(low, high)| low < high);
            merged.extend(range.map(|range| (bundle[0], range)));
        }
        let repeat = repeats.map(|edge| self.fault(edge, "is repeated"));
        if let (Some((edge, first)), Some(weights)) = (clashes, &self.weights) {
            let [own, other] = [edge, first].map(|edge| weights.decimal(weights.units[edge]));
            let there = self.lines.get(first).map_or("before".into(), |at| format!("on line {at}"));
            let cause = format!("weighs {own}, but {other} the other way {there}");
            let advice = format!("; keep one of them, or give {}", mirrored.unwrap_or_default());
            self.drop_weights(self.fault(edge, &cause).followed_by(&advice), weights.is_asked)?;
        }
        if let Some(lightest) = self.weights.as_mut().filter(|_| !merged.is_empty()) {
            let heaviest: &mut ExactWeights = self.heaviest.insert(lightest.clone());
            for (edge, range) in merged {
                (lightest.units[edge], heaviest.units[edge]) = range;
            }
        }
        keep(&mut self.ends, &is_kept);
        keep(&mut self.lines, &is_kept);
        for weights in self.weights.iter_mut().chain(&mut self.heaviest) {
            keep(&mut weights.units, &is_kept);
        }
        Ok(repeat)
    }

    /// The edges of the direction that has more, and an edge whose weight is not its reverse's.
    fn without_mirrors(
        &self,
        bundle: &[usize],
        weight: impl Fn(usize) -> i128,
    ) -> (Bundle, Option<(usize, usize)>) {
        let (mut own, mut back): (Bundle, Bundle) =
            bundle.iter().copied().partition(|&edge| self.ends[edge] == self.ends[bundle[0]]);
        if own.len() < back.len() {
            std::mem::swap(&mut own, &mut back);
        }
        let mut unmatched = own.clone();
        unmatched.sort_by_key(|&edge| weight(edge));
        back.sort_by_key(|&edge| weight(edge));
        let mut unmatched = unmatched.into_iter();
        let lone = back.into_iter().find(|&edge| !unmatched.any(|it| weight(it) == weight(edge)));
        let clash = lone.map(|edge| (edge.max(own[0]), edge.min(own[0])));
        (own, clash)
    }
}

fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    values.retain(|_| is_kept.next() == Some(&true));
}
