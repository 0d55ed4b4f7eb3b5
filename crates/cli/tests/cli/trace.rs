//! End-to-end tests: `trace`, and `solve --output`.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::program::{Ran, finish, out, refused, run, start};

/// The events of a JSON trace, and its summary.
fn parsed(text: &str) -> (Vec<Value>, Value) {
    let mut lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    let summary = lines.pop().unwrap();
    (lines, summary)
}

fn tally(events: &[Value]) -> [usize; 4] {
    ["accept", "reject", "undo", "solution"]
        .map(|kind| events.iter().filter(|event| event["event"] == kind).count())
}

/// Runs a command with `--output`, and reads the file if there is one.
fn with_file(arguments: &str, name: &str, input: &str) -> (Ran, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let ran = run(&format!("{arguments} --output '{}'", path.display()), input);
    (ran, fs::read_to_string(path).ok())
}

#[test]
fn totals_follow_a_search_past_the_default_size() {
    let totals = "348150 attempts: 35538 accepted, 312612 refused; 724 solutions\n";
    assert_eq!(out("trace queens 10 --totals", ""), totals);
    let summary = |arguments| parsed(&out(arguments, "")).1;
    assert_eq!(summary("trace queens 5 --totals --json"), summary("trace queens 5 --json"));
    let stopped = run("trace queens 30 --totals --max-nodes 9", "");
    assert!(
        stopped.code == 3 && stopped.out.ends_with("9 accepted, 59 refused; 0 solutions so far\n"),
        "{}",
        stopped.out
    );
}

#[test]
fn a_sample_is_drawn() {
    let drawn = |verb| with_file(&format!("{verb} queens 4 --given 0,1"), "a.svg", "");
    assert_eq!(drawn("sample").1.unwrap(), drawn("solve").1.unwrap());
    assert_eq!(drawn("sample --samples 2").0.code, 2);
}

#[test]
fn queens_try_every_column() {
    let text = out("trace queens 4", "");
    assert!(text.contains("\n    reject row 2, column 1: same diagonal as the queen at 1,2\n"));
    assert!(text.ends_with("total       60       44          2\n"));
    assert!(
        out("trace queens 8", "")
            .contains("15720 attempts: 2056 accepted, 13664 refused; 92 solutions\n")
    );

    let (events, summary) = parsed(&out("trace queens 4 --json", ""));
    assert_eq!(tally(&events), [16, 44, 16, 2]);
    let reason = "same column as the queen at 0,0";
    assert_eq!(
        events[1],
        json!({"event": "reject", "depth": 1, "move": "row 1, column 0", "reason": reason})
    );
    assert_eq!([&summary["status"], &summary["count"]], ["complete", "2"]);
    assert_eq!(summary["depths"][3], json!({"tried": 16, "refused": 14, "solutions": 0}));
}

#[test]
fn a_search_without_solutions_is_an_answer() {
    assert!(out("trace queens 3", "").contains("; 0 solutions\n"));
}

#[test]
fn a_cut_at_the_default_size_succeeds_and_says_so() {
    let ran = run("trace queens 30", "");
    assert_eq!(ran.code, 0);
    assert!(ran.out.contains("cut after 20000 attempts") && ran.err.contains("--max-nodes"));

    let (ran, svg) = with_file("trace queens 8 --json", "tree.svg", "");
    let summary = parsed(&ran.out).1;
    assert_eq!(
        [&summary["status"], &summary["reason"], &summary["at_least"]],
        ["stopped", "default-size", "1"]
    );
    assert!(ran.code == 0 && summary.get("count").is_none());
    assert!(svg.unwrap().contains("cut after 1000 attempts"));
}

#[test]
fn a_limit_of_the_users_exits_3_and_still_writes() {
    let ran = run("trace queens 8 --json --max-nodes 10", "");
    let (events, summary) = parsed(&ran.out);
    assert_eq!((ran.code, tally(&events)[0]), (3, 10));
    assert_eq!([&summary["status"], &summary["reason"]], ["stopped", "max-nodes"]);

    for (name, end) in [("a.html", "</html>\n"), ("a.SVG", "</svg>\n"), ("a.dot", "}\n")] {
        for limit in ["--max-nodes 10", "--timeout 0"] {
            let (ran, file) = with_file(&format!("trace queens 8 {limit}"), name, "");
            assert!(ran.code == 3 && file.unwrap().ends_with(end), "{name} {limit}: {ran:?}");
        }
    }
    // A limit also lifts the default size.
    let (ran, svg) = with_file("trace queens 8 --max-nodes 2056", "tree.svg", "");
    assert_eq!((ran.code, svg.unwrap().matches("node solution").count()), (0, 92));
}

#[test]
fn a_closed_pipe_ends_an_endless_trace_quietly() {
    let mut child = start("trace queens 30 --max-nodes 1000000000000");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ran = finish(child);
    assert_eq!((first.as_str(), ran.code, ran.err.as_str()), ("accept row 0, column 0", 0, ""));
}

#[test]
fn pruning_saves_nodes_and_loses_no_solution() {
    for (problem, input) in [
        ("rooks - --k 3", "###\n###\n###\n"),
        ("queens 5", ""),
        ("permutations a b b c", ""),
        ("maze examples/grid.txt", ""),
        ("knight 3x4", ""),
        ("sudoku -", "1...\n..2.\n.3..\n....\n"),
        ("equation TO+GO=OUT", ""),
    ] {
        let traced =
            |option| tally(&parsed(&out(&format!("trace {problem} --json {option}"), input)).0);
        let (pruned, whole) = (traced(""), traced("--no-prune"));
        assert!(pruned[0] < whole[0] && pruned[3] == whole[3], "{problem}: {pruned:?} {whole:?}");
    }
}

const HARD: &str =
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400";

#[test]
fn deductions_are_added_and_change_nothing_else() {
    for (problem, input) in [
        ("sudoku -", HARD),
        ("equation SEND+MORE=MONEY", ""),
        ("cnf -", "p cnf 4 4\n1 2 0\n1 -2 3 0\n-2 -3 0\n-1 4 0\n"),
    ] {
        let text = out(&format!("trace {problem} --deductions"), input);
        let (forced, rest): (Vec<_>, Vec<_>) =
            text.lines().partition(|line| line.trim_start().starts_with("deduce "));
        assert!(forced.len() > 2, "{problem}");
        assert_eq!(rest, Vec::from_iter(out(&format!("trace {problem}"), input).lines()));

        let mut events = parsed(&out(&format!("trace {problem} --json --deductions"), input)).0;
        events.retain(|event| event["event"] != "deduce");
        events
            .iter_mut()
            .for_each(|event| drop(event.as_object_mut().unwrap().shift_remove("chain")));
        assert_eq!(events, parsed(&out(&format!("trace {problem} --json"), input)).0);
    }
    refused("count queens 4 --deductions", "", "only for trace");
}

#[test]
fn a_failed_start_cites_only_what_it_has_deduced() {
    let events = parsed(&out("trace sudoku - --json --deductions", "12..\n3...\n.4..\n...1")).0;
    let moves: Vec<_> = events.iter().map(|event| event["move"].as_str().unwrap()).collect();
    assert_eq!(moves, ["cell 1,1 = 4", "no solution"]);
}

#[test]
fn a_clash_of_clues_is_the_one_deduction() {
    let events =
        parsed(&out("trace sudoku - --json --deductions", HARD.replacen("800", "880", 1))).0;
    let reason = "the clues at 0,0 and 0,1 clash: 8 is twice in row 0";
    assert_eq!(
        events,
        [
            json!({"event": "deduce", "depth": 0, "move": "no solution", "reason": reason, "given": []})
        ]
    );
}

#[test]
fn a_page_of_the_best_solutions_says_so() {
    let page = with_file("trace maze examples/grid.txt --best", "a.html", "").1.unwrap();
    assert!(page.contains(", only the best (shortest"), "{}", &page[..500]);
}

#[test]
fn bad_requests_are_refused_and_write_nothing() {
    refused("trace subsets 4 --no-prune", "", "no optional pruning");
    for (arguments, name) in [
        ("trace subsets 4 --no-prune", "a.html"),
        ("trace queens 4", "a.png"),
        ("solve queens 4", "a.html"),
    ] {
        let (ran, file) = with_file(arguments, name, "");
        assert_eq!((ran.code, ran.out.as_str(), file), (2, "", None), "{arguments}");
    }
    for verb in ["trace", "solve"] {
        let ran = with_file(&format!("{verb} queens 4"), "missing/a.svg", "").0;
        assert!(
            ran.code == 5 && ran.out.is_empty() && ran.err.contains("missing/a.svg"),
            "{ran:?}"
        );
    }
}

#[test]
fn solve_draws_its_solution() {
    let (ran, svg) = with_file("solve queens 8", "a.svg", "");
    assert_eq!((ran.code, svg.unwrap().matches(r#"class="piece""#).count()), (0, 8));
    let tour = with_file("solve knight 5x5", "a.svg", "").1.unwrap();
    assert!((5..=25).all(|number| tour.contains(&format!(">{number}</text>"))));
    let route = with_file("solve maze -", "a.svg", "0 1\n0 0\n").1.unwrap();
    assert!(route.contains(r#"d="M56 56L56 104M56 104L104 104""#), "{route}");
    let (ran, svg) = with_file("solve queens 3", "a.svg", "");
    assert_eq!((ran.code, svg), (1, None));
}
