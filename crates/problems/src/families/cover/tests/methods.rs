//! Every method against the plain search, and that against brute force.

use std::ops::ControlFlow;

use backtrail::{Count, Memo, Problem, Run, Search, Shard, check_contract};
use backtrail_cover::choice;
use backtrail_cover::counter::MemoCounter;
use backtrail_cover::masks::Cpu;
use backtrail_cover::matrix::Matrix;
use backtrail_cover::order::Order;
use backtrail_cover::search::Covering;
use backtrail_cover::sparse::{Rule, Sparse};
use backtrail_cover::tree::Tree;
use fastrand::Rng;
use proptest::prelude::*;

use super::samples::Sample;
use crate::Method;
use crate::testing::{agreed_solutions, job, seeded};

fn root(matrix: &Matrix, rule: Rule) -> Sparse {
    choice::root(matrix, rule, job(Method::Auto, 1).resources()).unwrap().sparse
}

fn plain(matrix: &Matrix) -> Covering<'_> {
    Covering::new(matrix, 1, &Run::new()).unwrap()
}

fn first_solutions(problem: impl Problem<Solution = Vec<i64>>, most: usize) -> Vec<Vec<i64>> {
    Search::new(problem).solutions().take(most).map(Result::unwrap).collect()
}

/// By both rules and instruction sets, with the memo off, tiny and on, whole and in pieces.
fn assert_counts(matrix: &Matrix, expected: &Count) {
    for (rule, cpu, bytes, threads) in [
        (Rule::Fewest, Cpu::detect(), 0, 1),
        (Rule::Fewest, Cpu::Portable, 1 << 13, 1),
        (Rule::Fewest, Cpu::detect(), usize::MAX, 1),
        (Rule::Fewest, Cpu::detect(), usize::MAX, 2),
        (Rule::Sweep, Cpu::Portable, 0, 1),
        (Rule::Sweep, Cpu::Portable, 1 << 13, 2),
        (Rule::Sweep, Cpu::Portable, usize::MAX, 1),
    ] {
        let memo = Memo::with_limit(&Run::new(), bytes);
        let counter = MemoCounter::new(Tree::new(root(matrix, rule), cpu), memo);
        let count = Search::new(counter).threads(threads).count_tuned().unwrap();
        assert_eq!(&count, expected, "{rule:?}, {cpu:?}, {bytes} bytes, {threads} threads");
    }
}

/// Shards and checkpoints rely on it that masks change nothing in the tree.
fn assert_same_tree(tree: &mut Tree, sparse: &mut Sparse, budget: &mut u32) {
    assert_eq!(tree.moves(), 0..sparse.children());
    assert_eq!(tree.is_solution(), sparse.is_solution());
    for child in 0..sparse.children().min(*budget) {
        *budget = budget.saturating_sub(1);
        let made = sparse.make(child);
        assert_eq!(tree.make(child), made);
        if made {
            assert_same_tree(tree, sparse, budget);
            tree.undo(child);
            sparse.undo();
        }
    }
}

fn assert_methods_agree(sample: &Sample) {
    let matrix = sample.matrix();
    let Ok(count) = Search::new(plain(&matrix)).max_nodes(100_000).count() else { return };
    assert_counts(&matrix, &count);
    let mut sparse = root(&matrix, Rule::Fewest);
    let mut tree = Tree::new(sparse.clone(), Cpu::detect());
    assert_same_tree(&mut tree, &mut sparse, &mut 3000);
    assert_eq!(first_solutions(tree, 300), first_solutions(plain(&matrix), 300));
}

fn count(sample: &Sample, threads: usize) -> Count {
    sample.instance().count(&job(Method::Auto, threads)).unwrap()
}

fn factorial(n: u64) -> Count {
    (1..=n).product()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn small_instances_match_brute_force(seed: u64, primaries in 1..6usize, options in 0..13usize) {
        let sample = Sample::random(&mut Rng::with_seed(seed), primaries, options, primaries);
        let mut solutions = agreed_solutions(&sample.instance());
        solutions.sort();
        prop_assert_eq!(&solutions, &sample.brute_force());
        assert_counts(&sample.matrix(), &Count::from(solutions.len() as u64));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn larger_instances_match_the_plain_search(
        seed: u64, primaries in 4..24usize, density in 2..6usize, reach in 2..12usize,
    ) {
        let mut rng = Rng::with_seed(seed);
        let sample = Sample::random(&mut rng, primaries, primaries * density, reach);
        assert_methods_agree(&if rng.bool() { sample.shuffled(&mut rng) } else { sample });
    }
}

#[test]
fn option_counts_on_both_sides_of_each_mask_width() {
    let mut rng = Rng::with_seed(1);
    for words in [1, 2, 3, 4, 8, 12, 16, 24, 32, 64] {
        for options in [64 * words - 1, 64 * words, 64 * words + 1] {
            // Long options and one rare item keep the tree small, however many options there are.
            let option = |_| {
                let first = usize::from(rng.usize(..words) > 1);
                let mut items: Vec<_> = (first..12).map(|item| (item, 0)).collect();
                rng.shuffle(&mut items);
                items.truncate(if words > 4 { 6 } else { rng.usize(3..=6) });
                items.extend(rng.bool().then(|| (12, rng.u32(..3))));
                items
            };
            let options = (0..options).map(option).collect();
            let matrix = Sample { bounds: vec![(1, 1); 12], secondaries: 1, options }.matrix();
            let mut tree = Tree::new(root(&matrix, Rule::Fewest), Cpu::detect());
            assert_eq!(tree.prefer_masks(), matrix.options.len() <= 4096);
            let solutions = first_solutions(plain(&matrix), usize::MAX);
            assert_eq!(first_solutions(tree, usize::MAX), solutions);
            assert_counts(&matrix, &Count::from(solutions.len() as u64));
        }
    }
}

#[test]
fn item_counts_on_both_sides_of_each_key_width_and_of_the_limit_for_masks() {
    let mut rng = Rng::with_seed(2);
    for items in [63, 64, 65, 127, 128, 129, 191, 192, 193, 255, 256, 257] {
        // A line cut into stretches of a fifth of it, or slightly more.
        let lengths = items / 5..items / 5 + 4;
        let stretch = |length| (0..length).map(|at| (0, at)).collect::<Vec<_>>();
        let shapes: Vec<_> = [items / 5 - 1].into_iter().chain(lengths).map(stretch).collect();
        let shapes: Vec<_> = shapes.iter().map(Vec::as_slice).collect();
        let sample = Sample::tiling(1, items, &shapes);
        let mut ways = vec![1u64];
        for end in 1..=items {
            ways.push(shapes.iter().filter_map(|s| Some(ways[end.checked_sub(s.len())?])).sum());
        }
        assert_counts(&sample.shuffled(&mut rng).matrix(), &ways[items].into());
    }
}

#[test]
fn counts_past_128_bits_are_exact() {
    let free = |bounds, options| Sample {
        bounds: vec![bounds],
        secondaries: 0,
        options: vec![vec![(0, 0)]; options],
    };
    for threads in [1, 2] {
        let half = count(&free((100, 100), 200), threads);
        assert_eq!(half * factorial(100) * factorial(100), factorial(200));
        assert_eq!(
            count(&free((0, u32::MAX), 700), threads),
            (0..700).map(|_| 2).product::<Count>()
        );
        let (mut before, mut fibonacci) = (Count::ONE, Count::ONE);
        for _ in 1..3000 {
            (before, fibonacci) = (fibonacci.clone(), before + fibonacci);
        }
        assert_eq!(count(&Sample::dominoes(2, 3000), threads), fibonacci);
    }
}

#[test]
fn subproblems_are_remembered_where_no_order_is_narrow() {
    // Perfect matchings of 22 things: under 30,000 subproblems, of about six children each.
    let pairs = (0..22).flat_map(|one| (0..one).map(move |other| vec![(one, 0), (other, 0)]));
    let sample = Sample { bounds: vec![(1, 1); 22], secondaries: 0, options: pairs.collect() };
    let job = job(Method::Auto, 1);
    assert_eq!(sample.instance().count(&job).unwrap(), (1..22).step_by(2).product::<Count>());
    assert_eq!(job.take_notes(), [("method", "fewest options".into())]);
    assert!(job.run.stats().nodes < 3_000_000, "{:?}", job.run.stats());
}

#[test]
fn the_memo_backs_off_where_nothing_recurs() {
    // Each choice leaves its own colour on an item that matters to the end.
    let option = |at: usize| vec![(at / 3, 0), (12 + at / 3, 1 + at as u32 % 3)];
    let last = (1..=3)
        .map(|colour| [(11, 0)].into_iter().chain((12..23).map(|item| (item, colour))).collect());
    let options = (0..33).map(option).chain(last).chain(vec![vec![(11, 0)]; 4]).collect();
    let job = job(Method::Auto, 1);
    let instance = Sample { bounds: vec![(1, 1); 12], secondaries: 11, options }.instance();
    assert_eq!(instance.count(&job).unwrap(), 4 * 3u64.pow(11) + 3);
    assert!(job.run.stats().peak_memory < 1 << 20, "{:?}", job.run.stats());
}

#[test]
fn a_narrow_order_is_found_however_the_items_are_given() {
    let mut rng = Rng::with_seed(3);
    for sample in [Sample::dominoes(8, 60), Sample::dominoes(8, 60).shuffled(&mut rng)] {
        let Order { mut items, width, .. } =
            Order::narrowest(&sample.matrix(), &Run::new()).unwrap();
        assert!(width <= 9, "{width}");
        items.sort_unstable();
        assert!(items.into_iter().eq(0..480));
    }
    assert_eq!(count(&Sample::dominoes(10, 10).shuffled(&mut rng), 2), 258584046368);
}

#[test]
fn shards_add_up() {
    for (sample, total) in [(Sample::dominoes(6, 6), 6728), (Sample::permutations(8), 40320)] {
        let shard = |index| {
            let mut job = job(Method::Auto, 1);
            job.shard = Shard::new(index, 3).ok();
            sample.instance().count(&job).unwrap()
        };
        assert_eq!((1..=3).map(shard).sum::<Count>(), total);
    }
}

#[test]
fn a_stopped_count_is_a_lower_bound_and_spoils_no_memo() {
    let matrix = Sample::dominoes(8, 8).matrix();
    for rule in [Rule::Fewest, Rule::Sweep] {
        let tree = Tree::new(root(&matrix, rule), Cpu::detect());
        let counter = MemoCounter::new(tree, Memo::new(&Run::new()));
        for nodes in [10, 100, 500] {
            let stopped = Search::new(counter.clone()).max_nodes(nodes).count_tuned().unwrap_err();
            assert!(stopped.partial.to_u64().is_some_and(|partial| partial < 12988816));
        }
        assert_eq!(Search::new(counter).count_tuned().unwrap(), 12988816);
    }
}

#[test]
fn a_wide_instance_is_solved_in_linear_memory() {
    let (instance, job) = (Sample::dominoes(200, 200).instance(), job(Method::Auto, 1));
    let mut lengths = Vec::new();
    let read = |solution: &[i64]| {
        lengths.push(solution.len());
        if lengths.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    instance.list(&job, read).unwrap();
    assert_eq!(lengths, [20_000; 3]);
    assert!(job.run.stats().peak_memory < 20 << 20);
}

#[test]
fn the_deepest_count_on_masks_fits_a_small_stack() {
    // The last item keeps the widest mask in use all the way down.
    let options = (0..4096).map(|at| vec![((at / 2).min(149), 0), (150, 1)]).collect();
    let matrix = Sample { bounds: vec![(1, 1); 150], secondaries: 1, options }.matrix();
    let mut tree = Tree::new(root(&matrix, Rule::Sweep), Cpu::detect());
    assert!(tree.masks.load(&mut tree.sparse, &tree.policy));
    let counter = MemoCounter::new(tree, Memo::new(&Run::new()));
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    let count =
        thread.spawn(|| Search::new(counter).count_tuned().unwrap()).unwrap().join().unwrap();
    assert_eq!(count, (0..149).map(|_| 2).product::<Count>() * (4096 - 298));
}

#[test]
fn the_searches_keep_the_contract() {
    for seed in 0..12 {
        let matrix = Sample::random(&mut Rng::with_seed(seed), 6, 20, 6).matrix();
        check_contract(plain(&matrix), |covering| covering.state.clone()).unwrap();
        for rule in [Rule::Fewest, Rule::Sweep] {
            check_contract(Tree::new(root(&matrix, rule), Cpu::detect()), Tree::solution).unwrap();
        }
    }
}
