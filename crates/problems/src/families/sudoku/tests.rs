use proptest::prelude::*;

use super::lanes::{Found, Queue, searches};
use super::{Symbols, read, read_as};
use crate::testing::{agreed_solutions, job, seeded};
use crate::{Instance, Method, Style};

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const ANSWER: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn solved(instance: &Instance, style: Style) -> String {
    let (solution, mut out) = (instance.solve(&job(Method::Auto, 1)).unwrap().unwrap(), Vec::new());
    instance.printer(Some(style), false).unwrap().print(&solution, &mut out);
    String::from_utf8(out).unwrap()
}

fn answers(text: &str) -> String {
    read(text, None).unwrap().instances.iter().map(|puzzle| solved(puzzle, Style::Line)).collect()
}

fn grid(row: impl Fn(usize, Vec<&str>) -> String) -> String {
    (0..9).map(|at| row(at, PUZZLE[9 * at..][..9].matches(|_| true).collect()) + "\n").collect()
}

/// Every way to fill the blanks of a 6x6 grid, in lexicographic order.
fn brute_force(cells: &mut Vec<i64>, clues: &[i64], all: &mut Vec<Vec<i64>>) {
    let at = cells.len();
    if at == 36 {
        return all.push(cells.clone());
    }
    let sees = |other: usize| {
        other / 6 == at / 6
            || other % 6 == at % 6
            || (other / 12, other % 6 / 3) == (at / 12, at % 6 / 3)
    };
    for value in (1..=6).filter(|value| [0, *value].contains(&clues[at])) {
        if !(0..at).any(|other| sees(other) && cells[other] == value) {
            cells.push(value);
            brute_force(cells, clues, all);
            cells.pop();
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn random_puzzles_match_brute_force(
        kept in proptest::collection::vec(proptest::bool::weighted(0.35), 36), slip in 0..72usize,
    ) {
        let full = "123456456123231564564231312645645312".bytes().map(|symbol| i64::from(symbol - b'0'));
        let mut clues: Vec<_> = full.zip(kept).map(|(value, kept)| value * i64::from(kept)).collect();
        if let Some(clue) = clues.get_mut(slip) {
            *clue = 1;
        }
        let mut wanted = Vec::new();
        brute_force(&mut Vec::new(), &clues, &mut wanted);
        let text: String = clues.iter().map(i64::to_string).collect();
        let mut found = agreed_solutions(&read(&text, None).unwrap().instances[0]);
        found.sort();
        prop_assert_eq!(found, wanted);
    }
}

#[test]
fn grids_are_read_as_typed() {
    let boxed = |cells: Vec<&str>, gap, bar| {
        cells.chunks(3).map(|three| three.join(gap)).collect::<Vec<_>>().join(bar)
    };
    let rule = |at| if at % 3 == 0 { "+---+---+---+\n" } else { "" };
    for text in [
        grid(|_, cells| cells.concat()),
        grid(|_, cells| cells.join(" ").replace('.', "0") + "\r"),
        grid(|_, cells| cells.join(",").replace('.', "")),
        grid(|_, cells| cells.join("\t").replace('.', "")),
        grid(|_, cells| cells.join(";") + ";\n;;;;;;;;;"),
        grid(|at, cells| format!("{}|{}|", rule(at), boxed(cells, "", "|"))),
        grid(|_, cells| boxed(cells, " ", " | ")),
        format!("\u{feff}Grid 01\n\n{}", grid(|_, cells| boxed(cells, "", "\t"))),
        format!("# a collection\nquizzes,solutions\n{PUZZLE},{ANSWER}"),
        solved(&read(PUZZLE, None).unwrap().instances[0], Style::Picture),
    ] {
        assert_eq!(answers(&text), format!("{ANSWER}\n"), "{text}");
    }
    let plain = grid(|_, cells| cells.concat());
    assert_eq!(
        answers(&format!("Grid 01\n{plain}Grid 02\n{plain}")),
        answers(&format!("{PUZZLE}\n{PUZZLE}"))
    );
}

#[test]
fn blanks_arrays_sections_and_fields() {
    let plain = grid(|_, cells| cells.concat());
    let listed = |cells: Vec<&str>| cells.join(", ").replace('.', "0");
    let mut texts: Vec<_> =
        ["-", "*", "X", "x", "_", "?"].map(|blank| plain.replace('.', blank)).into();
    texts.extend([
        format!("[{}]", grid(|_, cells| format!("[{}],", listed(cells)))),
        format!("board = [{}]", grid(|_, cells| format!("{cells:?},")).replace('\n', "")),
        format!("b = [{}]", grid(|_, cells| format!("{cells:?},").replace('"', "'"))),
        format!("[{}]", grid(|_, cells| format!("[{}],", listed(cells).replace('0', "None")))),
        format!(
            "int g[9][9] = {{\n{}}};",
            grid(|_, cells| format!("{{{}}}, // row", listed(cells)))
        ),
        format!("int grid[81] = {{\n{}}};", grid(|_, cells| listed(cells) + ",")),
        format!("array([{}])", grid(|_, cells| format!("[{}]", listed(cells).replace(',', "")))),
        format!("[{}]", grid(|_, cells| format!("[\n{}\n],", listed(cells).replace(' ', "\n")))),
        format!("[Puzzle]\n{plain}[State]\n{}[PencilMarks]\n12,3\n", plain.replace("53.", "534")),
        format!("Level * * * *\nSudoku - 1 - 2\n{plain}"),
        format!("Grid (2024)\n{plain}"),
        format!(
            "*-----------*\n{}",
            grid(|_, c| format!("|{}|{}!{}|", c[..3].concat(), c[3..6].concat(), c[6..].concat()))
        ),
        format!("Sunday Special {PUZZLE}"),
        format!("{PUZZLE}:1:{ANSWER}"),
        format!("id,solution,puzzle\n123e4567-e89b-12d3-a456-426614174000,{ANSWER},{PUZZLE}"),
    ]);
    for text in texts {
        let puzzles = read(&text, None).unwrap_or_else(|error| panic!("{text}: {error}")).instances;
        assert!(
            puzzles[0].reading().ends_with("1 puzzle of 9x9, values 1 to 9, 30 clues"),
            "{text}"
        );
        assert_eq!(answers(&text), format!("{ANSWER}\n"), "{text}");
    }
    assert_eq!(answers(&format!("{PUZZLE}\nThe second {PUZZLE}\n{PUZZLE}")).lines().count(), 3);
    assert_eq!(answers("12--\n----\n----\n---1"), answers("12..\n----\n....\n....\n----\n...1"));
}

/// A full grid in these symbols, with every seventh cell blank; and its solution as a line.
fn large(symbols: &str, blank: &str, separator: &str) -> (String, String) {
    let (side, symbols) = (symbols.len(), symbols.matches(|_| true).collect::<Vec<_>>());
    let full =
        |at: usize| symbols[(at / side * side.isqrt() + at / side / side.isqrt() + at) % side];
    let cells: Vec<_> =
        (0..side * side).map(|at| if at % 7 == 3 { blank } else { full(at) }).collect();
    let rows = cells.chunks(side).map(|row| row.join(separator) + "\n");
    (rows.collect(), (0..side * side).map(full).collect::<String>() + "\n")
}

#[test]
fn large_grids_are_answered_in_their_own_symbols() {
    for symbols in [
        "0123456789ABCDEF",
        "123456789ABCDEFG",
        "ABCDEFGHIJKLMNOP",
        "123456789ABCDEFGHIJKLMNOP",
        "ABCDEFGHIJKLMNOPQRSTUVWXY",
    ] {
        for (blank, separator) in [(".", ""), ("_", " "), ("", ","), ("-", "")] {
            let (text, answer) = large(symbols, blank, separator);
            assert_eq!(answers(&text), answer, "{text}");
        }
        let (text, answer) = large(symbols, ".", "");
        assert_eq!(answers(&text.replace('\n', "")), answer);
    }
    let (text, answer) = large("123456789ABCDEFGHIJKLMNOP", "0", " ");
    let number = |c: char| c.to_digit(36).map_or(c.to_string(), |value| value.to_string());
    assert_eq!(answers(&text.chars().map(number).collect::<String>()), answer);

    let count = |symbols| {
        let puzzles = read_as("0...\n....\n....\n....", None, Some(symbols)).unwrap();
        puzzles.instances[0].count(&job(Method::Auto, 1)).unwrap()
    };
    assert_eq!(count(Symbols::ZeroBased), 72);
    assert_eq!(count(Symbols::OneBased), 288);
}

#[test]
fn sixteen_takes_numbers_or_letters() {
    let blank = "................\n".repeat(15);
    let letters = answers(&format!("123456789abcdefg\n{blank}"));
    assert_eq!(letters, answers(&format!("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16\n{blank}")));
    assert!(letters.starts_with("123456789ABCDEFG"));

    let either = format!("1234............\n{blank}");
    assert!(read(&either, None).unwrap_err().to_string().contains("--size"));
    assert_eq!([4, 16].map(|size| read(&either, Some(size)).unwrap().instances.len()), [16, 1]);
    assert_eq!(read(&blank, None).unwrap().instances.len(), 15);
}

#[test]
fn clashing_clues_are_named() {
    let remarks = read("..3.\n...3\n....\n....", None).unwrap().instances[0].remarks();
    assert_eq!(
        remarks,
        ["no solution: the clues at 0,2 and 1,3 clash: 3 is twice in the box at 0,2"]
    );
}

#[test]
fn three_values_for_two_cells_need_little_search() {
    let puzzle =
        ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
    let job = job(Method::Auto, 1);
    assert_eq!(read(puzzle, None).unwrap().instances[0].solve(&job).unwrap(), None);
    assert!(job.run.stats().nodes < 100);
}

#[test]
fn faults_name_their_line() {
    for (text, line, cause) in [
        ("....\n..5.\n....\n....", 2, "1 to 4"),
        ("1y..\n....\n....\n....", 1, "\"y\""),
        (&format!("{PUZZLE}\nSunday Special {}", &PUZZLE[1..]), 2, "Sunday"),
        (&format!("{},{ANSWER}", PUZZLE.replace('9', "o")), 1, "\"o\""),
        (&format!("{},{ANSWER}", &PUZZLE[1..]), 1, "80 cells"),
        ("0...\n....\n.1..\n....", 1, "--format zero-based"),
        ("....\n...\n....\n....", 2, "3 cells"),
        ("\n....\n....\n....", 2, "3 of its 4 rows"),
        (&format!("{PUZZLE}\n{}", &PUZZLE[1..]), 2, "80 cells"),
        ("1,none,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,0", 1, "\"none\""),
        (".....", 1, "5 cells"),
    ] {
        let error = read(text, None).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{error}");
    }
}

/// A solved 9x9 grid, shuffled, with about `clues` left of it, and now and then a wrong one.
fn random_puzzle(random: &mut fastrand::Rng, clues: u32) -> String {
    let (mut values, mut columns) = (*b"123456789", [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    random.shuffle(&mut values);
    columns.chunks_mut(3).for_each(|stack| random.shuffle(stack));
    let cell = |at: usize| {
        let value = values[usize::from(ANSWER.as_bytes()[at / 9 * 9 + columns[at % 9]] - b'1')];
        match random.u32(0..81 * 40) {
            draw if draw >= 40 * clues => '.',
            0..20 => random.char('1'..='9'),
            _ => char::from(value),
        }
    };
    (0..81).map(cell).collect()
}

fn random_puzzles(count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(9);
    let hard = "98.7..6..75..4......3..8.7.5....7.3...94.........2.1..3.......1.9...5.8...52....6";
    let puzzles =
        (0..count).map(|at| random_puzzle(&mut random, [0, 22, 30, 36, 40, 45, 81][at % 7]));
    // The search gives up on the last, in a test.
    puzzles.chain([hard.into()]).collect()
}

#[test]
fn a_collection_is_answered_as_the_plain_search_answers_each_puzzle() {
    let puzzles = random_puzzles(400);
    let mut verdicts = std::collections::BTreeSet::new();
    let [one, three] = [1, 3].map(|threads| {
        let all = read(&puzzles.join("\n"), None).unwrap().instances;
        let fast = job(Method::Verify, threads);
        let solutions: Vec<_> = all.iter().map(|puzzle| puzzle.solve(&fast).unwrap()).collect();
        for puzzle in &all {
            let verdict = puzzle.unique(&fast).unwrap();
            assert_eq!(verdict.word(), puzzle.unique(&job(Method::Backtrack, 1)).unwrap().word());
            if verdict.witnesses().len() < 2 {
                assert_eq!(puzzle.count(&fast).unwrap(), verdict.witnesses().len() as u64);
                assert_eq!(crate::testing::listed(puzzle, &fast), verdict.witnesses());
            }
            verdicts.insert(verdict.word());
        }
        solutions
    });
    assert_eq!((verdicts.len(), &one), (3, &three));
    for (text, solution) in puzzles.iter().zip(one).step_by(5) {
        let alone = read(text, None).unwrap().instances[0].solve(&job(Method::Auto, 1));
        assert_eq!(alone.unwrap(), solution);
    }
}

#[test]
fn every_kernel_searches_alike() {
    struct All(Vec<Vec<u8>>, usize, Vec<(usize, Found)>);
    impl Queue for All {
        fn wants_two(&self) -> bool {
            true
        }
        fn next(&mut self) -> Option<(usize, &[u8])> {
            self.1 += 1;
            Some((self.1, self.0.get(self.1 - 1)?))
        }
        fn finish(&mut self, puzzle: usize, found: Found) {
            self.2.push((puzzle, found));
        }
    }
    let values = |text: &String| text.bytes().map(|cell| cell.saturating_sub(b'0')).collect();
    let results: Vec<_> = searches()
        .map(|search| {
            let mut all = All(random_puzzles(200).iter().map(values).collect(), 0, Vec::new());
            search(&mut all);
            all.2
        })
        .collect();
    assert!(results[0].len() == 201 && results[0].iter().any(|(_, found)| found.is_given_up()));
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn a_later_line_is_read_as_the_first_is() {
    let zeros = PUZZLE.replace('.', "0");
    for line in [
        format!("{zeros},{ANSWER}"),
        format!("{ANSWER},{PUZZLE}"),
        format!("{PUZZLE}\t3.4 hard"),
        format!("{PUZZLE},"),
        format!("{PUZZLE} {}", ANSWER.replacen('5', ".", 1)),
    ] {
        let both = read(&format!("{line}\n{line}"), None).unwrap().instances;
        assert_eq!(both[0].presentation.identity(), both[1].presentation.identity(), "{line}");
    }
    assert!(read(&format!("{PUZZLE}\n{PUZZLE}1"), None).is_err());
}

#[test]
fn a_size_or_a_number_may_stand_above_a_puzzle() {
    let (plain, answer) =
        (grid(|_, cells| cells.join(" ").replace('.', "0")), format!("{ANSWER}\n"));
    for heading in ["9", "9 9", "9x9", "3", "3 3", "1", "1\n9"] {
        assert_eq!(answers(&format!("{heading}\n{plain}")), answer, "{heading}");
    }
    for batch in [
        format!("2\n{plain}\n{plain}"),
        format!("2\n9\n{plain}9\n{plain}"),
        format!("1\n{plain}2\n{plain}"),
        format!("2\n{PUZZLE}\n{PUZZLE}\n"),
    ] {
        assert_eq!(answers(&batch), answer.repeat(2), "{batch}");
    }
    assert_eq!(answers("4\n1234\n3412\n2143\n4320"), "1234341221434321\n");
    let (text, answer) = large("123456789ABCDEFG", ".", " ");
    assert_eq!(answers(&format!("16 16\n{text}")), answer);
    for heading in ["6", "2", "9 8"] {
        let error = read(&format!("{heading}\n{plain}"), None).unwrap_err().to_string();
        assert!(error.contains("line 1") && error.contains("has 1 puzzle of 9x9"), "{error}");
    }
}

#[test]
fn the_labels_of_a_table_are_no_clues() {
    let header = "0,1,2,3,4,5,6,7,8\n";
    let indexed =
        |from| grid(|at, cells| format!("{},{}", from + at, cells.join(",").replace('.', "0")));
    let floats = |blank: &str, gap| {
        let float = |cell: &&str| if *cell == "." { blank.into() } else { format!("{cell}.0") };
        grid(|at, cells| format!("{at}{gap}{}", Vec::from_iter(cells.iter().map(float)).join(gap)))
    };
    let answer = format!("{ANSWER}\n");
    for table in [
        format!(",{header}{}", indexed(0)),
        format!(",{header}{}", floats("", ",")),
        format!("   {}{}", header.replace(',', "    "), floats("NaN", "  ")),
        format!(",A,B,C,D,E,F,G,H,I\n{}", indexed(1)),
        format!("{header}{}", grid(|_, cells| cells.join(",").replace('.', ""))),
        indexed(0),
    ] {
        assert_eq!(answers(&table), answer, "{table}");
        assert_eq!(answers(&table.repeat(2)), answer.repeat(2), "{table}");
    }
    assert_eq!(answers(&format!(",{header}{}{}", indexed(0), indexed(9))), answer.repeat(2));
    // These are rows of a puzzle.
    for text in ["0,1,2,3\n2,3,4,1\n1,4,3,2\n3,2,1,4", ",1,2,3\n2,3,4,1\n1,4,3,2\n3,2,1,4"] {
        assert_eq!(answers(text), "4123234114323214\n");
    }
}
