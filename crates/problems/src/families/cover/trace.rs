//! The plain search in words and pictures, for traces.

use backtrail::Problem;
use backtrail_cover::matrix::Matrix;
use backtrail_cover::priced::Priced;
use backtrail_cover::search::{Clash, Covering, Move};
use backtrail_view::{Layout, Mark, Scene, Tone};

use crate::family::Narrator;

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

/// The plain search, under a ceiling or not.
pub(crate) trait Plain: Problem<Move = Move> {
    fn covering(&self) -> &Covering<'_>;

    fn is_too_costly(&self) -> bool {
        false
    }
}

impl Plain for Covering<'_> {
    fn covering(&self) -> &Covering<'_> {
        self
    }
}

impl Plain for Priced<'_, Covering<'_>> {
    fn covering(&self) -> &Covering<'_> {
        &self.search
    }

    fn is_too_costly(&self) -> bool {
        self.is_too_costly
    }
}

pub(crate) struct Items;

impl<S: Plain> Narrator<S> for Items {
    fn describe(&self, plain: &S, m: Move) -> String {
        let search = plain.covering();
        let verb = if m.take { "with" } else { "without" };
        format!("cover {} {verb} [{}]", search.matrix.name(m.item), search.matrix.text(m.option))
    }

    fn refusal(&self, plain: &S, m: Move) -> String {
        let search = plain.covering();
        let Some(Clash { depth, item }) = search.state.clashes[m.option as usize] else {
            if plain.is_too_costly() {
                return "the optimum would be out of reach".into();
            }
            let (name, need) = (search.matrix.name(m.item), search.need(m.item));
            let left = search.state.live[m.item as usize] - u32::from(!m.take);
            return format!("{name} needs {need} more, with {left} left to choose from");
        };
        let name = search.matrix.name(item);
        let Some((cause, _)) = depth.checked_sub(1).map(|at| search.state.made[at as usize]) else {
            return format!("{name} must not be covered");
        };
        if cause.option == m.option {
            return format!("it is already {}", if cause.take { "taken" } else { "left out" });
        }
        let other = search.matrix.text(cause.option);
        let colour = search.cell(cause.option, item).and_then(|cell| search.matrix.colour(cell));
        match (colour, search.state.covered[item as usize]) {
            (Some(colour), _) => format!("{name} is already coloured {colour} by [{other}]"),
            (None, 1) => format!("{name} is already covered by [{other}]"),
            (None, times) => format!("{name} is already covered {times} times"),
        }
    }

    fn scene(&self, plain: &S) -> Scene {
        let search = plain.covering();
        table(search.matrix, search.taken())
    }

    fn targets(&self, plain: &S, m: Move) -> Vec<usize> {
        let search = plain.covering();
        search.matrix.options.row(m.option).iter().map(|cell| cell.item as usize).collect()
    }

    fn changes(&self, plain: &S, m: Move) -> Vec<(usize, Mark)> {
        let search = plain.covering();
        let changed = if m.take { search.matrix.options.row(m.option) } else { &[] };
        let covers = |item| {
            let is_taken = |&option: &u32| {
                let clash = search.state.clashes[option as usize];
                let cause = clash
                    .and_then(|clash| search.state.made.get(clash.depth.checked_sub(1)? as usize));
                cause.is_some_and(|(cause, _)| cause.take && cause.option == option)
            };
            search.options_of.0.row(item).iter().copied().filter(is_taken)
        };
        changed
            .iter()
            .map(|cell| (cell.item as usize, mark(search.matrix, covers(cell.item))))
            .collect()
    }

    fn conflicts(&self, plain: &S, m: Move) -> Vec<usize> {
        let search = plain.covering();
        vec![search.state.clashes[m.option as usize].map_or(m.item, |clash| clash.item) as usize]
    }
}
