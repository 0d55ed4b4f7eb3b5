//! What is wrong with an input.

use std::fmt;

/// Input that cannot be used, with the cause and, where there is one, the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    line: Option<usize>,
    message: String,
}

impl InputError {
    #[doc(hidden)]
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    #[doc(hidden)]
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    #[doc(hidden)]
    pub fn followed_by(self, more: &str) -> Self {
        Self { message: self.message + more, ..self }
    }

    /// For a fault in weights that nobody asked for.
    #[doc(hidden)]
    pub fn unweighable(self) -> Self {
        self.followed_by("; --unweighted does without the weights")
    }

    /// The line at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
