//! What traces show as still possible, against the marks of each step; and generate and test.

use std::collections::{BTreeMap, BTreeSet};

use backtrail::Run;
use backtrail_problems::model::equation::Equation;
use backtrail_problems::model::fill::Fill;
use backtrail_problems::model::sudoku;
use backtrail_problems::pack::{PackOptions, pack};
use backtrail_problems::queens::Queens;
use backtrail_problems::{Cell, Instance, arrange, rooks};
use backtrail_view::{Deduction, Event, Mark, Prospect, Tone, Tracer};

/// What the viewer shows at one step.
#[derive(Clone, Debug, Default)]
struct View {
    values: BTreeMap<usize, String>,
    attacked: BTreeSet<usize>,
    names: BTreeMap<usize, Vec<String>>,
    candidates: BTreeMap<usize, Vec<String>>,
    items: Vec<(String, u32)>,
}

impl View {
    fn mark(&mut self, changes: impl IntoIterator<Item = (usize, Mark)>) {
        let is_value = |mark: &Mark| matches!(mark.tone, Tone::Chosen | Tone::Given);
        let values = changes.into_iter().filter(|change| is_value(&change.1));
        self.values.extend(values.map(|(place, mark)| (place, mark.text)));
    }

    fn note(&mut self, prospects: Option<Vec<Prospect>>) {
        for prospect in prospects.into_iter().flatten() {
            match prospect {
                Prospect::Attacked(place) => drop(self.attacked.insert(place)),
                Prospect::Values { place, names } => drop(self.names.insert(place, names)),
                Prospect::Candidates { place, left } => {
                    let names = (0..).zip(&self.names[&place]).filter(|it| left >> it.0 & 1 == 1);
                    self.candidates.insert(place, names.map(|it| it.1.clone()).collect());
                }
                Prospect::Item { name, .. } => self.items.push((name, 0)),
                Prospect::Copies { item, left } => self.items[item].1 = left,
                other => panic!("{other:?}"),
            }
        }
    }
}

/// The start, an accepted move, a deduction with the view that it starts from, or a refusal.
struct Step {
    view: View,
    deduction: Option<(Deduction, View)>,
    refusal: Option<String>,
    /// Whether it belongs to a refused move.
    is_supposed: bool,
}

fn events(instance: &Instance, prune: bool, most: usize) -> Vec<Event> {
    let (mut events, run) = (Vec::new(), Run::new().max_nodes(400));
    let mut keep = |event| events.push(event);
    let traced =
        instance.trace(prune, &mut Tracer::new(&run, &mut keep).deductions(true).prospects(most));
    assert!(traced.is_ok() || run.check().is_err());
    events
}

fn steps(instance: &Instance, prune: bool) -> Vec<Step> {
    let (mut steps, mut stack, mut view) = (Vec::new(), Vec::new(), View::default());
    let (mut deductions, mut refusal) = (Vec::new(), None);
    for event in events(instance, prune, usize::MAX) {
        match event {
            Event::Start(scene) => view.mark(scene.marks().iter().cloned().enumerate()),
            Event::Accept { changes, .. } => {
                stack.push(view.clone());
                view.mark(changes);
            }
            Event::Reject { reason, chain, .. } => (deductions, refusal) = (chain, Some(reason)),
            Event::Deduce { deduction, .. } => deductions.push(deduction),
            Event::Undo { .. } => view = stack.pop().unwrap(),
            Event::Prospects(lists) => {
                let (mut lists, mut now) = (lists.into_iter(), view.clone());
                let is_supposed = refusal.is_some();
                let step = |view: &View, deduction, refusal| Step {
                    view: view.clone(),
                    deduction,
                    refusal,
                    is_supposed,
                };
                now.note(lists.next());
                steps.extend((!is_supposed).then(|| step(&now, None, None)));
                for deduction in deductions.drain(..) {
                    let before = now.clone();
                    now.mark(deduction.changes.clone());
                    now.note(lists.next());
                    steps.push(step(&now, Some((deduction, before)), None));
                }
                match refusal.take() {
                    Some(reason) => steps.push(step(&now, None, Some(reason))),
                    None => view = now,
                }
            }
            _ => {}
        }
    }
    steps
}

#[test]
fn a_square_is_attacked_if_a_piece_on_the_board_sees_it() {
    let given = Queens::new(6).given(Cell { row: 3, column: 0 }).build().unwrap();
    let rooks = rooks::board(&"#####.\n".repeat(6), 3).unwrap();
    for (instance, are_queens) in [(given, true), (rooks, false)] {
        for Step { view, .. } in [true, false].into_iter().flat_map(|it| steps(&instance, it)) {
            let sees = |a: usize, b: usize| match ((a / 6).abs_diff(b / 6), (a % 6).abs_diff(b % 6))
            {
                (0, 0) => false,
                (rows, columns) => rows == 0 || columns == 0 || (are_queens && rows == columns),
            };
            let usable = (0..36).filter(|square| are_queens || square % 6 < 5);
            let seen = usable.filter(|&square| view.values.keys().any(|&it| sees(it, square)));
            assert_eq!(view.attacked, seen.collect());
        }
    }
}

#[test]
fn the_candidates_of_a_sudoku_are_the_pencil_marks_of_its_board() {
    let puzzle =
        "800000000003600000070090200050007000000045700000100030001000068008500010090000400";
    let instance = &sudoku::read(puzzle, None).unwrap().instances[0];
    let sees = |a: usize, b: usize| {
        a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3)
    };
    for prune in [true, false] {
        let steps = steps(instance, prune).into_iter().filter(|step| step.refusal.is_none());
        for Step { view, .. } in steps {
            for cell in (0..81).filter(|cell| !view.values.contains_key(cell)) {
                let is_free = |digit: &String| {
                    !view.values.iter().any(|it| sees(*it.0, cell) && it.1 == digit)
                };
                let free: Vec<_> = (1..=9).map(|it| it.to_string()).filter(is_free).collect();
                assert_eq!(view.candidates[&cell], free, "cell {cell} of {:?}", view.values);
            }
        }
    }
}

#[test]
fn the_reasons_of_an_equation_cite_what_its_table_shows() {
    for text in ["SEND + MORE = MONEY", "TO + GO = OUT", "AB * C = DE", "CROSS + ROADS = DANGER"] {
        let mut letters: Vec<_> = text.chars().filter(char::is_ascii_uppercase).collect();
        let mut seen = BTreeSet::new();
        letters.retain(|&letter| seen.insert(letter));
        let place = |text: &str| letters.iter().position(|&it| text.starts_with(it)).unwrap();
        for step in steps(&Equation::new([text]).build().unwrap(), true) {
            if let Some((_, letter)) =
                step.refusal.as_deref().and_then(|it| it.split_once("no value for "))
            {
                assert!(!step.view.values.contains_key(&place(letter)), "{:?}", step.refusal);
            }
            let Some((deduction, before)) = step.deduction else { continue };
            // A value that is the last one left cites the range that it was left of.
            let is_last = deduction.reason.starts_with("the only value");
            for fact in deduction.given.iter().filter(|it| !is_last || it.contains('=')) {
                let digits: Vec<u32> = fact.chars().filter_map(|it| it.to_digit(10)).collect();
                let cited: Vec<_> = match fact.contains("..") {
                    true => (digits[0]..=digits[1]).map(|it| it.to_string()).collect(),
                    false => digits.iter().map(u32::to_string).collect(),
                };
                let shown = match step.view.values.get(&place(fact)) {
                    Some(value) if place(fact) != place(&deduction.name) => vec![value.clone()],
                    _ => before.candidates[&place(fact)].clone(),
                };
                assert_eq!(cited, shown, "{text}: {deduction:?}");
            }
        }
    }
}

#[test]
fn a_cell_that_is_left_no_value_shows_none() {
    let apart = Fill::new().values(0..=9).neighbours(8).unwrap().rule("abs(a - b) != 1").unwrap();
    let mut emptied = 0;
    for step in steps(&apart.read("#...\n....\n...#").unwrap(), true) {
        let reason = step.refusal.unwrap_or_default();
        let Some((_, cell)) = reason.split_once("no value for cell ") else { continue };
        let Cell { row, column } = cell.parse().unwrap();
        assert!(step.is_supposed && !step.view.values.contains_key(&(4 * row + column)));
        assert!(step.view.candidates[&(4 * row + column)].is_empty(), "{reason}: {:?}", step.view);
        emptied += 1;
    }
    assert!(emptied > 10);
}

#[test]
fn items_and_pieces_are_left_until_they_are_used() {
    let items = || arrange::Items::named("abbc".chars()).unwrap();
    let (board, pieces) = ("3x20".parse().unwrap(), "pentominoes".parse().unwrap());
    let packing = pack(&board, &pieces, &PackOptions::default()).unwrap();
    for (instance, size, kinds) in [(arrange::permutations(items(), None), 1, 3), (packing, 5, 12)]
    {
        for Step { view, .. } in [true, false].into_iter().flat_map(|it| steps(&instance, it)) {
            assert_eq!(view.items.len(), kinds);
            for (name, left) in &view.items {
                let used = view.values.values().filter(|&it| it == name).count() / size;
                assert_eq!(*left as usize, (1 + usize::from(name == "b")).saturating_sub(used));
            }
        }
    }
    let after_b = steps(&arrange::combinations(items(), 2), true)
        .into_iter()
        .find(|step| step.view.values.values().eq(["b"]));
    assert_eq!(Vec::from_iter(after_b.unwrap().view.items.iter().map(|it| it.1)), [0, 1, 1]);
}

#[test]
fn prospects_end_when_they_are_as_many_as_were_asked_for() {
    let prospects = |most| {
        let events = events(&Queens::new(8).build().unwrap(), true, most).into_iter();
        let lists = events
            .filter_map(|it| if let Event::Prospects(lists) = it { Some(lists) } else { None });
        lists.flatten().flatten().count()
    };
    assert_eq!(prospects(0), 0);
    assert!((100..130).contains(&prospects(100)));
}

#[test]
fn without_pruning_only_a_whole_candidate_is_refused() {
    let queens = Queens::new(4).build().unwrap();
    let anagrams = arrange::permutations(arrange::Items::named("abbc".chars()).unwrap(), None);
    for (instance, candidates, solutions, reason) in [
        (&queens, 256, 2, "the queens at 0,0 and 1,0 share a column"),
        (&anagrams, 81, 12, "a is used 4 times, but has only 1 copy"),
    ] {
        let refusals =
            steps(instance, false).into_iter().filter_map(|it| Some((it.refusal?, it.view)));
        let refusals: Vec<_> = refusals.collect();
        assert_eq!((refusals.len(), &refusals[0].0[..]), (candidates - solutions, reason));
        assert!(refusals.iter().all(|(_, view)| view.values.len() == 3));
    }
    let mut placed = Vec::new();
    for event in events(&queens, false, 0) {
        match event {
            Event::Accept { targets, .. } => placed.push(targets[0]),
            Event::Undo { .. } => drop(placed.pop()),
            Event::Reject { reason, targets, .. } => {
                let cells: Vec<Cell> = reason.split(' ').filter_map(|it| it.parse().ok()).collect();
                let [a, b] = cells[..] else { panic!("{reason}") };
                let places = [a, b].map(|cell| 4 * cell.row + cell.column);
                assert!(places.iter().all(|it| placed.contains(it) || targets.contains(it)));
                let apart = if reason.ends_with("column") { 0 } else { b.row - a.row };
                assert_eq!(a.column.abs_diff(b.column), apart, "{reason}");
            }
            _ => {}
        }
    }
}
