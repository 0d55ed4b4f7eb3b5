//! The plain search in words and pictures, for traces.

use backtrail::Problem;
use backtrail_cover::priced::Priced;
use backtrail_cover::search::{Clash, Covering, Move};
use backtrail_view::{Mark, Scene, Tone};

use super::Cover;
use super::picture::{OPEN, RULED_OUT, Sheet, TAKEN};
use crate::families::costs::Optimum;
use crate::family::Narrator;

/// The plain search, under a ceiling or not.
pub(super) trait Plain: Problem<Move = Move> {
    fn covering(&self) -> &Covering<'_>;

    /// The cost with a move that was refused for that, and the least that a cover would then cost.
    fn overrun(&self, _: Move) -> Option<[i128; 2]> {
        None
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

    fn overrun(&self, m: Move) -> Option<[i128; 2]> {
        let is_live = self.search.state.clashes[m.option as usize].is_none();
        (self.is_too_costly && is_live).then(|| self.costs_after((m.option, m.take)))
    }
}

/// The move that ruled an option out, which is also how it was taken.
fn cause(search: &Covering, option: u32) -> Option<Move> {
    let Clash { depth, .. } = search.state.clashes[option as usize]?;
    Some(search.state.made[depth.checked_sub(1)? as usize].0)
}

fn stand(search: &Covering, option: u32) -> Tone {
    let is_dropped = search.matrix.options.row(option).is_empty();
    match cause(search, option) {
        Some(cause) if cause.take && cause.option == option => TAKEN,
        _ if is_dropped || search.state.clashes[option as usize].is_some() => RULED_OUT,
        _ => OPEN,
    }
}

/// Why a move is refused, unless that is for its cost.
pub(crate) fn refusal(search: &Covering, m: Move) -> String {
    let Some(Clash { item, .. }) = search.state.clashes[m.option as usize] else {
        let (name, need) = (search.matrix.name(m.item), search.need(m.item));
        let left = search.state.live[m.item as usize] - u32::from(!m.take);
        return format!("{name} needs {need} more, with {left} left to choose from");
    };
    let name = search.matrix.name(item);
    let Some(cause) = cause(search, m.option) else {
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

pub(super) struct Items<'a> {
    sheet: Sheet<'a>,
    optimum: Option<Optimum>,
}

impl<'a> Items<'a> {
    /// The search may lack some of the cover's options.
    pub(super) fn new(cover: &'a Cover, optimum: Option<Optimum>) -> Self {
        Self { sheet: Sheet::new(cover, cover.options()), optimum }
    }
}

impl<S: Plain> Narrator<S> for Items<'_> {
    fn describe(&self, plain: &S, m: Move) -> String {
        let search = plain.covering();
        let verb = if m.take { "with" } else { "without" };
        format!("cover {} {verb} [{}]", search.matrix.name(m.item), search.matrix.text(m.option))
    }

    fn refusal(&self, plain: &S, m: Move) -> String {
        match self.optimum.zip(plain.overrun(m)) {
            Some((optimum, costs)) => optimum.missed(costs),
            None => refusal(plain.covering(), m),
        }
    }

    fn scene(&self, plain: &S) -> Scene {
        let search = plain.covering();
        let is_dropped = |option| search.matrix.options.row(option).is_empty();
        let remark = if self.optimum.is_some() && self.sheet.options().any(is_dropped) {
            "Those struck out from the start are in no best solution."
        } else {
            "Those struck out can no longer be taken."
        };
        self.sheet.scene(&Vec::from_iter(search.taken()), |option| stand(search, option), remark)
    }

    fn targets(&self, plain: &S, m: Move) -> Vec<usize> {
        let cells = plain.covering().matrix.options.row(m.option);
        cells.iter().map(|cell| self.sheet.place(m.option, cell.item)).collect()
    }

    fn changes(&self, plain: &S, m: Move) -> Vec<(usize, Mark)> {
        let search = plain.covering();
        let decided = self.sheet.options().filter(|&option| cause(search, option) == Some(m));
        let rows = decided.flat_map(|option| self.sheet.row(option, stand(search, option)));
        let covered = if m.take { search.matrix.options.row(m.option) } else { &[] };
        let held = covered.iter().map(|cell| {
            let options = search.options_of.0.row(cell.item).iter().copied();
            let taken = options.filter(|&option| stand(search, option) == TAKEN);
            self.sheet.held(cell.item, &Vec::from_iter(taken))
        });
        rows.chain(held).chain(self.sheet.total(search.taken())).collect()
    }

    fn conflicts(&self, plain: &S, m: Move) -> Vec<usize> {
        let search = plain.covering();
        if plain.overrun(m).is_some() {
            return Vec::from_iter(
                self.sheet.cost_column().map(|it| self.sheet.place(m.option, it)),
            );
        }
        let clash = search.state.clashes[m.option as usize];
        let item = clash.map_or(m.item, |clash| clash.item);
        let covers = |&option: &u32| {
            clash.is_some() && stand(search, option) == TAKEN && search.cell(option, item).is_some()
        };
        let options = self.sheet.options().filter(covers).chain([m.option]);
        let mut places = Vec::from_iter(options.map(|option| self.sheet.place(option, item)));
        places.push(self.sheet.place_of_need(item));
        places.dedup();
        places
    }
}
