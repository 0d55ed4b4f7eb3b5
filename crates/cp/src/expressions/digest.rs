//! A hash of the calls that wrote a model, by which a checkpoint recognises it.
//!
//! It is of what the user said, so the builder is free to simplify. Each public call puts its own
//! digest on its result, over that of any calls that it made itself. No digest may ever change.

use backtrail_solver::word::mix;

use super::builder::Expr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    /// Of one call.
    #[inline]
    pub(crate) fn of(name: &str, arguments: &[Expr]) -> Self {
        Self::default().call(name, arguments)
    }

    #[inline]
    pub(crate) fn call(self, name: &str, arguments: &[Expr]) -> Self {
        let name = name.bytes().fold(0i64, |all, byte| all.rotate_left(5) ^ i64::from(byte));
        self.with([name]).with(arguments.iter().map(|argument| argument.digest.0 as i64))
    }

    /// With a list of numbers.
    #[inline]
    pub(crate) fn with(self, numbers: impl IntoIterator<Item = i64>) -> Self {
        let add = |(hash, length), number| (mix(mix(hash, length), number as u64), length + 1);
        let (hash, length) = numbers.into_iter().fold((self.0, 0), add);
        Self(mix(hash, !length))
    }

    #[inline]
    pub(crate) fn on(self, result: Expr) -> Expr {
        Expr { digest: self, ..result }
    }
}
