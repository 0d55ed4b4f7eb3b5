use std::collections::{BTreeMap, BTreeSet};

use backtrail::Run;
use backtrail_formats::read::Size;
use fastrand::Rng;
use proptest::prelude::*;

use crate::model::fill::Fill;
use crate::model::{Comparison, Model};
use crate::paths::{self, NamedGraph};
use crate::subgraphs::{Kind, SubgraphOptions, subgraphs};
use crate::testing::{assert_classes, job, listed, seeded};
use crate::{Error, Goal, Instance, Job, Method, cover, queens, rooks};

/// The rotations and reflections of a rectangle, as the image of each square.
fn turns(rows: usize, columns: usize) -> Vec<Vec<usize>> {
    let turn = |bits: usize| {
        let image = |square: usize| {
            let (row, column) = (square / columns, square % columns);
            let (row, column) = if bits & 4 > 0 { (column, row) } else { (row, column) };
            [row, rows - 1 - row][bits & 1] * columns
                + [column, columns - 1 - column][bits >> 1 & 1]
        };
        (0..rows * columns).map(image).collect()
    };
    (0..if rows == columns { 8 } else { 4 }).map(turn).collect()
}

/// A grid with some symmetry, whose corners are `marks[0]`; and its symmetries.
fn grid(
    rng: &mut Rng,
    (rows, columns): (usize, usize),
    marks: &[char],
) -> (Vec<char>, String, Vec<Vec<usize>>) {
    let mut all = turns(rows, columns);
    let (kept, mut cells) = (rng.choice(&all).unwrap(), vec![marks[0]; rows * columns]);
    for _ in 0..rng.usize(..3) {
        let (mut square, mark) = (rng.usize(..cells.len()), *rng.choice(marks).unwrap());
        if all.iter().all(|turn| turn[0] != square) {
            (0..4).for_each(|_| (cells[square], square) = (mark, kept[square]));
        }
    }
    all.retain(|turn| (0..cells.len()).all(|at| cells[turn[at]] == cells[at]));
    let text = cells.chunks(columns).map(|row| String::from_iter(row) + "\n").collect();
    (cells, text, all)
}

fn distinct(instance: &Instance) -> String {
    let job = job(Method::Auto, 2);
    instance.distinct(&job).unwrap().count(&job).unwrap().to_string()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn rooks_fold(seed: u64, rows in 1..6usize, is_square: bool, k in 0..6usize) {
        let size = (rows, if is_square { rows } else { 4 });
        let (_, text, turns) = grid(&mut Rng::with_seed(seed), size, &['#', '.', '.']);
        assert_classes(&rooks::board(&text, k).unwrap(), |squares| {
            turns.iter().map(|turn| BTreeSet::from_iter(squares.iter().map(|&it| turn[it as usize]))).min()
        });
    }

    #[test]
    fn fills_fold(seed: u64, rows in 2..4usize, columns in 2..4usize, repeat: bool, rule in 0..4usize) {
        let (cells, text, mut turns) = grid(&mut Rng::with_seed(seed), (rows, columns), &['.', '#', '#', '2']);
        let squares: Vec<_> = (0..cells.len()).filter(|&it| cells[it] != '#').collect();
        let rules = ["a < b", "a * a + b != b * b + a", "abs(a - b) > 1", "a * (b + 1) % 3 != a % 3"];
        let touches = |a: usize, b: usize| b == a + columns || (b == a + 1 && !b.is_multiple_of(columns));
        let pairs = || squares.iter().flat_map(|&a| squares.iter().map(move |&b| (a, b))).filter(|it| touches(it.0, it.1));
        turns.retain(|turn| rule > 0 || pairs().all(|(a, b)| turn[a] < turn[b]));
        let fill = Fill::new().repeat(repeat).values(1..=if repeat { 4 } else { squares.len().max(2) as i64 });
        let instance = fill.rule(rules[rule]).unwrap().read(&text).unwrap();
        if instance.count(&job(Method::Auto, 1)).unwrap().to_f64() < 2000.0 {
            assert_classes(&instance, |values| {
                turns.iter().map(|turn| BTreeMap::from_iter(squares.iter().map(|&it| turn[it]).zip(values.to_vec()))).min()
            });
        }
    }

    #[test]
    fn subgraphs_fold(seed: u64, rows in 1..4usize, columns in 2..4usize, kind in 0..8usize, is_best: bool) {
        let (mut rng, size, mut turns) = (Rng::with_seed(seed), Size { rows, columns }, turns(rows, columns));
        let kind = [Kind::Cycles, Kind::Trees, Kind::Forests, Kind::Matchings, Kind::Connected, Kind::Links, Kind::Partitions, Kind::Any][kind];
        let (mut options, name) = (SubgraphOptions::default(), |it: usize| size.cell(it).to_string());
        let first = rng.usize(..rows * columns);
        let other = turns.iter().map(|turn| turn[first]).filter(|&it| it != first).nth(rng.usize(..3)).unwrap_or((first + 1) % (rows * columns));
        match kind {
            Kind::Partitions => options.parts = Some(rng.usize(1..4)),
            Kind::Links => options.pairs.push((name(first), name(other))),
            Kind::Connected | Kind::Trees => options.terminals = vec![name(first), name(other)],
            Kind::Any | Kind::Forests => options.edges = Some(2..=rng.usize(2..5)),
            _ => options.visit_all = rng.bool(),
        }
        if options.pairs.len() + options.terminals.len() > 0 {
            turns.retain(|turn| [[first, other], [other, first]].contains(&[turn[first], turn[other]]));
        }
        let graph = NamedGraph::grid(size).unwrap();
        let ends: Vec<_> = graph.edges().map(|it| [it.0, it.1]).collect();
        let mut instance = subgraphs(kind, graph, &options).unwrap();
        let image = |turn: &[usize], edge: i64| BTreeSet::from(ends[edge as usize].map(|end| turn[end]));
        if rng.bool() {
            let edge = rng.usize(..ends.len());
            let decision = instance.decisions().nth(edge).unwrap();
            instance = instance.restricted(decision, rng.bool());
            turns.retain(|turn| image(turn, edge as i64) == ends[edge].into());
        }
        if is_best {
            instance = instance.best(Goal::Longest, &job(Method::Auto, 1)).unwrap();
        }
        assert_classes(&instance, |edges| {
            turns.iter().map(|turn| BTreeSet::from_iter(edges.iter().map(|&it| image(turn, it)))).min()
        });
    }

    /// Beads on a ring, of which neighbours differ, with the colours permuted or not.
    #[test]
    fn declared_symmetries_of_models_fold(beads in 3..7usize, colours in 2..4i64, declared in 1..8u8, hides: bool, is_best: bool) {
        let (mut model, job) = (Model::new(), job(Method::Auto, 1));
        let all: Vec<_> = (0..beads).map(|_| model.int(0..=colours - 1)).collect();
        let alike: Vec<_> = (0..beads).map(|at| model.compare(all[at], Comparison::Equal, all[(at + 1) % beads])).collect();
        let (total, most) = (model.sum(&alike), if hides { model.int(0..=2) } else { model.constant(2) });
        let fits = model.compare(total, Comparison::AtMost, most);
        model.require(fits);
        model.outputs(&all);
        model.minimize(total);
        let maps: [&dyn Fn(usize, i64) -> (usize, i64); 3] = [
            &|at, colour| ((at + 1) % beads, colour),
            &|at, colour| (beads - 1 - at, colour),
            &|at, colour| (at, (colour + 1) % colours),
        ];
        let maps: Vec<_> = (0..3).filter(|at| declared >> at & 1 == 1).map(|at| maps[at]).collect();
        let mut instance = maps.iter().fold(model.build().unwrap(), |it, map| it.with_symmetry(map, &job).unwrap());
        if is_best {
            instance = instance.best(Goal::Best, &job).unwrap();
        }
        assert_classes(&instance, |solution| {
            let mut class = BTreeSet::from([BTreeMap::from_iter(solution.iter().copied().enumerate())]);
            for _ in 0..12 {
                let images = class.iter().flat_map(|own| maps.iter().map(|map| own.iter().map(|(&at, &it)| map(at, it)).collect()));
                class.extend(Vec::from_iter(images));
            }
            class.pop_first()
        });
    }

    /// Random options and their images under a shift of the items.
    #[test]
    fn declared_symmetries_of_covers_fold(seed: u64, order in 2..5usize) {
        let (mut rng, mut builder) = (Rng::with_seed(seed), cover::Builder::new());
        builder.primary("hub").unwrap().primary_within("many", 0..=rng.u32(1..5)).unwrap();
        for at in 0..order {
            builder.primary(&format!("a{at}")).unwrap().primary_within(&format!("b{at}"), 0..=2).unwrap();
            builder.secondary(&format!("c{at}")).unwrap();
        }
        for kind in 0..rng.usize(3..7) {
            let (b, c, colour, own) = (rng.usize(..order), rng.usize(..order), rng.usize(..3), rng.u8(..16));
            for at in 0..order {
                let words = [format!("b{}", (at + b) % order), format!("c{}{}", (at + c) % order, ["", ":x", ":y"][colour]), "many".into()];
                let words = words.into_iter().enumerate().filter(|it| own >> it.0 & 1 == 1).map(|it| it.1);
                builder.option(words.chain([format!("a{at}")]).chain((kind == 0).then(|| "hub".into()))).unwrap();
            }
        }
        let shift = |option: usize, by: usize| option / order * order + (option + by) % order;
        let instance = builder.build().with_symmetry(|it, value| (shift(it, 1), value), &job(Method::Auto, 1)).unwrap();
        assert_classes(&instance, |options| (0..order).map(|by| BTreeSet::from_iter(options.iter().map(|&it| shift(it as usize, by)))).min());
    }
}

#[test]
fn tours_fold() {
    for (rows, columns, from, closed) in [
        (3, 4, None, false),
        (5, 5, Some("2,2"), false),
        (5, 5, Some("0,0"), false),
        (5, 6, Some("1,1"), true),
        (3, 10, None, true),
        (1, 1, None, false),
    ] {
        let from = from.map(|cell: &str| cell.parse().unwrap());
        let instance = paths::knight(Size { rows, columns }, from, closed).unwrap();
        let kept = |turn: &Vec<usize>, start: i64| {
            closed || from.is_none() || turn[start as usize] == start as usize
        };
        assert_classes(&instance, |tour| {
            let moves = |turn: &Vec<usize>| {
                let at = |step: usize| turn[tour[step % tour.len()] as usize];
                let both = (0..tour.len() - usize::from(!closed))
                    .map(|it| [(at(it), at(it + 1)), (at(it + 1), at(it))]);
                BTreeSet::from_iter(
                    both.flat_map(|it| it.into_iter().take(1 + usize::from(closed))),
                )
            };
            turns(rows, columns).iter().filter(|turn| kept(turn, tour[0])).map(moves).min()
        });
    }
}

#[test]
fn known_numbers_of_classes() {
    let full = |n: usize| rooks::board(&("#".repeat(n) + "\n").repeat(n), n).unwrap();
    // OEIS A000903.
    assert_eq!([distinct(&full(8)), distinct(&full(12))], ["5282", "59916028"]);
    let options = SubgraphOptions { visit_all: true, ..SubgraphOptions::default() };
    let cycles =
        subgraphs(Kind::Cycles, NamedGraph::grid("8x8".parse().unwrap()).unwrap(), &options)
            .unwrap();
    // OEIS A209077.
    assert_eq!(distinct(&cycles), "580717");
    let eight = queens::Queens::new(8).build().unwrap();
    assert_eq!(distinct(&eight), "12");
    assert_eq!(distinct(&eight.restricted(eight.decision("0,0").unwrap(), true)), "2");
}

#[test]
fn what_is_no_symmetry_is_refused() {
    let job = job(Method::Auto, 1);
    let refusal = |instance: &Instance, map: &dyn Fn(usize, i64) -> (usize, i64)| {
        instance.with_symmetry(map, &job).unwrap_err().to_string()
    };
    for hides in [false, true] {
        let mut model = Model::new();
        let [a, b] = [(); 2].map(|()| model.int(0..=3));
        let bound = if hides { model.int(0..=3) } else { model.constant(3) };
        let sum = model.linear(&[(1, a), (2, b)], 0);
        let fits = model.compare(sum, Comparison::AtMost, bound);
        model.outputs(&[a, b]);
        let mut scored = model.clone();
        scored.minimize(a);
        assert!(
            refusal(&scored.build().unwrap(), &|at, it| (1 - at, it))
                .contains("the same objective")
        );
        model.require(fits);
        let instance = model.build().unwrap();
        assert!(refusal(&instance, &|at, it| (1 - at, it)).contains("no symmetry"));
        assert!(
            refusal(&instance, &|at, it| (if it == 0 { 1 - at } else { at }, it))
                .contains("no symmetry")
        );
        assert!(
            refusal(&instance, &|at, it| (at, it + 1)).contains("maps \"x0=3\" to no decision")
        );
        assert!(refusal(&instance, &|at, _| (at, 0)).contains("both"));
        assert!(instance.distinct(&job).is_err());
    }
    let cover = cover::read("a b\na\nb\na b").unwrap();
    assert!(refusal(&cover, &|at, it| (2 - at, it)).contains("options of item"));
}

#[test]
fn a_declared_symmetry_may_exchange_variables_and_values() {
    let (mut model, job) = (Model::new(), job(Method::Auto, 1));
    let queens: Vec<_> = (0..6).map(|_| model.int(0..=5)).collect();
    for slope in [0, 1, -1] {
        let lines: Vec<_> =
            (0..).zip(&queens).map(|(row, &it)| model.linear(&[(1, it)], slope * row)).collect();
        let apart = model.all_different(&lines);
        model.require(apart);
    }
    let turned = model
        .build()
        .unwrap()
        .with_symmetry(|row, column| (column as usize, 5 - row as i64), &job)
        .unwrap();
    assert_eq!(distinct(&turned), "2");
    assert_eq!(
        distinct(&turned.with_symmetry(|row, column| (row, 5 - column), &job).unwrap()),
        "1"
    );
}

#[test]
fn classes_are_sampled_evenly_whatever_their_size() {
    let job = job(Method::Auto, 1);
    let classes = rooks::board("###\n###\n###", 1).unwrap().distinct(&job).unwrap();
    let samples = classes.sample(3000, 7, &job).unwrap();
    for own in listed(&classes, &job) {
        assert!((900..1100).contains(&samples.iter().filter(|it| **it == own).count()));
    }
}

#[test]
fn a_count_by_orbits_resumes() {
    let (board, pieces) = ("4x15".parse().unwrap(), "pentominoes".parse().unwrap());
    let packing = crate::pack::pack(&board, &pieces, &Default::default()).unwrap();
    let fill = Fill::new().rule("abs(a - b) > 1").unwrap().read("...\n...\n...").unwrap();
    for instance in [packing, fill] {
        let (folder, auto) = (tempfile::tempdir().unwrap(), job(Method::Auto, 1));
        let classes = instance.distinct(&auto).unwrap();
        let expected = listed(&classes, &auto).len() as u64;
        let sitting = |nodes: u64| {
            let mut job = Job::new(&Run::new().max_nodes(nodes));
            job.checkpoint = Some(folder.path().join("count"));
            match classes.count(&job) {
                Err(Error::Stopped(stopped)) if stopped.partial.to_f64() <= expected as f64 => None,
                other => Some(other.unwrap()),
            }
        };
        let (sittings, count) = (1..).find_map(|at| Some((at, sitting(200 * at * at)?))).unwrap();
        assert!(sittings > 2 && count == expected, "{count} after {sittings}");
    }
}
