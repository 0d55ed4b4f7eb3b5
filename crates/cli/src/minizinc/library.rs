//! The solver configuration and library. They are part of the program, which writes them out.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::Value;

use crate::failure::Failure;

const CONFIGURATION: &str = include_str!("backtrail.msc");

/// The name and the text of each file of a library.
pub(crate) type Library = &'static [(&'static str, &'static str)];

/// The library of these files, from the folder `library` beside the caller.
macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("library/", $name)))),*]
    };
}
pub(crate) use embedded;

/// It keeps whole every global constraint that the solver has.
pub(crate) const FULL: Library = embedded![
    "backtrail.mzn",
    "backtrail_graphs.mzn",
    "fzn_all_different_int.mzn",
    "fzn_alldifferent_except_0.mzn",
    "fzn_circuit.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_connected.mzn",
    "fzn_connected_reif.mzn",
    "fzn_cumulative.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_dpath_enum.mzn",
    "fzn_dpath_enum_reif.mzn",
    "fzn_dpath_int.mzn",
    "fzn_dpath_int_reif.mzn",
    "fzn_dtree_enum.mzn",
    "fzn_dtree_enum_reif.mzn",
    "fzn_dtree_int.mzn",
    "fzn_dtree_int_reif.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_path_enum.mzn",
    "fzn_path_enum_reif.mzn",
    "fzn_path_int.mzn",
    "fzn_path_int_reif.mzn",
    "fzn_reachable_enum.mzn",
    "fzn_reachable_enum_reif.mzn",
    "fzn_reachable_int.mzn",
    "fzn_reachable_int_reif.mzn",
    "fzn_regular.mzn",
    "fzn_regular_nfa.mzn",
    "fzn_regular_nfa_reif.mzn",
    "fzn_regular_nfa_set.mzn",
    "fzn_regular_nfa_set_reif.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_seq_precede_chain_int.mzn",
    "fzn_seq_precede_chain_int_reif.mzn",
    "fzn_steiner.mzn",
    "fzn_steiner_reif.mzn",
    "fzn_subcircuit.mzn",
    "fzn_subcircuit_reif.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "fzn_tree_enum.mzn",
    "fzn_tree_enum_reif.mzn",
    "fzn_tree_int.mzn",
    "fzn_tree_int_reif.mzn",
    "fzn_value_precede_chain_int.mzn",
    "fzn_value_precede_chain_int_reif.mzn",
    "fzn_value_precede_int.mzn",
    "fzn_value_precede_int_reif.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
    "redefinitions.mzn",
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
    write(Some(program), FULL, folder).map_err(|error| Failure::writing(folder.display(), &error))
}

/// Writes a configuration that serves only to compile, and returns its path.
pub(super) fn for_compiling(library: Library, folder: &Path) -> Result<PathBuf, Failure> {
    write(None, library, folder).map_err(|error| Failure::writing(folder.display(), &error))
}

fn write(program: Option<&Path>, library: Library, folder: &Path) -> io::Result<PathBuf> {
    let files = folder.join("backtrail");
    fs::create_dir_all(&files)?;
    library.iter().try_for_each(|(name, text)| fs::write(files.join(name), text))?;

    let mut configuration: Value = serde_json::from_str(CONFIGURATION)?;
    configuration["version"] = env!("CARGO_PKG_VERSION").into();
    configuration["executable"] =
        serde_json::to_value(program.unwrap_or("fzn-backtrail".as_ref()))?;
    if program.is_none() {
        // MiniZinc would take an installed configuration of the same id instead, with its library.
        configuration["id"] = "org.backtrail.compiling".into();
    }
    let path = folder.join("backtrail.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}
