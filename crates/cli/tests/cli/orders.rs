//! `list` keeps the order that each problem's page states.

use crate::program::out;

fn listed(problem: &str, input: &str) -> Vec<String> {
    out(&format!("list {problem} --style line"), input).lines().map(String::from).collect()
}

fn numbers(line: &str) -> Vec<i64> {
    line.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect()
}

#[test]
fn queens_rooks_and_arrangements_are_lexicographic() {
    for problem in [
        "queens 8",
        "queens 8 --distinct",
        "queens 9 --given 4,2",
        "rooks - --k 3",
        "permutations 10 2 2 1",
        "combinations 12 --k 3",
        "subsets 5",
    ] {
        let lines = listed(problem, "##.#\n.###\n##.#\n###.\n");
        let solutions = Vec::from_iter(lines.iter().map(|line| numbers(line)));
        assert!(solutions.len() > 5 && solutions.is_sorted_by(|a, b| a < b), "{problem}");
    }
}

#[test]
fn a_maze_is_walked_right_down_left_up_and_then_diagonally() {
    let steps = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];
    for problem in ["maze --open 4x4", "maze --open 3x3 --moves 8"] {
        let turns = |line: &String| {
            let cells = numbers(line);
            let moves = cells.windows(4).step_by(2).map(|it| (it[2] - it[0], it[3] - it[1]));
            Vec::from_iter(moves.map(|made| steps.iter().position(|&it| it == made).unwrap()))
        };
        let routes = Vec::from_iter(listed(problem, "").iter().map(turns));
        assert!(routes.len() > 100 && routes.is_sorted_by(|a, b| a < b), "{problem}");
    }
}

#[test]
fn a_graph_is_walked_in_the_order_of_its_edges() {
    let edges = "s b\ns a\nb a\nb t\na t\n";
    assert_eq!(listed("graph - --from s --to t", edges), ["s b a t", "s b t", "s a b t", "s a t"]);
    // From s, a has fewer unvisited neighbours than b.
    let all = listed("graph - --from s --visit-all", "s b\ns a\nb a\nb t\nb u\nt u\na t\n");
    assert_eq!(all, ["s a b t u", "s a b u t", "s a t b u", "s a t u b", "s b a t u", "s b u t a"]);
}

#[test]
fn a_knight_takes_the_square_with_the_fewest_leaps_and_then_the_furthest_out() {
    let key = |line: &String| {
        let tour = Vec::from_iter(numbers(line).chunks(2).map(|it| (it[0], it[1])));
        let key = |(at, &(row, column)): (usize, &(i64, i64))| {
            let is_leap = |to: &&(i64, i64)| ((to.0 - row) * (to.1 - column)).abs() == 2;
            let out = (row - 2).pow(2) + (column - 2).pow(2);
            (tour[at..].iter().filter(is_leap).count(), -out)
        };
        Vec::from_iter(tour.iter().copied().zip(tour.iter().enumerate().map(key)))
    };
    let tours = Vec::from_iter(listed("knight 5x5", "").iter().map(key));
    assert_eq!(tours.len(), 1728);
    for pair in tours.windows(2) {
        let fork = (0..25).find(|&at| pair[0][at] != pair[1][at]).unwrap();
        let (first, second) = (pair[0][fork], pair[1][fork]);
        assert!(if fork == 0 { first.0 < second.0 } else { first.1 <= second.1 }, "{pair:?}");
    }
}

#[test]
fn a_cover_branches_on_the_item_with_the_fewest_options() {
    // b has two options and a has three, so the options of b come in the order of the file.
    let covers = out("list cover - --json", "a b | x y\na x\na\na y\nb y\nb\n");
    let options = [r#"["a","x"],["b","y"]"#, r#"["a"],["b","y"]"#, r#"["a","x"],["b"]"#];
    let expected = options.map(|options| format!(r#"{{"solution":[{options}]}}"#));
    assert_eq!(Vec::from_iter(covers.lines().take(3)), expected);
}

#[test]
fn an_equation_settles_its_heaviest_letters_first() {
    let json = out("list equation 'AB + C = 50' --json", "");
    let solutions = json.lines().flat_map(|line| {
        let found = &serde_json::from_str::<serde_json::Value>(line).unwrap()["solution"];
        Some([found["A"].as_i64()?, found["B"].as_i64()?])
    });
    let solutions = Vec::from_iter(solutions);
    assert!(solutions.len() > 3 && solutions.is_sorted(), "{solutions:?}");
}

#[test]
fn a_sudoku_fills_the_cell_with_the_fewest_values_first() {
    // Every cell has two values left, so the first one is settled first, from its least value.
    let grids = listed("sudoku -", "1234\n3412\n....\n....\n");
    let rest = Vec::from_iter(grids.iter().map(|grid| grid.replace(' ', "")[8..].to_owned()));
    assert_eq!(rest, ["21434321", "23414123", "41232341", "43212143"]);
}
