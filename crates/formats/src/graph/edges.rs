//! A graph's edges as they were given, with their weights.

use backtrail::InputError;

use super::ReadOptions;
use super::exact::ExactWeights;
use super::file::{Direction, File, check_size};
use crate::Decimal;
use crate::read::quoted;

/// Edges in the order of the input, perhaps with loops and repeats.
pub struct Edges {
    pub names: Vec<String>,
    pub ends: Vec<(u32, u32)>,
    /// Where edges were merged, the least of their weights.
    pub weights: Option<ExactWeights>,
    /// The greatest, if any differs.
    pub heaviest: Option<ExactWeights>,
    /// Why weights that were not asked for cannot be used.
    pub weight_fault: Option<InputError>,
    /// The line of each edge; empty if they come from no file.
    pub lines: Vec<u32>,
}

impl Edges {
    /// Takes the file's names and edges, and its weights unless they are all 1 or are not wanted.
    pub fn of_file(file: &mut File, options: &ReadOptions) -> Result<Self, InputError> {
        let has_weights =
            || file.weight_fault.is_some() || file.weights.iter().any(|it| it.value() != Some(1.0));
        let is_weighted = options.weights || !options.unweighted && has_weights();
        let weights = is_weighted.then(|| ExactWeights::of_file(file));
        file.remarks.extend(file.weight_remark.take().filter(|_| is_weighted));
        let mut edges = Self::new(std::mem::take(&mut file.names), std::mem::take(&mut file.edges));
        edges.lines = std::mem::take(&mut file.lines);
        edges.weighed(weights, options)
    }

    pub fn numbered(
        names: Vec<String>,
        edges: &[(usize, usize)],
        weights: Option<&[Decimal]>,
        options: &ReadOptions,
    ) -> Result<Self, InputError> {
        check_size(names.len(), edges.len()).map_err(InputError::new)?;
        edges.iter().try_for_each(|&(from, to)| check_vertex(from.max(to), names.len()))?;
        let all = Self::new(names, edges.iter().map(|&(a, b)| (a as u32, b as u32)).collect());
        let weights = weights.filter(|_| !options.unweighted);
        if let Some(weights) = weights.filter(|weights| weights.len() != edges.len()) {
            let (edges, weights) = (edges.len(), weights.len());
            return Err(InputError::new(format!("{edges} edges have {weights} weights")));
        }
        let fault = |edge, cause| InputError::new(format!("{}: {cause}", all.name(edge)));
        let weights = weights.map(|weights| ExactWeights::of_numbers(weights, fault));
        all.weighed(weights, options)
    }

    fn new(names: Vec<String>, ends: Vec<(u32, u32)>) -> Self {
        Self { names, ends, weights: None, heaviest: None, weight_fault: None, lines: Vec::new() }
    }

    fn weighed(
        mut self,
        weights: Option<Result<ExactWeights, InputError>>,
        options: &ReadOptions,
    ) -> Result<Self, InputError> {
        match weights.transpose() {
            _ if options.weights && options.unweighted => {
                return Err(InputError::new("--weights cannot go with --unweighted"));
            }
            Ok(weights) => {
                self.weights = weights.map(|it| ExactWeights { is_asked: options.weights, ..it })
            }
            Err(fault) => self.drop_weights(fault, options.weights)?,
        }
        Ok(self)
    }

    /// Fails if the weights were asked for, and otherwise leaves that to a question that needs them.
    pub(crate) fn drop_weights(
        &mut self,
        fault: InputError,
        is_asked: bool,
    ) -> Result<(), InputError> {
        if is_asked {
            return Err(fault);
        }
        (self.weights, self.heaviest) = (None, None);
        self.weight_fault = Some(fault.unweighable());
        Ok(())
    }

    pub fn name(&self, edge: usize) -> String {
        let (from, to) = self.ends[edge];
        let [from, to] = [from, to].map(|end| quoted(&self.names[end as usize]));
        format!("the edge from {from} to {to}")
    }

    /// An error at an edge's line, which starts with its name.
    pub fn fault(&self, edge: usize, cause: &str) -> InputError {
        let message = format!("{} {cause}", self.name(edge));
        match self.lines.get(edge) {
            Some(&line) => InputError::at(line as usize, message),
            None => InputError::new(message),
        }
    }

    /// Makes two arcs of each edge, if the file says that they lead both ways.
    pub fn open_both_ways(&mut self, direction: Direction) {
        fn twice<T: Copy>(values: &[T]) -> Vec<T> {
            values.iter().flat_map(|&value| [value; 2]).collect()
        }
        if direction == Direction::Undirected {
            self.ends = self.ends.iter().flat_map(|&(from, to)| [(from, to), (to, from)]).collect();
            self.lines = twice(&self.lines);
            self.weights.iter_mut().for_each(|weights| weights.units = twice(&weights.units));
        }
    }
}

pub fn check_vertex(vertex: usize, vertices: usize) -> Result<(), InputError> {
    if vertex >= vertices {
        return Err(InputError::new(format!(
            "there is no vertex {vertex} among the {vertices}, which count from 0"
        )));
    }
    Ok(())
}
