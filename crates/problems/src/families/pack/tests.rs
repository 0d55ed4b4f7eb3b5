use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::Method;
use crate::testing::{agreed_solutions, assert_classes, job, listed, seeded};

fn drawn(
    board: &str,
    pieces: &str,
    set: impl FnOnce(&mut PackOptions),
) -> Result<Instance, InputError> {
    let mut options = PackOptions::default();
    set(&mut options);
    let board = board.parse().or_else(|_| Board::read(board))?;
    pack(&board, &pieces.parse().or_else(|_| Pieces::read(pieces))?, &options)
}

fn count(board: &str, pieces: &str, set: impl FnOnce(&mut PackOptions)) -> u64 {
    drawn(board, pieces, set).unwrap().count(&job(Method::Auto, 2)).unwrap().to_u64().unwrap()
}

fn remarks(board: &str, pieces: &str, repeat: bool) -> String {
    drawn(board, pieces, |it| it.repeat = repeat).unwrap().remarks().join("\n")
}

type Cells = BTreeSet<Point>;

/// Each piece's cells, whatever its name.
fn pieces_of(instance: &Instance, solution: &[i64]) -> BTreeSet<Cells> {
    let point =
        |cell: Vec<i32>| if let [l, r, c] = cell[..] { [l, r, c] } else { [0, cell[0], cell[1]] };
    let cells = |piece: &serde_json::Value| {
        serde_json::from_value::<Vec<_>>(piece["cells"].clone()).unwrap()
    };
    instance
        .data(solution)
        .as_array()
        .unwrap()
        .iter()
        .map(|it| cells(it).into_iter().map(point).collect())
        .collect()
}

/// Covers the first open cell in every way.
fn brute_force(open: &Cells, left: &mut [(Vec<Shape>, u32, u32)], holes: u32) -> u64 {
    let Some(&first) = open.first() else {
        return (holes == 0 && left.iter().all(|it| it.1 == 0)).into();
    };
    let mut total =
        if holes > 0 { brute_force(&(open - &Cells::from([first])), left, holes - 1) } else { 0 };
    for kind in 0..left.len() {
        let (shapes, least, most) = left[kind].clone();
        for Shape(shape) in shapes.iter().filter(|_| most > 0) {
            let cells: Cells =
                shape.iter().map(|it| [0, 1, 2].map(|k| it[k] - shape[0][k] + first[k])).collect();
            if cells.is_subset(open) {
                (left[kind].1, left[kind].2) = (least.saturating_sub(1), most - 1);
                total += brute_force(&(open - &cells), left, holes);
                (left[kind].1, left[kind].2) = (least, most);
            }
        }
    }
    total
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_boards_agree_with_brute_force_and_with_folding(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sides = rng.choice([[1, 3, 3], [1, 4, 4], [1, 3, 4], [1, 2, 5], [2, 2, 2], [2, 2, 3]]).unwrap();
        let whole: Board = format!("{}x{}x{}", sides[0], sides[1], sides[2]).parse().unwrap();
        let isometries = crate::families::isometry::of_cells(&whole.shape.0);
        let kept = &isometries[rng.usize(..isometries.len())].1;
        let orbits = backtrail_solver::symmetry::orbits(&kept.to).enumerate().filter(|it| it.0 == 0 || rng.u8(..6) > 0);
        let board = Board::from_cells(orbits.flat_map(|it| it.1).map(|it| whole.shape.0[it as usize])).unwrap();
        let mut options = PackOptions { holes: rng.u32(..5).saturating_sub(2), ..PackOptions::default() };
        options.no_flip = board.shape.sides()[0] == 1 && rng.bool();
        let (mut pieces, mut kinds) = (Vec::new(), Vec::<(Vec<Shape>, u32, u32)>::new());
        for name in 0..rng.usize(2..6) {
            let text = rng.choice(["#", "##", "##", "###", "##\n#.", "###\n#..", "###\n..#", "##.\n.##", "###\n.#."]).unwrap();
            let shape = Board::read(text).unwrap().shape;
            let (least, most) = rng.choice([(1, 1), (1, 1), (0, 1), (1, 2), (0, if text == "#" { 1 } else { 9 })]).unwrap();
            match kinds.iter_mut().find(|it| it.0.contains(&shape)) {
                Some(kind) => (kind.1, kind.2) = (kind.1 + least, kind.2 + most),
                None => kinds.push((shape.orientations(!options.no_flip), least, most)),
            }
            options.copies.push((name.to_string(), least..=most));
            pieces.push((name.to_string(), shape.0));
        }
        let instance = pack(&board, &Pieces::from_cells(pieces).unwrap(), &options).unwrap();
        let expected = brute_force(&board.shape.0.iter().copied().collect(), &mut kinds, options.holes);
        prop_assert_eq!(instance.count(&job(Method::Auto, 1)).unwrap(), expected);
        if expected < 1500 {
            let all = agreed_solutions(&instance);
            let packings: BTreeSet<_> = all.iter().map(|it| pieces_of(&instance, it)).collect();
            prop_assert_eq!(packings.len() as u64, expected);
            let cells = &board.shape.0;
            let symmetries = crate::families::isometry::of_cells(cells);
            let images = |packing: &BTreeSet<Cells>| -> Vec<BTreeSet<Cells>> {
                let image = |by: &backtrail_solver::symmetry::Element, cell| cells[by.to[cells.binary_search(cell).unwrap()] as usize];
                symmetries.iter().map(|(_, by)| packing.iter().map(|piece| piece.iter().map(|it| image(by, it)).collect()).collect()).collect()
            };
            let bounds = |shape: &Shape| kinds.iter().find(|it| it.0.contains(shape)).map(|it| (it.1, it.2));
            let mirror = |shape: &Shape| Shape::new(shape.0.iter().map(|&[l, r, c]| [l, r, -c]));
            if kinds.iter().all(|kind| bounds(&mirror(&kind.0[0])) == Some((kind.1, kind.2))) {
                assert_classes(&instance, |solution| images(&pieces_of(&instance, solution)).into_iter().min());
            } else {
                let job = job(Method::Verify, 2);
                instance.distinct(&job).unwrap().count(&job).unwrap();
            }
        }
    }
}

#[test]
fn the_named_sets_have_their_known_sizes_and_letters() {
    let sizes =
        SETS.map(|set| [true, false].map(|flips| shape::named_set(set, flips).unwrap().len()));
    assert_eq!(sizes[..3], [[5, 7], [12, 18], [35, 60]]);
    let drawings = [
        ("tetrominoes", "IIII.OO.TTT.SS.L\n.....OO..T.SS..L\n..............LL"),
        (
            "pentominoes",
            ".FF.IIIII.L....N.PP.TTT.U.U.V...W....X...Y.ZZ\nFF........L....N.PP..T..UUU.V...WW..XXX.YY..Z\n.F........L...NN.P...T......VVV..WW..X...Y..ZZ\n..........LL..N..........................Y",
        ),
        ("soma", "VV.LLL.TTT.ZZ..PP\nV..L....T...ZZ.P\n\n...............P"),
    ];
    for (set, drawing) in drawings {
        let pieces = named(&Drawing::read(drawing).unwrap().pieces()).unwrap();
        let made = shape::named_set(set, true).unwrap();
        for (name, shape) in pieces {
            assert!(
                made.iter().any(|it| it.0 == name && it.1.orientations(true).contains(&shape)),
                "{name}"
            );
        }
    }
}

#[test]
fn known_counts_up_to_symmetry() {
    let job = job(Method::Auto, 2);
    let known = [
        ("3x20", "pentominoes", 8, 2),
        ("4x15", "pentominoes", 1472, 368),
        ("2x3x10", "pentominoes", 96, 12),
        ("3x3x3", "soma", 11520, 240),
    ];
    for (board, pieces, all, distinct) in known {
        let instance = drawn(board, pieces, |_| ()).unwrap();
        assert_eq!(instance.count(&job).unwrap(), all);
        let classes = instance.distinct(&job).unwrap();
        assert_eq!(
            (classes.count(&job).unwrap(), listed(&classes, &job).len() as u64),
            (distinct.into(), distinct)
        );
    }
    let dominoes = drawn("8x8", "##", |it| it.repeat = true).unwrap();
    assert_eq!(dominoes.count(&job).unwrap(), 12_988_816);
    let small = drawn("6x6", "##", |it| it.repeat = true).unwrap();
    assert_eq!(small.distinct(&job).unwrap().count(&job).unwrap(), 930);
}

#[test]
fn a_printed_solution_is_its_own_set_of_pieces() {
    let job = job(Method::Auto, 1);
    for (board, pieces, repeat) in [
        ("3x20", "pentominoes", false),
        ("3x3x3", "soma", false),
        ("2x2x2", "##", true),
        (".##\n###\n#..", "##", true),
    ] {
        let instance = drawn(board, pieces, |it| it.repeat = repeat).unwrap();
        let mut text = Vec::new();
        instance
            .printer(None, false)
            .unwrap()
            .print(&instance.solve(&job).unwrap().unwrap(), &mut text);
        let text = String::from_utf8(text).unwrap();
        assert_eq!(instance.count(&job).unwrap(), count(&text, &text, |_| ()), "{text}");
    }
}

#[test]
fn drawings_read_alike_however_they_are_saved() {
    let saved = [
        "AAAB\r\nABBB\r\n",
        "\u{feff}\n  AAAB  \n  ABBB\n\n\n",
        "Two pieces:\nAAAB\nABBB",
        "A,A,A,B\nA,B,B,B\n,,,\n",
        "A\tA\tA\tB\nA\tB\tB\tB",
        "\"A\";\"A\";\"A\";\"B\"\n\"A\";\"B\";\"B\";\"B\"",
        "A A A B\nA B B B",
        "aaab\nabbb",
        "AAA\nA\n\nBBB\nB",
        "Two pieces\n###.###\n#   #",
        "# # # . # # #\n# . . . # . .",
    ];
    for text in saved {
        assert_eq!(count("2x4", text, |_| ()), 2, "{text:?}");
    }
}

#[test]
fn a_bad_drawing_gets_its_line() {
    let faults = [
        ("2x2", "##\n#?", "line 2: cell 2 is \"?\""),
        ("2x2", "##.A\n\n##", "line 3: a blank line parts layers"),
        ("..\n..", "##", "no cell"),
        ("100\n001", "##", "0 and 1"),
        ("2x2", "A,BC", "line 1: cell 2"),
    ];
    for (board, pieces, message) in faults {
        let error = drawn(board, pieces, |_| ()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!("129x128".parse::<Board>().unwrap_err().to_string().contains("over 16384"));
    assert!(drawn("3x3x3", "soma", |it| it.no_flip = true).is_err());
    assert!(
        drawn("2x2", "##", |it| it.copies.push(("B".into(), 1..=1)))
            .unwrap_err()
            .to_string()
            .contains("not one of A")
    );
}

#[test]
fn area_and_colourings_rule_boards_out() {
    assert!(remarks("7x9", "pentominoes", false).contains("63 cells and the pieces have 60"));
    assert!(remarks("5x5", "##", true).contains("25 cells"));
    assert!(remarks("2x30", "pentominoes", false).contains("fits nowhere"));
    let mutilated = format!(".#######\n{}#######.", "########\n".repeat(6));
    assert!(remarks(&mutilated, "##", true).contains("30 dark cells and 32 light"));
    assert!(remarks("4x5", "tetrominoes", false).contains("chessboard"));
    assert!(remarks("14x15", "hexominoes", false).contains("chessboard"));
    assert!(remarks("10x10", "###\n.#.", true).contains("chessboard"));
    assert!(remarks("10x10", "####", true).contains("diagonal in 4"));
    assert!(remarks("10x10", "###\n#..", true).contains("row in 2"));
    assert!(remarks("6x6x6", "####\n####", true).contains("cannot match"));
}

#[test]
fn pieces_are_told_apart_without_letters_of_their_own() {
    let set = shape::named_set("pentominoes", true).unwrap();
    let each = |[on, off, gap]: [&str; 3]| {
        let picture = |(_, shape): &(String, Shape)| {
            let [_, rows, columns] = shape.sides();
            let cell = |row, column| if shape.0.contains(&[0, row, column]) { on } else { off };
            let row = |row| Vec::from_iter((0..columns).map(|it| cell(row, it))).join(gap) + "\n";
            (0..rows).map(row).collect::<String>()
        };
        Vec::from_iter(set.iter().map(picture)).join("\n")
    };
    let listed = |cell: fn(&Point) -> String, gap| {
        let line = |(_, shape): &(String, Shape)| {
            Vec::from_iter(shape.0.iter().map(cell)).join(gap) + "\n"
        };
        set.iter().map(line).collect::<String>()
    };
    let styles = [
        ["X", " ", ""],
        ["o", ".", ""],
        ["#", ".", " "],
        ["1", "0", ""],
        ["1", "0", " "],
        ["1", "0", ","],
    ];
    let lists = [
        listed(|it| format!("{},{}", it[1], it[2]), " "),
        listed(|it| format!("({}, {})", it[1] + 1, it[2] - 1), ", "),
        listed(|it| format!("{} {} 0", it[1], it[2]), "  "),
    ];
    for text in styles.map(each).iter().chain(&lists) {
        assert_eq!((count("3x20", text, |_| ()), count("2x3x10", text, |_| ())), (8, 96), "{text}");
    }
    for text in [
        "XX.XX\nX..X",
        "L\nLL\n\nLL\nL",
        "11022\n10002",
        "110\n100",
        "A: 0,0 0,1 1,1\nB: 0,0 0,1 1,1",
    ] {
        let is_one = text.starts_with("110\n");
        assert_eq!(count("2x3", text, |it| it.repeat = is_one), 2, "{text}");
    }
    assert_eq!(
        count("2x4", "LL\nL\n\nII\n\nL\nLL", |_| ()),
        count("2x4", "AA.II.B\nA.....BB", |_| ())
    );
    assert_eq!(
        count("2x3", "11\n10\n\n22\n20", |it| it.repeat = true),
        count("2x3", "AA\nA.\n\nBB\nB.", |it| it.repeat = true)
    );
    assert_eq!(count("2x6", "1 1 0\n0 1 0", |it| it.repeat = true), 4);
}

#[test]
fn letters_and_digits_stay_pieces_where_that_makes_sense() {
    assert_eq!(count("2x4", "0001\n0111", |_| ()), 2);
    assert_eq!(count("2x3", "012\n012", |_| ()), 3);
    assert_eq!(count("2x3", "1,1,,,2,2\n1,,,,,2", |_| ()), 2);
    assert_eq!(count("2x2x2", "XX\nX\n\nX", |it| it.repeat = true), 4);
    assert_eq!(count("1x4", "A.A", |it| it.repeat = true), 1);
    assert_eq!(count("2x3", "AA.B\n\nA..BB", |_| ()), 2);
}

#[test]
fn a_board_is_drawn_in_0_and_1_or_listed() {
    for board in ["111\n101\n111", "1 1 1\n1 0 1\n1 1 1", "0,0 0,1 0,2\n1,0 1,2\n2,0 2,1 2,2"] {
        assert_eq!(count(board, "##", |it| it.repeat = true), 2, "{board}");
    }
}

#[test]
fn what_may_be_read_in_two_ways_is_refused() {
    for (board, pieces, cause) in [
        ("2x3", "XX\n\nXXX", "line 3: a blank line parts layers"),
        ("2x5", "XX.X", "one piece in parts, or several"),
        ("2x2x2", "XX\nX\n\nX\n\n\nXXX", "a blank line parts layers"),
        ("2x3", "0 0\n0 1\n1 1\n\n0 0\n0 1", "coordinates"),
        ("2x3", "0 0 0 1 1 1", "coordinates"),
        ("2x3", "3 0 0 0 1 1 1", "coordinates"),
        ("2x3", "[[1, 1], [1, 0]]", "coordinates"),
        ("2x3", "2\n##\n\n###", "line 1: \"2\" looks like a size"),
        ("2x3", "A\nXX\n\nB\nXXX", "line 4: \"B\" looks like a size or a name"),
        ("2x3", "# #\n#\n\n# # #", "the spaces may part the cells"),
        ("# # #\n# # #", "##", "the spaces may part the cells"),
        ("2 3\n###\n###", "##", "looks like a size"),
        ("6 10", "##", "looks like a size"),
        ("0000\n0110\n0000", "##", "0 and 1"),
        ("2x3", "<?xml version=\"1.0\"?>\n<puzzle version=\"2\"/>", "BurrTools"),
    ] {
        let error = drawn(board, pieces, |it| it.repeat = true).unwrap_err().to_string();
        assert!(error.contains(cause), "{pieces}: {error}");
    }
}
