//! The arguments of equations, grid fills and sudoku.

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
