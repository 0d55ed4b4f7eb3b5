//! The solver configuration and library. They are part of the program, which writes them out.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::Value;

use crate::failure::Failure;

const CONFIGURATION: &str = include_str!("../bin/fzn-backtrail/backtrail.msc");

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../bin/fzn-backtrail/library/", $name)))),*]
    };
}

const LIBRARY: &[(&str, &str)] = embedded![
    "fzn_all_different_int.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "redefinitions.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
];

/// Where MiniZinc looks for the user's own solvers.
pub(crate) fn user_folder() -> Result<PathBuf, Failure> {
    let folder = match cfg!(windows) {
        true => env::var_os("APPDATA").map(|data| Path::new(&data).join("MiniZinc/solvers")),
        false => env::home_dir().map(|home| home.join(".minizinc/solvers")),
    };
    folder.ok_or_else(|| Failure::input("there is no home folder; name a folder after --install"))
}

/// Writes a configuration that names `program`, and the library beside it. Returns the
/// configuration's path.
pub(crate) fn install(program: &Path, folder: &Path) -> Result<PathBuf, Failure> {
    write(program, folder).map_err(|error| Failure::writing(folder.display(), &error))
}

fn write(program: &Path, folder: &Path) -> io::Result<PathBuf> {
    let library = folder.join("backtrail");
    fs::create_dir_all(&library)?;
    LIBRARY.iter().try_for_each(|(name, text)| fs::write(library.join(name), text))?;

    let mut configuration: Value = serde_json::from_str(CONFIGURATION)?;
    configuration["version"] = env!("CARGO_PKG_VERSION").into();
    configuration["executable"] = serde_json::to_value(program)?;
    let path = folder.join("backtrail.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}
