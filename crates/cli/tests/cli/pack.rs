//! `pack`, and `--distinct` on every problem that takes it.

use crate::program::{out, refused, run};

#[test]
fn pieces_are_outlined() {
    let picture = "┌───────┬───┐\n│ A   A │ B │\n│   ┌───┘   │\n│ A │ B   B │\n└───┴───────┘\n";
    assert!(out("list pack 2x3 -", "AAB\nABB\n").contains(picture));
    assert_eq!(
        out("solve pack 1x3 - --copies A=1 --holes 1 --distinct --json", "##\n")
            .matches("\"piece\":\"A\"")
            .count(),
        1
    );
}

#[test]
fn options_say_how_pieces_are_used() {
    assert_eq!(out("count pack 2x4 - --no-flip", "AAAB\nABBB\n"), "1\n");
    assert_eq!(
        out("count pack 2x3 - --repeat --copies B=0..2 --histogram", "AA.B\n"),
        "3 3\n4 11\n"
    );
    assert_eq!(out("count pack 2x3 - --repeat --holes 2 --histogram", "##\n"), "2 11\n");
    refused("count pack 6x10 pentos", "", "is no file, and a set of pieces is one of");
    refused("count pack 6y10 soma", "", "is no file, and a size is");
    refused("count pack - -", "", "not both");
}

#[test]
fn a_hopeless_board_gets_its_reason() {
    let ran = run("count pack 7x9 pentominoes", "");
    assert_eq!(
        (&ran.out[..], &ran.err[..]),
        ("0\n", "no solution: the board has 63 cells and the pieces have 60\n")
    );
}

#[test]
fn distinct_names_its_symmetries() {
    let ran = run("count pack 3x20 pentominoes --distinct --stats", "");
    assert_eq!(ran.out, "2\n");
    assert!(
        ran.err
            .contains("symmetries: 4 (identity, left-right mirror, top-bottom mirror, half turn)"),
        "{}",
        ran.err
    );
    assert_eq!(out("count fill - --rule 'a < b' --distinct", "...\n...\n...\n"), "21\n");
    assert_eq!(out("count knight 5x5 --distinct", ""), "216\n");
    assert_eq!(out("count subgraphs cycles --grid 4x4 --longest --distinct", ""), "2\n");
    assert_eq!(run("unique rooks - --k 2 --distinct", "##\n##\n").code, 0);
    refused("count permutations 3 --distinct", "", "--distinct is for queens, pack");
    refused("marginals knight 5x5 --distinct", "", "leave out --distinct");
    refused("trace knight 5x5 --distinct", "", "leave out --distinct");
}

#[test]
fn a_trace_says_which_cell_is_lost() {
    assert!(
        out("trace pack 2x3 - --repeat", "##\n#.\n").contains("no piece could then cover cell")
    );
    assert!(out("trace pack 2x3 - --repeat --no-prune", "##\n#.\n").contains("is taken by A"));
}
