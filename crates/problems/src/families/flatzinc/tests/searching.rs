//! The search annotations that a first or a best solution follows, and a listing does not.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use backtrail::Run;
use backtrail_cp::search::depth_first::DepthFirst;

use crate::Method;
use crate::families::flatzinc::{Options, Program, read};
use crate::testing::{agreed_solutions, job};

fn first(text: &str, seed: u64) -> Vec<i64> {
    let program = Program::read(text, Options { seed, ..Options::default() }).unwrap();
    assert_eq!(program.instance().remarks(), [""; 0]);
    program.instance().solve(&job(Method::Verify, 1)).unwrap().unwrap()
}

fn one_variable(domain: &str, choice: &str) -> String {
    format!("var {domain}: x; solve :: int_search([x], input_order, {choice}, complete) satisfy;")
}

#[test]
fn each_choice_of_value_starts_where_the_specification_says() {
    for (domain, choice, value) in [
        ("{1, 2, 3, 40, 60}", "indomain_middle", 40),
        ("{1, 2, 3, 40, 99}", "indomain_middle", 40),
        ("{1, 2, 3, 60000, 99999}", "indomain_middle", 60000),
        ("-4..-1", "indomain_middle", -3),
        ("{1, 2, 3, 40, 99}", "indomain_median", 3),
        ("{1, 2, 3, 40, 99}", "outdomain_min", 99),
        ("{1, 2, 3, 40, 99}", "outdomain_max", 1),
        ("{1, 2, 3, 40, 99}", "outdomain_median", 99),
        ("{1, 2, 3, 40, 99}", "indomain_interval", 1),
    ] {
        assert_eq!(first(&one_variable(domain, choice), 0), [value], "{choice} in {domain}");
    }
}

#[test]
fn the_first_interval_is_kept_whole() {
    // One step fixes x. Halving its range leaves it open, and y has the next turns.
    let text = "var {1, 3, 9, 10, 11}: x; var 1..4: y; constraint int_ne(x, y);
        solve :: int_search([y, x], anti_first_fail, indomain_interval) satisfy;";
    assert_eq!(first(text, 0), [1, 2]);
    assert_eq!(first(&text.replace("_interval", "_split"), 0), [3, 1]);
}

#[test]
fn a_random_choice_depends_on_the_seed_alone() {
    for choice in ["indomain_random", "outdomain_random", "indomain_split_random"] {
        let text = one_variable("{1, 2, 40}", choice);
        let met: BTreeSet<_> = (0..60).flat_map(|seed| first(&text, seed)).collect();
        assert_eq!(met, [1, 2, 40].into(), "{choice}");
        let text = one_variable("1..1000000", choice);
        assert_eq!(first(&text, 7), first(&text, 7));
    }
}

#[test]
fn each_choice_of_variable_starts_where_the_specification_says() {
    // Whichever of x and y goes first takes the 1.
    let winner = |x: &str, y: &str, choice: &str| {
        let text = format!(
            "var {x}: x; var {y}: y; var 20..21: a; var 20..21: b; var 20..21: c;
            constraint int_ne(x, y); constraint int_lin_ne([1, 1], [y, a], 23);
            constraint int_lin_ne([1, 1], [y, b], 23); constraint int_lin_ne([1, 1], [y, c], 23);
            solve :: int_search([x, y], {choice}, indomain_min) satisfy;"
        );
        if first(&text, 0)[0] == 1 { 'x' } else { 'y' }
    };
    assert_eq!(winner("1..2", "{1, 5, 6}", "first_fail"), 'x');
    assert_eq!(winner("1..2", "{1, 5, 6}", "max_regret"), 'y');
    assert_eq!(winner("{1, 9}", "{1, 50000, 60000}", "max_regret"), 'y');
    assert_eq!(winner("1..2", "1..9", "occurrence"), 'y');
    assert_eq!(winner("1..2", "1..9", "most_constrained"), 'x');
    assert_eq!(winner("1..3", "1..3", "most_constrained"), 'y');
    assert_eq!(winner("1..2", "1..3", "dom_w_deg"), 'y');
    assert_eq!(winner("1..2", "1..19", "dom_w_deg"), 'x');
}

#[test]
fn failures_draw_the_search_to_where_they_happen() {
    // Five pigeons in four holes, behind a chain that has more solutions than can be tried.
    let mut text = "array [1..60] of var 1..3: x; array [1..5] of var 1..9: p;".to_string();
    (1..60).for_each(|at| text += &format!("constraint int_ne(x[{at}], x[{}]);", at + 1));
    for a in 1..=5 {
        text += &format!("constraint int_le(p[{a}], 4);");
        (1..a).for_each(|b| text += &format!("constraint int_ne(p[{a}], p[{b}]);"));
    }
    let all = (1..=60).map(|at| format!("x[{at}]")).chain((1..=5).map(|at| format!("p[{at}]")));
    text += &format!("solve :: int_search([{}], ", Vec::from_iter(all).join(","));
    let solved = |choice: &str| {
        // By the search alone, since the cache would refute the pigeons under any choice.
        let text = format!("{text}{choice}, indomain_min) satisfy;");
        let program = Program::read(&text, Options::default()).unwrap();
        let mut solver = program.family.search(&Run::new().max_nodes(100_000)).unwrap().solver;
        let order = &solver.network.free_order;
        let is_found = DepthFirst::default().first(&mut solver, order, 0);
        solver.confirm().ok().map(|()| is_found)
    };
    assert_eq!((solved("dom_w_deg"), solved("first_fail")), (Some(false), None));
}

#[test]
fn a_listing_keeps_its_order_and_every_search_is_complete() {
    let text = |choices: &str| {
        format!(
            "var {{-9, 0, 1, 2, 70}}: x; var {{1, 2, 5, 9000}}: y; var 0..6: z; var int: sum;
            constraint int_lin_eq([1, -1, 2, -1], [x, y, z, sum], 0) :: defines_var(sum);
            constraint int_lin_ne([1, 1], [x, z], 76); constraint int_ne(y, z);
            solve :: int_search([x, y, z], {choices}) maximize sum;"
        )
    };
    for variable in ["occurrence", "most_constrained", "max_regret", "dom_w_deg"] {
        for (value, substitute) in [
            ("indomain_middle", "indomain_median"),
            ("indomain_interval", "indomain_split"),
            ("indomain_random", "indomain_min"),
            ("indomain_split_random", "indomain_min"),
            ("outdomain_median", "indomain_min"),
            ("outdomain_random", "indomain_min"),
        ] {
            let [own, listed] =
                [format!("{variable}, {value}"), format!("first_fail, {substitute}")]
                    .map(|choices| Program::read(&text(&choices), Options::default()).unwrap());
            assert_eq!(agreed_solutions(own.instance()), agreed_solutions(listed.instance()));
            assert_eq!(
                own.instance().label(None, 1).fingerprint,
                listed.instance().label(None, 1).fingerprint
            );
            assert_eq!((own.listing_remarks().len(), listed.listing_remarks().len()), (2, 0));
            let best = own.improve(&Run::new(), |_, _| ControlFlow::Continue(()));
            assert_eq!(best.unwrap(), Some(79), "{variable}, {value}");
        }
    }
}

#[test]
fn whatever_is_not_followed_gets_one_remark() {
    let text = "var 1..2: x; solve :: restart_none :: restart_luby(2) :: warm_start([x], [2])
        :: seq_search([int_search([x], impact, mine, lds(3)), int_search([x], impact, indomain)])
        satisfy;";
    let remarks = [
        "\"restart_luby\" is ignored",
        "\"warm_start\" is ignored",
        "\"impact\" is replaced by first_fail",
        "\"mine\" is replaced by indomain_min",
        "\"lds\" is replaced by complete",
    ];
    let remarks = remarks.map(|remark| format!("the search annotation {remark}"));
    assert_eq!(read(text).unwrap().remarks(), remarks);
}
