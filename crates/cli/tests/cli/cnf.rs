//! `cnf`.

use crate::program::{out, refused, run};

#[test]
fn a_formula_is_read_however_it_was_saved() {
    for text in [
        "p cnf 5 2\n1 -2 0\n2 3 0\n",
        "\u{feff}c a clause may span lines\r\np cnf 5 2\r\n1 -2\r\n0 2 3 0\r\n%\r\n0\r\n",
        "\nP CNF 5 2\n\n1\t-2\t0\n  2 3 0",
    ] {
        assert_eq!(out("count cnf - --verify", text), "16\n", "{text:?}");
    }
}

#[test]
fn shown_variables_tell_solutions_apart() {
    for shown in ["c p show 1 2 0", "c ind 1 0\nc ind 2 0"] {
        let text = format!("p cnf 5 2\n{shown}\n1 -2 0\n2 3 0\n");
        assert_eq!(out("count cnf -", &text), "3\n");
        assert_eq!(out("list cnf - --style line", &text).lines().count(), 3);
    }
}

#[test]
fn a_contradiction_has_no_solution() {
    assert_eq!(run("solve cnf -", "p cnf 1 2\n1 0\n-1 0\n").code, 1);
}

#[test]
fn a_bad_file_gets_its_line() {
    refused("count cnf -", "p cnf 2 1\n1 3 0\n", "line 2");
    refused("count cnf -", "p cnf 2 1\n\n1 x 0\n", "line 3");
}
