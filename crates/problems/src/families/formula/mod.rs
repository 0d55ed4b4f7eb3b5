//! The expression language of equations and of rules for fills: exact fractions, with Python's
//! precedence and rounding.
//!
//! A formula becomes expressions of the model, which propagate. If its numbers could outgrow those, it
//! becomes a predicate that computes with big integers instead.

mod arithmetics;
mod fractions;
mod lettered;
mod parser;
mod tokens;

use std::sync::Arc;

use backtrail::InputError;
use backtrail_cp::expressions::builder::Model;

use self::arithmetics::{Exact, Lowering, MOST_BITS, Magnitudes};
use self::fractions::interpret;
pub(crate) use self::parser::Digit;
use self::parser::Instruction;
pub(crate) use self::tokens::{Word, has_comparison};
use crate::families::model::source::{self, Comments};
use crate::families::model::{Expr, Predicate};

/// The most characters in a formula.
const LONGEST: usize = 100_000;

/// A condition on numbered letters. Each step refers to earlier ones, and the last is the whole.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// As it was typed, on one line and with its accents composed.
    pub(crate) text: String,
    steps: Arc<[Instruction]>,
}

impl Formula {
    /// `spell` gives a word's digits, or says what is wrong with it.
    pub(crate) fn parse(
        text: &str,
        spell: impl FnMut(&Word) -> Result<Vec<Digit>, String>,
    ) -> Result<Self, InputError> {
        if text.chars().nth(LONGEST).is_some() {
            return Err(InputError::new(format!("the text is over {LONGEST} characters long")));
        }
        let text = tokens::tidied(text);
        let steps = tokens::scan(&text).and_then(|tokens| parser::parse(tokens, spell));
        Ok(Self { steps: steps.map_err(|fault| fault.shown_in(&text))?.into(), text })
    }

    /// A hash of the text, whatever its spacing and letter case.
    pub(crate) fn digest(&self) -> [i64; 4] {
        source::digest([self.text.to_uppercase().as_str()], Comments::None)
    }

    /// Readies it for `letters` letters that run from `low` to `high`, as digits in `base`.
    pub(crate) fn condition(
        &self,
        letters: usize,
        (low, high): (i64, i64),
        base: u32,
    ) -> Result<Condition, InputError> {
        let mut condition = Condition { steps: self.steps.clone(), base, predicate: None };
        let mut trial = Model::new();
        let letters: Vec<_> = (0..letters).map(|_| trial.int(low..=high)).collect();
        condition.on(&letters, &mut trial);
        if trial.check().is_ok() {
            return Ok(condition);
        }

        let mut magnitudes = Magnitudes { letter: (low, high), base, is_exceeded: false };
        interpret(&self.steps, &mut magnitudes);
        if magnitudes.is_exceeded {
            let text = backtrail_formats::read::quoted(&self.text);
            let limit = format!("{MOST_BITS} bits, the limit of exact arithmetic");
            return Err(InputError::new(format!("a number in {text} could pass {limit}")));
        }
        let steps = self.steps.clone();
        condition.predicate = Some(Predicate::new(&self.text, move |letters| {
            Ok(interpret(&steps, &mut Exact { letters, base }) == 1.into())
        }));
        Ok(condition)
    }
}

/// A formula that can be put on variables, any number of times.
pub(crate) struct Condition {
    steps: Arc<[Instruction]>,
    base: u32,
    predicate: Option<Predicate>,
}

impl Condition {
    pub(crate) fn on(&self, letters: &[Expr], model: &mut Model) -> Expr {
        match &self.predicate {
            Some(predicate) => model.predicate(letters, predicate),
            None => interpret(&self.steps, &mut Lowering { model, letters, base: self.base }),
        }
    }
}
