//! The engine suite.

use crate::Result;
use crate::report::Bench;

pub(super) fn run(_: &Bench) -> Result<()> {
    Ok(())
}
