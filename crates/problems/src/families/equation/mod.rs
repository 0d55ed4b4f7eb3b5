//! Letter equations, such as `SEND + MORE = MONEY`.
//!
//! Distinct letters are distinct digits. A solution is each letter's digit, in the order in which the
//! letters first appear. Letters are settled by the weight of their columns, the heaviest first, since
//! those narrow a sum the most; solutions are listed in lexicographic order of that sequence.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};

use backtrail::{InputError, Run};
use backtrail_cp::expressions::builder::Model;
use backtrail_formats::read;
use backtrail_view::{Picture, Tone};
use indexmap::IndexMap;
use serde_json::Value;

use crate::families::formula::{Digit, Formula, Word, has_comparison};
use crate::families::model::{
    Front, Modelled, Obstacle, Prepared, ValueChoice, VariableChoice, Wording,
};
use crate::{Instance, Job};

/// Digits are shown as 0 to 9 and A to Z.
const HIGHEST_BASE: u32 = 36;
/// Longer equations would crowd a page.
const LONGEST_HEADING: usize = 400;
/// The nodes that may go into telling whether `2A` is a product.
const GLANCE: u64 = 2000;

/// One or more comparisons over words, which must all hold.
///
/// ```
/// # use backtrail_problems::{Job, model::equation::Equation};
/// let thirds = Equation::new(["A + B/C + DEF/GHI = 10"]).digits(1..=9).build()?;
/// assert_eq!(thirds.count(&Job::new(&backtrail::Run::new()))?, 29);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Equation {
    texts: Vec<String>,
    digits: Option<RangeInclusive<i64>>,
    base: u32,
    leading_zeros: bool,
}

impl Equation {
    /// In base 10, with every digit, and with no word of two or more letters starting with 0.
    pub fn new(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let texts = texts.into_iter().map(Into::into).collect();
        Self { texts, digits: None, base: 10, leading_zeros: false }
    }

    /// Keeps the letters to these digits.
    #[must_use]
    pub fn digits(self, digits: RangeInclusive<i64>) -> Self {
        Self { digits: Some(digits), ..self }
    }

    /// Reads words in this base, from 2 to 36. Numbers stay decimal.
    #[must_use]
    pub fn base(self, base: u32) -> Self {
        Self { base, ..self }
    }

    /// Whether a word may start with 0.
    #[must_use]
    pub fn leading_zeros(self, leading_zeros: bool) -> Self {
        Self { leading_zeros, ..self }
    }

    /// The problem, or what is wrong with the texts or the settings.
    pub fn build(self) -> Result<Instance, InputError> {
        let (low, high) = self.digit_range()?;
        let mut letters = Letters::default();
        let lines = self.texts.iter().flat_map(|text| comparisons(text));
        let lines: Vec<_> =
            lines.map(|text| letters.read(text, self.base)).collect::<Result<_, _>>()?;
        if lines.is_empty() {
            return Err(InputError::new("no equation is given"));
        }

        let mut model = Model::new();
        let least = |letter: &Letter| low.max((letter.leads && !self.leading_zeros).into());
        let digits: Vec<_> =
            letters.0.values().map(|letter| model.int(least(letter)..=high)).collect();
        for line in &lines {
            let own: Vec<_> = line.letters.iter().map(|&letter| digits[letter]).collect();
            let holds =
                line.formula.condition(own.len(), (low, high), self.base)?.on(&own, &mut model);
            model.require(holds);
        }
        let distinct = model.all_different(&digits);
        model.require(distinct);
        let mut by_weight: Vec<_> = letters.0.values().zip(digits).collect();
        by_weight.sort_by_key(|(letter, _)| Reverse(letter.weight));
        let by_weight: Vec<_> = by_weight.into_iter().map(|(_, digit)| digit).collect();
        model.branch(&by_weight, VariableChoice::InputOrder, ValueChoice::Ascending);

        let (prepared, digits) = (Prepared::new(model)?, (high - low + 1) as usize);
        let settings = [low, high, self.base.into(), self.leading_zeros.into()];
        let input = lines.iter().flat_map(|line| line.formula.digest()).chain(settings).collect();
        let names: Vec<_> = letters.0.into_keys().collect();
        let reading = format!(
            "{}, {}, digits {low} to {high}, base {}",
            read::counted(lines.len(), "condition", "conditions"),
            read::counted(names.len(), "letter", "letters"),
            self.base
        );
        let like_product =
            lines.iter().find_map(|line| Some(read::quoted(&line.like_products.first()?.0)));
        let texts = lines.iter().map(Line::with_products).collect();
        let instance =
            Instance::new(Modelled::new(Puzzle { prepared, input, lines, names, digits }));
        let Some(word) = like_product else { return Ok(instance.with_reading(reading)) };
        let remark =
            format!("{word} is read as the digits of one number; a product is written with *");
        if is_soluble(&instance) == Some(false)
            && (Self { texts, ..self }).build().is_ok_and(|it| is_soluble(&it) == Some(true))
        {
            return Err(InputError::new(format!("{remark}, and only so is there a solution")));
        }
        Ok(instance.with_remarks([remark]).with_reading(reading))
    }

    fn digit_range(&self) -> Result<(i64, i64), InputError> {
        let (base, most) = (self.base, i64::from(self.base) - 1);
        if !(2..=HIGHEST_BASE).contains(&base) {
            return Err(InputError::new(format!(
                "the base must be from 2 to {HIGHEST_BASE}, not {base}"
            )));
        }
        let (low, high) = self.digits.clone().map_or((0, most), RangeInclusive::into_inner);
        if low < 0 || low > high || high > most {
            let message =
                format!("the digits {low}..{high} are not within 0..{most}, those of base {base}");
            return Err(InputError::new(message));
        }
        Ok((low, high))
    }
}

/// `None` if a short search cannot tell.
fn is_soluble(instance: &Instance) -> Option<bool> {
    let mut job = Job::new(&Run::new().max_nodes(GLANCE));
    job.threads = 1;
    instance.solve(&job).ok().map(|found| found.is_some())
}

/// Each line of a text, if each has a comparison. If not, the text is one sum set out in lines.
fn comparisons(text: &str) -> Vec<&str> {
    let lines: Vec<_> =
        read::lines(text).filter(|line| !line.is_blank()).map(|line| line.text).collect();
    if lines.len() > 1 && lines.iter().all(|line| has_comparison(line)) {
        lines
    } else {
        vec![text]
    }
}

#[derive(Default)]
struct Letter {
    /// The sum of the place values at which it stands.
    weight: u128,
    /// Whether it starts a word of two or more letters.
    leads: bool,
}

#[derive(Default)]
struct Letters(IndexMap<String, Letter>);

struct Line {
    formula: Formula,
    /// For each of the formula's own letters, its number in the puzzle.
    letters: indexmap::IndexSet<usize>,
    /// Where the puzzle's letters stand in the formula's text, from the left.
    places: Vec<(Range<usize>, usize)>,
    /// Each word that has digits only before its letters, as `2A` has, and where its letters start.
    like_products: Vec<(String, usize)>,
}

impl Letters {
    fn read(&mut self, text: &str, base: u32) -> Result<Line, InputError> {
        let (mut letters, mut places) = (indexmap::IndexSet::new(), Vec::new());
        let mut like_products = Vec::new();
        let formula = Formula::parse(text, |Word(word)| {
            let are_given = word.iter().map(|(name, _)| name.parse::<u32>().is_ok());
            if let Some(first @ 1..) = are_given.clone().position(|is_given| !is_given)
                && are_given.rev().is_sorted()
            {
                let name = word.iter().map(|(name, _)| &name[..]).collect();
                like_products.push((name, word[first].1.start));
            }
            let spelled = word.iter().enumerate().map(|(at, (name, place))| {
                match name.parse() {
                    Ok(given) if given < base => return Ok(Digit::Given(given)),
                    Ok(given) => return Err(format!("{given} is no digit of base {base}")),
                    Err(_) => {}
                }
                let entry = self.0.entry(name.clone());
                let (number, letter) = (entry.index(), entry.or_default());
                let place_value = u128::from(base).saturating_pow((word.len() - 1 - at) as u32);
                letter.weight = letter.weight.saturating_add(place_value);
                letter.leads |= at == 0 && word.len() > 1;
                places.push((place.clone(), number));
                Ok(Digit::Letter(letters.insert_full(number).0))
            });
            spelled.collect()
        })?;
        Ok(Line { formula, letters, places, like_products })
    }
}

impl Line {
    /// The text with `2*A` for `2A`.
    fn with_products(&self) -> String {
        let mut text = self.formula.text.clone();
        self.like_products.iter().rev().for_each(|(_, at)| text.insert(*at, '*'));
        text
    }

    /// Hands out the text piece by piece, with digits for letters.
    fn fill(&self, solution: &[i64], mut piece: impl FnMut(&str, Tone)) {
        let mut from = 0;
        for (place, letter) in &self.places {
            piece(&self.formula.text[from..place.start], Tone::Plain);
            piece(digit(solution[*letter]), Tone::Chosen);
            from = place.end;
        }
        piece(&self.formula.text[from..], Tone::Plain);
    }
}

fn digit(value: i64) -> &'static str {
    &"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[value as usize..][..1]
}

struct Puzzle {
    prepared: Prepared,
    input: Vec<i64>,
    lines: Vec<Line>,
    names: Vec<String>,
    /// How many digits there are to choose from.
    digits: usize,
}

impl Front for Puzzle {
    fn prepared(&self) -> &Prepared {
        &self.prepared
    }

    fn input(&self) -> Vec<i64> {
        self.input.clone()
    }

    fn obstacle(&self) -> Option<Obstacle> {
        let (letters, digits) = (self.names.len(), self.digits);
        let reason = || format!("{letters} letters need more than {digits} digits");
        (letters > digits).then(|| Obstacle { reason: reason(), places: Vec::new() })
    }

    fn constraint_name(&self, constraint: usize) -> Option<String> {
        self.lines.get(constraint).map(|line| line.formula.text.clone())
    }
}

impl Wording for Puzzle {
    fn title(&self) -> String {
        let more = if self.lines.len() > 1 { " and more" } else { "" };
        format!("equation {}{more}", read::quoted(&self.lines[0].formula.text))
    }

    fn heading(&self) -> String {
        let texts: Vec<_> = self.lines.iter().map(|line| &line.formula.text[..]).collect();
        let text = texts.join(", ").split_whitespace().collect::<Vec<_>>().join(" ");
        if text.len() <= LONGEST_HEADING { format!("equation {text}") } else { self.title() }
    }

    fn name(&self, output: usize) -> String {
        self.names[output].clone()
    }

    fn rule(&self, constraint: usize) -> String {
        let line = self.lines.get(constraint);
        line.map_or_else(
            || "the rule that letters differ".into(),
            |it| read::quoted(&it.formula.text),
        )
    }

    fn unit(&self, _: usize) -> String {
        "the letters".into()
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        for (at, line) in self.lines.iter().enumerate() {
            out.extend_from_slice(if at > 0 { b", " } else { b"" });
            line.fill(solution, |piece, _| out.extend_from_slice(piece.as_bytes()));
        }
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        let mut picture = Picture::default();
        for line in &self.lines {
            line.fill(solution, |piece, tone| picture.push(piece, tone));
            picture.newline();
        }
        picture
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.names.iter().cloned().zip(solution.iter().copied()).collect()
    }
}
