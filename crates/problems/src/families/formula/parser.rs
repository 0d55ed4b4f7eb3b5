//! From tokens to steps, by precedence climbing.
//!
//! `abs`, `and`, `or`, `not` and the `x` of a product are keywords only where a word could not stand, so
//! that `TO + BE + OR + NOT` is still a sum.

use num_bigint::BigInt;

use super::tokens::{Fault, Sign, Token, Word};
use crate::families::model::Comparison;

const DEEPEST: usize = 100;

/// How tightly each operator binds.
const AND: u8 = 3;
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const NEGATION: u8 = 8;

fn binding(sign: Sign) -> Option<u8> {
    Some(match sign {
        Sign::Comma => 1,
        Sign::Or => 2,
        Sign::And => AND,
        Sign::Compare(_) => COMPARISON,
        Sign::Plus | Sign::Minus => 6,
        Sign::Times | Sign::Over | Sign::FloorOver | Sign::Modulo => 7,
        Sign::Power => 9,
        Sign::Open | Sign::Close => return None,
    })
}

/// One place of a word.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Digit {
    /// The letter with this number.
    Letter(usize),
    Given(u32),
}

/// A `usize` is the number of an earlier step.
#[derive(Clone, Debug)]
pub(super) enum Instruction {
    /// A numerator and a denominator.
    Number(BigInt, BigInt),
    Word(Vec<Digit>),
    Negate(usize),
    Abs(usize),
    Add(usize, usize),
    Subtract(usize, usize),
    Multiply(usize, usize),
    Divide(usize, usize),
    FloorDivide(usize, usize),
    Modulo(usize, usize),
    Power(usize, usize),
    Compare(usize, Comparison, usize),
    And(usize, usize),
    Or(usize, usize),
    Not(usize),
}

/// A step, and the byte at which its text starts.
#[derive(Clone, Copy)]
struct Phrase {
    step: usize,
    at: usize,
}

struct Parser<Spell> {
    /// The next token is the last.
    tokens: Vec<(usize, Token)>,
    steps: Vec<Instruction>,
    spell: Spell,
    depth: usize,
}

pub(super) fn parse(
    mut tokens: Vec<(usize, Token)>,
    spell: impl FnMut(&Word) -> Result<Vec<Digit>, String>,
) -> Result<Vec<Instruction>, Fault> {
    if let [.., (_, Token::Sign(Sign::Comma)), _] = tokens[..] {
        tokens.remove(tokens.len() - 2);
    }
    tokens.reverse();
    let mut parser = Parser { tokens, steps: Vec::new(), spell, depth: 0 };
    let whole = parser.phrase(0)?;
    parser.expect(&Token::End, "an operator")?;
    parser.condition(whole)?;
    Ok(parser.steps)
}

impl<Spell: FnMut(&Word) -> Result<Vec<Digit>, String>> Parser<Spell> {
    fn peek(&self) -> (usize, &Token) {
        self.tokens.last().map_or((0, &Token::End), |(at, token)| (*at, token))
    }

    fn expect(&mut self, wanted: &Token, words: &str) -> Result<(), Fault> {
        let cause = match self.peek().1 {
            found if found == wanted => {
                self.tokens.pop();
                return Ok(());
            }
            Token::Number(..) | Token::Word(_) | Token::Sign(Sign::Open) => {
                "expected an operator; a product is written with *".into()
            }
            Token::Sign(Sign::Close) => "this bracket closes nothing".into(),
            _ => format!("expected {words}"),
        };
        Err(Fault(self.peek().0, cause))
    }

    fn push(&mut self, step: Instruction) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn is_condition(&self, phrase: Phrase) -> bool {
        matches!(
            self.steps[phrase.step],
            Instruction::Compare(..)
                | Instruction::And(..)
                | Instruction::Or(..)
                | Instruction::Not(_)
        )
    }

    fn condition(&self, phrase: Phrase) -> Result<usize, Fault> {
        let cause = "this is a number, where a comparison such as A + B = C is needed";
        self.is_condition(phrase)
            .then_some(phrase.step)
            .ok_or_else(|| Fault(phrase.at, cause.into()))
    }

    fn number(&self, phrase: Phrase) -> Result<usize, Fault> {
        let cause = "this is a comparison, where a number is needed";
        (!self.is_condition(phrase))
            .then_some(phrase.step)
            .ok_or_else(|| Fault(phrase.at, cause.into()))
    }

    fn operator(&self) -> Option<Sign> {
        match self.peek().1 {
            Token::Sign(sign) => Some(*sign),
            Token::Word(word) if word.is("AND") => Some(Sign::And),
            Token::Word(word) if word.is("OR") => Some(Sign::Or),
            Token::Word(word) if word.is("X") || word.is("Х") => Some(Sign::Times),
            _ => None,
        }
    }

    /// A phrase whose operators all bind more tightly than `floor`.
    fn phrase(&mut self, floor: u8) -> Result<Phrase, Fault> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Fault(self.peek().0, format!("this is nested over {DEEPEST} deep")));
        }
        let mut left = self.operand()?;
        // In `A < B < C`, the side that the next comparison shares.
        let mut shared = None;
        while let Some(sign) = self.operator()
            && let Some(binding) = binding(sign).filter(|&binding| binding > floor)
        {
            self.tokens.pop();
            let right = self.phrase(if sign == Sign::Power { NEGATION } else { binding })?;
            let step = match (sign, shared.take()) {
                (Sign::Compare(comparison), earlier) => {
                    let (first, second) =
                        (self.number(earlier.unwrap_or(left))?, self.number(right)?);
                    shared = Some(right);
                    let step = Instruction::Compare(first, comparison, second);
                    if earlier.is_some() {
                        Instruction::And(left.step, self.push(step))
                    } else {
                        step
                    }
                }
                (Sign::Or, _) => Instruction::Or(self.condition(left)?, self.condition(right)?),
                (Sign::And | Sign::Comma, _) => {
                    Instruction::And(self.condition(left)?, self.condition(right)?)
                }
                _ => {
                    let step = match sign {
                        Sign::Plus => Instruction::Add,
                        Sign::Minus => Instruction::Subtract,
                        Sign::Times => Instruction::Multiply,
                        Sign::Over => Instruction::Divide,
                        Sign::FloorOver => Instruction::FloorDivide,
                        Sign::Modulo => Instruction::Modulo,
                        _ => Instruction::Power,
                    };
                    step(self.number(left)?, self.number(right)?)
                }
            };
            left.step = self.push(step);
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Phrase, Fault> {
        let (at, token) = self.tokens.pop().unwrap_or((0, Token::End));
        let opens = *self.peek().1 == Token::Sign(Sign::Open);
        let starts = opens || matches!(self.peek().1, Token::Number(..) | Token::Word(_));
        let step = match token {
            Token::Number(numerator, denominator) => Instruction::Number(numerator, denominator),
            Token::Word(word) if opens && word.is("ABS") => {
                let inner = self.operand()?;
                Instruction::Abs(self.number(inner)?)
            }
            Token::Word(word)
                if starts && word.is("NOT") && self.operator().is_none_or(|_| opens) =>
            {
                let inner = self.phrase(NOT)?;
                Instruction::Not(self.condition(inner)?)
            }
            Token::Word(word) => {
                Instruction::Word((self.spell)(&word).map_err(|cause| Fault(at, cause))?)
            }
            Token::Sign(sign @ (Sign::Minus | Sign::Plus)) => {
                let inner = self.phrase(NEGATION)?;
                let step = self.number(inner)?;
                if sign == Sign::Plus {
                    return Ok(Phrase { step, at });
                }
                Instruction::Negate(step)
            }
            Token::Sign(Sign::Open) => {
                let inner = self.phrase(0)?;
                self.expect(&Token::Sign(Sign::Close), "a closing bracket")?;
                return Ok(Phrase { at, ..inner });
            }
            _ => return Err(Fault(at, "expected a number, a word or an opening bracket".into())),
        };
        Ok(Phrase { step: self.push(step), at })
    }
}
