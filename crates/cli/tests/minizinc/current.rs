//! The current compiler, from the npm package in `npm/`, beside the installed one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::driver::User;

/// What the command says of a model, with the installed compiler and with the current one.
pub(crate) fn answers(user: &User, verb: &str, model: &Path, flags: &[&str]) -> [String; 2] {
    let installed = env::var_os("PATH").unwrap();
    let npm = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/minizinc/npm");
    let current = env::join_paths([npm].into_iter().chain(env::split_paths(&installed))).unwrap();
    [installed, current]
        .map(|path| user.run(user.backtrail(verb, model).args(flags).env("PATH", path)))
}

#[test]
#[ignore = "needs minizinc and its npm package"]
fn both_compilers_give_the_same_counts() {
    let user = User::new();
    let folders = ["tests/minizinc/models", "tests/checkpoints/minizinc"];
    let files = folders.into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut models: Vec<PathBuf> = files.map(|entry| entry.unwrap().path()).collect();
    models.retain(|path| path.extension().is_some_and(|extension| extension == "mzn"));
    assert!(models.len() >= 19);
    for model in models {
        let text = fs::read_to_string(&model).unwrap();
        let has_objective = text.contains(" minimize ") || text.contains(" maximize ");
        for flags in [&[][..], &["--best"]].into_iter().take(1 + usize::from(has_objective)) {
            let [installed, current] = answers(&user, "count", &model, flags);
            assert_eq!(installed, current, "{text}");
        }
    }
}

#[test]
#[ignore = "needs minizinc and its npm package"]
fn endless_sets_and_empty_arrays_compile_with_both() {
    let model = Path::new("tests/minizinc/endless.mzn");
    assert_eq!(answers(&User::new(), "count", model, &[]), ["11\n"; 2]);
}
