//! How a family names its decisions and draws its solutions.

use std::any::Any;

use backtrail::Decision;
use backtrail_view::{Picture, Scene};
use foldhash::HashMap;
use serde_json::Value;

use crate::Style;

pub(crate) type Decisions<'a> = Box<dyn Iterator<Item = Decision> + 'a>;

/// An instance holds it once, whatever is asked of its solutions.
pub(crate) trait Presentation: Any + Send + Sync {
    /// The instance in a few words, such as "queens 8". The first names the family.
    fn title(&self) -> String;

    /// What a trace is headed with, in place of the title.
    fn heading(&self) -> Option<String> {
        None
    }

    /// Numbers that tell this input from every other of its family. Checkpoints hold their hash.
    fn identity(&self) -> Vec<i64>;

    /// The decisions that a solution may make, in the problem's own order.
    fn decisions(&self) -> Decisions<'_>;

    /// One of the [`decisions`](Self::decisions), as a user writes it.
    fn decision_name(&self, decision: Decision) -> String;

    /// The decision that has each of these names.
    fn decisions_named(&self, names: &[&str]) -> Vec<Option<Decision>> {
        let mut named = HashMap::from_iter(names.iter().map(|&name| (name, None)));
        let (mut decisions, mut left) = (self.decisions(), named.len());
        while let Some(decision) = decisions.next().filter(|_| left > 0) {
            if let Some(unknown @ None) = named.get_mut(&*self.decision_name(decision)) {
                (*unknown, left) = (Some(decision), left - 1);
            }
        }
        names.iter().map(|name| named[name]).collect()
    }

    /// What sorts decisions into their own order.
    fn decision_order(&self, decision: Decision) -> (i64, i64) {
        (decision.variable.max(!decision.variable), decision.low)
    }

    /// The problem with nothing chosen, if its decisions have [places](Self::places) on that.
    fn board(&self) -> Option<Scene> {
        None
    }

    /// A decision's places, each with the value that it puts there, unless it only says that the place is used.
    /// Without a board, only the value counts, and the decision's name ends in `=` and that value.
    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        vec![(!decision.variable as usize, None)]
    }

    /// What a heat map's caption calls the subject of a decision, and its value.
    fn nouns(&self) -> (&'static str, &'static str) {
        ("variable", "value")
    }

    /// What a histogram sorts a solution by, in units of so many [decimal places](Self::value_places):
    /// its objective, or else its size.
    fn value(&self, solution: &[i64]) -> i128 {
        solution.len() as i128
    }

    fn value_places(&self) -> u32 {
        0
    }

    /// The tuple that a value stands for, if its objective is lexicographic.
    fn levels(&self, _value: i128) -> Option<Vec<i64>> {
        None
    }

    /// The styles that a solution can be shown in, the default first.
    fn styles(&self) -> &'static [Style] {
        &[Style::Picture, Style::Line]
    }

    /// Appends a solution as one line of UTF-8, without the line's end.
    fn line(&self, solution: &[i64], out: &mut Vec<u8>);

    /// A solution as marks on a board, a graph or a table.
    fn scene(&self, solution: &[i64]) -> Scene;

    /// A solution drawn in text.
    fn picture(&self, solution: &[i64]) -> Picture {
        Picture::framed(&self.scene(solution))
    }

    /// Whether pictures are separated by a blank line even when they are one line high.
    fn pictures_are_blocks(&self) -> bool {
        false
    }

    /// A solution as cells of 0 and 1, if [`styles`](Self::styles) has that one.
    fn bits(&self, solution: &[i64]) -> Picture {
        crate::show::chosen_squares(&self.scene(solution))
    }

    /// A solution as plain data, for JSON and Python.
    fn data(&self, solution: &[i64]) -> Value;
}
