use std::ops::ControlFlow;
use std::time::Duration;

use backtrail::{Count, Problem, Run};
use backtrail_formats::read::{Cell, Size};
use backtrail_graph::Graph;
use backtrail_routes::paths::problem::PathProblem;
use backtrail_routes::paths::search::Walking;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::{assert_routes, brute_force, count, solved, traced};
use crate::paths::{MazeOptions, Moves, maze, maze_from_rows, open_maze};
use crate::testing::{job, seeded};
use crate::{Error, Goal, Instance, Job, Method, Verdict};

const STEPS: [[(i64, i64); 4]; 4] = [
    [(0, 1), (1, 0), (0, -1), (-1, 0)],
    [(1, 1), (1, -1), (-1, -1), (-1, 1)],
    [(1, 2), (2, 1), (2, -1), (1, -2)],
    [(-1, -2), (-2, -1), (-2, 1), (-1, 2)],
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn random_mazes_match_brute_force(
        rows in 1..6i64, columns in 1..6i64, kind in 0..5usize, noise in vec(0..10u8, 25),
        start in 0..25i64, goals in vec(0..25i64, 1..3), max_length in option::weighted(0.3, 0..14usize),
    ) {
        let (moves, steps, walls) = match kind {
            0 => (Moves::Eight, &STEPS[..2], 2 + rows * columns / 6),
            1 => (Moves::Knight, &STEPS[2..], 3),
            _ => (Moves::Four, &STEPS[..1], 2),
        };
        let start = start % (rows * columns);
        let goals: Vec<_> = goals.iter().map(|goal| goal % (rows * columns)).collect();
        let symbol = |cell: i64| match i64::from(noise[cell as usize]) {
            _ if goals.contains(&cell) => 'G',
            noise if noise < walls && cell != start => '#',
            _ => '.',
        };
        let text: String = (0..rows).flat_map(|row| (0..columns).map(move |column| symbol(row * columns + column)).chain(['\n'])).collect();
        let from = Some(Cell { row: (start / columns) as usize, column: (start % columns) as usize });
        let instance = maze(&text, &MazeOptions { from, moves, max_length, ..MazeOptions::default() }).unwrap();

        let neighbours = |cell: i64| {
            let cells = steps.concat().into_iter().map(|(down, right)| (cell / columns + down, cell % columns + right));
            let inside = cells.filter(|(row, column)| (0..rows).contains(row) && (0..columns).contains(column));
            inside.map(|(row, column)| row * columns + column).filter(|&to| symbol(to) != '#').collect()
        };
        let mut routes = brute_force(start, &neighbours, &|cell| goals.contains(&cell));
        routes.retain(|route| goals.contains(&route[route.len() - 1]) && max_length.is_none_or(|most| route.len() <= most + 1));
        assert_routes(&instance, &routes);
    }

    #[test]
    fn longest_routes_leg_by_leg_match_the_plain_search(noise in vec(0..100u8, 64)) {
        let mut cells: Vec<_> = noise.iter().map(|&noise| u8::from(noise < 24)).collect();
        (cells[0], cells[63]) = (0, 0);
        let instance = maze_from_rows(&cells.chunks(8).collect::<Vec<_>>(), &MazeOptions::default()).unwrap();
        let job = job(Method::Verify, 1);
        let longest = instance.best(Goal::Longest, &job).unwrap();
        longest.count(&job).unwrap();
        longest.list(&job, |_| ControlFlow::Continue(())).unwrap();
    }
}

fn open(rows: usize, columns: usize) -> Instance {
    open_maze(Size { rows, columns }, &MazeOptions::default()).unwrap()
}

fn best(instance: &Instance, goal: Goal) -> Instance {
    instance.best(goal, &job(Method::Auto, 1)).unwrap()
}

#[test]
fn shortest_routes_of_an_open_grid_are_a_binomial() {
    let shortest = best(&open(301, 201), Goal::Best);
    assert_eq!(shortest.optimum(), Some(("shortest length", 500)));
    let product = |range: std::ops::RangeInclusive<u64>| range.product::<Count>();
    assert_eq!(count(&shortest) * product(1..=200), product(301..=500));
}

#[test]
fn longest_routes_of_an_open_grid_miss_at_most_one_cell() {
    assert_eq!(best(&open(20, 20), Goal::Longest).optimum(), Some(("longest length", 398)));
    assert_eq!(solved(&best(&open(21, 20), Goal::Longest)).len(), 420);
    assert_eq!(count(&best(&open(7, 7), Goal::Longest)), 111_712);
}

/// A corridor along the top, and below it a large room with one door.
fn corridor_and_room(side: usize) -> Instance {
    let mut rows = vec![vec![0; side]; side];
    rows[1] = vec![1; side];
    rows[1][1] = 0;
    let to = Some(Cell { row: 0, column: side - 1 });
    maze_from_rows(&rows, &MazeOptions { to, ..MazeOptions::default() }).unwrap()
}

#[test]
fn a_listing_does_not_enter_a_room_that_leads_nowhere() {
    let instance = corridor_and_room(500);
    let mut job = Job::new(&Run::new().max_nodes(2000));
    job.threads = 1;
    assert!(matches!(instance.unique(&job), Ok(Verdict::Unique(route)) if route.len() == 500));

    let (_, refusals) = traced(&corridor_and_room(3), true);
    assert_eq!(
        refusals,
        ["go to 1,1: the goal cannot be reached from there", "go to 0,0: already on the route"]
    );
    assert!(traced(&corridor_and_room(3), false).1.len() > refusals.len());
}

#[test]
fn probing_a_long_corridor_takes_linear_time() {
    let edges = (1..100_000).flat_map(|at| [(at - 1, at), (at, at + 100_000)]);
    let graph = Graph::from_arcs(200_000, edges.flat_map(|(a, b)| [(a, b), (b, a)]));
    let problem = PathProblem::between(graph, 0, 99_999);
    let mut search = Walking::new(&problem, true);
    while !search.is_solution() {
        let open: Vec<_> =
            search.moves().filter(|&m| search.make(m).then(|| search.undo(m)).is_some()).collect();
        assert!(open.len() == 1 && search.make(open[0]));
    }
}

#[test]
fn a_long_corridor_needs_no_deep_recursion() {
    let corridor = open(1, 200_000);
    assert_eq!(solved(&corridor).len(), 200_000);
    for goal in [Goal::Best, Goal::Longest] {
        assert_eq!(count(&best(&corridor, goal)), 1);
    }
}

#[test]
fn a_stop_is_not_taken_for_no_route() {
    let job = Job::new(&Run::new().timeout(Duration::ZERO));
    let instance = corridor_and_room(400);
    assert!(matches!(instance.solve(&job), Err(Error::Stopped(_))));
    assert!(matches!(instance.best(Goal::Longest, &job), Err(Error::Stopped(_))));
    assert!(matches!(best(&instance, Goal::Best).count(&job), Err(Error::Stopped(_))));
}
