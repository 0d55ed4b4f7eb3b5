//! Forced decisions, conflicts and histograms as pictures.

use backtrail::{Count, Decision};
use backtrail_circuit::big;
use backtrail_formats::Decimal;
use backtrail_view::{Bar, Caption, Fill, Layout, Mark, Scene, Tone, bar_chart};
use num_traits::ToPrimitive;

use super::Conflict;
use crate::Instance;

const HOTTEST: Fill = Fill::Heat(u8::MAX);
/// A longer list is drawn as cards, which wrap.
const LONGEST_LIST: usize = 48;
/// A caption names so many of a conflict's members.
const MOST_NAMED: usize = 12;

/// Names with a mark beside each, for what has no board.
pub(super) fn list(names: Vec<String>, marks: impl Iterator<Item = Mark>) -> Scene {
    let mut scene = Scene::new(match names.len() {
        ..=LONGEST_LIST => Layout::Matrix { rows: names, columns: vec![String::new()] },
        _ => Layout::Table { labels: names },
    });
    marks.enumerate().for_each(|(place, mark)| scene.set(place, mark));
    scene
}

fn ticked(names: Vec<String>) -> Scene {
    let ticks = std::iter::repeat_n(Mark::new("●", Tone::Plain).filled(HOTTEST), names.len());
    list(names, ticks)
}

impl Instance {
    /// The problem with its [forced](Self::forced) decisions marked, or else a list of them.
    pub fn decisions_scene(&self, decisions: &[Decision]) -> Scene {
        let solution = self.solution_noun();
        let caption = Caption::new(match decisions {
            [] => format!("Nothing is the same in every {solution}."),
            _ => format!("What is orange is the same in every {solution}."),
        });
        let names = || decisions.iter().map(|&it| self.decision_name(it)).collect();
        self.marked(decisions, false).unwrap_or_else(|| ticked(names())).captioned(caption)
    }

    /// The problem with a conflict marked on it, or else a list of its members.
    pub fn conflict_scene(&self, conflict: &Conflict) -> Scene {
        let Conflict { members, decisions, meaning } = conflict;
        let board =
            (decisions.len() == members.len()).then(|| self.marked(decisions, true)).flatten();
        let caption = Caption::new(match members.len() {
            0 => "The rules alone have no solution.".into(),
            ..=MOST_NAMED if board.is_some() => format!("{meaning}: {}.", members.join("; ")),
            _ => format!("{meaning}."),
        });
        board.unwrap_or_else(|| ticked(members.clone())).captioned(caption)
    }

    /// What a caption calls one of its solutions.
    pub(super) fn solution_noun(&self) -> &'static str {
        if self.query.optimised.is_some() { "best solution" } else { "solution" }
    }

    /// The board with the places of these decisions coloured, if it has one.
    fn marked(&self, decisions: &[Decision], marks_clues: bool) -> Option<Scene> {
        let mut scene = self.presentation.board()?;
        let is_board = matches!(scene.layout(), Layout::Board { .. });
        for (place, value) in decisions.iter().flat_map(|&it| self.presentation.places(it)) {
            let Mark { text: own, tone, .. } = &scene.marks()[place];
            if *tone == Tone::Given && value.is_some() && !marks_clues {
                continue;
            }
            let text =
                value.unwrap_or_else(|| if own.is_empty() && is_board { "●" } else { own }.into());
            scene.set(place, Mark::new(text, Tone::Plain).filled(HOTTEST));
        }
        Some(scene)
    }

    /// A [histogram](Self::histogram) as a bar chart in SVG.
    pub fn histogram_svg(&self, histogram: &[(Decimal, Count)]) -> String {
        let bars = histogram.iter().map(|(value, count)| (self.value_text(value), count.clone()));
        Self::bars_svg(&self.title(), &Vec::from_iter(bars))
    }

    #[doc(hidden)]
    pub fn bars_svg<V: std::fmt::Display>(title: &str, bars: &[(V, Count)]) -> String {
        let most = bars.iter().map(|bar| big(&bar.1)).max().unwrap_or_default().max(1u8.into());
        let bar = |(value, count): &(V, Count)| {
            Bar::new(value, count, (big(count) * 10_000u32 / &most).to_f32().unwrap_or(0.0) / 1e4)
        };
        bar_chart(title, &Vec::from_iter(bars.iter().map(bar)))
    }
}
