//! From text, as people type and paste it, to tokens.

use std::ops::Range;

use backtrail::InputError;
use backtrail_formats::read::quoted;
use num_bigint::BigInt;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthStr;

use super::lettered;
use crate::families::model::Comparison;
use crate::families::model::Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// An error shows this many characters on either side of its place.
const CONTEXT: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
    Times,
    Over,
    FloorOver,
    Modulo,
    Power,
    Open,
    Close,
    Compare(Comparison),
    And,
    Or,
    /// Between two comparisons that must both hold.
    Comma,
}

/// The longer spellings first.
const SIGNS: [(&[&str], Sign); 18] = [
    (&["**", "^"], Sign::Power),
    (&["//"], Sign::FloorOver),
    (&["!=", "<>", "≠"], Sign::Compare(NotEqual)),
    (&["<=", "≤", "≦", "⩽"], Sign::Compare(AtMost)),
    (&[">=", "≥", "≧", "⩾"], Sign::Compare(AtLeast)),
    (&["==", "="], Sign::Compare(Equal)),
    (&["<"], Sign::Compare(Less)),
    (&[">"], Sign::Compare(Greater)),
    (&["+"], Sign::Plus),
    (&["-", "−", "–", "—", "‐"], Sign::Minus),
    (&["*", "×", "✕", "✖", "·", "•", "⋅", "∙", "∗"], Sign::Times),
    (&["/", "÷", "∕", "⁄"], Sign::Over),
    (&["%"], Sign::Modulo),
    (&["(", "["], Sign::Open),
    (&[")", "]"], Sign::Close),
    (&["&&"], Sign::And),
    (&["||"], Sign::Or),
    (&[",", ";"], Sign::Comma),
];

/// A run of letters, perhaps with digits among them: each in upper case with its accents, and where it
/// stands in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word(pub(crate) Vec<(String, Range<usize>)>);

impl Word {
    /// Whether it is this word, given in capitals.
    pub(crate) fn is(&self, keyword: &str) -> bool {
        self.0.iter().flat_map(|(letter, _)| letter.chars()).eq(keyword.chars())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A numerator and a denominator.
    Number(BigInt, BigInt),
    Word(Word),
    Sign(Sign),
    End,
}

/// What is wrong, and at which byte.
#[derive(Debug)]
pub(super) struct Fault(pub(super) usize, pub(super) String);

impl Fault {
    pub(super) fn shown_in(self, text: &str) -> InputError {
        let (before, after) = text.split_at(self.0);
        let column = before.chars().count() + 1;
        let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
        let skipped = (column - 1).saturating_sub(CONTEXT);
        let cut = if skipped > 0 { "…" } else { "" };
        let before: String =
            cut.chars().chain(before.chars().skip(skipped)).map(printable).collect();
        let cut = after.chars().nth(CONTEXT).map(|_| '…');
        let after: String = after.chars().take(CONTEXT).chain(cut).map(printable).collect();
        let (cause, indent) = (self.1, " ".repeat(before.width()));
        InputError::new(format!("column {column}: {cause}\n  {before}{after}\n  {indent}^"))
    }
}

/// The text on one line, with composed accents and no invisible characters.
pub(super) fn tidied(text: &str) -> String {
    let visible =
        text.nfc().filter(|c| !matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}'));
    let text: String = visible.map(|c| if c == '\t' { ' ' } else { c }).collect();
    let lines: Vec<_> =
        text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(" ")
}

/// The usual form of a full-width or otherwise styled character. A raised digit is no plain digit.
fn plain(c: char) -> char {
    let mut forms = c.nfkc();
    match (forms.next(), forms.next()) {
        (Some(form), None) if !form.is_ascii_digit() || ('０'..='９').contains(&c) => form,
        _ => c,
    }
}

pub(crate) fn has_comparison(text: &str) -> bool {
    text.chars().any(|c| "=<>≠≤≦⩽≥≧⩾".contains(plain(c)))
}

/// One name for a letter in either case. One whose capital is two letters, as ß, stays small.
fn folded(letter: char) -> String {
    let small: String = letter.to_lowercase().collect();
    let capital = small.to_uppercase();
    if capital.chars().count() == small.chars().count() { capital } else { small }
}

/// Whether a run of letters and digits is one word. A number may touch a keyword, as in `A<3or B>4`.
fn is_word(run: &[char]) -> bool {
    let is_keyword = |letters: &[char]| {
        let capitals = || letters.iter().map(char::to_ascii_uppercase);
        ["", "AND", "OR", "NOT"].iter().any(|keyword| capitals().eq(keyword.chars()))
    };
    !run.split(char::is_ascii_digit).all(is_keyword)
}

/// The tokens, each with the byte at which it starts. The last is [`Token::End`].
pub(super) fn scan(text: &str) -> Result<Vec<(usize, Token)>, Fault> {
    let (starts, mut chars): (Vec<_>, Vec<_>) =
        text.char_indices().map(|(at, c)| (at, plain(c))).unzip();
    lettered::settle(&mut chars).map_err(|(at, why)| Fault(starts[at], why))?;
    let byte = |at: usize| starts.get(at).copied().unwrap_or(text.len());
    let run = |from: usize, test: fn(char) -> bool| {
        from + chars[from..].iter().take_while(|&&c| test(c)).count()
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let number = |digits: &[char]| {
        let value = |c: &char| {
            c.to_digit(10).or(SUPERSCRIPTS.chars().position(|s| s == *c).map(|d| d as u32))
        };
        digits.iter().filter_map(value).fold(BigInt::ZERO, |number, digit| number * 10 + digit)
    };

    let (mut tokens, mut at) = (Vec::new(), 0);
    // Where the current run of letters and digits ends, and whether it is one word.
    let (mut run_end, mut is_one_word) = (0, false);
    while let Some(&c) = chars.get(at) {
        let start = at;
        if at >= run_end {
            run_end = run(at, |c| c.is_alphabetic() || c.is_ascii_digit() || is_combining_mark(c));
            is_one_word = is_word(&chars[at..run_end]);
        }
        let token = if c.is_whitespace() {
            at += 1;
            continue;
        } else if is_digit(c) && !is_one_word {
            let whole = run(at, is_digit);
            let has_point = matches!(chars[whole..], ['.', '0'..='9', ..]);
            at = if has_point { run(whole + 1, is_digit) } else { whole };
            let places = (at - whole).saturating_sub(1) as u32;
            Token::Number(number(&chars[start..at]), BigInt::from(10).pow(places))
        } else if SUPERSCRIPTS.contains(c) {
            at = run(at, |c| SUPERSCRIPTS.contains(c));
            tokens.push((byte(start), Token::Sign(Sign::Power)));
            Token::Number(number(&chars[start..at]), 1.into())
        } else if c.is_alphabetic() || is_digit(c) {
            let mut letters = Vec::new();
            let belongs = |c: &&char| c.is_alphabetic() || (is_one_word && is_digit(**c));
            while let Some(&letter) = chars.get(at).filter(belongs) {
                let end = if is_digit(letter) { at + 1 } else { run(at + 1, is_combining_mark) };
                letters
                    .push((folded(letter) + &text[byte(at + 1)..byte(end)], byte(at)..byte(end)));
                at = end;
            }
            Token::Word(Word(letters))
        } else {
            let mut spellings =
                SIGNS.iter().flat_map(|(texts, sign)| texts.iter().map(move |text| (text, *sign)));
            let found = spellings.find(|(text, _)| {
                text.chars().eq(chars[at..].iter().copied().take(text.chars().count()))
            });
            let unknown = || {
                Fault(
                    byte(at),
                    format!("{} has no meaning here", quoted(&text[byte(at)..byte(at + 1)])),
                )
            };
            let (spelling, sign) = found.ok_or_else(unknown)?;
            at += spelling.chars().count();
            Token::Sign(sign)
        };
        tokens.push((byte(start), token));
    }
    tokens.push((text.len(), Token::End));
    Ok(tokens)
}
