//! The arguments of queens, rooks and arrangements.

use std::path::PathBuf;

use backtrail_problems::rooks;
use clap::Subcommand;

use super::{Batch, source};
use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Problem {
    /// Non-attacking rooks on a board of any shape
    #[command(after_help = "Example:\n  backtrail count rooks board.txt --k 3")]
    Rooks {
        /// A board of # (usable) and . (not), or a batch of "n k" lines and boards; - for standard input
        file: PathBuf,
        /// The number of rooks, for a single board
        #[arg(long)]
        k: Option<usize>,
    },
}

impl Problem {
    pub(super) fn load(self) -> Result<Batch, Failure> {
        match self {
            Self::Rooks { file, k: None } => source::read(&file, rooks::batch).map(Batch::several),
            Self::Rooks { file, k: Some(k) } => {
                source::read(&file, |text| rooks::board(text, k)).map(Batch::from)
            }
        }
    }
}
