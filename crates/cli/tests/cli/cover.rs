//! End-to-end tests: cover.

use crate::program::{out, refused, run};

#[test]
fn the_benchmark_files_give_their_known_counts() {
    for (name, count) in [
        ("soma", "11520"),
        ("queens13", "73712"),
        ("ypent10x15", "8954"),
        ("domino8x8", "12988816"),
        ("domino14x14", "112202208776036178000000"),
        ("colour3_5x6", "6204438"),
        ("mult_tetro5x8", "3106"),
    ] {
        let arguments = format!("count cover bench/inputs/cover/{name}.dlx --memory 500M");
        assert_eq!(out(&arguments, "").trim(), count, "{name}");
    }
}

#[test]
fn a_solution_shows_its_options_as_they_were_written() {
    let text = "| a comment\n\nα b | 色\n色:赤   b\nα 色:赤";
    assert_eq!(out("solve cover -", text), "色:赤 b\nα 色:赤\n");
    assert_eq!(out("solve cover - --style line", text), "色:赤 b | α 色:赤\n");
    let json = out("solve cover - --json", text);
    assert_eq!(json.lines().next(), Some(r#"{"solution":[["色:赤","b"],["α","色:赤"]]}"#));
}

#[test]
fn remarks_name_dropped_options_and_items_that_cannot_be_covered() {
    let ran = run("count cover -", "a | s\ns\na\na");
    assert_eq!((ran.code, ran.out.as_str()), (0, "2\n"));
    assert!(ran.err.contains("line 2: dropped an option with no primary item"), "{ran:?}");

    let ran = run("solve cover -", "a b e\na b\n");
    assert!(ran.code == 1 && ran.err.contains("item \"e\" is in no option"), "{ran:?}");
}

#[test]
fn bad_input_is_refused_with_its_line() {
    refused("count cover -", "a b\na b\na q\n", "line 3: unknown item \"q\"");
    refused("count cover -", "My puzzle\na b\na b\n", "a title must start with");
    refused("count cover -", "", "no line of items");
}

#[test]
fn a_stopped_count_resumes_from_its_checkpoint() {
    for (name, count) in [("soma", "11520\n"), ("ypent10x15", "8954\n")] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        let arguments =
            format!("count cover bench/inputs/cover/{name}.dlx --checkpoint '{}'", file.display());
        assert_eq!(run(&format!("{arguments} --max-nodes 10000"), "").code, 3);
        assert_eq!(out(&arguments, ""), count);
    }
}
