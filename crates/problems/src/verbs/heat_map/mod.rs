//! Marginals as a picture: on the problem's board, as a matrix of variables and values, or as a list.

mod shares;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use backtrail::Decision;
use backtrail_circuit::big;
use backtrail_view::{Caption, Layout, Mark, Scene, Tone};
use indexmap::{IndexMap, IndexSet};
use num_bigint::BigUint;

use self::shares::Shares;
use super::pictures::list;
use super::{Marginals, WeightedMarginals};
use crate::Instance;

/// The most variables and values of a matrix.
const LARGEST_MATRIX: (usize, usize) = (48, 26);
/// Tied values are named if they take no more characters than this.
const LONGEST_TIE: usize = 6;
/// A longer number of solutions is rounded.
const MOST_DIGITS: usize = 15;

/// Decisions, each with its part of the whole.
type Parts = [(Decision, BigUint)];

impl Instance {
    /// A heat map with a caption and a legend. A place shows the percentage of the solutions that use it, or
    /// else its commonest values and their percentage. A problem without a board gets a table.
    pub fn heat_map(&self, marginals: &Marginals) -> Scene {
        let parts = marginals.counts.iter().map(|(decision, count)| (*decision, big(count)));
        let (digits, solution) = (marginals.total.to_string(), self.solution_noun());
        let whole = match digits.len() {
            _ if digits == "1" => format!("the {solution}s (there is one)"),
            ..=MOST_DIGITS => format!("the {digits} {solution}s"),
            length => {
                format!("the {solution}s (about {}.{}e{})", &digits[..1], &digits[1..3], length - 1)
            }
        };
        HeatMap { instance: self, total: big(&marginals.total), whole }.draw(&Vec::from_iter(parts))
    }

    /// The same by weight.
    pub fn weighted_heat_map(&self, marginals: &WeightedMarginals) -> Scene {
        let WeightedMarginals { total, weights, shares } = marginals;
        if total.is_zero() || weights.iter().any(|it| it.1.is_negative() != total.is_negative()) {
            let names = weights.iter().map(|it| self.decision_name(it.0)).collect();
            let marks = weights.iter().map(|it| Mark::new(it.1.to_string(), Tone::Plain));
            let caption = "The weight of the solutions that have each of these. \
                Weights cancel, so there are no percentages.";
            return list(names, marks).captioned(Caption::new(caption));
        }
        let parts = weights.iter().zip(shares).map(|(it, &share)| (it.0, share.into()));
        let whole = format!("the {}s, by weight,", self.solution_noun());
        HeatMap { instance: self, total: 10_000u32.into(), whole }.draw(&Vec::from_iter(parts))
    }
}

struct HeatMap<'a> {
    instance: &'a Instance,
    total: BigUint,
    /// The total in words, such as "the 92 solutions".
    whole: String,
}

/// The values that a place has most often, and how often each.
#[derive(Default)]
struct Commonest {
    values: Vec<String>,
    part: BigUint,
}

impl HeatMap<'_> {
    fn draw(&self, parts: &Parts) -> Scene {
        match self.instance.presentation.board() {
            Some(board) => self.on_board(board, parts),
            None => self.matrix(parts).unwrap_or_else(|| self.list(parts)),
        }
    }

    fn on_board(&self, board: Scene, parts: &Parts) -> Scene {
        let mut sums = IndexMap::<_, BigUint>::new();
        for (decision, part) in parts {
            for content in self.instance.presentation.places(*decision) {
                *sums.entry(content).or_default() += part;
            }
        }
        let mut places = BTreeMap::<_, Commonest>::new();
        for ((place, value), part) in sums {
            let most = places.entry(place).or_default();
            if part > most.part {
                *most = Commonest { values: Vec::from_iter(value), part };
            } else if part == most.part {
                most.values.extend(value);
            }
        }
        if places.values().all(|most| most.values.is_empty()) {
            self.uses(board, &places)
        } else {
            self.values(board, places)
        }
    }

    /// How often each place is used. What a given place said stays as its note.
    fn uses(&self, mut board: Scene, places: &BTreeMap<usize, Commonest>) -> Scene {
        let shares = Shares::new(&self.total, places.values().map(|most| &most.part));
        let (noun, first) = kind_of_place(board.layout());
        let mut labels = vec![String::new(); board.marks().len() - first];
        for (&place, most) in places {
            let mut mark = shares.mark(&most.part).noted(&board.marks()[place].text);
            if first > 0 {
                labels[place - first] = std::mem::take(&mut mark.text);
            }
            board.set(place, mark);
        }
        let text = format!("The percentage of {} that use each {noun}.", self.whole);
        let mut caption = shares.caption(text);
        if board.marks()[first..].contains(&Mark::default()) {
            caption = caption.key("no number", "no solution uses it");
        }
        labels.retain(|_| first > 0);
        board.with_edge_labels(labels).captioned(caption)
    }

    /// The commonest values of each place that is not given.
    fn values(&self, mut board: Scene, mut places: BTreeMap<usize, Commonest>) -> Scene {
        places.retain(|&place, _| board.marks()[place].tone != Tone::Given);
        let shares = Shares::new(&self.total, places.values().map(|most| &most.part));
        // The first tie whose values are named, and the first whose values are too many.
        let mut ties = [None, None];
        for (&place, Commonest { values, part }) in &places {
            let mut text = values.join("|");
            if values.len() > 1 {
                let is_long = text.chars().count() > LONGEST_TIE;
                if is_long {
                    text = format!("{} tie", values.len());
                }
                ties[usize::from(is_long)].get_or_insert_with(|| (text.clone(), values.len()));
            }
            let mut mark = shares.mark(part);
            mark.note = std::mem::replace(&mut mark.text, text);
            board.set(place, mark);
        }
        let (noun, (_, value)) =
            (kind_of_place(board.layout()).0, self.instance.presentation.nouns());
        let mut caption = shares.caption(format!(
            "Each {noun} shows its commonest {value}, and the percentage of {} that agree.",
            self.whole
        ));
        for (sample, tied) in ties.into_iter().flatten() {
            caption = caption.key(sample, format!("a tie: {tied} are equally common"));
        }
        board.captioned(caption)
    }

    /// A row for each variable and a column for each value, if the decisions are such and are few.
    fn matrix(&self, parts: &Parts) -> Option<Scene> {
        let (mut rows, mut columns, mut cells) = (IndexSet::new(), BTreeSet::new(), Vec::new());
        for (decision, part) in parts {
            let value = self.instance.presentation.places(*decision).pop()?.1?;
            let name = self.instance.decision_name(*decision);
            let subject = name.strip_suffix(&value)?.strip_suffix('=')?.to_owned();
            columns.insert((decision.low, value.clone()));
            cells.push((rows.insert_full((decision.variable, subject)).0, value, part));
            if rows.len() > LARGEST_MATRIX.0 || columns.len() > LARGEST_MATRIX.1 {
                return None;
            }
        }
        let columns = IndexSet::<_>::from_iter(columns.into_iter().map(|column| column.1));
        let mut scene = Scene::new(Layout::Matrix {
            rows: rows.into_iter().map(|row| row.1).collect(),
            columns: columns.iter().cloned().collect(),
        });
        let shares = Shares::new(&self.total, parts.iter().map(|it| &it.1));
        for (row, value, part) in cells {
            scene.set(row * columns.len() + columns.get_index_of(&value)?, shares.mark(part));
        }
        let (variable, value) = self.instance.presentation.nouns();
        let mut caption = shares.caption(format!(
            "The percentage of {} that give each {variable} (left) each {value} (top).",
            self.whole
        ));
        if scene.marks().contains(&Mark::default()) {
            caption = caption.key("no number", "no solution has it");
        }
        Some(scene.captioned(caption))
    }

    fn list(&self, parts: &Parts) -> Scene {
        let shares = Shares::new(&self.total, parts.iter().map(|it| &it.1));
        let names = parts.iter().map(|it| self.instance.decision_name(it.0)).collect();
        let text = format!("The percentage of {} that have each of these.", self.whole);
        list(names, parts.iter().map(|it| shares.mark(&it.1))).captioned(shares.caption(text))
    }
}

/// What the places of decisions are called, and the first of them. Edges come after the vertices.
fn kind_of_place(layout: &Layout) -> (&'static str, usize) {
    match layout {
        Layout::Subgraph { names, .. } | Layout::DirectedSubgraph { names, .. } => {
            ("edge", names.len())
        }
        Layout::Graph { .. } => ("vertex", 0),
        _ => ("square", 0),
    }
}
