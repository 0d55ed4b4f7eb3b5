//! A cover as a scene.
//!
//! A small one is its matrix: a column for each item and one for the costs, and a row for what the items need,
//! one for what they have, and one for each option. A large one is a card for each item, with the options that
//! cover it.

use backtrail_cover::matrix::{Bounds, Matrix, Use};
use backtrail_formats::Decimal;
use backtrail_formats::graph::ExactWeights;
use backtrail_view::{Caption, Layout, Mark, Scene, Tone};

use super::Cover;

/// The most options and items of a matrix.
const LARGEST_MATRIX: (usize, usize) = (40, 32);
const HEADINGS: [&str; 2] = ["needs", "has"];
const NEEDS: usize = 0;
const HAS: usize = 1;
const AT_MOST_ONCE: &str = "≤1";
const ONE_COLOUR: &str = "same";

/// How an option stands.
pub(super) const OPEN: Tone = Tone::Plain;
pub(super) const TAKEN: Tone = Tone::Chosen;
pub(super) const RULED_OUT: Tone = Tone::Faint;

pub(super) struct Sheet<'a> {
    matrix: &'a Matrix,
    costs: Option<&'a ExactWeights>,
    /// The options that have a row, ascending, unless it is drawn as cards.
    rows: Option<Vec<u32>>,
}

impl<'a> Sheet<'a> {
    /// One that shows these options, which ascend.
    pub(super) fn new(cover: &'a Cover, options: impl Iterator<Item = u32>) -> Self {
        let (matrix, rows) = (&cover.matrix, Vec::from_iter(options.take(LARGEST_MATRIX.0 + 1)));
        let fits = rows.len() <= LARGEST_MATRIX.0 && matrix.items.len() <= LARGEST_MATRIX.1;
        Self { matrix, costs: cover.costs.as_deref(), rows: fits.then_some(rows) }
    }

    /// The options that have a row.
    pub(super) fn options(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().flatten().copied()
    }

    fn items(&self) -> std::ops::Range<u32> {
        0..self.matrix.items.len() as u32
    }

    /// The costs stand where one more item would.
    pub(super) fn cost_column(&self) -> Option<u32> {
        self.costs.and(self.rows.as_ref()).map(|_| self.items().end)
    }

    fn cell(&self, row: usize, column: u32) -> usize {
        let columns = self.matrix.items.len() + usize::from(self.costs.is_some());
        column as usize + if self.rows.is_some() { row * columns } else { 0 }
    }

    /// Where an option meets an item.
    pub(super) fn place(&self, option: u32, item: u32) -> usize {
        self.cell(HEADINGS.len() + self.options().take_while(|&it| it < option).count(), item)
    }

    /// Where it says what an item needs.
    pub(super) fn place_of_need(&self, item: u32) -> usize {
        self.cell(NEEDS, item)
    }

    /// `remark` is for the caption of a matrix.
    pub(super) fn scene(&self, taken: &[u32], stand: impl Fn(u32) -> Tone, remark: &str) -> Scene {
        let mut is_coloured = vec![false; self.matrix.items.len()];
        let coloured = self.matrix.options.cells.iter().filter(|cell| cell.colour != 0);
        coloured.for_each(|cell| is_coloured[cell.item as usize] = true);
        let need = |item: u32| match self.matrix.bounds[item as usize] {
            Some(Bounds { least, most }) if least == most => least.to_string(),
            Some(Bounds { least, most }) => format!("{least}–{most}"),
            None => if is_coloured[item as usize] { ONE_COLOUR } else { AT_MOST_ONCE }.into(),
        };
        let needs = Vec::from_iter(self.items().map(need));
        let names = self.items().map(|item| self.matrix.name(item).to_owned());
        let (mut scene, mut caption) = if self.rows.is_some() {
            let options = self.options().map(|option| self.text(option));
            let mut scene = Scene::new(Layout::Matrix {
                rows: HEADINGS.map(String::from).into_iter().chain(options).collect(),
                columns: names.chain(self.costs.map(|_| "cost".into())).collect(),
            });
            for (item, need) in self.items().zip(&needs) {
                scene.set(self.place_of_need(item), Mark::new(need, Tone::Given));
            }
            (scene, Caption::new(format!("Columns are items, and rows are options. {remark}")))
        } else {
            let labels = names.zip(&needs).map(|(name, need)| format!("{name} needs {need}"));
            let caption = Caption::new("Each item shows the options that cover it.");
            (Scene::new(Layout::Table { labels: labels.collect() }), caption)
        };

        let mut covers = vec![Vec::new(); self.matrix.items.len()];
        for &option in taken {
            let cells = self.matrix.options.row(option);
            cells.iter().for_each(|cell| covers[cell.item as usize].push(option));
        }
        let held = self.items().zip(covers).map(|(item, options)| self.held(item, &options));
        let rows = self.options().flat_map(|option| self.row(option, stand(option)));
        for (place, mark) in held.chain(rows).chain(self.total(taken.iter().copied())) {
            scene.set(place, mark);
        }
        let keys =
            [(AT_MOST_ONCE, "one option or none"), (ONE_COLOUR, "any options of one colour")];
        for (sample, meaning) in keys.into_iter().filter(|key| needs.iter().any(|it| it == key.0)) {
            caption = caption.key(sample, meaning);
        }
        scene.captioned(caption)
    }

    /// The marks of an option that has a row.
    pub(super) fn row(&self, option: u32, stand: Tone) -> impl Iterator<Item = (usize, Mark)> {
        let text = |&cell: &Use| (cell.item, self.matrix.colour(cell).unwrap_or("1").into());
        let cost = self.cost_column().zip(self.cost([option].into_iter()));
        let cells = self.matrix.options.row(option).iter().map(text).chain(cost);
        cells.map(move |(column, text)| (self.place(option, column), Mark::new(text, stand)))
    }

    /// What an item has from the options that cover it.
    pub(super) fn held(&self, item: u32, options: &[u32]) -> (usize, Mark) {
        const MOST_OPTIONS: usize = 4;
        let mark = if self.rows.is_some() {
            let cells = options.iter().flat_map(|&option| self.matrix.options.row(option));
            let colour = cells.filter(|it| it.item == item).find_map(|&it| self.matrix.colour(it));
            let least = self.matrix.bounds[item as usize].map_or(0, |bounds| bounds.least);
            let tone = if options.len() as u32 >= least.max(1) { TAKEN } else { OPEN };
            Mark::new(colour.map_or(options.len().to_string(), String::from), tone)
        } else if options.is_empty() {
            Mark::default()
        } else {
            let texts = options.iter().take(MOST_OPTIONS).map(|&option| self.text(option));
            let more = (options.len() > MOST_OPTIONS).then(|| "…".into());
            Mark::new(Vec::from_iter(texts.chain(more)).join(" | "), TAKEN)
        };
        (self.cell(HAS, item), mark)
    }

    /// What the options cost together, where that is shown.
    pub(super) fn total(&self, options: impl Iterator<Item = u32>) -> Option<(usize, Mark)> {
        Some((self.cell(HAS, self.cost_column()?), Mark::new(self.cost(options)?, OPEN)))
    }

    fn cost(&self, options: impl Iterator<Item = u32>) -> Option<String> {
        let costs = self.costs?;
        let total: i128 = options.map(|option| costs.units[option as usize]).sum();
        Some(Decimal::new(total, costs.places).to_string())
    }

    /// It is cut short, since a card shows a long option beside each of its items.
    fn text(&self, option: u32) -> String {
        const MOST_WORDS: usize = 12;
        let cells = self.matrix.options.row(option);
        let words = cells.iter().take(MOST_WORDS).map(|&cell| self.matrix.spelling(cell).concat());
        Vec::from_iter(words.chain((cells.len() > MOST_WORDS).then(|| "…".into()))).join(" ")
    }
}

#[cfg(test)]
mod tests {
    use backtrail_view::Event;

    use super::*;
    use crate::cover::read;
    use crate::testing::traced;

    fn start(text: &str) -> Scene {
        let Event::Start(scene) = traced(&read(text).unwrap()).remove(0) else { panic!() };
        scene
    }

    #[test]
    fn a_matrix_has_the_needs_the_options_and_the_costs() {
        let scene = start("2|a 1:2|b | c d\na b c:red |15\na d |2\n");
        let texts = Vec::from_iter(scene.marks().iter().map(|mark| &mark.text[..]));
        let rows = [
            ["2", "1–2", "same", "≤1", ""],
            ["0", "0", "0", "0", "0"],
            ["1", "1", "red", "", "15"],
            ["1", "", "", "1", "2"],
        ];
        assert_eq!(texts, rows.concat());
    }

    #[test]
    fn a_large_cover_has_a_card_for_each_item_with_its_need() {
        let scene = start(&format!("a 0:1|b\n{}", "a b\n".repeat(LARGEST_MATRIX.0 + 1)));
        let labels = ["a needs 1", "b needs 0–1"].map(String::from).into();
        assert_eq!(*scene.layout(), Layout::Table { labels });
    }
}
