use backtrail::{Problem, Search, check_contract};
use backtrail_formats::read::Cell;
use proptest::prelude::*;

use super::counter::Bordered;
use super::kernel::Kernel;
use super::search::Placing;
use super::{Queens, attack, cells, shortcut, symmetry};
use crate::family::Finding;
use crate::testing::{agreed_solutions, job, listed, seeded};
use crate::{Method, Verdict};

const ALL: [u64; 14] = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712];
const DISTINCT: [u64; 14] = [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233];

fn with_givens(n: usize, givens: impl IntoIterator<Item = Cell>) -> Queens {
    givens.into_iter().fold(Queens::new(n), Queens::given)
}

fn brute_force(n: usize) -> Vec<Vec<i64>> {
    let boards = (0..n.pow(n as u32)).map(|code| {
        (0..n as u32).rev().map(|row| (code / n.pow(row) % n) as i64).collect::<Vec<_>>()
    });
    boards.filter(|b| cells(b).all(|p| cells(b).all(|q| attack(p, q).is_none()))).collect()
}

#[test]
fn all_kernels_give_the_known_counts() {
    for n in 2..ALL.len() {
        for (distinct, known) in [(false, ALL[n]), (true, DISTINCT[n])] {
            let queens = Queens::new(n).distinct(distinct);
            for (kernel, threads) in
                Kernel::available().map(|kernel| (kernel, 1)).chain([(Kernel::fastest(), 3)])
            {
                let counter = Bordered::new(&queens, kernel).unwrap();
                assert_eq!(
                    Search::new(counter).threads(threads).count_tuned().unwrap(),
                    known,
                    "{n}"
                );
            }
        }
    }
}

#[test]
fn every_verb_agrees_on_small_boards() {
    for n in 0..=9 {
        for (distinct, known) in [(false, ALL[n]), (true, DISTINCT[n])] {
            let all = agreed_solutions(&Queens::new(n).distinct(distinct).build().unwrap());
            assert_eq!(all.len() as u64, known);
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn givens_match_brute_force(
        n in 1..7usize, distinct: bool, givens in proptest::collection::vec((0..7usize, 0..7usize), 0..3),
    ) {
        let givens: Vec<_> = givens.iter().map(|(r, c)| Cell { row: r % n, column: c % n }).collect();
        let mut expected: Vec<Vec<i64>> = Vec::new();
        for board in brute_force(n) {
            let seen = distinct && symmetry::images(&board).any(|image| expected.contains(&image));
            if !seen && givens.iter().all(|given| cells(&board).any(|queen| queen == *given)) {
                expected.push(board);
            }
        }
        let instance = with_givens(n, givens).distinct(distinct).build().unwrap();
        prop_assert_eq!(agreed_solutions(&instance), expected);
    }

    #[test]
    fn wide_boards_with_few_open_rows_agree(n in prop_oneof![16..35usize, 62..67usize], seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut givens: Vec<_> = cells(&shortcut::pattern(n as i64)).collect();
        rng.shuffle(&mut givens);
        let queens = with_givens(n, givens.split_off(rng.usize(0..14)));
        let all = agreed_solutions(&queens.clone().build().unwrap());
        prop_assert!(!all.is_empty());
        for counter in Kernel::available().filter_map(|kernel| Bordered::new(&queens, kernel)) {
            prop_assert_eq!(Search::new(counter).count_tuned().unwrap(), all.len() as u64);
        }
    }
}

#[test]
fn the_pattern_holds_at_every_size() {
    for n in 4..400 {
        assert!(Queens::new(n).accepts(&shortcut::pattern(n as i64)), "{n}");
    }
    assert!(!Queens::new(4).accepts(&[0, 2, 3, 1]));
}

#[test]
fn large_boards_are_solved_around_their_givens() {
    for n in [21, 50, 1000, 30_000] {
        let givens = [Cell { row: 0, column: 0 }, Cell { row: 7, column: n - 1 }];
        let instance = with_givens(n, givens).distinct(n == 50).build().unwrap();
        let verdict = instance.unique(&job(Method::Verify, 1)).unwrap();
        assert!(matches!(verdict, Verdict::Several(..)), "{n}");
    }
}

#[test]
fn clashing_givens_are_named() {
    let givens = [Cell { row: 1, column: 1 }, Cell { row: 3, column: 3 }];
    let instance = with_givens(30, givens).build().unwrap();
    assert_eq!(
        instance.remarks(),
        ["no solution: the given queens at 1,1 and 3,3 share a diagonal"]
    );
    assert!(listed(&instance, &job(Method::Auto, 1)).is_empty());
}

#[test]
fn the_plain_search_keeps_the_contract() {
    let queens = Queens::new(7).given(Cell { row: 3, column: 1 });
    assert_eq!(check_contract(Placing::new(&queens), |p| (p.solution(), format!("{p:?}"))), Ok(()));
}

#[test]
fn distinct_and_givens_come_in_any_order() {
    let job = job(Method::Verify, 1);
    let all = Queens::new(7).build().unwrap();
    let distinct = all.distinct(&job).unwrap();
    for (first, second, holds) in
        [("0,3", "1,0", true), ("0,3", "1,0", false), ("2,2", "0,1", false)]
    {
        let [first, second] = [first, second].map(|name| all.decision(name).unwrap());
        let given = |it: &crate::Instance| it.restricted(first, holds).restricted(second, false);
        let mut expected: Vec<Vec<i64>> = Vec::new();
        for board in listed(&given(&all), &job) {
            if !symmetry::images(&board).any(|image| expected.contains(&image)) {
                expected.push(board);
            }
        }
        assert!(expected.len() > 1);
        assert_eq!(agreed_solutions(&given(&distinct)), expected);
        assert_eq!(agreed_solutions(&given(&all).distinct(&job).unwrap()), expected);
    }
}
