//! FlatZinc as a stream of tokens, with one in view. No token spans two lines.

use backtrail::InputError;

use crate::read::{Line, lines, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Integer,
    Float,
    /// A string, with its quotes, so that it never equals a keyword.
    Text,
    Symbol,
    End,
}

pub struct Tokens<'a> {
    pub class: Class,
    pub text: &'a str,
    pub line: usize,
    /// The line of the token before, where a missing semicolon belongs.
    previous_line: usize,
    rest: &'a str,
    lines: Box<dyn Iterator<Item = Line<'a>> + 'a>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Result<Self, InputError> {
        let (class, lines) = (Class::End, Box::new(lines(text)));
        let mut tokens = Self { class, text: "", line: 1, previous_line: 1, rest: "", lines };
        tokens.advance().map(|_| tokens)
    }

    /// Moves on, and returns the token that was in view.
    pub fn advance(&mut self) -> Result<&'a str, InputError> {
        let passed = self.text;
        self.previous_line = self.line;
        self.rest = self.rest.trim_start();
        while self.rest.is_empty() || self.rest.starts_with('%') {
            let Some(line) = self.lines.next() else {
                (self.class, self.text, self.line) = (Class::End, "", self.previous_line);
                return Ok(passed);
            };
            (self.line, self.rest) = (line.number, line.text.trim_start());
        }
        let (class, length) = match self.rest.as_bytes() {
            bytes @ [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Class::Word, word_end(bytes, 0)),
            bytes @ ([b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]) => number(bytes),
            bytes @ [b'"', ..] => {
                let end = string_end(bytes).ok_or_else(|| self.error("a string is not closed"))?;
                (Class::Text, end)
            }
            [b':', b':', ..] | [b'.', b'.', ..] => (Class::Symbol, 2),
            _ => (Class::Symbol, self.rest.chars().next().map_or(0, char::len_utf8)),
        };
        self.class = class;
        (self.text, self.rest) = self.rest.split_at(length);
        Ok(passed)
    }

    /// Moves on if this is the token in view.
    pub fn take(&mut self, text: &str) -> Result<bool, InputError> {
        if self.text == text { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, text: &str) -> Result<(), InputError> {
        if self.take(text)? {
            return Ok(());
        }
        if text == ";" {
            self.line = self.previous_line;
        }
        Err(self.unexpected(&quoted(text)))
    }

    pub fn word(&mut self) -> Result<&'a str, InputError> {
        if self.class == Class::Word { self.advance() } else { Err(self.unexpected("a name")) }
    }

    pub fn integer(&mut self) -> Result<i64, InputError> {
        if self.class != Class::Integer {
            return Err(self.unexpected("a whole number"));
        }
        let (sign, digits) = self.text.strip_prefix('-').map_or((1, self.text), |rest| (-1, rest));
        let (radix, digits) = match digits.split_at_checked(2) {
            Some(("0x", rest)) => (16, rest),
            Some(("0o", rest)) => (8, rest),
            _ => (10, digits),
        };
        let magnitude = u64::from_str_radix(digits, radix).ok();
        let value = magnitude.and_then(|it| i64::try_from(sign * i128::from(it)).ok());
        let value = value.ok_or_else(|| self.unexpected("a whole number that fits in 64 bits"))?;
        self.advance().map(|_| value)
    }

    /// After an opening bracket or an item of a list: whether another item follows. It takes the
    /// comma or the closing bracket.
    pub fn continues(&mut self, close: &str, is_first: bool) -> Result<bool, InputError> {
        if !is_first && self.text != close && !self.take(",")? {
            return Err(self.unexpected(&format!("\",\" or \"{close}\"")));
        }
        self.take(close).map(|closed| !closed)
    }

    /// Passes whatever stands in brackets here, at any depth.
    pub fn skip_brackets(&mut self) -> Result<(), InputError> {
        let mut depth = usize::from(self.take("(")?);
        while depth > 0 {
            match self.text {
                "(" => depth += 1,
                ")" => depth -= 1,
                ";" | "" => return Err(self.unexpected("\")\"")),
                _ => {}
            }
            self.advance()?;
        }
        Ok(())
    }

    pub fn error(&self, message: impl Into<String>) -> InputError {
        InputError::at(self.line, message)
    }

    pub fn unexpected(&self, wanted: &str) -> InputError {
        let found = match self.class {
            Class::End => "the end of the file".into(),
            _ => quoted(self.text),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }
}

fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count()
}

/// A number takes any letters that follow it, so that `3x` is one bad number and not two tokens.
fn number(bytes: &[u8]) -> (Class, usize) {
    let digits_end =
        |from: usize| from + bytes[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let whole = digits_end(1);
    let mantissa = match bytes[whole..] {
        [b'.', b'0'..=b'9', ..] => digits_end(whole + 1),
        _ => whole,
    };
    let end = match bytes[mantissa..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            digits_end(mantissa + 2)
        }
        _ => mantissa,
    };
    if end > whole { (Class::Float, end) } else { (Class::Integer, word_end(bytes, whole)) }
}

fn string_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
