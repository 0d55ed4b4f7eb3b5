//! The sweep against a walk of every route.

use std::collections::BTreeSet;

use backtrail::{Checkpoint, Count, Label, Reason, Run};
use backtrail_graph::Graph;
use backtrail_solver::{Resources, StopCheck};
use fastrand::Rng;

use super::Sweep;
use super::choice::PlannedSweep;
use super::plan::{Edge, Multigraph, Part, Plan};
use super::sweeper::Sweeper;
use crate::paths::query::{Ends, Query};

fn graph(vertices: u32, edges: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let mut lists = vec![BTreeSet::new(); vertices as usize];
    for (a, b) in edges.into_iter().filter(|(a, b)| a != b) {
        lists[a as usize].insert(b);
        lists[b as usize].insert(a);
    }
    Graph::new(lists)
}

fn edges(graph: &Graph) -> impl Iterator<Item = (u32, u32)> {
    (0..graph.vertices() as u32).flat_map(|a| graph.neighbours(a).iter().map(move |&b| (a, b)))
}

const ROOK: &[(u32, i32)] = &[(0, 1), (1, 0)];
const KING: &[(u32, i32)] = &[(0, 1), (1, 0), (1, 1), (1, -1)];
const KNIGHT: &[(u32, i32)] = &[(1, 2), (1, -2), (2, 1), (2, -1)];

fn board(rows: u32, columns: u32, moves: &[(u32, i32)]) -> Graph {
    let from = |cell: u32| {
        moves.iter().filter_map(move |&(down, right)| {
            let (row, column) =
                (cell / columns + down, (cell % columns).checked_add_signed(right)?);
            (row < rows && column < columns).then_some((cell, row * columns + column))
        })
    };
    graph(rows * columns, (0..rows * columns).flat_map(from))
}

fn between(start: u32, goal: u32) -> Query {
    Query { ends: Ends::Between { start, goals: vec![goal] }, visit_all: false, max_length: None }
}

fn tours(ends: Ends) -> Query {
    Query { ends, visit_all: true, max_length: None }
}

fn walked(graph: &Graph, query: &Query) -> u64 {
    fn extend(graph: &Graph, query: &Query, route: &mut Vec<u32>) -> u64 {
        let (last, closed) = (route[route.len() - 1], query.ends == Ends::Closed);
        if query.max_length.is_some_and(|most| route.len() - usize::from(!closed) > most as usize) {
            return 0;
        }
        let is_whole = !query.visit_all || route.len() == graph.vertices();
        let mut count = u64::from(match &query.ends {
            Ends::Between { goals, .. } if goals.contains(&last) => return is_whole.into(),
            Ends::Between { .. } => false,
            Ends::Closed => {
                is_whole
                    && route.len() > 2
                    && route[1] < last
                    && graph.neighbours(last).contains(&0)
            }
            Ends::Anywhere { both_ways: false } => is_whole && route[0] < last,
            _ => is_whole && route.len() > 1,
        });
        for &next in graph.neighbours(last) {
            if !route.contains(&next) {
                route.push(next);
                count += extend(graph, query, route);
                route.pop();
            }
        }
        count
    }
    let starts = match query.ends {
        Ends::Between { start, .. } | Ends::From(start) => start..start + 1,
        Ends::Anywhere { .. } => 0..graph.vertices() as u32,
        Ends::Closed => 0..1,
    };
    starts.map(|start| extend(graph, query, &mut vec![start])).sum()
}

fn swept(graph: &Graph, query: &Query, threads: usize) -> Count {
    Sweep::new(graph, query).count(Resources { run: &Run::new(), threads }, None, drop).unwrap()
}

fn random_graph(rng: &mut Rng) -> Graph {
    let (vertices, pairs): (u32, Vec<_>) = match rng.u8(..4) {
        0 => {
            let vertices = rng.u32(1..9);
            (
                vertices,
                (0..rng.u32(..40)).map(|_| (rng.u32(..vertices), rng.u32(..vertices))).collect(),
            )
        }
        // Sparse, with corridors, trees and cut vertices.
        1 => {
            let vertices = rng.u32(2..24);
            let mut pairs: Vec<_> = (1..vertices).map(|b| (b - rng.u32(1..=b.min(3)), b)).collect();
            pairs.extend((0..rng.u32(..9)).map(|_| (rng.u32(..vertices), rng.u32(..vertices))));
            (vertices, pairs)
        }
        2 => {
            let vertices = rng.u32(3..16);
            let chords = (0..rng.u32(..9)).map(|_| (rng.u32(..vertices), rng.u32(..vertices)));
            (vertices, chords.chain((0..vertices).map(|a| (a, (a + 1) % vertices))).collect())
        }
        _ => {
            let (moves, columns) = [(ROOK, 6), (KING, 3), (KNIGHT, 5)][rng.usize(..3)];
            let (board, gaps) = (board(rng.u32(1..5), rng.u32(1..columns), moves), rng.u8(..40));
            (
                board.vertices() as u32,
                edges(&board).filter(|(a, b)| a < b && rng.u8(..) >= gaps).collect(),
            )
        }
    };
    graph(vertices, pairs)
}

fn random_query(graph: &Graph, rng: &mut Rng) -> Query {
    let vertices = graph.vertices() as u32;
    let ends = match rng.u8(..7) {
        0 => Ends::Closed,
        1 => Ends::From(rng.u32(..vertices)),
        2 | 3 => Ends::Anywhere { both_ways: rng.bool() },
        _ => {
            let goals = (0..[1, 1, 2, 3][rng.usize(..4)]).map(|_| rng.u32(..vertices)).collect();
            Ends::Between { start: rng.u32(..vertices), goals }
        }
    };
    let visit_all = ends == Ends::Closed || rng.u8(..3) == 0;
    let max_length = (rng.u8(..) < if visit_all { 30 } else { 128 }).then(|| rng.u32(..=vertices));
    Query { ends, visit_all, max_length }
}

#[test]
fn every_kind_of_query_agrees_with_a_walk() {
    let mut rng = Rng::with_seed(1);
    let mut with_routes = 0;
    for case in 0..6000 {
        let graph = random_graph(&mut rng);
        let query = random_query(&graph, &mut rng);
        let expected = walked(&graph, &query);
        assert_eq!(swept(&graph, &query, 1 + case % 2), expected, "{query:?} {graph:?}");
        with_routes += usize::from(expected > 1);
    }
    assert!(with_routes > 2000, "{with_routes}");
}

#[test]
fn known_counts() {
    let count = |graph: Graph, query: Query| swept(&graph, &query, 3).to_string();
    // OEIS A007764, A003763, A001230 and A165134.
    assert_eq!(count(board(11, 11, ROOK), between(0, 120)), "1568758030464750013214100");
    assert_eq!(count(board(10, 10, ROOK), tours(Ends::Closed)), "467260456608");
    assert_eq!(count(board(6, 6, KNIGHT), tours(Ends::Closed)), "9862");
    assert_eq!(count(board(5, 5, KNIGHT), tours(Ends::Anywhere { both_ways: true })), "1728");
}

#[test]
fn counts_and_weights_outgrow_their_words() {
    let power = |base: u64, exponent| (0..exponent).map(|_| base).product::<Count>();
    // Along a ladder, each column but the last takes its rung or not.
    assert_eq!(swept(&board(2, 700, ROOK), &between(0, 1399), 1), power(2, 699));
    // A ring of 80 diamonds is one block, and half way round there are more ways than a weight holds.
    let diamond =
        |at: u32| [1, 2].map(|side| [(3 * at, 3 * at + side), (3 * at + side, (3 * at + 3) % 240)]);
    let ring = graph(240, (0..80).flat_map(diamond).flatten());
    assert_eq!(swept(&ring, &between(0, 30), 1), power(2, 10) + power(2, 70));
}

#[test]
fn a_tight_bound_tames_a_wide_grid() {
    // The shortest routes across 31 x 31 are the binomial coefficient (60, 30).
    let query = Query { max_length: Some(61), ..between(0, 960) };
    assert_eq!(swept(&board(31, 31, ROOK), &query, 1), 118_264_581_564_861_424);
}

#[test]
fn names_do_not_change_the_plan() {
    let mut rng = Rng::with_seed(2);
    let maze = graph(144, edges(&board(12, 12, ROOK)).filter(|(a, b)| a < b && rng.u8(..) > 25));
    for original in [maze, board(9, 7, ROOK), board(5, 6, KNIGHT)] {
        let vertices = original.vertices() as u32;
        let plans = [(); 4].map(|()| {
            let mut names: Vec<_> = (0..vertices).collect();
            rng.shuffle(&mut names);
            let name = |vertex: u32| names[vertex as usize];
            let renamed = graph(vertices, edges(&original).map(|(a, b)| (name(a), name(b))));
            let prepared =
                PlannedSweep::new(&renamed, &between(name(0), name(vertices - 1)), &Run::new());
            prepared.unwrap().sweeper.plan.parts
        });
        assert!(!plans[0].is_empty() && plans.iter().all(|plan| *plan == plans[0]));
    }
}

#[test]
fn trees_need_no_wide_frontier() {
    let vertices = 4095;
    let tree = graph(vertices, (1..vertices).map(|child| ((child - 1) / 2, child)));
    let pairs = |max_length| Query {
        ends: Ends::Anywhere { both_ways: false },
        visit_all: false,
        max_length,
    };
    assert_eq!(swept(&tree, &pairs(None), 1), 4095 * 4094 / 2);
    // Only leaves on opposite sides of the root are 22 apart.
    assert_eq!(swept(&tree, &pairs(Some(21)), 1), 4095 * 4094 / 2 - 1024 * 1024);
}

#[test]
fn any_order_and_any_seats_give_the_same_count() {
    // A ring taken in a random order has dozens of ends at once, and its chords tangle them.
    let (mut rng, mut most_ends) = (Rng::with_seed(5), 0);
    for vertices in (20..76).step_by(4) {
        let mut names: Vec<u32> = (0..vertices).collect();
        rng.shuffle(&mut names);
        let ring = (0..vertices).map(|at| (at, (at + 1) % vertices));
        let chords = (0..6).flat_map(|at| [(at, at + 2), (at, at + 3)]);
        let graph = graph(
            vertices,
            ring.chain(chords).map(|(a, b)| (names[a as usize], names[b as usize])),
        );
        let edges = edges(&graph).filter(|(a, b)| a < b).map(|(a, b)| Edge {
            ends: [a, b],
            length: 0,
            ways: 1,
        });
        let multigraph = Multigraph { vertices, edges: edges.collect(), ..Multigraph::default() };
        rng.shuffle(&mut names);
        let run = Run::new();
        let plan = Plan::<Part>::new(1, &run).with(vec![Part { multigraph, seats: names }]);
        let mut prepared = PlannedSweep::of(Sweeper::new(plan), &run).unwrap();
        prepared.sweeper.sweep(2, &run, |_, _| Ok(true)).unwrap();
        assert_eq!(prepared.sweeper.found(), walked(&graph, &tours(Ends::Closed)));
        most_ends = most_ends.max(prepared.cost.width);
    }
    assert!(most_ends > 26, "{most_ends}");
}

#[test]
fn what_cannot_fit_stops_for_memory() {
    for (side, limit) in [(16, 1 << 20), (100, 1 << 30), (520, 1 << 30)] {
        let resources = Resources { run: &Run::new().memory(limit), threads: 2 };
        let (grid, query) = (board(side, side, ROOK), between(0, side * side - 1));
        let stopped = Sweep::new(&grid, &query).count(resources, None, drop).unwrap_err();
        assert!(matches!(stopped.reason, Reason::MemoryLimit), "{stopped}");
    }
}

#[test]
fn stops_and_resumptions_lose_nothing() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(3));
    let mut stops = 0;
    for case in 0..60 {
        let graph = if case % 4 == 0 { board(5, 5, ROOK) } else { random_graph(&mut rng) };
        let query = random_query(&graph, &mut rng);
        let (expected, path) = (swept(&graph, &query, 1), folder.path().join(case.to_string()));
        let mut nodes = 1;
        let count = loop {
            let checkpoint =
                Checkpoint::open(&path, Label::new("", "").method("sweep", 1)).unwrap();
            nodes += rng.u64(..=nodes);
            let resources =
                Resources { run: &Run::new().max_nodes(nodes), threads: rng.usize(1..4) };
            match Sweep::new(&graph, &query).count(resources, Some(&checkpoint), drop) {
                Ok(count) => break count,
                Err(stopped) => assert!(
                    matches!(stopped.reason, Reason::NodeLimit) && stopped.partial <= expected
                ),
            }
            stops += 1;
        };
        assert_eq!(count, expected, "{query:?} {graph:?}");
    }
    assert!(stops > 100, "{stops}");
}

#[test]
fn a_damaged_state_never_panics() {
    let run = Run::new();
    let free = Query { ends: Ends::From(5), visit_all: false, max_length: Some(9) };
    let (mut rng, mut refused) = (Rng::with_seed(4), 0);
    for query in [between(0, 15), free, tours(Ends::Closed)] {
        let mut sweeper = PlannedSweep::new(&board(4, 4, ROOK), &query, &run).unwrap().sweeper;
        sweeper
            .sweep(1, &run, |sweeper, _| Ok(sweeper.position.as_ref().unwrap().steps_done < 6))
            .unwrap();
        let mut whole = Vec::new();
        sweeper.write(&mut whole).unwrap();
        for _ in 0..2000 {
            let (mut bytes, at) = (whole.clone(), rng.usize(..whole.len()));
            match rng.u8(..8) {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.u8(..),
                _ => bytes[at] = rng.u8(..18),
            }
            let run = Run::new().memory(1 << 24);
            match Sweeper::read(&mut &bytes[..], &mut StopCheck::new(&run)) {
                Ok(sweeper) => drop(PlannedSweep::of(sweeper, &run).unwrap().sweeper.sweep(
                    1,
                    &run,
                    |_, _| Ok(true),
                )),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 2000, "{refused}");
}

#[test]
fn residues_agree_with_wide_counts() {
    let mut rng = Rng::with_seed(6);
    let ladder = (board(2, 200, ROOK), Query { max_length: Some(290), ..between(0, 399) });
    let random = (0..1500).map(|_| {
        let graph = random_graph(&mut rng);
        let query = random_query(&graph, &mut rng);
        (graph, query)
    });
    for (graph, query) in random.chain([ladder]) {
        let run = Run::new();
        let mut sweeper = PlannedSweep::new(&graph, &query, &run).unwrap().sweeper;
        sweeper.residues = sweeper.plan.parts.last().map(super::Residues::new);
        sweeper.sweep(2, &run, |_, _| Ok(true)).unwrap();
        assert_eq!(sweeper.found(), swept(&graph, &query, 1), "{query:?} {graph:?}");
    }
}
