//! Each global constraint that the library keeps whole, against its standard decomposition.

use std::fs;

use crate::current;
use crate::driver::{BACKTRAIL, User};

const INTEGERS: &str = "array [2..5] of var -1..3: x;";
const PAIR: &str = "array [2..4] of var {0, 1, 3}: x; array [0..2] of var 1..4: y;";
const TRUTHS: &str = "array [1..3] of var bool: x; array [0..3] of var bool: y;";
const NEXT: &str = "array [-1..3] of var -2..3: x;";
const TASKS: &str = "array [0..2] of var -1..2: s; array [0..2] of var 0..2: d; var -1..3: c;";
/// It has a loop and a repeated edge.
const GRAPH: &str = "array [int] of int: from = [1, 1, 2, 3, 3, 4, 2]; array [int] of int: to = \
                     [2, 3, 3, 4, 3, 1, 1]; array [1..4] of var bool: ns; array [1..7] of var bool: es;";
const SHIFTED: &str = "array [int] of int: from = array1d(0..4, [5, 5, 6, 7, 8]); array [int] of int: \
                       to = array1d(0..4, [6, 7, 7, 8, 5]); array [5..8] of var bool: ns; array [0..4] \
                       of var bool: es;";

/// Declarations and a constraint. More declarations may follow that.
const CASES: &[(&str, &str)] = &[
    (INTEGERS, "alldifferent_except_0(x)"),
    (INTEGERS, "alldifferent_except(x, {1, 2})"),
    (PAIR, "global_cardinality(x, array1d(0..2, [3, 0, 7]), array1d(0..2, [v - 1 | v in y]))"),
    (PAIR, "global_cardinality(x, array1d(0..2, [1, 0, 1]), array1d(0..2, [v - 1 | v in y]))"),
    (PAIR, "global_cardinality_closed(x, [0, 1], [y[0], y[1]])"),
    (INTEGERS, "global_cardinality(x, [0, 2, 3], [1, -1, 0], [2, 1, 9])"),
    (PAIR, "inverse(x, y) \\/ x[2] = 3"),
    ("array [2..4] of var -1..4: x; array [0..2] of var 1..4: y;", "inverse(x, y)"),
    (NEXT, "circuit(x)"),
    (NEXT, "subcircuit(x)"),
    ("array [3..3] of var 2..4: x;", "circuit(x)"),
    (INTEGERS, "regular(x, 3, 2, [|1, 2|3, 0|1, 2|], 1, {1, 3})"),
    (INTEGERS, "regular(x, 2, -1..0, array2d(1..2, -1..0, [1, 2, 1, 0]), 2, 1..2)"),
    (INTEGERS, "regular(x, \"1* (2 | 3 3)+\")"),
    (INTEGERS, "regular_nfa(x, 3, 2, [|{1, 2}, {1}|{3}, {3}|{}, {2}|], 1, {3})"),
    (INTEGERS, "regular_nfa(x, 2, 0..1, array2d(1..2, 0..1, [{1, 2}, {1}, {}, {2}]), 1, {2})"),
    (TASKS, "cumulative(s, d, array1d(0..2, [1, 2, d[0]]), c)"),
    (TASKS, "disjunctive(s, d) /\\ c = d[0]"),
    (TASKS, "disjunctive_strict(s, d) /\\ c = d[0]"),
    (PAIR, "lex_less(x, y)"),
    (PAIR, "lex_greatereq(x, y[0..1])"),
    (TRUTHS, "lex_less(y, x)"),
    (TRUTHS, "lex_lesseq(x, y)"),
    (INTEGERS, "value_precede(3, -1, x) /\\ value_precede(2, 2, x)"),
    (INTEGERS, "value_precede_chain([2, 0, 3], x)"),
    (INTEGERS, "seq_precede_chain(x)"),
    (GRAPH, "connected(from, to, ns, es)"),
    (GRAPH, "reachable(4, 7, from, to, 2, ns, es)"),
    (GRAPH, "tree(4, 7, from, to, r, ns, es); var 0..3: r"),
    (GRAPH, "dtree(4, 7, from, to, r, ns, es); var 0..4: r"),
    (GRAPH, "path(4, 7, from, to, 1, 3, ns, es)"),
    (GRAPH, "path(4, 7, from, to, s, t, ns, es); var 0..3: s; var 2..5: t"),
    (GRAPH, "dpath(4, 7, from, to, s, t, ns, es); var 0..3: s; var 2..5: t"),
    (GRAPH, "steiner(4, 7, from, to, [1, 2, 3, 4, 5, 6, 7], ns, es, w); var 0..9: w"),
    (SHIFTED, "reachable(from, to, r, ns, es); var 5..7: r"),
    (SHIFTED, "tree(from, to, 6, ns, es)"),
    (SHIFTED, "dtree(from, to, r, ns, es); var 5..8: r"),
    (SHIFTED, "path(from, to, 8, 6, ns, es)"),
    (SHIFTED, "dpath(from, to, 7, t, ns, es); var 5..8: t"),
];

fn model(declarations: &str, constraint: &str) -> String {
    format!("include \"globals.mzn\"; {declarations} constraint {constraint}; solve satisfy;")
}

#[test]
#[ignore = "needs minizinc and Gecode"]
fn whole_globals_have_the_solutions_of_their_decompositions() {
    let user = User::new();
    let file = user.home().join("model.mzn");
    for (declarations, constraint) in CASES {
        fs::write(&file, model(declarations, constraint)).unwrap();
        let solutions = user.compare_solutions(&file);
        let flags = ["-c", "--no-output-ozn", "--output-fzn-to-stdout"];
        let is_whole = user.minizinc(&BACKTRAIL, &flags, &file).contains("constraint backtrail_");
        assert!(is_whole || solutions == 0 || constraint.contains("\\/"), "{constraint}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_reified_global_has_the_same_solutions_with_both_compilers() {
    let user = User::new();
    let file = user.home().join("model.mzn");
    let count = |declarations: &str, constraint: &str| {
        fs::write(&file, model(declarations, constraint)).unwrap();
        current::count(&user, &file, &[])
    };
    for (declarations, constraint) in CASES {
        let (call, rest) = constraint.split_once("; ").unwrap_or((constraint, "int: unused = 0"));
        let holding = count(declarations, constraint);
        // The others are reified by the standard library.
        let kinds = ["circuit", "regular", "precede", "from"];
        if kinds.iter().any(|kind| call.contains(kind)) {
            let twice =
                format!("(a <-> ({call})) /\\ a + b >= 1; var bool: a; var bool: b; {rest}");
            let all = count(declarations, &format!("true; {rest}"));
            assert_eq!(count(declarations, &twice), all + holding, "{constraint}");
        }
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_listing_is_the_same_on_every_run() {
    let user = User::new();
    let file = user.home().join("model.mzn");
    for (declarations, constraint) in CASES {
        fs::write(&file, model(declarations, constraint)).unwrap();
        let [first, second] = ["1", "3"].map(|threads| {
            let flags = ["--style", "line", "--threads", threads];
            user.backtrail("list", &file).args(flags).output().unwrap()
        });
        assert!(first.status.code().is_some_and(|code| code < 2), "{first:?}");
        assert_eq!(first.stdout, second.stdout, "{constraint}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_listing_in_input_order_is_lexicographic() {
    let user = User::new();
    let file = user.home().join("model.mzn");
    let search = "solve :: int_search(x, input_order, indomain_min)";
    for (declarations, constraint) in CASES.iter().filter(|it| [INTEGERS, NEXT].contains(&it.0)) {
        fs::write(&file, model(declarations, constraint).replace("solve", search)).unwrap();
        let listed = user.run(user.backtrail("list", &file).args(["--style", "line"]));
        let values = |line: &str| Vec::from_iter(line.split(' ').map(|it| it.parse().unwrap()));
        let solutions: Vec<Vec<i64>> = listed.lines().map(values).collect();
        assert!(solutions.is_sorted_by(|a, b| a < b), "{constraint}");
    }
}

#[test]
#[ignore = "needs minizinc"]
fn a_circuit_is_listed_and_traced_whole() {
    let user = User::new();
    let (file, flat) = (user.home().join("model.mzn"), user.home().join("model.fzn"));
    fs::write(&file, model("array [1..6] of var 1..6: x;", "circuit(x)")).unwrap();
    let flags = ["-c", "--no-output-ozn", "--output-fzn-to-stdout"];
    let whole = user.minizinc(&BACKTRAIL, &flags, &file);
    assert!(whole.contains("constraint backtrail_circuit"), "{whole}");
    fs::write(&flat, whole).unwrap();
    let shard = ["--shard", "1/2"];
    for (verb, flags) in [("list", &[][..]), ("list", &shard), ("trace", &[])] {
        let [ours, whole] = [&file, &flat].map(|it| user.run(user.backtrail(verb, it).args(flags)));
        assert_eq!(ours, whole, "{verb} {flags:?}");
    }
}
