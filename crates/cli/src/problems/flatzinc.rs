//! The arguments of FlatZinc and MiniZinc models.

use std::path::{Path, PathBuf};

use backtrail::Run;
use backtrail_problems::flatzinc;
use clap::Subcommand;

use super::{Batch, source};
use crate::failure::Failure;
use crate::host;
use crate::legacy::minizinc::Pinned;
use crate::minizinc::program;

#[derive(Subcommand)]
pub(crate) enum Problem {
    /// A FlatZinc file, or a MiniZinc model with its data
    #[command(after_help = "Example:\n  backtrail count flatzinc model.mzn data.dzn")]
    Flatzinc {
        /// FlatZinc (- for standard input), or a .mzn model, which the installed minizinc compiles
        file: PathBuf,
        /// The model's .dzn or .json data files
        data: Vec<PathBuf>,
        #[arg(skip)]
        pinned: Option<Pinned>,
    },
}

pub(super) fn is_minizinc(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "mzn")
}

impl Problem {
    pub(super) fn load(self, run: &Run) -> Result<Batch, Failure> {
        let Self::Flatzinc { file, data, pinned } = self;
        if is_minizinc(&file) && !host::IS_PROCESS {
            let advice = "give the FlatZinc that `minizinc --compile` makes of it";
            return Err(Failure::input(format!(
                "{}: a page cannot run minizinc; {advice}",
                file.display()
            )));
        } else if is_minizinc(&file) {
            return program::load(&file, &data, pinned, run).map(Batch::from);
        }
        if !data.is_empty() {
            let name = file.display();
            return Err(Failure::input(format!(
                "data must follow a .mzn model, and {name} is none"
            )));
        }
        source::read(&file, flatzinc::read).map(Batch::from)
    }
}
