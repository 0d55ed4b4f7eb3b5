use backtrail_formats::read::Size;
use proptest::prelude::*;

use super::{count, drawn};
use crate::paths::{MazeOptions, Moves, maze, maze_from_rows, open_maze};
use crate::testing::seeded;
use crate::{Instance, Style};

fn read(text: &str) -> Instance {
    maze(text, &MazeOptions::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn picture(text: &str) -> String {
    drawn(&read(text), Style::Picture)
}

#[test]
fn digits_are_read_as_typed_or_pasted() {
    for text in [
        "0 1 0\n0 0 0\n",
        "010\n000",
        "\u{feff}0;1;0;\r\n;;;\r\n0;0;0;\r\n",
        "0\t1\t0\n0\t0\t0\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"0\"\n",
        "  0  1  0\n  0  0  0\n",
        "0.0 1.000e+00 0.\n0.0 0.0 0.0\n",
        "My maze (1)\n\n2 3\n0 1 0\n0 0 0\n",
        "# Level 1\n2\n3\n010 // top\n000\n",
        "2x3\n010\n000\n",
        "2,3,\n0,1,0\n0,0,0\n",
        "[[0, 1, 0], [0, 0, 0]]",
        "{\"maze\": [\n [\n 0,\n 1,\n 0\n ],\n [\n 0,\n 0,\n 0\n ]\n]}",
        "#define N 3\nint maze1[2][N] = { /* 1 is a wall */\n  {0, 1, 0}, // 0\n  {0, 0, 0},\n};",
        "static int[][] maze = new int[][] {{0,1,0},{0,0,0}};",
        "int maze[] = {\n  0, 1, 0,\n  0, 0, 0\n};",
        "# walls are 1\nmaze = [(0, 1, 0),  # top\n        (0, 0, 0)]",
        "array([[0., 1., 0.],\n       [0., 0., 0.]], dtype=float16)",
        "[[0 1 0]\n [0 0 0]]",
        "M = [0 1 0; 0 0 0];",
        "['010', '000']",
    ] {
        assert_eq!(picture(text), "# 1 0\n# # #\n", "{text}");
    }
    assert_eq!(picture("2 2\n0 1\n0 0\n"), "# 1\n# #\n");
    assert_eq!(picture("2\n0 1\n0 0\n"), "# 1\n# #\n");
    assert_eq!(picture("1 E\nS 0\n"), "1 E\nS #\n");
    assert_eq!(drawn(&read("0 1\n0 0"), Style::Bits), "1 0\n1 1\n");
    for header in ["10 11", "10\n11"] {
        assert_eq!(
            read(&format!("{header}\n{}", "00000000000\n".repeat(10))).title(),
            "maze 10x11"
        );
    }
}

#[test]
fn drawings_keep_their_look() {
    let solved = "#####\nS**##\n# **E\n#####\n";
    for text in [
        "#####\nS  ##\n#   E\n#####\n",
        "A small maze\n4 5\n#####  \r\nS  ##  \r\n\r\n#   E  \r\n#####  \r\n",
        "    █████\n    S  ██\n    █   E\n    █████\n",
    ] {
        assert_eq!(picture(text), solved, "{text}");
    }
    assert_eq!(picture("A.#\n#.B\n"), "A*#\n#*B\n");
    assert_eq!(picture("s . #\n# . g\n"), "s * #\n# * g\n");
    assert_eq!(picture("..\n#.\n"), "**\n#*\n");
    assert_eq!(picture("  ##\n    \n#   \n"), "**##\n ***\n#  *\n");
    let trimmed = read("####\n#S\n# E#\n####\n");
    assert_eq!(trimmed.remarks().len(), 1);
}

#[test]
fn walls_between_cells() {
    let plain = "+--+--+--+\n      |  |\n+--+  +  +\n|\n+--+--+--+\n";
    assert_eq!(picture(plain), "+--+--+--+\n * ** |  |\n+--+* +  +\n|   * **\n+--+--+--+\n");
    let mouse = "o---o---o---o\n| G   G     |\no   o   o   o\n| S         |\no---o---o---o\n";
    assert_eq!(count(&read(mouse)), 3);
    assert_eq!(drawn(&read("+S+-+\n|   |\n+-+ +\n|   E\n+-+-+\n"), Style::Line), "0,0 0,1 1,1\n");
    assert_eq!(count(&read("+-+\n| |\n+-+\n| |\n+-+\n")), 0);
    assert!(maze(mouse, &MazeOptions { moves: Moves::Eight, ..MazeOptions::default() }).is_err());
}

#[test]
fn moving_ai_letters_are_terrain() {
    assert_eq!(picture("type octile\nheight 2\nwidth 4\nmap\n.GTS\n@S..\n"), "**TS\n@***\n");
}

#[test]
fn faults_name_their_line() {
    for (text, line, cause) in [
        ("0 0 0\n0 0\n0 0 0\n", 2, "2 cells"),
        ("0 0 0\n0 2 0\n", 2, "\"2\""),
        ("0 O 0\n0 0 0\n", 1, "\"O\""),
        ("#DIV/0!,0,0\n0,0,0\n", 1, "cell 1"),
        ("none 0 0\n0 0 0\n", 1, "cell 1"),
        ("12000\n00000\n", 1, "\"2\""),
        ("1 2\n0 0\n0 0\n", 1, "\"2\""),
        ("3 3\n0 0 0\n0 0 0\n", 1, "3x3"),
        ("2\n3\n0 0 0\n0 x 0\n", 4, "\"x\""),
        ("99999999 99999999\n", 1, "too large"),
        ("Title\n\n1 0\n0 0\n", 3, "start 0,0 is on a wall"),
        ("0 0\n0 1\n", 2, "--to"),
        ("[[0, 0],\n [0]]", 2, "1 cells"),
        ("[[0, 0],\n 0, 0]]", 2, "outside"),
        ("[[0, 0],\n [0, 0", 2, "never closed"),
        ("S.#\n.?.\n..E\n", 2, "\"?\""),
        ("S.#\n..\n..E\n", 2, "2 cells"),
        ("#####\n#S E##\n#####\n", 2, "6 cells"),
        ("  S  #\n      \n  #  E\n", 1, "which blanks are cells"),
        ("S  #  \n      \n#  E  \n", 1, "which blanks are cells"),
        ("  # \n    \n#   \n", 1, "which blanks are cells"),
        ("S  #\n\n#  E\n", 2, "which blanks are cells"),
        ("S  #\n#  E\n    \n", 3, "which blanks are cells"),
        ("    \nS  #\n#  E\n", 1, "which blanks are cells"),
        ("xxx\n...\n...\n", 1, "\"x\""),
        ("S.#\n.S.\n", 2, "two starts"),
        ("+--+--+\n|   | |\n+--+--+\n", 2, "line up"),
        ("+--+--+\n|     |\n+--+-+\n", 3, "out of step"),
        ("+--+--+\n|  x  |\n+--+--+\n", 2, "'x'"),
        ("+--+--+\n|     |\n+--+--+\n|     |\n", 4, "outer wall"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..\n", 2, "height"),
        ("type octile\nheight 1\nwidth 2\nmap\n.x\n", 5, "\"x\""),
    ] {
        let error = maze(text, &MazeOptions::default()).expect_err(text);
        assert_eq!(error.line(), Some(line), "{text}: {error}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
    let options = MazeOptions::default();
    assert!(maze("\n", &options).is_err());
    assert!(maze_from_rows(&[vec![0, 0], vec![0]], &options).is_err());
    assert!(maze_from_rows(&[[0, 2]], &options).is_err());
    assert!(open_maze(Size { rows: usize::MAX, columns: 2 }, &options).is_err());
    assert!(open_maze(Size { rows: 0, columns: 2 }, &options).is_err());
}

#[test]
fn two_words_that_may_be_a_title_never_change_the_answer() {
    let routes = |title: &str, from: Option<&str>, visit_all| {
        let from = from.map(String::from);
        let options = crate::paths::GraphOptions { from, visit_all, ..Default::default() };
        let read = crate::paths::graph(&format!("{title}\na b\nb c\n"), &options);
        read.map(|graph| count(&graph).to_u64().unwrap()).map_err(|error| error.line())
    };
    assert_eq!(routes("Road map", None, false), Err(Some(1)));
    assert_eq!(routes("Road map", Some("a"), true), Err(Some(1)));
    assert_eq!(routes("Road map", Some("a"), false), Ok(2));
    assert_eq!(routes("Road map", Some("map"), false), Ok(1));
    assert_eq!(routes("# Road map", None, false), Ok(3));
    assert_eq!(routes("\"Road\" \"map\"", None, false), Ok(4));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_is_read_or_refused(
        sample in 0..6usize,
        edits in proptest::collection::vec((any::<usize>(), 0..3usize, any::<usize>()), 1..6),
    ) {
        let samples = [
            "2 2\n0 1\n0 0\n",
            "a[2] = {{0,1},\n{0,0}};",
            " ####\n S  E\n ####\n",
            "+--+-S+\n|G |  |\n+  +  +\n|     |\n+--+--+\n",
            "type octile\nheight 1\nwidth 2\nmap\n..\n",
            "p edge 2 1\ne 1 2\nt 1 2\n",
        ];
        let symbols: Vec<_> = "\n\n  \t\u{a0}\u{3000}01#.+-|oS█[]{},;\"/é".chars().collect();
        let mut text: Vec<_> = samples[sample].chars().collect();
        for (place, removed, symbol) in edits {
            let place = place % (text.len() + 1);
            let inserted = (symbol % 4 > 0).then(|| symbols[symbol / 4 % symbols.len()]);
            text.splice(place..(place + removed).min(text.len()), inserted);
        }
        let text: String = text.into_iter().collect();
        for outcome in [maze(&text, &MazeOptions::default()), crate::paths::graph(&text, &Default::default())] {
            match outcome {
                Ok(instance) => prop_assert!(count(&instance).is_zero() || !drawn(&instance, Style::Picture).is_empty()),
                Err(error) => prop_assert!(error.line().is_none_or(|line| line <= text.lines().count())),
            }
        }
    }
}
