//! Samples, marginals, histograms and conflicts, at sizes that no listing reaches.

use crate::program::{out, refused, run};

#[test]
fn a_sweep_answers_for_all_its_routes() {
    let marginals = out("marginals maze --open 10x10", "");
    assert!(marginals.starts_with("0,0 41044208702632496804\n0,1 28861419186636068954\n"));
    assert!(out("count maze --open 10x10 --histogram", "").starts_with("18 48620\n"));
    let sample = |threads| {
        out(&format!("sample maze --open 10x10 --samples 9 --seed 4 --threads {threads}"), "")
    };
    assert_eq!(sample(1), sample(2));
}

#[test]
fn the_seed_that_is_named_gives_the_same_samples() {
    let first = run("sample permutations 40 --samples 3", "");
    let seed = first.err.strip_prefix("seed: ").unwrap().trim();
    assert_eq!(out(&format!("sample permutations 40 --samples 3 --seed {seed}"), ""), first.out);
    assert_eq!(run("sample queens 3", "").code, 1);
}

#[test]
fn a_sample_out_of_reach_points_to_a_varied_solution() {
    let ran = run("sample queens 30 --timeout 0.2", "");
    assert!(ran.code == 3 && ran.out.is_empty() && ran.err.contains("solve --seed"), "{ran:?}");
}

#[test]
fn forced_values_need_no_count() {
    let sudoku = format!("12345678.{}", ".".repeat(72));
    assert!(out("marginals sudoku - --forced", sudoku).ends_with("0,7=8\n0,8=9\n"));
}

#[test]
fn solve_mentions_why_and_why_marks_the_conflict() {
    let (sudoku, folder) = ("3..1\n1.42\n....\n....\n", tempfile::tempdir().unwrap());
    assert!(run("solve sudoku -", sudoku).err.contains("backtrail why"));
    let path = folder.path().join("conflict.svg");
    assert_eq!(
        out(&format!("why sudoku - --output {}", path.display()), sudoku),
        "0,0=3\n1,2=4\n1,3=2\n"
    );
    assert_eq!(std::fs::read_to_string(path).unwrap().matches("fill:#f5693c").count(), 3);
    let bare = run("why queens 3", "");
    assert!((bare.code, &*bare.out) == (0, "") && bare.err.contains("rules alone"), "{bare:?}");
}

#[test]
fn options_that_would_be_ignored_are_refused() {
    refused("count queens 4 --output a.svg", "", "--histogram");
    refused("count queens 4 --histogram --shard 1/2", "", "shard");
    refused("why maze --open 2x2 --best", "", "not the best");
    refused("marginals queens 4 --method kernel", "", "no method kernel");
}

#[test]
fn a_circuit_by_subsets_gives_way_to_a_sweep_and_to_little_memory() {
    let band = |vertices: usize, width: usize| {
        (0..vertices).flat_map(move |b| (b.saturating_sub(width)..b).map(move |a| (a, b)))
    };
    let line = |(a, b)| format!("v{a} v{b}\n");
    let edges: String = band(26, 3).map(line).collect();
    let narrow = run("sample graph - --visit-all --seed 1 --stats", edges);
    assert!(narrow.code == 0 && narrow.err.contains("recorded sweep"), "{narrow:?}");
    let arcs: String = band(12, 5).chain(band(12, 5).map(|(a, b)| (b, a))).map(line).collect();
    let dense = run("sample graph - --directed --from v0 --visit-all --seed 1 --memory 256K", arcs);
    assert_eq!(dense.code, 0, "{dense:?}");
}
