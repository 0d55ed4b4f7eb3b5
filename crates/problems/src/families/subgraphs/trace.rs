//! The plain search in words and pictures, for traces.

use backtrail_routes::subgraphs::search::{EdgeSearch, Fault, Move, Refusal};
use backtrail_routes::subgraphs::wanted::Wanted;
use backtrail_view::{Mark, Scene, Tone};

use super::drawing::Drawing;
use crate::families::costs::Optimum;
use crate::family::Narrator;

/// A reason names so many of the edges that its move would rule out.
const MOST_NAMED: usize = 3;

pub(super) struct Edges<'a> {
    drawing: &'a Drawing,
    optimum: Option<Optimum>,
}

impl<'a> Edges<'a> {
    pub(super) fn new(drawing: &'a Drawing, wanted: &Wanted) -> Self {
        let weights = drawing.graph.weights.as_ref();
        let optimum = wanted.optimum.zip(wanted.costs.as_ref()).map(|(optimum, costs)| {
            let weight = |edge: usize| weights.map_or(1, |weights| weights.units[edge]);
            let is_maximum = costs.of.iter().enumerate().any(|(edge, &it)| it != weight(edge));
            Optimum::new(
                weights.map_or("number of edges", |_| "weight"),
                weights,
                optimum,
                is_maximum,
            )
        });
        Self { drawing, optimum }
    }

    fn marks(&self, (edge, is_taken): (u32, bool)) -> Vec<(usize, Mark)> {
        match is_taken {
            true => self.drawing.marks(edge).into(),
            false => vec![(self.drawing.place(edge), Mark::new("", Tone::Faint))],
        }
    }
}

fn vertex_at_fault(fault: Fault) -> Option<u32> {
    match fault {
        Fault::TooManyAt(at) | Fault::TooFewAt(at) | Fault::DeadEnd(at) | Fault::Fork(at) => {
            Some(at)
        }
        _ => None,
    }
}

/// The open edges that a refused move would have left out, where its fault rests on their loss.
fn lost(search: &EdgeSearch) -> Vec<u32> {
    let matters = |&edge: &u32| match search.fault {
        Some(Fault::TooFewAt(at) | Fault::DeadEnd(at)) => {
            search.wanted.graph.ends[edge as usize].contains(&at)
        }
        fault => matches!(fault, Some(Fault::Apart(_) | Fault::TooFew)),
    };
    search
        .refusal
        .iter()
        .flat_map(|refusal| refusal.ruled_out.iter().copied())
        .filter(matters)
        .collect()
}

impl Narrator<EdgeSearch<'_>> for Edges<'_> {
    fn describe(&self, _: &EdgeSearch, m: Move) -> String {
        format!("{} {}", if m.is_taken { "take" } else { "leave" }, self.drawing.edge(m.edge))
    }

    fn refusal(&self, search: &EdgeSearch, _: Move) -> String {
        let reason = match (search.fault, self.optimum, &search.refusal) {
            (Some(Fault::TooCostly), Some(optimum), &Some(Refusal { cost, bound, .. })) => {
                optimum.missed([cost, bound])
            }
            (Some(fault), ..) => self.drawing.refusal(fault, search.wanted),
            (None, ..) => String::new(),
        };
        let lost = lost(search);
        let named = lost.iter().take(MOST_NAMED).map(|&edge| self.drawing.edge(edge));
        let more = (lost.len() > MOST_NAMED).then(|| format!("{} more", lost.len() - MOST_NAMED));
        match Vec::from_iter(named.chain(more)).as_slice() {
            [] => reason,
            [one] => format!("that rules out {one}, so {reason}"),
            [some @ .., last] => {
                format!("that rules out {} and {last}, so {reason}", some.join(", "))
            }
        }
    }

    fn scene(&self, search: &EdgeSearch) -> Scene {
        let mut scene = self.drawing.weighted_scene(Some("Dotted edges are left out."));
        let choices = (0..).zip(&search.choices).filter_map(|(edge, &it)| Some((edge, it?)));
        choices.flat_map(|it| self.marks(it)).for_each(|(place, mark)| scene.set(place, mark));
        scene
    }

    fn targets(&self, _: &EdgeSearch, m: Move) -> Vec<usize> {
        vec![self.drawing.place(m.edge)]
    }

    fn changes(&self, search: &EdgeSearch, _: Move) -> Vec<(usize, Mark)> {
        search.last_decided().flat_map(|choice| self.marks(choice)).collect()
    }

    fn conflicts(&self, search: &EdgeSearch, _: Move) -> Vec<usize> {
        let at_fault = match search.fault {
            Some(Fault::Apart(ends)) => ends.map(|end| end as usize).into(),
            Some(Fault::Inside(edge)) => vec![self.drawing.place(edge)],
            fault => Vec::from_iter(fault.and_then(vertex_at_fault).map(|it| it as usize)),
        };
        at_fault
            .into_iter()
            .chain(lost(search).into_iter().map(|it| self.drawing.place(it)))
            .collect()
    }
}
