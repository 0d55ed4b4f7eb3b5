//! The arguments of exact cover.

use std::path::PathBuf;

use backtrail_problems::cover;
use clap::Subcommand;

use super::{Batch, source};
use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Problem {
    /// Exact cover, with colours and multiplicities
    #[command(after_help = "Example:\n  backtrail count cover pentominoes.dlx")]
    Cover {
        /// A line of items, then a line for each option (Knuth's DLX format); - for standard input
        file: PathBuf,
    },
}

impl Problem {
    pub(super) fn load(self) -> Result<Batch, Failure> {
        let Self::Cover { file } = self;
        source::read(&file, cover::read).map(Batch::from)
    }
}
