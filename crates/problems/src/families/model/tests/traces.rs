//! Deductions and the textbook search, against brute force.

use std::collections::{BTreeMap, BTreeSet};

use backtrail::Run;
use backtrail_view::{Deduction, Event, Prospect, Tone, Tracer};
use fastrand::Rng;
use proptest::prelude::*;

use super::random::{Case, scattered};
use super::term::{Kind, Source, Term};
use crate::families::model::sudoku;
use crate::testing::{job, seeded};
use crate::{Goal, Instance, Method};

fn events(instance: &Instance, prune: bool) -> Vec<Event> {
    let mut events = Vec::new();
    let mut keep = |event| events.push(event);
    instance
        .trace(
            prune,
            &mut Tracer::new(&Run::new(), &mut keep).deductions(true).prospects(usize::MAX),
        )
        .unwrap();
    events
}

/// Whether a solution has `x1 = 3`, `x1=3`, `x1 in 2..4` or `x1 in {2 4}`.
fn holds(fact: &str, solution: &[i64]) -> bool {
    let (name, values) = fact.split_once('=').or(fact.split_once(" in ")).unwrap();
    let value = solution[name.trim()[1..].parse::<usize>().unwrap()];
    match values.split_once("..") {
        Some((low, high)) => (low.parse().unwrap()..=high.parse().unwrap()).contains(&value),
        None => values.split([' ', '{', '}']).any(|it| it.parse() == Ok(value)),
    }
}

/// Checks each deduction, and returns the solutions that the scene shows.
fn replayed(events: Vec<Event>, solutions: &BTreeSet<Vec<i64>>, is_whole: bool) -> Vec<Vec<i64>> {
    let (mut marks, mut moves, mut found) = (Vec::new(), Vec::<String>::new(), Vec::new());
    for event in events {
        let mut now: Vec<_> = marks.last().cloned().unwrap_or_default();
        let mut deduce = |Deduction { name, given, changes, .. }: Deduction, moves: &[String]| {
            for solution in solutions {
                let is_shown = |(mark, value): (&backtrail_view::Mark, &i64)| {
                    mark.tone != Tone::Chosen || mark.text == value.to_string()
                };
                let has_facts = is_whole
                    && given.iter().all(|it| holds(it, solution))
                    && now.iter().zip(solution).all(is_shown);
                let has_moves = moves.iter().all(|it| holds(it, solution));
                assert!(
                    holds(&name, solution) || !(has_facts || has_moves),
                    "{name} by {given:?}: {solution:?}"
                );
            }
            changes.into_iter().for_each(|(place, mark)| now[place] = mark);
        };
        match event {
            Event::Start(scene) => marks.push(scene.marks().to_vec()),
            Event::Accept { name, changes, .. } => {
                changes.into_iter().for_each(|(place, mark)| now[place] = mark);
                marks.push(now);
                moves.push(name);
            }
            Event::Deduce { deduction, .. } => {
                deduce(deduction, &moves);
                *marks.last_mut().unwrap() = now;
            }
            Event::Reject { name, reason, .. } => {
                assert!(!is_whole || !reason.contains("other variables"), "{name}: {reason}");
                assert!(
                    !solutions.iter().any(|it| moves.iter().chain([&name]).all(|m| holds(m, it)))
                );
            }
            Event::Undo { .. } => drop((marks.pop(), moves.pop())),
            Event::Solution { .. } => {
                found.push(now.iter().map(|it| it.text.parse().unwrap()).collect())
            }
            Event::Refute(_) => assert!(solutions.is_empty()),
            _ => {}
        }
    }
    found.sort();
    found
}

/// Checks that no value of a solution below a move is struck out there.
fn assert_candidates(events: &[Event], solutions: &BTreeSet<Vec<i64>>) {
    let (mut moves, mut values, mut is_refused) = (Vec::new(), BTreeMap::new(), false);
    for event in events {
        match event {
            Event::Accept { name, .. } => moves.push(name),
            Event::Undo { .. } => drop(moves.pop()),
            Event::Prospects(lists) if !is_refused => {
                let mut below = solutions.iter().filter(|it| moves.iter().all(|m| holds(m, it)));
                assert!(below.all(|solution| lists.iter().flatten().all(|it| match it {
                    Prospect::Values { place, names } => {
                        values.insert(place, names);
                        true
                    }
                    Prospect::Candidates { place, left } =>
                        (0..).zip(values[place]).any(|(bit, name)| left >> bit & 1 == 1
                            && *name == solution[*place].to_string()),
                    Prospect::Range { place, text } =>
                        holds(&format!("x{place} in {text}"), solution),
                    _ => false,
                })));
            }
            _ => {}
        }
        is_refused = matches!(event, Event::Reject { .. });
    }
}

fn check(case: &Case) {
    let Some(model) = case.model() else { return };
    let (instance, mut all) = (model.build().unwrap(), case.brute_force());
    let instance = match case.objective {
        Some(_) => instance.best(Goal::Best, &job(Method::Auto, 1)).unwrap(),
        None => instance,
    };
    all.retain(|found| instance.optimum().is_none_or(|(_, best)| found.1 == best.into()));
    let solutions: BTreeSet<_> = all.into_iter().map(|found| found.0).collect();
    let is_whole = case.outputs.len() == case.domains.len() && case.objective.is_none();
    for prune in [true, false] {
        assert_candidates(&events(&instance, prune), &solutions);
        let found = replayed(events(&instance, prune), &solutions, is_whole);
        assert_eq!(found, Vec::from_iter(solutions.clone()), "{prune} {case:?}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn deductions_follow_from_their_facts_and_fill_the_scene(seed: u64, variables in 1..6usize) {
        let rng = &mut Rng::with_seed(seed);
        let mut case = scattered(rng, variables, 4);
        if seed % 4 == 0 {
            case.objective = Some((Source { rng, variables: 0..variables }.number(1), true));
        }
        check(&case);
    }

    #[test]
    fn sums_over_permutations_are_explained(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let mut case = Case::over(rng, 5, 1);
        case.domains.fill_with(|| (0..5).filter(|_| rng.u8(..6) > 0).collect());
        let all: Vec<_> = (0..5).map(|at| Term(Kind::Variable(at), vec![])).collect();
        let sum = Term(Kind::Linear((0..5).map(|_| rng.i64(-3..=3)).collect(), 0), all.clone());
        let mut source = Source { rng, variables: 0..5 };
        case.constraints = vec![Term(Kind::AllDifferent, all), Term(source.comparison(), vec![sum, source.number(0)])];
        check(&case);
    }
}

fn sees(a: usize, b: usize) -> bool {
    a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3)
}

/// Checks a step against the marked cells alone, as a reader would, and makes it.
fn apply(board: &mut [u8], Deduction { name, reason, causes, changes, .. }: Deduction) {
    let (cell, mark) = changes.last().unwrap().clone();
    changes
        .iter()
        .rev()
        .skip(1)
        .for_each(|(place, mark)| board[*place] = mark.text.parse().unwrap());
    let value: u8 = mark.text.parse().unwrap();
    let is_barred = |cell, value| causes.iter().any(|&it| sees(it, cell) && board[it] == value);
    assert_eq!(board[cell], 0, "{name}");
    if reason.starts_with("the only value left") {
        assert!((1..=9).all(|it| it == value || is_barred(cell, it)), "{name}: {reason}");
    } else {
        let unit = |it: usize| match reason
            .strip_prefix(&format!("the only place left for {value} in "))
            .unwrap()
        {
            row if row.starts_with("row") => it / 9,
            column if column.starts_with("column") => it % 9,
            _ => it / 27 * 3 + it % 9 / 3,
        };
        let mut others = (0..81).filter(|&it| it != cell && unit(it) == unit(cell));
        assert!(others.all(|it| board[it] > 0 || is_barred(it, value)), "{name}: {reason}");
    }
    board[cell] = value;
}

#[test]
fn each_step_of_a_hard_sudoku_can_be_checked_on_the_board() {
    let puzzle =
        "800000000003600000070090200050007000000045700000100030001000068008500010090000400";
    let mut boards = vec![Vec::from_iter(puzzle.bytes().map(|digit| digit - b'0'))];
    let mut chains = 0;
    for event in events(&sudoku::read(puzzle, None).unwrap().instances[0], true) {
        let mut board = boards.last().unwrap().clone();
        match event {
            Event::Accept { changes, .. } => {
                assert_eq!(changes.len(), 1);
                board[changes[0].0] = changes[0].1.text.parse().unwrap();
                boards.push(board);
            }
            Event::Deduce { deduction, .. } => apply(boards.last_mut().unwrap(), deduction),
            Event::Reject { name, reason, chain, targets, .. } => {
                board[targets[0]] = name[name.len() - 1..].parse().unwrap();
                chains += usize::from(!chain.is_empty());
                chain.into_iter().for_each(|link| apply(&mut board, link));
                // The board with the chain on it shows the reason.
                let has_room = |cell: usize, value| {
                    board[cell] == 0 && (0..81).all(|it| !sees(it, cell) || board[it] != value)
                };
                if let Some((_, cell)) = reason.split_once("no value for cell ") {
                    let cell =
                        cell.split(',').fold(0, |all, it| 9 * all + it.parse::<usize>().unwrap());
                    let is_stuck = board[cell] == 0 && !(1..=9).any(|it| has_room(cell, it));
                    assert!(is_stuck, "{name}: {reason}");
                } else if reason.contains("does not allow") {
                    let clashes = |a: usize| {
                        board[a] > 0 && (0..a).any(|b| sees(a, b) && board[a] == board[b])
                    };
                    assert!((0..81).any(clashes), "{name}: {reason}");
                } else {
                    assert!(
                        reason.starts_with(char::is_numeric) && reason.contains("no place left"),
                        "{reason}"
                    );
                }
            }
            Event::Undo { .. } => drop(boards.pop()),
            Event::Solution { .. } => assert!(!board.contains(&0)),
            _ => {}
        }
    }
    assert!(chains > 50);
}
