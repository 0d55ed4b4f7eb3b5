//! `colouring`.

use crate::program::{out, refused, run};

const WHEEL: &str = "a b\nb c\nc d\nd e\ne a\nh a\nh b\nh c\nh d\nh e\n";

#[test]
fn colourings_are_counted() {
    assert_eq!(out("count colouring --grid 3x3 --colours 3", ""), "246\n");
    assert_eq!(out("count colouring - --colours 4", WHEEL), "120\n");
}

#[test]
fn the_best_have_the_fewest_colours() {
    for colours in ["", "--colours 9"] {
        let ran = run(&format!("count colouring - --best {colours}"), WHEEL);
        assert_eq!((&ran.out[..], &ran.err[..]), ("120\n", "fewest colours: 4\n"));
    }
    assert_eq!(run("solve colouring - --best --colours 3", WHEEL).code, 1);
    refused("count colouring -", WHEEL, "--colours K");
}

#[test]
fn a_picture_lists_each_colour() {
    assert_eq!(out("list colouring - --colours 2 --limit 1", "a b\nb c\n"), "1: a c\n2: b\n");
}
