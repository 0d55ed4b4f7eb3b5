//! End-to-end tests of equations, grid fills and sudoku.

use crate::program::{out, refused, run};

#[test]
fn equations_take_their_options() {
    for (arguments, count) in [
        ("'A + B/C + DEF/GHI = 10' --digits 1..9", "29"),
        ("'SEND + MORE = MONEY' --leading-zeros", "25"),
        ("'AB × C = DE' 'A < C'", "24"),
        ("'甲乙 ＋ 乙甲 ＝ 丙丙' --verify", "32"),
        ("'A + A = BC' --base 3", "0"),
        ("'A + A = BC' --base 4", "2"),
        ("-- '-A = B - 3'", "4"),
    ] {
        assert_eq!(out(&format!("count equation {arguments}"), "").trim(), count, "{arguments}");
    }
    refused("count equation 'A + = B'", "", "column 5");
    refused("count equation 'A = B' --digits 0..12", "", "base 10");
    refused("count equation 'A = B' --base 1", "", "from 2 to 36");
    refused("solve equation 'A < B' --best", "", "no objective");
}

#[test]
fn solutions_are_plain_data() {
    let first = |arguments, input| out(arguments, input).lines().next().unwrap().to_string();
    assert_eq!(first("solve equation 'ba = 12' --json", ""), r#"{"solution":{"B":1,"A":2}}"#);
    assert_eq!(first("solve fill - --json", "#.\n1."), r#"{"solution":[[null,2],[1,3]]}"#);
    assert_eq!(
        first("solve sudoku - --json", "1234341221434..."),
        r#"{"solution":[[1,2,3,4],[3,4,1,2],[2,1,4,3],[4,3,2,1]]}"#
    );
}

#[test]
fn fills_take_their_options() {
    let apart =
        "count fill examples/corners.txt --values 0..9 --neighbours 8 --rule 'abs(a - b) != 1'";
    assert_eq!(out(apart, ""), "1580\n");
    let opposite =
        "list fill - --values -1..1 --repeat --rule '-a = b' --rule 'a != 0' --style line";
    assert_eq!(out(opposite, "..."), "-1 1 -1\n1 -1 1\n");
    refused("count fill - --rule 'a <'", "..", "column 4");
    refused("count fill - --neighbours 6", "..", "4");
}

#[test]
fn a_batch_of_sudoku_gets_one_answer_each() {
    let batch = "1234341221434...\n12..34..........\n1..1............\n";
    let ran = run("unique sudoku -", batch);
    assert_eq!((ran.code, ran.out.as_str()), (1, "unique\nseveral\nnone\n"));
    assert!(ran.err.contains("instance 3: no solution: the clues at 0,0 and 0,3 clash"), "{ran:?}");
    assert_eq!(out("count sudoku -", batch), "1\n12\n0\n");
    assert!(run("solve sudoku -", batch).out.starts_with("1234341221434321\n"));
}

#[test]
fn a_trace_speaks_of_the_puzzle() {
    let trace = out("trace equation 'A * B = 6' 'A + B = 5'", "");
    assert!(trace.contains("A = 2"), "{trace}");
    let trace = out("trace fill - --values 1..2 --repeat --neighbours 8 --rule 'a != b'", "..\n.#");
    assert!(
        trace.contains("cell 0,0 = 1") && trace.contains("leaves no value for cell"),
        "{trace}"
    );
}

#[test]
fn a_stopped_count_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let count = format!("count sudoku - --checkpoint '{}'", folder.path().join("saved").display());
    let puzzle = format!("123456{}", ".".repeat(30));
    assert_eq!(run(&format!("{count} --max-nodes 500"), &puzzle).code, 3);
    assert_eq!(out(&count, &puzzle), "39168\n");
}

#[test]
fn tabs_are_cells_of_a_spreadsheet_or_an_indent() {
    let sheet = "1\t\t\t\n\t\t1\t\n\t\t\t\n\t\t\t4\n";
    assert_eq!(out("count sudoku -", sheet), out("count sudoku -", "1...\n..1.\n....\n...4\n"));
    assert_eq!(out("count fill -", "\t. .\n\t. #\n"), "6\n");
    refused("count fill -", ".\t\n\t.\n", "cell 1");
    refused("count fill -", "\t.\t.\n.\t.\t\n", "cell 1");
}

#[test]
fn what_would_be_misread_or_ignored_is_refused() {
    refused("count equation TO + GO = OUT", "", "in quotes");
    refused("count fill - --neighbours 8", "..\n", "--rule");
    refused("unique sudoku examples/sudokus.txt --style line", "", "one instance");
}

#[test]
fn digits_before_a_letter_are_refused_where_only_a_product_makes_sense() {
    for text in ["2x + 3y = 12", "2A = B"] {
        refused(&format!("count equation '{text}'"), "", "a product is written with *");
    }
    for (text, count) in
        [("2*x + 3*y = 12", "3\n"), ("1C + 70 = 8C", "10\n"), ("1C + 70 = 9C", "0\n")]
    {
        assert_eq!(out(&format!("count equation '{text}'"), ""), count, "{text}");
    }
}
