//! `backtrail VERB flatzinc` and `fzn-backtrail`, as far as they need no MiniZinc.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::program::{finish, out, refused, root, run};

const PAIRS: &str = "var 1..3: x :: output_var; var 1..3: y :: output_var; var 1..3: h;
    constraint int_lt(x, y); constraint int_le(h, y); solve satisfy;";
const LISTED: [&str; 3] = [
    "x = 1;\ny = 2;\n----------\n",
    "x = 1;\ny = 3;\n----------\n",
    "x = 2;\ny = 3;\n----------\n",
];

fn start_solver(arguments: &str, input: &str) -> Child {
    let mut child = Command::new(env!("CARGO_BIN_EXE_fzn-backtrail"))
        .args(shlex::split(arguments).unwrap())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

#[track_caller]
fn solver(flags: &str, input: &str) -> String {
    let ran = finish(start_solver(&format!("{flags} -"), input));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.out
}

/// Twenty pigeons in nineteen holes, or in twenty if `spare` allows. No test outlasts the first search.
fn pigeons(spare: &str, goal: &str) -> String {
    let mut text = format!("var {spare}: spare :: output_var; array [1..60] of var 1..60: p;");
    for a in 1..=60 {
        // Each pigeon shuns some holes, so that no two holes are alike.
        for hole in [1, 7, 23].map(|step| a * step % 53 + 1) {
            text += &format!("constraint int_ne(p[{a}], {hole});");
        }
        text += &format!("constraint int_lin_le([1, -1], [p[{a}], spare], 59);");
        (1..a).for_each(|b| {
            text += &format!("constraint int_lin_ne([1, -1], [p[{a}], p[{b}]], 0);");
        });
    }
    text + &format!("solve :: int_search([spare], input_order, indomain_max, complete) {goal};")
}

#[test]
fn every_verb_answers() {
    assert_eq!(out("count flatzinc - --verify", PAIRS), "3\n");
    assert_eq!(out("solve flatzinc -", PAIRS), "x = 1;\ny = 2;\n");
    assert_eq!(out("list flatzinc - --style line", PAIRS), "1 2\n1 3\n2 3\n");
    assert!(out("solve flatzinc - --json", PAIRS).starts_with(r#"{"solution":{"x":1,"y":2}}"#));
    assert!(out("trace flatzinc -", PAIRS).contains("accept x = 2"));
    assert!(out("estimate flatzinc -", PAIRS).contains("solutions"));
    assert_eq!(run("unique flatzinc -", PAIRS).code, 1);

    assert_eq!(out("count flatzinc examples/change.fzn", ""), "13\n");
    let best = run("unique flatzinc examples/change.fzn --best", "");
    assert_eq!((best.code, &*best.out), (0, "unique\ncoins = [0, 1, 2];\n"));
    assert!(best.err.contains("minimum") && best.err.contains('3'));
}

#[test]
fn a_variable_that_nothing_mentions_multiplies_the_count() {
    let text = "array [1..45] of var 0..2: x :: output_array([1..45]);
        constraint int_ne(x[1], x[2]); solve satisfy;";
    assert_eq!(out("count flatzinc -", text), format!("{}\n", 6 * 3u128.pow(43)));
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let (float, unknown) = ("var 0.0..1.0: f;", "\nconstraint nonesuch(1);");
    refused("count flatzinc -", float, "\"f\" is a float variable");
    refused("count flatzinc -", unknown, "line 2: unknown predicate \"nonesuch\"");
    refused("count flatzinc examples/change.fzn examples/colouring.dzn", "", "follow a .mzn");
    refused("count flatzinc absent.mzn", "", "cannot read absent.mzn");
    let ran = finish(start_solver("-", float));
    assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains("float"), "{ran:?}");
}

#[test]
fn without_minizinc_the_message_says_how_to_get_it() {
    let empty = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
    command.args(["count", "flatzinc"]).arg(root().join("examples/colouring.mzn"));
    let ran = finish(command.env("PATH", empty.path()).stderr(Stdio::piped()).spawn().unwrap());
    assert!(ran.code == 2 && ran.err.contains("apt install minizinc"), "{ran:?}");
}

#[test]
fn the_search_is_complete_only_if_it_ran_to_its_end() {
    let all = LISTED.concat() + "==========\n";
    for flags in ["-a", "-n 4", "-n 0", "-a -p 2 -f -t 60000", "-a -r -5 -v"] {
        assert_eq!(solver(flags, PAIRS), all, "{flags}");
    }
    assert_eq!(solver("", PAIRS), LISTED[0]);
    assert_eq!(solver("-a -n 2", PAIRS), LISTED[..2].concat());
    for flags in ["", "-a"] {
        assert_eq!(solver(flags, &PAIRS.replace("1..3", "1..1")), "=====UNSATISFIABLE=====\n");
    }
}

#[test]
fn an_optimisation_prints_its_best_or_each_better_solution() {
    let text = "var 1..2: x :: output_var;
        solve :: int_search([x], input_order, indomain_min, complete) maximize x;";
    let best = "x = 2;\n----------\n==========\n";
    assert_eq!(solver("", text), best);
    for flags in ["-a", "-i"] {
        assert_eq!(solver(flags, text), format!("x = 1;\n----------\n{best}"));
    }
    let statistics = solver("-s", text).split_off(best.len());
    assert!(statistics.lines().all(|line| line.starts_with("%%%mzn-stat")));
    assert!(statistics.ends_with("%%%mzn-stat: objective=2\n%%%mzn-stat-end\n"));
}

#[test]
fn a_variable_without_a_bound_claims_nothing() {
    let far = "var int: x :: output_var; constraint int_eq(x, 2000000000000000000); solve satisfy;";
    assert_eq!(solver("-a", far), "x = 2000000000000000000;\n----------\n==========\n");

    let endless = "var int: x :: output_var; solve maximize x;";
    let ran = finish(start_solver("-", endless));
    assert_eq!((ran.code, &*ran.out), (0, "x = 1000000000000000000;\n----------\n"));
    assert!(ran.err.contains("there may be a solution better than"), "{ran:?}");
    refused("solve flatzinc - --best", endless, "give it a domain");
    refused("count flatzinc -", endless, "give it a domain");

    let beyond = "var int: x :: output_var; constraint int_pow(2, 70, x); solve satisfy;";
    assert_eq!(solver("", beyond), "=====UNKNOWN=====\n");
}

#[test]
fn a_first_solution_follows_the_annotation_and_a_listing_says_that_it_does_not() {
    let text = "var {1, 2, 3, 40, 99}: x :: output_var;
        solve :: int_search([x], max_regret, indomain_middle, complete) satisfy;";
    assert_eq!(out("solve flatzinc - --style line", text), "40\n");
    let [one, two] = ["-", "-n 2 -"].map(|flags| finish(start_solver(flags, text)));
    assert_eq!((&*one.out, &*one.err), ("x = 40;\n----------\n", ""));
    assert!(two.out.starts_with("x = 3;") && two.err.contains("indomain_middle"), "{two:?}");

    let random = text.replace("_middle", "_random");
    let first = solver("-r 0", &random);
    assert!((1..20).any(|seed| solver(&format!("-r {seed}"), &random) != first));
}

#[test]
fn a_time_limit_claims_nothing() {
    assert_eq!(solver("-t 100", &pigeons("0..0", "satisfy")), "=====UNKNOWN=====\n");
    for (flags, goal) in [("-a -t 1000", "satisfy"), ("-t 1000", "minimize spare")] {
        assert_eq!(solver(flags, &pigeons("0..1", goal)), "spare = 1;\n----------\n");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_claims_nothing() {
    let mut child = start_solver("-i -", &pigeons("0..1", "minimize spare"));
    let (mut printed, mut lines) = (String::new(), BufReader::new(child.stdout.take().unwrap()));
    lines.read_line(&mut printed).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    lines.read_to_string(&mut printed).unwrap();
    assert_eq!((finish(child).code, &*printed), (0, "spare = 1;\n----------\n"));
}

#[test]
fn installing_writes_the_configuration_and_the_whole_library() {
    let folder = tempfile::tempdir().unwrap();
    let solvers = folder.path().join("new solvers");
    let ran = finish(start_solver(&format!("--install '{}'", solvers.display()), ""));
    assert!(ran.code == 0 && ran.out.contains("backtrail.msc"), "{ran:?}");

    let text = fs::read_to_string(solvers.join("backtrail.msc")).unwrap();
    let configuration: Value = serde_json::from_str(&text).unwrap();
    let [program, library] =
        ["executable", "mznlib"].map(|key| configuration[key].as_str().unwrap());
    let built = env!("CARGO_BIN_EXE_fzn-backtrail");
    assert_eq!(fs::canonicalize(program).unwrap(), fs::canonicalize(built).unwrap());
    for source in fs::read_dir(root().join("crates/cli/src/minizinc/library")).unwrap() {
        let source = source.unwrap();
        let installed = fs::read(solvers.join(library).join(source.file_name()));
        assert_eq!(installed.ok(), fs::read(source.path()).ok(), "{source:?}");
    }
}

#[test]
fn the_solver_names_the_program_that_is_missing_beside_it() {
    let built = std::path::Path::new(env!("CARGO_BIN_EXE_fzn-backtrail"));
    let folder = tempfile::tempdir_in(built.parent().unwrap()).unwrap();
    let alone = folder.path().join(built.file_name().unwrap());
    fs::hard_link(built, &alone).unwrap();
    let ended = Command::new(alone).arg("--version").output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert!(ended.status.code() == Some(2) && said.contains("in one folder"), "{said}");
}

#[test]
fn a_stopped_optimisation_keeps_its_best_solution() {
    // A Golomb ruler of 14 marks, far too long to prove shortest in these nodes.
    let marks = 0..14;
    let mut model: String =
        marks.clone().map(|i| format!("var 0..400: m{i} :: output_var;\n")).collect();
    let pairs: Vec<_> = marks.flat_map(|j| (0..j).map(move |i| (i, j))).collect();
    model.extend(pairs.iter().map(|(i, j)| format!("var 1..400: d{i}_{j};\n")));
    model
        .extend(pairs.iter().map(|(i, j)| format!("constraint int_plus(m{i}, d{i}_{j}, m{j});\n")));
    let gaps: Vec<_> = pairs.iter().map(|(i, j)| format!("d{i}_{j}")).collect();
    model +=
        &format!("constraint fzn_all_different_int([{}]);\nsolve minimize m13;", gaps.join(","));

    let ran = run("solve flatzinc - --best --max-nodes 2000 --json", &model);
    let lines: Vec<serde_json::Value> =
        ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (best, summary) = (&lines[0]["solution"]["m13"], &lines[1]);
    assert_eq!((ran.code, &summary["best_so_far"], summary.get("optimum")), (3, best, None));
    assert!(summary["bound"].as_i64() < best.as_i64() && summary["bound"].as_i64() >= Some(13));
    assert!(
        ran.err.contains(&format!("best so far: {best} (bound {})", summary["bound"])),
        "{ran:?}"
    );

    let counted = run("count flatzinc - --best --max-nodes 2000", &model);
    assert!(counted.out.is_empty() && counted.err.contains("best so far"), "{counted:?}");
}
