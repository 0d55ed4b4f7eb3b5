//! For each global constraint, a model that is far larger when it is spelt out than as it is written.

use backtrail_problems::{Instance, flatzinc};
use fastrand::Rng;

use crate::instances::Named;

fn list<T: ToString>(count: usize, entry: impl FnMut(usize) -> T) -> String {
    format!("[{}]", Vec::from_iter((0..count).map(entry).map(|it| it.to_string())).join(","))
}

/// So many variables `x` from 1 to `most`. Beside a `hard` puzzle every solver gets its turns at them.
fn model(
    hard: bool,
    (count, most): (usize, usize),
    declarations: &str,
    constraints: &str,
) -> Instance {
    let mut rng = Rng::with_seed(1);
    let mut split = |_| format!("constraint int_lin_eq({}, b, 1200);", list(50, |_| rng.u8(..100)));
    let splits = String::from_iter((0..if hard { 6 } else { 0 }).map(&mut split));
    let text = format!(
        "array [1..50] of var 0..1: b :: output_array([1..50]);
         array [1..{count}] of var 1..{most}: x :: output_array([1..{count}]);
         {declarations} constraint {constraints}; {splits} solve maximize x[1];"
    );
    flatzinc::read(&text).unwrap()
}

pub(crate) fn sums() -> Instance {
    let mut rng = Rng::with_seed(1);
    let mut sum = |_| {
        let terms = list(3, |_| format!("x[{}]", rng.u32(1..=900)));
        format!("int_lin_ne([1,1,-1],{terms},1)")
    };
    model(false, (900, 4), "", &Vec::from_iter((0..4000).map(&mut sum)).join("; constraint "))
}

pub(crate) fn all(hard: bool) -> Named {
    let model = |count, most, declarations: &str, constraints: &str| {
        model(hard, (count, most), declarations, constraints)
    };
    let mut rng = Rng::with_seed(1);
    let steps = list(300 * 4, |_| rng.u32(1..=300));
    let rows = list(3 * 5000, |_| rng.u32(1..=60));
    let tables =
        (1..300).map(|at| format!("fzn_table_int([x[{at}],x[{}],x[{}]], rows)", at + 1, at + 2));
    let tables = Vec::from_iter(tables).join("; constraint ");
    let entries = list(3000, |_| rng.u32(1..=3000));
    let elements = (1..300).map(|at| format!("array_int_element(x[{at}], entries, x[{}])", at + 1));
    let elements = Vec::from_iter(elements).join("; constraint ");
    let (values, ones, lengths) =
        (list(2000, |at| at + 1), list(2000, |_| 1), list(2000, |at| 1 + at % 9));
    let near = (1..=4000).map(|at: i32| {
        format!(
            "set_in(x[{at}], {{{}}})",
            [1, 2, 3, 4].map(|by| ((at + by) % 4000 + 1).to_string()).join(",")
        )
    });
    let near = Vec::from_iter(near).join("; constraint ");
    let (tails, heads) = (list(10_000, |at| at / 2 + 1), list(10_000, |_| rng.u32(1..=5000)));
    let graph = "array [1..5000] of var bool: v; array [1..10000] of var bool: e;";
    let (second, counts) =
        ("array [1..2000] of var 1..2000: y;", "array [1..2000] of var 0..2: y;");
    vec![
        ("regular", model(3000, 4, "", &format!("backtrail_regular(x, 1..4, {steps}, 1, 1..150)"))),
        ("table", model(301, 60, &format!("array [1..15000] of int: rows = {rows};"), &tables)),
        (
            "element",
            model(300, 3000, &format!("array [1..3000] of int: entries = {entries};"), &elements),
        ),
        ("all different", model(700, 700, "", "fzn_all_different_int(x)")),
        ("wide all different", model(5000, 50_000, "", "backtrail_all_different_except_0(x)")),
        (
            "cardinality",
            model(2000, 2000, counts, &format!("backtrail_cardinality(x, {values}, y)")),
        ),
        ("inverse", model(2000, 2000, second, "backtrail_inverse(x, 1, y, 1)")),
        ("circuit", model(700, 700, "", "backtrail_circuit(x, 1)")),
        (
            "sparse circuit",
            model(4000, 4000, "", &format!("{near}; constraint backtrail_subcircuit(x, 1)")),
        ),
        ("tree", model(20, 9, graph, &format!("backtrail_tree({tails}, {heads}, v, e)"))),
        (
            "cumulative",
            model(2000, 4000, "", &format!("backtrail_cumulative(x, {lengths}, {ones}, 3)")),
        ),
        ("disjunctive", model(2000, 20_000, "", &format!("backtrail_disjunctive(x, {lengths})"))),
        ("lexicographic", model(2000, 2000, second, "backtrail_lex_less_int(x, y)")),
        (
            "precedence",
            model(2000, 2000, "", &format!("backtrail_value_precede_chain({values}, x)")),
        ),
    ]
}
