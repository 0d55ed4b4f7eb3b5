//! The problems of the command line. Each turns its arguments into a batch of instances.

mod batch;
mod classic;
mod cover;
mod flatzinc;
mod model;
mod paths;
mod range;
pub(crate) mod source;

use backtrail::Run;
use clap::Subcommand;

pub(crate) use self::batch::{Batch, Place};
use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Problem {
    #[command(flatten)]
    Classic(classic::Problem),
    #[command(flatten)]
    Paths(paths::Problem),
    #[command(flatten)]
    Model(model::Problem),
    #[command(flatten)]
    Cover(cover::Problem),
    #[command(flatten)]
    Flatzinc(flatzinc::Problem),
}

impl Problem {
    pub(crate) fn load(self, run: &Run) -> Result<Batch, Failure> {
        match self {
            Self::Classic(problem) => problem.load(),
            Self::Paths(problem) => problem.load(),
            Self::Model(problem) => problem.load(),
            Self::Cover(problem) => problem.load(),
            Self::Flatzinc(problem) => problem.load(run),
        }
    }
}
