//! Variables without a bound: the right answer where it can be proved, and otherwise a refusal.

use std::fmt::Debug;
use std::ops::ControlFlow;

use backtrail::Run;
use proptest::prelude::*;

use super::definitions::{ALL, is_connective};
use crate::families::flatzinc::unbounded::{Cut, Cuts, Scope};
use crate::families::flatzinc::{Options, parser, read};
use crate::testing::{agreed_solutions, job, seeded};
use crate::{Error, Goal, Instance, Method};

/// Declares each of `names` without a domain unless it has one, and requires each of `calls`.
fn instance(names: &str, calls: &str, goal: &str) -> Instance {
    let declared =
        |name: &str| format!("{}{name};", if name.contains(' ') { "" } else { "var int: " });
    let variables = names.split(',').map(declared);
    let calls = calls.split(';').filter(|call| !call.is_empty());
    let items: String = variables.chain(calls.map(|call| format!("constraint {call};"))).collect();
    read(&format!("{items} solve {goal};")).unwrap()
}

#[track_caller]
fn assert_refused<T: Debug>(answer: Result<T, Error>) {
    let said = answer.unwrap_err().to_string();
    assert!(said.contains("which is not searched; give it a domain"), "{said}");
}

#[test]
fn what_the_constraints_bound_is_answered() {
    let big = 2 * 10i64.pow(18);
    let cases: &[(&str, &str, &[&[i64]])] = &[
        ("x", "int_eq(x, 2000000000000000000)", &[&[big]]),
        ("x", "set_in(x, {-2000000000000000000, 1})", &[&[-big], &[1]]),
        ("x,y", "int_eq(x, 2000000000); int_times(x, x, y)", &[&[2_000_000_000, 2 * big]]),
        ("x", "int_times(x, x, 25000000000000000)", &[]),
        ("x", "int_times(x, x, 250000000000000000)", &[&[-500_000_000], &[500_000_000]]),
        ("x", "int_div(x, 2, 3)", &[&[6], &[7]]),
        ("x", "int_div(7, x, 3)", &[&[2]]),
        ("x,y", "int_abs(x, y); int_lin_eq([2, 1], [x, y], 6)", &[&[2, 2]]),
        ("x,y", "int_max(x, y, 4); int_lin_eq([1, 1], [x, y], 7)", &[&[3, 4], &[4, 3]]),
        ("x", "int_pow(x, 3, -27)", &[&[-3]]),
        ("x,y", "int_lin_eq([1, 1], [x, y], 10); int_lin_eq([1, -1], [x, y], 2)", &[&[6, 4]]),
        (
            "x,var bool: a,var bool: b",
            "int_eq_reif(x, 3, a); int_eq_reif(x, 8, b); bool_clause([a, b], [])",
            &[&[3, 1, 0], &[8, 0, 1]],
        ),
        ("var 1..2: x :: output_var,y", "int_lt(x, y)", &[&[1], &[2]]),
        ("var 1..2: x :: output_var,y,z", "int_lt(x, y); int_lt(y, z)", &[&[1], &[2]]),
    ];
    for (names, calls, solutions) in cases {
        let mut found = agreed_solutions(&instance(names, calls, "satisfy"));
        found.sort();
        assert_eq!(found, *solutions, "{calls}");
    }
    let bounded = instance("var 1..3: x,y", "int_times(x, x, y)", "satisfy");
    assert_eq!((agreed_solutions(&bounded).len(), bounded.remarks()), (3, vec![]));
}

#[test]
fn a_linear_system_is_seen_to_have_no_distant_solution() {
    let calls = "int_lin_eq([1, 1, 1], [x, y, z], 6); int_lin_eq([1, -1, 1], [x, y, z], 2);
        int_lin_eq([1, 1, -1], [x, y, z], 0)";
    let system = instance("x,y,z", calls, "satisfy");
    assert!(system.solver.counting(&job(Method::Auto, 1)).is_ok());
}

#[test]
fn no_verb_takes_a_cut_for_a_proof() {
    for method in [Method::Auto, Method::Backtrack] {
        let job = job(method, 1);
        // Only the last value before the cut is found, or none at all.
        let one = instance("x", "int_le(1000000000000000000, x)", "maximize x");
        assert!(one.remarks()[0].contains("not searched above 1000000000000000000"));
        assert_eq!(one.any().solve(&job).unwrap(), Some(vec![10i64.pow(18)]));
        assert_refused(one.solve(&job));
        assert_refused(one.count(&job));
        assert_refused(one.estimate(&job, 0));
        assert_refused(one.unique(&job));
        assert_refused(one.list(&job, |_| ControlFlow::Continue(())));
        assert_refused(one.best(Goal::Best, &job));
        assert!(job.best_so_far().is_none_or(|best| best.bound.is_none()));

        for goal in ["satisfy", ":: int_search([x], dom_w_deg, indomain_min) satisfy"] {
            let calls = "int_eq(x, 5000000000); int_times(x, x, y)";
            assert_refused(instance("var 0..5000000000: x,y", calls, goal).solve(&job));
        }
        assert_refused(
            instance("var 62..64: x :: output_var,y", "int_pow(2, x, y)", "satisfy").count(&job),
        );
        assert_refused(instance("x", "set_in(x, 1..infinity)", "satisfy").count(&job));
        assert_eq!(instance("x", "", "satisfy").unique(&job).unwrap().word(), "several");
    }
}

#[test]
fn an_optimum_stands_if_nothing_better_lies_beyond() {
    let job = job(Method::Auto, 1);
    let calls = "int_le(0, a); int_lin_le([1, -1], [a, b], -3); int_lin_le([1, -1], [b, end], -4)";
    let schedule = instance("a,b,end", calls, "minimize end");
    assert_refused(schedule.count(&job));
    assert_eq!(agreed_solutions(&schedule.best(Goal::Best, &job).unwrap()), [[0, 3, 7]]);

    // The optimum is certain, but it is reached in endless ways.
    let best = instance("x,y", "int_le(2, x)", "minimize x").best(Goal::Best, &job).unwrap();
    assert_eq!(best.optimum(), Some(("minimum", 2)));
    assert_refused(best.count(&job));
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// A call is made to hold for some values, and a cut that would lose them must be doubted.
    #[test]
    fn no_solution_is_refuted(
        which in 0..ALL.len(),
        numbers in prop::collection::vec(-4i64..=4, 12),
        slack in prop::collection::vec(0i64..4, 24),
    ) {
        let (name, parameters, holds) = ALL[which];
        let (mut text, mut written, mut values) = (String::new(), Vec::new(), Vec::new());
        let (mut numbers, mut slack, mut open) = (numbers.into_iter(), slack.into_iter(), Vec::new());
        let mut declared = 0;
        for letter in parameters.chars() {
            let (mut terms, mut own) = (Vec::new(), Vec::new());
            for number in numbers.by_ref().take(if letter.is_lowercase() { 1 } else { 2 }) {
                let value = if "bBLU".contains(letter) { number & 1 } else { number };
                own.push(value);
                terms.push(match letter {
                    'b' | 'B' | 'L' | 'U' => (value == 1).to_string(),
                    'i' | 'I' => {
                        let [below, above] = [(); 2].map(|()| slack.next().unwrap());
                        let low = if below > 1 { "-infinity".into() } else { (value - below).to_string() };
                        let high = if above > 1 { "infinity".into() } else { (value + above).to_string() };
                        text += &format!("var {low}..{high}: v{declared};");
                        open.push((declared, value));
                        declared += 1;
                        format!("v{}", declared - 1)
                    }
                    _ => value.to_string(),
                });
            }
            let terms = terms.join(",");
            written.push(match letter {
                'S' => format!("{{{terms}}}"),
                _ if letter.is_lowercase() => terms,
                _ => format!("[{terms}]"),
            });
            values.push(own);
        }
        let suffix = if is_connective(name) { "" } else { "_reif" };
        text += &format!("var int: free; constraint {name}{suffix}({}, {});", written.join(","), holds(&values));
        text += "solve satisfy;";
        let file = parser::parse(&text, Options::default()).unwrap();
        for (variable, value) in open.into_iter().chain([(declared, 0)]) {
            for (is_upper, end) in [(true, value - 1), (false, value + 1)] {
                let cuts = Cuts::new(&file, &[Cut { variable, is_upper, end }]);
                prop_assert!(cuts.is_some_and(|cuts| cuts.doubt(Scope::All, &|_| Ok(false), &Run::new()).unwrap().is_some()), "{}", text);
            }
        }
    }
}
