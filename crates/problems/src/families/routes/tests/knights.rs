use backtrail::Run;
use backtrail_formats::read::{Cell, Size};

use super::{brute_force, count, drawn, solved, traced};
use crate::paths::knight;
use crate::testing::{agreed_solutions, job, listed};
use crate::{Instance, Job, Method, Style, Verdict};

fn board(rows: usize, columns: usize, from: Option<(usize, usize)>, closed: bool) -> Instance {
    knight(Size { rows, columns }, from.map(|(row, column)| Cell { row, column }), closed).unwrap()
}

fn is_leap(one: i64, other: i64, columns: usize) -> bool {
    let columns = columns as i64;
    ((one / columns - other / columns) * (one % columns - other % columns)).abs() == 2
}

#[test]
fn small_boards_match_brute_force() {
    for (rows, columns) in [(1, 1), (1, 3), (2, 4), (3, 3), (3, 4), (4, 3), (4, 4), (3, 6), (3, 7)]
    {
        let squares = 0..(rows * columns) as i64;
        let leaps = |from| squares.clone().filter(|&to| is_leap(from, to, columns)).collect();
        let mut tours: Vec<_> =
            squares.clone().flat_map(|start| brute_force(start, &leaps, &|_| false)).collect();
        tours.retain(|route| route.len() == rows * columns);
        let mut found = agreed_solutions(&board(rows, columns, None, false));
        found.sort();
        assert_eq!(found, tours, "{rows}x{columns}");
    }
}

#[test]
fn known_counts() {
    assert_eq!(agreed_solutions(&board(5, 5, Some((0, 0)), false)).len(), 304);
    assert_eq!(agreed_solutions(&board(5, 6, None, true)).len(), 8);
    assert_eq!(agreed_solutions(&board(10, 3, Some((4, 1)), true)).len(), 16);
    assert_eq!(count(&board(5, 5, None, false)), 1728);
    assert_eq!(count(&board(6, 6, None, true)), 9862);
    assert_eq!(count(&board(6, 6, Some((0, 0)), false)), 524_486);
    assert_eq!(count(&board(1, 1, None, true)), 0);
}

#[test]
fn what_theory_rules_out_the_search_does_not_find() {
    let sizes = (1..=4).flat_map(|rows| (1..=11 - rows).map(move |columns| (rows, columns)));
    for (rows, columns) in
        sizes.flat_map(|(rows, columns)| [(rows, columns), (columns, rows)]).chain([(5, 5)])
    {
        let starts =
            (0..rows * columns).map(|square| (Some((square / columns, square % columns)), false));
        for (from, closed) in starts.chain([(None, false), (None, true)]) {
            let instance = board(rows, columns, from, closed);
            let exists = instance.solve(&job(Method::Backtrack, 1)).unwrap().is_some();
            assert_eq!(instance.remarks().is_empty(), exists, "{instance:?}");
        }
    }
}

#[test]
fn every_small_board_that_theory_allows_gets_a_tour() {
    assert_toured((3..=11).flat_map(|rows| {
        (rows..=if rows < 6 { 21 } else { 13 }).map(move |columns| (rows, columns))
    }));
}

/// A core is at most 13 long, so these boards hold every core, with a block on any of its sides.
#[test]
#[ignore = "slow; run it after any change to the splicing or to the order of the tour search"]
fn every_core_and_block_has_its_tour() {
    assert_toured((3..=25).flat_map(|rows| (rows..=25).map(move |columns| (rows, columns))));
}

fn assert_toured(sizes: impl Iterator<Item = (usize, usize)>) {
    for (rows, columns) in sizes {
        let closed = board(rows, columns, None, true);
        let has_cycle = closed.remarks().is_empty();
        let squares = (0..rows * columns).filter(|&square| !has_cycle || square == 7);
        let open = squares
            .map(|square| board(rows, columns, Some((square / columns, square % columns)), false));
        for instance in open.chain([closed]).filter(|instance| instance.remarks().is_empty()) {
            let mut job = Job::new(&Run::new().max_nodes(200_000));
            job.method = Method::Verify;
            let found = instance.solve(&job);
            assert!(matches!(found, Ok(Some(_))), "{instance:?}: {found:?}");
        }
    }
}

#[test]
fn large_boards_are_toured_at_once() {
    for (rows, columns, from, closed) in [
        (100, 100, None, true),
        (100, 100, Some((37, 58)), false),
        (101, 99, Some((51, 97)), false),
        (1001, 3, Some((501, 1)), false),
        (3, 1000, Some((1, 500)), true),
        (1000, 4, Some((998, 3)), false),
    ] {
        let instance = board(rows, columns, from, closed);
        let mut tour = solved(&instance);
        assert!(tour.windows(2).all(|step| is_leap(step[0], step[1], columns)));
        assert!(!closed || is_leap(tour[0], tour[tour.len() - 1], columns));
        assert!(from.is_none_or(|(row, column)| tour[0] as usize == row * columns + column));
        tour.sort_unstable();
        assert!(tour.into_iter().eq(0..(rows * columns) as i64));
        assert!(matches!(instance.unique(&job(Method::Verify, 1)), Ok(Verdict::Several(..))));
    }
}

#[test]
fn a_tour_is_drawn_as_a_numbered_board() {
    let instance = board(3, 4, Some((0, 0)), false);
    assert_eq!(listed(&instance, &job(Method::Auto, 1)).len(), 2);
    let picture = drawn(&instance, Style::Picture);
    assert_eq!(picture.lines().nth(1), Some("│  1  4  7 10 │"));
}

#[test]
fn pruning_names_the_dead_square() {
    let instance = board(4, 5, Some((0, 0)), false);
    let ((pruned, reasons), (unpruned, none)) = (traced(&instance, true), traced(&instance, false));
    assert_eq!((pruned, unpruned, none.len()), (32, 32, 0));
    assert!(reasons.iter().any(|reason| reason.contains("would be a dead end")), "{reasons:?}");
}
