//! The arguments of mazes, graphs and knight's tours.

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
