//! Queens, rooks and arrangements, and the conventions of the output.

use crate::program::{out, refused, run};

#[test]
fn queens_in_each_style() {
    assert_eq!(out("solve queens 4 --style bits", ""), "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n");
    assert_eq!(out("list --style line queens 4", ""), "1 3 0 2\n2 0 3 1\n");
    assert_eq!(out("list queens 4", "").split("\n\n").count(), 2);
    assert_eq!(out("solve queens 1000 --style line", "").split(' ').count(), 1000);
    assert_eq!(out("list queens 32 --limit 1 --style line", "").split(' ').count(), 32);
    assert_eq!(out("solve queens 0 --style line", ""), "\n");
}

#[test]
fn a_range_answers_each_size() {
    assert_eq!(out("count queens 0..4", ""), "0 1\n1 1\n2 0\n3 0\n4 2\n");
    let unique = run("unique queens 1..4", "");
    assert_eq!((unique.code, &*unique.out), (1, "1 unique\n2 none\n3 none\n4 several\n"));
    assert_eq!(
        out("count queens 3..4 --json", ""),
        "{\"status\":\"complete\",\"size\":3,\"count\":\"0\"}\n\
         {\"status\":\"complete\",\"size\":4,\"count\":\"2\"}\n"
    );
}

#[test]
fn no_solution_is_exit_1_but_a_count_of_none_is_an_answer() {
    for verb in ["solve", "list"] {
        let ran = run(&format!("{verb} queens 3"), "");
        assert_eq!((ran.code, &*ran.out), (1, ""));
    }
    let clash = run("count queens 8 --given 0,0 --given 0,5", "");
    assert_eq!((clash.code, &*clash.out), (0, "0\n"));
    assert!(clash.err.contains("0,0 and 0,5 share a row"), "{clash:?}");
}

#[test]
fn a_limited_listing_is_no_count() {
    let lines = out("list queens 8 --limit 2 --json", "");
    assert_eq!(lines.lines().nth(2), Some(r#"{"status":"limit","at_least":"2"}"#));
}

#[test]
fn the_order_is_the_same_on_any_threads() {
    let on = |threads| out(&format!("list queens 11 --style line --threads {threads}"), "");
    assert_eq!(on(1).lines().count(), 2680);
    assert!(on(1) == on(2) && on(1) == on(7));
}

#[test]
fn items_stay_text_in_json() {
    let lines = out(r#"list permutations --json -- '"a"' -1"#, "");
    assert_eq!(lines.lines().next(), Some(r#"{"solution":["\"a\"","-1"]}"#));
}

#[test]
fn boards_are_read_as_people_save_them() {
    let utf16: Vec<u8> = "\u{feff}##\r\n.#\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(out("count rooks - --k 1", utf16), "3\n");
    for text in
        ["\u{feff}##\n.#", "My board\n\n# #  \n. #\n\n", "#;#\r.;#\r", "\"#\",\"#\"\n.,#\n,\n"]
    {
        assert_eq!(out("count rooks - --k 1", text), "3\n", "{text:?}");
    }
}

#[test]
fn bad_input_names_its_cause() {
    refused("count queens eight", "", "eight");
    refused("count queens 9..3", "", "ends before it starts");
    refused("solve queens 99999999999", "", "too many");
    refused("count queens 1000", "", "too large to search");
    refused("count queens 8 --given 8,0", "", "8,0 is off the 8x8 board");
    refused("count rooks nowhere.txt", "", "cannot read nowhere.txt");
    refused("count rooks - --k 1", "##\n#\n", "line 2");
    refused("count rooks - --k 1", "#O\n##\n", "line 1");
    refused("count rooks - --k 1", b"##\n#\xff\n", "line 2: this is not UTF-8");
    refused("count permutations 99999999999999999999999", "", "too many");
    refused("list permutations a,b,c", "", "single item");
    refused("list permutations 3 --style bits", "", "no bits style");
    refused("count queens 8 --timeout soon", "", "seconds");
    refused("count queens 8 --memory lots", "", "500M");
}
