//! End-to-end tests: what a file is taken to be, and the options that say so.

use crate::program::{out, refused, root, run};

#[test]
fn statistics_say_what_was_understood() {
    for (arguments, input, reading) in [
        ("graph -", "a b\nb a\nb c\n", "edge list, 3 vertices, 2 edges, undirected"),
        ("graph -", "p sp 3 1\na 1 2 5\n", "DIMACS, 3 vertices, 1 edge, directed"),
        ("maze -", "S.\n#E\n", "drawing with # for walls, 2x2, 3 free cells, from 0,0 to 1,1"),
        ("sudoku -", "12..\n....\n....\n....", "grids, 1 puzzle of 4x4, values 1 to 4, 2 clues"),
        ("fill -", "1.\n#.", "grid, 2x2, 3 cells, 1 given, values 1 to 3"),
        ("rooks - --k 1", "#.\n##", "board, 2x2, 3 usable squares"),
        ("rooks -", "1 1\n#\n1 0\n.\n", "batch, 2 boards"),
        ("cover -", "a | s\na s\n", "DLX, 1 primary item, 1 secondary, 1 option"),
        ("equation 'A < B'", "", "1 condition, 2 letters, digits 0 to 9, base 10"),
    ] {
        let ran = run(&format!("count {arguments} --stats"), input);
        assert_eq!(ran.err.lines().next(), Some(&format!("input: {reading}")[..]), "{ran:?}");
    }
}

#[test]
fn a_format_is_given_by_name_or_by_extension() {
    let star = "1 2 3\n";
    assert_eq!(out("count graph -", star), "1\n");
    assert_eq!(out("count graph - --format adjacency", star), "3\n");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("star.adjlist");
    std::fs::write(&path, star).unwrap();
    assert_eq!(out(&format!("count graph '{}'", path.display()), ""), "3\n");
    assert_eq!(out(&format!("count graph '{}' --format edges", path.display()), ""), "1\n");

    assert_eq!(out("count graph - --undirected", "a -> b\nc -> b\n"), "3\n");
    assert_eq!(out("count sudoku - --format zero-based", "0...\n....\n....\n...."), "72\n");
    refused("count maze - --format digits", "S.\n.E\n", "0 (free) or 1 (wall)");
    refused("count graph - --format xml", star, "edges, counted, csv");
}

#[test]
fn a_route_ends_at_the_first_of_several_goals() {
    let roads = "s a\na b\ns c\nc b\nc d\n";
    for options in ["--to a --to b", "--to b --to a --to b", "--to a --to b --directed"] {
        let listed = out(&format!("list graph - --from s {options} --style line --verify"), roads);
        assert_eq!(listed, "s a\ns c b\n", "{options}");
        assert_eq!(
            out(&format!("count graph - --from s {options} --longest --verify"), roads),
            "1\n"
        );
    }
    assert_eq!(out("count maze --open 2x2 --to 0,1 --to 1,1 --verify", ""), "2\n");
    refused("count graph - --from s --to a --to z", roads, "\"z\"");
    refused("count graph - --from s --to a --to b --visit-all", roads, "only one --to");
}

#[test]
fn an_unmarked_maze_runs_between_its_gaps() {
    for maze in ["#.###\n#...#\n###.#\n", "# ###\n#   #\n### #\n", "10111\n10001\n11101\n"] {
        let ran = run("solve maze - --style line", maze);
        assert_eq!(ran.out, "0,1 1,1 1,2 1,3 2,3\n");
        assert!(ran.err.contains("gaps in the outer wall, from 0,1 to 2,3"), "{ran:?}");
        assert_eq!(out("solve maze - --style line --from 2,3", maze), "2,3 1,3 1,2 1,1 0,1\n");
        refused("solve maze - --from 1,2", maze, "--to");
    }
    refused("solve maze -", "#.###\n....#\n###.#\n", "--from");

    let ran = run("solve maze - --style line", "+--+  +\n|     |\n+  +--+\n      |\n+--+--+\n");
    assert_eq!(ran.out, "0,1 0,0 1,0\n");
    assert!(ran.err.contains("from 0,1 to 1,0"), "{ran:?}");
    assert_eq!(run("count maze -", "+  +--+\n|     |\n+--+  +\n").err, "");
}

#[test]
fn numbers_above_a_drawn_maze_are_its_size() {
    let maze = "#####\nS...#\n###.E\n";
    for header in ["3 5", "5x3", "3\n5", "1 2"] {
        assert_eq!(out("count maze -", format!("{header}\n{maze}")), "1\n", "{header}");
    }
    for header in ["4 5", "3 5\n1 1"] {
        refused("count maze -", format!("{header}\n{maze}"), "not its size, 3x5");
    }
}

#[test]
fn the_labels_of_a_table_are_no_cells() {
    for (problem, table, count) in [
        ("maze -", ",0,1,2\n0,0,0,0\n1,0,1,0\n2,0,0,0\n", "2\n"),
        ("maze -", "   0  1\n0  0  0\n1  0  0\n", "2\n"),
        ("maze -", "0,1,2\n0,0,0\n0,1,0\n0,0,0\n", "2\n"),
        ("maze -", "0;0;0\n1;0;0\n2;0;0\n", "4\n"),
        ("maze -", "0 1\n0 0\n", "1\n"),
        ("maze -", "0 0 0\n1 0 0\n0 0 0\n1 0 0\n", "8\n"),
        ("rooks - --k 2", ",A,B\n1,#,#\n2,#,.\n", "1\n"),
        ("fill -", ",0,1\n0,1.0,\n1,,\n", "6\n"),
        ("fill - --values 0..5", "0,1,2\n.,.,.\n", "6\n"),
        ("pack - tetrominoes --repeat", ",0,1\n0,1,1\n1,1,1\n", "1\n"),
    ] {
        assert_eq!(out(&format!("count {problem}"), table), count, "{table}");
    }
}

#[test]
fn a_row_with_a_word_in_it_is_no_title() {
    for (problem, rows) in [
        ("fill -", "unknown,.,.\n.,.,.\n"),
        ("rooks - --k 1", "unknown # #\n# # #\n"),
        ("pack - tetrominoes", "unknown,1,1\n1,1,1\n"),
    ] {
        refused(&format!("count {problem}"), rows, "line 1: this may be a title or a row");
    }
    refused("count pack 2x3 -", "NaN,0 0,1 1,1\n0,0 0,1 1,1\n", "line ");
    assert_eq!(out("count pack 2x3 -", "Two pieces\n0,0 0,1 1,1\n0,0 0,1 1,1\n"), "2\n");
    assert_eq!(out("count fill -", "Level 1\n. .\n"), "2\n");
}

#[test]
fn a_count_between_the_corners_resumes_by_the_options_that_are_printed() {
    let (stored, folder) = ("crates/cli/tests/checkpoints/corners", tempfile::tempdir().unwrap());
    let path = folder.path().join("count");
    std::fs::copy(root().join(stored).join("maze.ckpt"), &path).unwrap();
    let command = format!("count maze {stored}/maze.txt --checkpoint '{}'", path.display());
    let refusal = run(&command, "");
    let options = refusal.err.lines().find_map(|line| line.split_once("for the corners, give "));
    let printed = refusal.err.lines().last().unwrap().strip_prefix("  backtrail ").unwrap();
    assert_eq!((refusal.code, out(printed, "")), (2, "8512\n".into()));
    assert_eq!(out(&format!("{command} {}", options.unwrap().1), ""), "8512\n");
}

#[test]
fn whole_floats_are_cells() {
    let clues = "1.0,2.0,,\n3.0,4.0,,\n,,,1.0\n,1.0,,\n";
    let plain = out("count sudoku -", "12..\n34..\n...1\n.1..\n");
    assert_eq!(out("count sudoku -", clues), plain);
    let saved = |rows: &str| rows.replace(' ', ".000e+00 ");
    assert_eq!(out("count sudoku -", saved("1 2 0 0 \n3 4 0 0 \n0 0 0 1 \n0 1 0 0 \n")), plain);
    assert_eq!(out("count cover -", saved("1 0 0 \n0 1 1 \n1 1 1 \n")), "2\n");
}
