//! Making an instance, item by item and option by option.

use std::ops::RangeInclusive;
use std::sync::Arc;

use backtrail::InputError;
use backtrail_cover::matrix::{Bounds, Matrix, Use};
use backtrail_formats::Decimal;
use backtrail_formats::graph::ExactWeights;
use backtrail_formats::read::{counted, quoted};

use super::Cover;
use crate::Instance;

const MOST_ITEMS: usize = 2_000_000;
const MOST_COLOURS: usize = 1_000_000;
const MOST_OPTIONS: usize = 16_000_000;
/// The lengths of all options, added up.
const MOST_USES: usize = 32_000_000;
/// An option is looked through for a repeated item until it has so many.
const SHORT_OPTION: usize = 16;
const DROPS_NAMED: usize = 3;

/// Builds an exact-cover instance. A call that fails adds nothing.
///
/// A solution of the instance is the numbers of its options, in increasing order.
///
/// ```
/// use backtrail_problems::{Job, cover::Builder};
///
/// let mut builder = Builder::new();
/// builder.primary("soup")?.primary_within("side", 1..=2)?.secondary("oven")?;
/// builder.option(["soup", "oven:hot"])?;
/// builder.option(["side", "oven:hot"])?;
/// builder.option(["side", "oven:low"])?;
/// builder.option(["side"])?;
/// let menus = builder.build();
///
/// let job = Job::new(&backtrail::Run::new());
/// assert_eq!(menus.count(&job)?, 3);
/// assert_eq!(menus.solve(&job)?, Some(vec![0, 1, 3]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    matrix: Matrix,
    inferring: bool,
    has_secondary: bool,
    /// For each item, the last attempt at a long option that named it.
    named_in: Vec<u64>,
    attempts: u64,
    /// Where the current option starts among the matrix's cells.
    start: usize,
    dropped: usize,
    remarks: Vec<String>,
    /// The line being read and the line of the items, for messages.
    pub(super) line: Option<usize>,
    pub(super) header: Option<usize>,
}

impl Builder {
    /// A builder whose items must be declared before an option uses them.
    pub fn new() -> Self {
        Self::default()
    }

    /// A builder that takes each undeclared item, when an option first uses it, to be primary.
    ///
    /// ```
    /// # use backtrail_problems::{Job, cover::Builder};
    /// let mut builder = Builder::inferring();
    /// for option in [&["a", "b"][..], &["a"], &["b"]] {
    ///     builder.option(option)?;
    /// }
    /// assert_eq!(builder.build().count(&Job::new(&backtrail::Run::new()))?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn inferring() -> Self {
        Self { inferring: true, ..Self::default() }
    }

    /// Declares an item that is covered exactly once.
    pub fn primary(&mut self, name: &str) -> Result<&mut Self, InputError> {
        self.primary_within(name, 1..=1)
    }

    /// Declares an item that is covered some number of `times`.
    pub fn primary_within(
        &mut self,
        name: &str,
        times: RangeInclusive<u32>,
    ) -> Result<&mut Self, InputError> {
        let (least, most) = times.into_inner();
        if least > most {
            let name = quoted(name);
            return Err(self.error(format!(
                "item {name} cannot be covered at least {least} and at most {most} times"
            )));
        }
        self.declare(name, Some(Bounds { least, most }))?;
        Ok(self)
    }

    /// Declares an item that is covered at most once, or by options that agree on its colour.
    pub fn secondary(&mut self, name: &str) -> Result<&mut Self, InputError> {
        self.declare(name, None)?;
        Ok(self)
    }

    /// Adds an option and returns its number, from 0. Each word is the name of an item or, where it
    /// is not, `item:colour`. An option with no primary item is dropped, with a remark.
    pub fn option(
        &mut self,
        words: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<usize, InputError> {
        self.add(words, |builder, word| {
            let word = word.as_ref();
            if let Some(item) = builder.matrix.items.number(word) {
                return builder.push(item, None);
            }
            let known = |name| builder.matrix.items.number(name).is_some();
            match word.split_once(':').filter(|&(name, _)| !builder.inferring || known(name)) {
                Some((name, colour)) => builder.push_named(name, Some(colour)),
                None => builder.push_named(word, None),
            }
        })
    }

    /// As [`option`](Self::option), with each item's name and colour apart, so both may be any text.
    pub fn coloured_option<'a>(
        &mut self,
        items: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Result<usize, InputError> {
        self.add(items, |builder, (name, colour)| builder.push_named(name, colour))
    }

    /// The instance.
    pub fn build(self) -> Instance {
        self.finish(None)
    }

    /// The instance in which each option has a cost, whose total is the objective.
    ///
    /// ```
    /// # use backtrail_problems::{Job, cover::Builder};
    /// let mut builder = Builder::inferring();
    /// for option in [&["a", "b"][..], &["a"], &["b"]] {
    ///     builder.option(option)?;
    /// }
    /// let priced = builder.build_with_costs(&[9.into(), 1.into(), "1.5".parse()?])?;
    /// assert_eq!(priced.solve(&Job::new(&backtrail::Run::new()))?, Some(vec![1, 2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn build_with_costs(self, costs: &[Decimal]) -> Result<Instance, InputError> {
        let (options, given) = (self.matrix.options.len(), costs.len());
        if options != given {
            return Err(InputError::new(format!("{options} options have {given} costs")));
        }
        let too_long =
            || InputError::new("a cost has at most 19 digits, with the decimals of the longest");
        let costs = ExactWeights::of_numbers(costs, |_, _| too_long())?;
        let fits = costs.units.iter().all(|cost| u64::try_from(cost.abs()).is_ok());
        if fits { Ok(self.finish(Some(costs))) } else { Err(too_long()) }
    }

    /// No cost is 2^64 or more from zero.
    pub(super) fn finish(mut self, costs: Option<ExactWeights>) -> Instance {
        if self.dropped > DROPS_NAMED {
            let dropped = self.dropped;
            self.remarks.push(format!("dropped {dropped} options with no primary item in all"));
        }
        let cover = Cover { costs: costs.map(Arc::new), ..Cover::new(self.matrix) };
        let has_costs = cover.costs.is_some();
        Instance::new(cover).with_remarks(self.remarks).with_objective(has_costs)
    }

    /// Says that these items are soon to be looked up.
    pub(super) fn expect<'a>(&self, names: impl Iterator<Item = &'a str>) {
        self.matrix.items.expect(names);
    }

    /// What it holds so far, in a few words.
    pub(super) fn summary(&self) -> String {
        let primary = self.matrix.bounds.iter().flatten().count();
        let items = counted(primary, "primary item", "primary items");
        let options = counted(self.matrix.options.len() - self.dropped, "option", "options");
        format!("{items}, {} secondary, {options}", self.matrix.items.len() - primary)
    }

    fn error(&self, message: String) -> InputError {
        match self.line {
            Some(line) => InputError::at(line, message),
            None => InputError::new(message),
        }
    }

    /// A fault in the very first option is often the header's: a title, or names separated by commas.
    fn unknown(&self, name: &str) -> InputError {
        let hint = self.header.filter(|_| self.matrix.options.len() == 0).map(|line| {
            format!(
                "; the items are the words of line {line}, separated by blanks (a title must start \
                 with \"|\")"
            )
        });
        self.error(format!("unknown item {}{}", quoted(name), hint.unwrap_or_default()))
    }

    fn declare(&mut self, name: &str, bounds: Option<Bounds>) -> Result<u32, InputError> {
        if name.is_empty() {
            return Err(self.error("an item has no name".into()));
        }
        if self.matrix.items.len() == MOST_ITEMS {
            return Err(self.error(format!("there are over {MOST_ITEMS} items")));
        }
        if self.matrix.items.number(name).is_some() {
            return Err(self.error(format!("item {} is declared twice", quoted(name))));
        }
        self.has_secondary |= bounds.is_none();
        self.matrix.bounds.push(bounds);
        self.named_in.push(0);
        Ok(self.matrix.items.push(name))
    }

    fn add<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        push: impl Fn(&mut Self, T) -> Result<(), InputError>,
    ) -> Result<usize, InputError> {
        let (option, start) = (self.matrix.options.len(), self.matrix.options.cells.len());
        if option == MOST_OPTIONS {
            return Err(self.error(format!("there are over {MOST_OPTIONS} options")));
        }
        let (items, colours) = (self.matrix.items.len(), self.matrix.colours.len());
        (self.attempts, self.start) = (self.attempts + 1, start);
        if let Err(error) = parts.into_iter().try_for_each(|part| push(self, part)) {
            self.matrix.options.cells.truncate(start);
            self.matrix.colours.truncate(colours);
            self.matrix.items.truncate(items);
            self.matrix.bounds.truncate(items);
            self.named_in.truncate(items);
            return Err(error);
        }
        let matrix = &mut self.matrix;
        let is_primary = |item| !self.has_secondary || matrix.is_primary(item);
        if !matrix.options.cells[start..].iter().any(|cell| is_primary(cell.item)) {
            matrix.options.cells.truncate(start);
            self.dropped += 1;
            if self.dropped <= DROPS_NAMED {
                self.remarks.push(match self.line {
                    Some(line) => format!("line {line}: dropped an option with no primary item"),
                    None => format!("dropped option {option}, which has no primary item"),
                });
            }
        }
        matrix.options.end_row();
        Ok(option)
    }

    fn push_named(&mut self, name: &str, colour: Option<&str>) -> Result<(), InputError> {
        let item = match self.matrix.items.number(name) {
            Some(item) => item,
            None if self.inferring => self.declare(name, Some(Bounds::ONCE))?,
            None => return Err(self.unknown(name)),
        };
        self.push(item, colour)
    }

    fn is_repeated(&mut self, item: u32) -> bool {
        let before = &self.matrix.options.cells[self.start..];
        if before.len() < SHORT_OPTION {
            return before.iter().any(|cell| cell.item == item);
        } else if before.len() == SHORT_OPTION {
            before.iter().for_each(|cell| self.named_in[cell.item as usize] = self.attempts);
        }
        std::mem::replace(&mut self.named_in[item as usize], self.attempts) == self.attempts
    }

    fn push(&mut self, item: u32, colour: Option<&str>) -> Result<(), InputError> {
        let repeated = self.is_repeated(item);
        let fault = match colour {
            _ if repeated => Some("is repeated in this option"),
            Some(_) if self.matrix.is_primary(item) => {
                Some("is primary, so it cannot have a colour")
            }
            Some("") => Some("has an empty colour"),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(self.error(format!("item {} {fault}", quoted(self.matrix.name(item)))));
        }
        let colours = &mut self.matrix.colours;
        let colour =
            colour.map_or(0, |name| 1 + colours.number(name).unwrap_or_else(|| colours.push(name)));
        if colour as usize > MOST_COLOURS {
            return Err(self.error(format!("there are over {MOST_COLOURS} colours")));
        }
        if self.matrix.options.cells.len() == MOST_USES {
            return Err(self.error(format!("the options name over {MOST_USES} items in all")));
        }
        self.matrix.options.cells.push(Use { item, colour });
        Ok(())
    }
}
