//! A graph's edges as they were given, and the same with each edge once.

use super::exact::ExactWeights;
use super::file::{Direction, File, check_size};
use crate::InputError;
use crate::family::Decimal;
use crate::read::quoted;

/// Edges in the order of the input, perhaps with loops and repeats.
pub(super) struct Edges {
    pub(super) names: Vec<String>,
    pub(super) ends: Vec<(u32, u32)>,
    pub(super) weights: Option<ExactWeights>,
    /// The line of each edge; empty if they come from no file.
    lines: Vec<u32>,
}

/// The first edge of each kind that [`Edges::simplify`] left out, in words.
#[derive(Default)]
pub(super) struct Dropped {
    pub(super) a_loop: Option<String>,
    /// One that is given twice in the same direction.
    pub(super) a_repeat: Option<String>,
}

impl Edges {
    /// Takes the file's names and edges, and its weights if they are `weighted`.
    pub(super) fn of_file(file: &mut File, weighted: bool) -> Result<Self, InputError> {
        let weights = weighted.then(|| ExactWeights::of_file(file)).transpose()?;
        let (names, ends) = (std::mem::take(&mut file.names), std::mem::take(&mut file.edges));
        Ok(Self { names, ends, weights, lines: std::mem::take(&mut file.lines) })
    }

    pub(super) fn numbered(
        names: Vec<String>,
        edges: &[(usize, usize)],
        weights: Option<&[Decimal]>,
    ) -> Result<Self, InputError> {
        check_size(names.len(), edges.len()).map_err(InputError::new)?;
        edges.iter().try_for_each(|&(from, to)| check_vertex(from.max(to), names.len()))?;
        let ends = edges.iter().map(|&(from, to)| (from as u32, to as u32)).collect();
        let mut all = Self { names, ends, weights: None, lines: Vec::new() };
        if let Some(weights) = weights {
            if weights.len() != edges.len() {
                let (edges, weights) = (edges.len(), weights.len());
                return Err(InputError::new(format!("{edges} edges have {weights} weights")));
            }
            let fault = |edge, cause| InputError::new(format!("{}: {cause}", all.name(edge)));
            all.weights = Some(ExactWeights::of_numbers(weights, fault)?);
        }
        Ok(all)
    }

    fn name(&self, edge: usize) -> String {
        let (from, to) = self.ends[edge];
        let [from, to] = [from, to].map(|end| quoted(&self.names[end as usize]));
        format!("the edge from {from} to {to}")
    }

    fn fault(&self, edge: usize, cause: String) -> InputError {
        match self.lines.get(edge) {
            Some(&line) => InputError::at(line as usize, cause),
            None => InputError::new(cause),
        }
    }

    /// Makes two arcs of each edge, if the file says that they lead both ways.
    pub(super) fn open_both_ways(&mut self, direction: Direction) {
        fn twice<T: Copy>(values: &[T]) -> Vec<T> {
            values.iter().flat_map(|&value| [value; 2]).collect()
        }
        if direction == Direction::Undirected {
            self.ends = self.ends.iter().flat_map(|&(from, to)| [(from, to), (to, from)]).collect();
            self.lines = twice(&self.lines);
            self.weights.iter_mut().for_each(|weights| weights.units = twice(&weights.units));
        }
    }

    /// Drops loops, and keeps the first of the edges that join the same vertices. Their weights
    /// must agree. `both_ways` ends the message if those of an edge and its reverse do not.
    pub(super) fn simplify(
        &mut self,
        directed: bool,
        both_ways: &str,
    ) -> Result<Dropped, InputError> {
        let key = |(from, to): (u32, u32)| {
            let (low, high) = if directed || from < to { (from, to) } else { (to, from) };
            u64::from(low) << 32 | u64::from(high)
        };
        let mut sorted: Vec<_> = self.ends.iter().map(|&ends| key(ends)).zip(0u32..).collect();
        sorted.sort_unstable();
        let (mut is_kept, mut repeats, mut clashes) = (vec![false; sorted.len()], None, None);
        let earliest = |known: Option<(usize, usize)>, pair| Some(known.unwrap_or(pair).min(pair));
        for group in sorted.chunk_by(|one, other| one.0 == other.0) {
            let first = group[0].1 as usize;
            is_kept[first] = self.ends[first].0 != self.ends[first].1;
            let mut has_reverse = false;
            for edge in group[1..].iter().map(|it| it.1 as usize).filter(|_| is_kept[first]) {
                if self.weights.as_ref().is_some_and(|it| it.units[edge] != it.units[first]) {
                    clashes = earliest(clashes, (edge, first));
                } else if self.ends[edge] == self.ends[first]
                    || std::mem::replace(&mut has_reverse, true)
                {
                    repeats = earliest(repeats, (edge, first));
                }
            }
        }
        if let (Some((edge, first)), Some(weights)) = (clashes, &self.weights) {
            let [own, other] = [edge, first].map(|edge| weights.decimal(weights.units[edge]));
            let there = self.lines.get(first).map_or("before".into(), |at| format!("on line {at}"));
            let hint = if self.ends[edge] == self.ends[first] { "" } else { both_ways };
            let name = self.name(edge);
            let cause = format!("{name} weighs {own}, but {other} {there}; keep one of them{hint}");
            return Err(self.fault(edge, cause));
        }
        let remark =
            |edge, what| self.fault(edge, format!("{} {what}", self.name(edge))).to_string();
        let a_loop = self.ends.iter().position(|(from, to)| from == to);
        let dropped = Dropped {
            a_loop: a_loop.map(|edge| remark(edge, "is a loop; loops are ignored")),
            a_repeat: repeats.map(|(edge, _)| remark(edge, "is repeated; each edge counts once")),
        };
        fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
            let mut is_kept = is_kept.iter();
            values.retain(|_| is_kept.next() == Some(&true));
        }
        keep(&mut self.ends, &is_kept);
        keep(&mut self.lines, &is_kept);
        self.weights.iter_mut().for_each(|weights| keep(&mut weights.units, &is_kept));
        Ok(dropped)
    }
}

pub(super) fn check_vertex(vertex: usize, vertices: usize) -> Result<(), InputError> {
    if vertex >= vertices {
        return Err(InputError::new(format!(
            "there is no vertex {vertex} among the {vertices}, which count from 0"
        )));
    }
    Ok(())
}
