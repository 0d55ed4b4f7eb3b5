//! The plain search in words and pictures, for traces.

use backtrail::Explain;
use backtrail_view::{Depict, Layout, Mark, Scene, Tone};

use crate::solvers::cover::matrix::Matrix;
use crate::solvers::cover::priced::Priced;
use crate::solvers::cover::search::{Clash, Covering, Move};

impl Explain for Covering<'_> {
    fn describe(&self, m: Move) -> String {
        let verb = if m.take { "with" } else { "without" };
        format!("cover {} {verb} [{}]", self.matrix.name(m.item), self.matrix.text(m.option))
    }

    fn refusal(&self, m: Move) -> String {
        let Some(Clash { depth, item }) = self.state.clashes[m.option as usize] else {
            let (name, need) = (self.matrix.name(m.item), self.need(m.item));
            let left = self.state.live[m.item as usize] - u32::from(!m.take);
            return format!("{name} needs {need} more, with {left} left to choose from");
        };
        let name = self.matrix.name(item);
        let Some((cause, _)) = depth.checked_sub(1).map(|at| self.state.made[at as usize]) else {
            return format!("{name} must not be covered");
        };
        if cause.option == m.option {
            return format!("it is already {}", if cause.take { "taken" } else { "left out" });
        }
        let other = self.matrix.text(cause.option);
        let colour = self.cell(cause.option, item).and_then(|cell| self.matrix.colour(cell));
        match (colour, self.state.covered[item as usize]) {
            (Some(colour), _) => format!("{name} is already coloured {colour} by [{other}]"),
            (None, 1) => format!("{name} is already covered by [{other}]"),
            (None, times) => format!("{name} is already covered {times} times"),
        }
    }
}

/// A table of the items, each with the options that cover it.
pub(super) fn table(matrix: &Matrix, options: impl Iterator<Item = u32>) -> Scene {
    let mut covers = vec![Vec::new(); matrix.items.len()];
    for option in options {
        matrix.options.row(option).iter().for_each(|cell| covers[cell.item as usize].push(option));
    }
    let labels = (0..matrix.items.len() as u32).map(|item| matrix.name(item).into()).collect();
    let mut scene = Scene::new(Layout::Table { labels });
    for (item, options) in covers.iter().enumerate().filter(|(_, options)| !options.is_empty()) {
        scene.set(item, mark(matrix, options.iter().copied()));
    }
    scene
}

/// It is cut short, since a long option is shown beside each of its items.
fn mark(matrix: &Matrix, mut options: impl Iterator<Item = u32>) -> Mark {
    const MOST_OPTIONS: usize = 4;
    const MOST_WORDS: usize = 12;
    let text = |option| {
        let cells = matrix.options.row(option);
        let words = cells.iter().take(MOST_WORDS).map(|&cell| matrix.spelling(cell).concat());
        words.chain((cells.len() > MOST_WORDS).then(|| "…".into())).collect::<Vec<_>>().join(" ")
    };
    let mut texts: Vec<_> = options.by_ref().take(MOST_OPTIONS).map(text).collect();
    texts.extend(options.next().map(|_| "…".into()));
    Mark::new(texts.join(" | "), Tone::Chosen)
}

impl Depict for Covering<'_> {
    fn scene(&self) -> Scene {
        table(self.matrix, self.taken())
    }

    fn targets(&self, m: Move) -> Vec<usize> {
        self.matrix.options.row(m.option).iter().map(|cell| cell.item as usize).collect()
    }

    fn changes(&self, m: Move) -> Vec<(usize, Mark)> {
        let changed = if m.take { self.matrix.options.row(m.option) } else { &[] };
        let covers = |item| {
            let is_taken = |&option: &u32| {
                let clash = self.state.clashes[option as usize];
                let cause = clash
                    .and_then(|clash| self.state.made.get(clash.depth.checked_sub(1)? as usize));
                cause.is_some_and(|(cause, _)| cause.take && cause.option == option)
            };
            self.options_of.0.row(item).iter().copied().filter(is_taken)
        };
        changed
            .iter()
            .map(|cell| (cell.item as usize, mark(self.matrix, covers(cell.item))))
            .collect()
    }

    fn conflicts(&self, m: Move) -> Vec<usize> {
        vec![self.state.clashes[m.option as usize].map_or(m.item, |clash| clash.item) as usize]
    }
}

impl Explain for Priced<'_, Covering<'_>> {
    fn describe(&self, m: Move) -> String {
        self.search.describe(m)
    }

    fn refusal(&self, m: Move) -> String {
        match self.search.state.clashes[m.option as usize] {
            None if self.is_too_costly => "the optimum would be out of reach".into(),
            _ => self.search.refusal(m),
        }
    }
}

impl Depict for Priced<'_, Covering<'_>> {
    fn scene(&self) -> Scene {
        self.search.scene()
    }

    fn targets(&self, m: Move) -> Vec<usize> {
        self.search.targets(m)
    }

    fn changes(&self, m: Move) -> Vec<(usize, Mark)> {
        self.search.changes(m)
    }

    fn conflicts(&self, m: Move) -> Vec<usize> {
        self.search.conflicts(m)
    }
}
