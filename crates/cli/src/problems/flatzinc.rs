//! The arguments of FlatZinc and MiniZinc models.

use clap::Subcommand;

use super::Batch;
use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Problem {}

impl Problem {
    pub(super) fn load(self) -> Result<Batch, Failure> {
        match self {}
    }
}
