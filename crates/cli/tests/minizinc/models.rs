//! The models in `models/`, and what else needs a real `minizinc`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::driver::{BACKTRAIL, COMPLETE, User};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

#[test]
#[ignore = "needs minizinc and Gecode"]
fn solutions_and_optima_are_those_of_gecode() {
    let user = User::new();
    let (mut models, mut optimised) = (0, 0);
    for entry in fs::read_dir(path("tests/minizinc/models")).unwrap() {
        let mut model = entry.unwrap().path();
        let text = fs::read_to_string(&model).unwrap();
        // A model with an objective ends with it, and is also listed without it.
        if let Some(goal) = text.find(" minimize ").or(text.find(" maximize ")) {
            user.compare_optima(&model, &["--output-objective"], "_objective");
            model = user.home().join("satisfy.mzn");
            fs::write(&model, format!("{} satisfy;", &text[..goal])).unwrap();
            optimised += 1;
        }
        let solutions = user.compare_solutions(&model);
        assert_eq!(solutions == 0, text.starts_with("% No solution"), "{text}");
        models += 1;
    }
    assert!(models >= 12 && optimised >= 4);
}

#[test]
#[ignore = "needs minizinc"]
fn the_library_keeps_all_different_and_table_whole() {
    let user = User::new();
    let flags = ["-c", "--no-output-ozn", "--output-fzn-to-stdout"];
    for (name, predicate) in [
        ("queens", "fzn_all_different_int"),
        ("tables", "backtrail_table_int"),
        ("tables", "backtrail_table_bool"),
    ] {
        let model = path(&format!("tests/minizinc/models/{name}.mzn"));
        let flat = user.minizinc(&BACKTRAIL, &flags, &model);
        assert!(flat.contains(&format!("constraint {predicate}(")), "{flat}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn the_driver_passes_the_standard_flags() {
    let (user, model) = (User::new(), path("../../examples/colouring.mzn"));
    let run = |flags: &[&str]| user.minizinc(&BACKTRAIL, flags, &model);
    let some = run(&["-D", "n=5;k=3", "-n", "4", "-f", "-p", "2", "-s", "-r", "7", "-v"]);
    assert_eq!(some.matches("colour = ").count(), 4);
    assert!(some.contains("%%%mzn-stat: nodes=") && !some.contains(COMPLETE), "{some}");

    let stopped = run(&["-D", "n=61;k=3", "-a", "--solver-time-limit", "20"]);
    assert!(
        !stopped.contains(COMPLETE) && !stopped.contains("UNSAT") && !stopped.contains("ERROR")
    );

    let improving = user.minizinc(&BACKTRAIL, &["-i"], &path("tests/minizinc/models/knapsack.mzn"));
    assert!(improving.matches("taken = ").count() > 1 && improving.contains(COMPLETE));
}

#[test]
#[ignore = "needs minizinc"]
fn the_command_compiles_a_model_with_its_data() {
    let user = User::new();
    let count = || user.backtrail("count", &path("../../examples/colouring.mzn"));
    assert_eq!(user.run(count().arg(path("../../examples/colouring.dzn"))), "30\n");

    let ended = count().output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert!(ended.status.code() == Some(2) && said.contains("must be defined"), "{said}");
}

#[test]
#[ignore = "needs minizinc"]
fn a_conflict_is_told_by_names_and_lines() {
    let user = User::new();
    let model = user.home().join("clash.mzn");
    let text = "include \"own.mzn\";\nconstraint x < y;\nconstraint x != 2;\n\
                constraint :: \"y is least\" y = 1;\nsolve satisfy;";
    fs::write(&model, text).unwrap();
    fs::write(user.home().join("own.mzn"), "var 1..3: x; var 1..3: y;").unwrap();
    assert_eq!(
        user.run(&mut user.backtrail("why", &model)),
        "line 2: constraint x < y\ny is least\n"
    );
}
