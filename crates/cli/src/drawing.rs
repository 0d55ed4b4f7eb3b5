//! A solution drawn into a file.

use std::path::Path;

use backtrail_problems::Instance;

use crate::failure::Failure;

/// Refuses a file name of the wrong kind, before the search.
pub(crate) fn check(_: &Path) -> Result<(), Failure> {
    Err(Failure::input("--output is not available yet"))
}

pub(crate) fn write(path: &Path, _: &Instance, _: &[i64]) -> Result<(), Failure> {
    check(path)
}
