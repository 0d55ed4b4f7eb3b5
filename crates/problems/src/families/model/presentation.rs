//! A model's decisions, in its front's words.

use backtrail::Decision;
use backtrail_solver::variables::Variable;
use backtrail_view::{Layout, Picture, Scene};
use foldhash::HashMap;
use serde_json::Value;

use super::Modelled;
use crate::Style;
use crate::family::{Decisions, Presentation};

/// So many of an output's values are looked through for one that is not written as its number.
const MOST_NAMED_VALUES: usize = 1 << 16;

impl Presentation for Modelled {
    fn title(&self) -> String {
        self.wording.title()
    }

    fn identity(&self) -> Vec<i64> {
        self.with_givens(self.front.input())
    }

    fn decisions(&self) -> Decisions<'_> {
        let model = &self.front.prepared().model;
        Box::new(model.output_nodes().into_iter().enumerate().flat_map(move |(output, node)| {
            let values = model.values_of(node).runs().to_vec();
            let values = values.into_iter().flat_map(|(low, high)| low..=high);
            values.map(move |value| Variable::Entry(output).is(value))
        }))
    }

    fn decision_name(&self, decision: Decision) -> String {
        let output = decision.variable as usize;
        let (subject, value) =
            (self.wording.subject(output), self.wording.text(output, decision.low));
        format!("{subject}={value}")
    }

    fn decisions_named(&self, names: &[&str]) -> Vec<Option<Decision>> {
        let model = &self.front.prepared().model;
        let nodes = model.output_nodes();
        let outputs =
            HashMap::from_iter((0..nodes.len()).rev().map(|it| (self.wording.subject(it), it)));
        let named = |subject: &str, text: &str| {
            let output = *outputs.get(subject)?;
            let values = model.values_of(nodes[output]);
            let few =
                values.runs().iter().flat_map(|&(low, high)| low..=high).take(MOST_NAMED_VALUES);
            let written = |text: &str| {
                let is_it = |&value: &i64| self.wording.text(output, value) == text;
                let number = text.parse::<i64>().ok();
                let likely = number.filter(|&it| values.contains(it.into()));
                likely.into_iter().chain(few.clone()).chain(number).find(is_it)
            };
            // A truth value and its number stand for each other.
            let truths = [("true", "1"), ("1", "true"), ("false", "0"), ("0", "false")];
            let other = || truths.iter().find(|pair| pair.0 == text).and_then(|it| written(it.1));
            let value = written(text).or_else(other)?;
            Some(Variable::Entry(output).is(value))
        };
        let split = |name: &&str| {
            name.match_indices('=').find_map(|(at, _)| named(&name[..at], &name[at + 1..]))
        };
        names.iter().map(split).collect()
    }

    fn board(&self) -> Option<Scene> {
        let scene = self.wording.empty_scene(self.prepared().model.output_nodes().len());
        Some(scene).filter(|scene| !matches!(scene.layout(), Layout::Table { .. }))
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        let output = decision.variable as usize;
        vec![(self.wording.place(output), Some(self.wording.text(output, decision.low)))]
    }

    fn levels(&self, value: i128) -> Option<Vec<i64>> {
        self.is_lexicographic().then(|| self.prepared().model.tuple(value))
    }

    fn heading(&self) -> Option<String> {
        Some(self.wording.heading())
    }

    fn styles(&self) -> &'static [Style] {
        self.wording.styles()
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        self.wording.line(solution, out);
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        self.wording.scene(solution)
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        self.wording.picture(solution)
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.wording.data(solution)
    }
}
