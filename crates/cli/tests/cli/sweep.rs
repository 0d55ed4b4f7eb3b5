//! End-to-end tests: the sweep, its choice and its limits, and the methods beside it.

use serde_json::Value;

use crate::program::{out, run};

const OPEN_12X12: &str = "182413291514248049241470885236\n";

/// The count, and the value of one line of the statistics.
fn counted(arguments: &str, input: &str, statistic: &str) -> (String, String) {
    let ran = run(&format!("count {arguments} --stats"), input);
    assert_eq!(ran.code, 0, "{arguments}: {ran:?}");
    let line = ran.err.lines().find_map(|line| line.strip_prefix(statistic));
    (
        ran.out.trim().into(),
        line.unwrap_or_else(|| panic!("{ran:?}")).trim_matches([' ', ':']).into(),
    )
}

/// A grid of 0 and 1.
fn maze(rows: usize, columns: usize, mut is_wall: impl FnMut(usize, usize) -> bool) -> String {
    let mut row =
        |r| (0..columns).map(|c| if is_wall(r, c) { "1 " } else { "0 " }).collect::<String>();
    (0..rows).map(|r| row(r) + "\n").collect()
}

#[test]
fn an_open_grid_is_swept_along_its_rows() {
    assert_eq!(
        counted("maze --open 12x12", "", "method"),
        (OPEN_12X12.trim().into(), "sweep".into())
    );
    for size in ["5x40", "40x5"] {
        let (_, frontier) = counted(&format!("maze --open {size}"), "", "frontier");
        assert!(frontier.parse::<u32>().unwrap() <= 6, "{size}: {frontier}");
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    for threads in [1, 2, 7] {
        assert_eq!(out(&format!("count maze --open 12x12 --threads {threads}"), ""), OPEN_12X12);
        assert_eq!(out(&format!("count knight 6x7 --closed --threads {threads}"), ""), "1067638\n");
    }
}

#[test]
fn mazes_agree_with_the_plain_search_and_with_their_transposes() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let mut walls = [[false; 5]; 6].map(|row| row.map(|_| rng.u8(..) < 35));
        let [from, to] = [(); 2].map(|()| (rng.usize(..6), rng.usize(..5)));
        (walls[from.0][from.1], walls[to.0][to.1]) = (false, false);
        let bound =
            if rng.bool() { format!("--max-length {}", rng.u8(4..20)) } else { String::new() };
        let count = |text: String, [from, to]: [(usize, usize); 2]| {
            let ends = format!("--from {},{} --to {},{}", from.0, from.1, to.0, to.1);
            out(&format!("count maze - {ends} {bound} --verify"), text)
        };
        assert_eq!(
            count(maze(6, 5, |r, c| walls[r][c]), [from, to]),
            count(maze(5, 6, |r, c| walls[c][r]), [from, to].map(|(r, c)| (c, r)))
        );
    }
}

#[test]
fn a_maze_without_loops_needs_no_sweeping() {
    let winding = maze(401, 401, |r, c| r % 2 == 1 && c != if r % 4 == 1 { 400 } else { 0 });
    assert_eq!(counted("maze -", &winding, "frontier"), ("1".into(), "0".into()));
}

#[test]
fn short_routes_in_a_dense_graph_are_searched() {
    let edges = (0..80).flat_map(|a| (0..a).map(move |b| format!("{a} {b}\n")));
    let (count, method) =
        counted("graph - --from 0 --to 1 --max-length 3", &edges.collect::<String>(), "method");
    assert_eq!(count, (1 + 78 + 78 * 77).to_string());
    assert_ne!(method, "sweep");
}

#[test]
fn a_count_that_cannot_fit_stops_and_says_so() {
    for arguments in ["--open 20x20 --memory 10M", "--open 200x200"] {
        let ran = run(&format!("count maze {arguments}"), "");
        assert!(ran.code == 3 && ran.out.is_empty() && ran.err.contains("memory"), "{ran:?}");
    }
}

#[test]
fn a_limit_saves_the_level_for_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let command =
        format!("count maze --open 12x12 --checkpoint '{}'", folder.path().join("count").display());
    for limit in ["--memory 300K --threads 1", "--max-nodes 500000 --threads 3"] {
        let ran = run(&format!("{command} {limit}"), "");
        assert_eq!((ran.code, &*ran.out), (3, ""), "{ran:?}");
    }
    let nodes = |ran: (String, String)| ran.1.replace(',', "").parse::<u64>().unwrap();
    let resumed = counted(&command["count ".len()..], "", "nodes");
    assert_eq!(resumed.0, OPEN_12X12.trim());
    assert!(nodes(resumed) + 400_000 < nodes(counted("maze --open 12x12", "", "nodes")));
}

#[test]
fn an_estimate_gives_the_frontier_and_the_memory() {
    let summary: Value =
        serde_json::from_str(&out("estimate maze --open 18x18 --json", "")).unwrap();
    let estimate = &summary["estimate"];
    assert_eq!(estimate["method"], "sweep");
    assert!((18..=20).contains(&estimate["frontier"].as_u64().unwrap()), "{estimate}");
    assert!((5e8..2e10).contains(&estimate["memory"]["value"].as_f64().unwrap()), "{estimate}");
    assert!(estimate["seconds"]["value"].as_f64().unwrap() > 1.0, "{estimate}");
}

fn edges(pairs: impl Iterator<Item = (usize, usize)>) -> String {
    pairs.map(|(a, b)| format!("{a} {b}\n")).collect()
}

#[test]
fn a_lattice_is_counted_by_components_and_a_clique_by_subsets() {
    let right = (0..400).filter(|at| at % 20 < 19).map(|at| (at, at + 1));
    let lattice = edges(right.chain((0..380).map(|at| (at, at + 20))));
    // 38 choose 19.
    assert_eq!(
        counted("graph - --directed --from 0 --to 399", &lattice, "method"),
        ("35345263800".into(), "components".into())
    );
    assert_eq!(out("count graph - --directed --longest", &lattice), "35345263800\n");
    let clique = edges((0..19).flat_map(|a| (0..a).map(move |b| (a, b))));
    let routes = (1..=17u64).fold(1, |routes, others| 1 + others * routes);
    assert_eq!(
        counted("graph - --from 0 --to 1", &clique, "method"),
        (routes.to_string(), "subsets".into())
    );
    let clique = edges((0..23).flat_map(|a| (0..a).map(move |b| (a, b))));
    assert_eq!(
        out("count graph - --from 0 --visit-all", &clique),
        format!("{}\n", (1..=22u128).product::<u128>())
    );
}

/// The generalised Petersen graph of 202 vertices has no Hamiltonian cycle (Robertson).
#[test]
fn a_tour_that_no_search_can_refute_is_refuted_for_every_verb() {
    let petersen =
        edges((0..101).flat_map(|at| {
            [(at, (at + 1) % 101), (at, 101 + at), (101 + at, 101 + (at + 2) % 101)]
        }));
    for verb in ["solve", "unique", "list"] {
        let ran = run(
            &format!("{verb} graph - --visit-all --from 0 --to 1 --max-nodes 50000000"),
            &petersen,
        );
        assert_eq!(ran.code, 1, "{verb}: {ran:?}");
    }
    let ran = run("solve graph - --longest --from 0 --to 1 --max-nodes 50000000", &petersen);
    assert_eq!((ran.code, &*ran.err), (0, "longest length: 200\n"));
}

#[test]
fn the_first_longest_route_of_a_thin_maze_needs_few_nodes() {
    let thin = maze(5, 200, |r, c| c > 2 && c < 197 && (7 * r + 3 * c) % 17 == 0);
    let [solved, listed] = ["solve", "list --limit 1"].map(|verb| {
        let (verb, limit) = verb.split_once(' ').unwrap_or((verb, ""));
        out(&format!("{verb} maze - --longest --style line --max-nodes 20000000 {limit}"), &thin)
    });
    assert_eq!(solved, listed);
    assert!(solved.split(' ').count() > 800, "{solved}");
}

#[test]
fn counts_too_wide_for_the_memory_are_found_in_passes_that_resume() {
    let (folder, count) = (tempfile::tempdir().unwrap(), "count maze --open 12x16 --threads 1");
    let path = folder.path().join("passes");
    let narrow =
        format!("{count} --memory 2400K --max-nodes 5000000 --checkpoint '{}'", path.display());
    let mut sittings = (1..10).map(|number| (number, run(&narrow, "")));
    let (number, last) = sittings.find(|(_, ran)| !ran.err.contains("node limit")).unwrap();
    assert!(number > 2 && last.out == out(count, ""), "{number}: {last:?}");
}
