//! The current compiler, from the npm package in `npm/`, beside the installed one. It is used only
//! if `CURRENT_MINIZINC` is set, as `.ci/release` does.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::driver::User;

/// The count of a model, on which the compilers must agree.
pub(crate) fn count(user: &User, model: &Path, flags: &[&str]) -> u64 {
    let counting = || user.backtrail("count", model);
    let installed = user.run(counting().args(flags));
    if env::var_os("CURRENT_MINIZINC").is_some() {
        let npm = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/minizinc/npm");
        let path = env::var_os("PATH").unwrap();
        let path = env::join_paths([npm].into_iter().chain(env::split_paths(&path))).unwrap();
        let current = user.run(counting().args(flags).env("PATH", path));
        assert_eq!(installed, current, "{}", fs::read_to_string(model).unwrap());
    }
    installed.trim().parse().unwrap()
}

#[test]
#[ignore = "needs minizinc"]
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
            count(&user, &model, flags);
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn endless_sets_and_empty_arrays_compile_with_both() {
    let model = Path::new("tests/minizinc/endless.mzn");
    assert_eq!(count(&User::new(), model, &[]), 11);
}
