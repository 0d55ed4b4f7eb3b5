//! Global constraints against their plain definitions, and against counts that are known.

use backtrail::Run;
use backtrail_cp::propagation::halls::HallSets;
use backtrail_cp::search::branching::Branch;
use fastrand::Rng;
use proptest::prelude::*;

use super::random::Case;
use super::rule::{RULES, Rule};
use super::term::{Kind, Source, Term};
use crate::families::model::{Automaton, Comparison, Expr, Values};
use crate::model::Model;
use crate::testing::{job, seeded};
use crate::{Job, Method};

fn variable(at: usize) -> Term {
    Term(Kind::Variable(at), vec![])
}

fn constant(value: i64) -> Term {
    Term(Kind::Linear(vec![], value), vec![])
}

/// A rule with a variable for each argument, whose domains lie around a solution if one is found and
/// give about `points` assignments.
fn planted(rng: &mut Rng, kind: usize, size: usize, points: usize) -> Case {
    let (rule, arity) = Rule::random(rng, kind, size);
    let values = match rule {
        _ if rule.is_on_a_graph() => 0..2,
        Rule::Circuit | Rule::Subcircuit | Rule::ExceptZero => 0..arity as i64,
        Rule::Inverse => 0..arity as i64 / 2,
        Rule::Disjunctive(_) => 0..arity as i64,
        _ => 0..4,
    };
    let draw = |rng: &mut Rng, at: usize| match rule {
        Rule::Disjunctive(_) if at >= arity / 2 => rng.i64(0..3),
        _ => rng.i64(values.clone()),
    };
    let mut domains = vec![Vec::new(); arity];
    let size = |domains: &[Vec<i64>]| domains.iter().map(|it| it.len().max(1)).product::<usize>();
    for attempt in 0..2000 {
        let mut point: Vec<_> = (0..arity).map(|at| draw(rng, at)).collect();
        if matches!(rule, Rule::Circuit | Rule::Subcircuit | Rule::ExceptZero | Rule::Inverse) {
            point = values.clone().collect();
            rng.shuffle(&mut point);
        }
        if point.len() < arity {
            let place = |value| point.iter().position(|&own| own == value).unwrap() as i64;
            point.extend(values.clone().map(place).collect::<Vec<_>>());
        }
        let is_needed = attempt == 1999 && size(&domains) == 1;
        if is_needed || rule.holds(&point.iter().map(|&value| value.into()).collect::<Vec<_>>()) {
            for (at, value) in point.into_iter().enumerate() {
                if domains[at].is_empty()
                    || !domains[at].contains(&value) && size(&domains) < points
                {
                    domains[at].push(value);
                }
            }
        }
        if size(&domains) >= points {
            break;
        }
    }
    // One value far away makes a variable wide, with a mask or without.
    for _ in 0..if rule.is_on_a_graph() || arity == 0 { 0 } else { rng.usize(..3) } {
        domains[rng.usize(..arity)].push(rng.choice([-100, 100, -9000, 9000]).unwrap());
    }
    let mut case = Case::over(rng, arity, 1);
    case.domains = domains;
    case.constraints.push(Term(Kind::Global(rule), (0..arity).map(variable).collect()));
    case
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Required, denied and reified; with holes, negative values, repeated variables and no arguments.
    #[test]
    fn each_global_matches_its_definition(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        for kind in 0..RULES {
            let (size, mut case) = (rng.usize(..7), Case::over(rng, 4, 5));
            let (rule, arity) = Rule::random(rng, kind, size);
            let mut source = Source { rng, variables: 0..4 };
            let argument = |_| if rule.is_on_a_graph() { source.condition(0) } else { source.number(0) };
            let term = Term(Kind::Global(rule.clone()), (0..arity).map(argument).collect());
            let reified = Term(Kind::Compare(Comparison::Equal), vec![term.clone(), source.variable()]);
            for constraint in [Term(Kind::Not, vec![term.clone()]), term, reified] {
                case.constraints = vec![constraint];
                case.check(false);
            }
        }
    }

    /// Long enough for states to come again, in any order of the variables.
    #[test]
    fn counts_through_each_global_match_brute_force(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        for kind in 0..RULES {
            let size = if (5..8).contains(&kind) { rng.usize(8..15) } else { rng.usize(5..10) };
            let mut case = planted(rng, kind, size, 1500);
            let (variables, Term(_, arguments)) = (case.domains.len(), &mut case.constraints[0]);
            if rng.u8(..4) == 0 {
                let (own, other) = (rng.usize(..variables), rng.usize(..variables));
                arguments[own] = variable(other);
            }
            if rng.bool() {
                rng.shuffle(&mut case.outputs);
                case.outputs.truncate(variables - rng.usize(..3));
            }
            case.check(false);
        }
    }

    #[test]
    fn every_verb_matches_brute_force_with_globals(seed: u64, kind in 0..RULES) {
        let rng = &mut Rng::with_seed(seed);
        let mut case = planted(rng, kind, 7, 300);
        let variables = case.domains.len();
        let (other, size) = (rng.usize(..RULES), rng.usize(2..6));
        let (rule, arity) = Rule::random(rng, other, size);
        let mut source = Source { rng, variables: 0..variables };
        let argument = |_| if rule.is_on_a_graph() { source.condition(0) } else { source.number(0) };
        let other = Term(Kind::Global(rule.clone()), (0..arity).map(argument).collect());
        case.constraints.push(Term(Kind::Any, vec![other, source.condition(1)]));
        let weights = (0..variables).map(|_| rng.i64(-2..=2)).collect();
        let total = Term(Kind::Linear(weights, 0), (0..variables).map(variable).collect());
        case.objective = Some((total, rng.bool()));
        case.check(true);
    }

    /// Costs by tables, by single arcs and by the successors themselves, beside a term of its own.
    #[test]
    fn the_cost_of_a_circuit_matches_brute_force(seed: u64, size in 4..7usize) {
        let rng = &mut Rng::with_seed(seed);
        let mut case = Case::over(rng, size + 1, 2);
        for (at, domain) in case.domains[..size].iter_mut().enumerate() {
            let is_kept = |&next: &usize| next == (at + 1) % size || next != at && rng.u8(..6) > 0;
            *domain = (0..size).filter(is_kept).map(|next| next as i64).collect();
        }
        let mut terms = vec![variable(size)];
        for at in 0..size {
            let row = Vec::from_iter((0..size).map(|_| constant(rng.i64(-5..20))));
            let arc = |next| Term(Kind::Compare(Comparison::Equal), vec![variable(at), constant(next)]);
            match rng.u8(..4) {
                0 => terms.push(variable(at)),
                1 => terms.extend((0..size as i64).map(arc)),
                _ => terms.push(Term(Kind::Element, [variable(at)].into_iter().chain(row).collect())),
            }
        }
        let total = Term(Kind::Linear(terms.iter().map(|_| rng.i64(-1..4)).collect(), 0), terms);
        case.constraints.push(Term(Kind::Global(Rule::Circuit), (0..size).map(variable).collect()));
        case.objective = Some((total.clone(), rng.bool()));
        let middle = rng.choice(case.brute_force()).unwrap().1 as i64;
        let comparison = rng.choice([Comparison::AtMost, Comparison::Equal, Comparison::AtLeast]).unwrap();
        case.constraints.push(Term(Kind::Compare(comparison), vec![total, constant(middle)]));
        case.check(false);
    }

    /// Long sums of equalities, on small variables and on wide ones.
    #[test]
    fn sums_of_equalities_match_brute_force(seed: u64, far in prop::sample::select(&[9, 200][..])) {
        let rng = &mut Rng::with_seed(seed);
        let mut case = Case::over(rng, 4, 1);
        for domain in &mut case.domains {
            *domain = (0..9).filter(|_| rng.u8(..3) > 0).chain([far]).collect();
        }
        for _ in 0..rng.usize(1..3) {
            let equal = |at: usize| Term(Kind::Compare(Comparison::Equal), vec![variable(at % 3), constant(at as i64 / 3)]);
            let terms: Vec<_> = (0..30).filter(|_| rng.u8(..8) > 0).map(equal).collect();
            let weights = terms.iter().map(|_| if rng.u8(..3) > 0 { 1 } else { -1 }).collect();
            let mut source = Source { rng, variables: 0..4 };
            let sides = vec![Term(Kind::Linear(weights, 1), terms), source.number(0)];
            case.constraints.push(Term(source.comparison(), sides));
        }
        case.check(false);
    }

    /// After a move, the values that are left are just those that some solution has.
    #[test]
    fn hall_sets_leave_the_values_of_solutions(seed: u64, spares_zero: bool, far in 0..3usize) {
        let rng = &mut Rng::with_seed(seed);
        let mut case = Case::over(rng, 6, 1);
        for domain in &mut case.domains {
            let scaled = |value: i64| value * [1, 20, 600][far];
            let count = rng.usize(2..4);
            *domain = rng.choose_multiple(-1..6, count).into_iter().map(scaled).collect();
        }
        // Holes in a wide domain would come from a constraint that sees only bounds.
        let mut model = Model::new();
        let items: Vec<_> = case.domains.iter().map(|_| model.int(-[1, 20, 600][far]..=[5, 100, 3000][far])).collect();
        let apart = if spares_zero { model.all_different_except_zero(&items) } else { model.all_different(&items) };
        model.require(apart);
        let (family, run) = (crate::model::Modelled::named(crate::model::ModelBuilder::clone(&model)).unwrap(), Run::new());
        let mut solver = family.search(&run).unwrap().solver;
        for (var, domain) in (0..).zip(&case.domains) {
            let (low, high) = solver.store.bounds(var);
            for value in (low..=high).filter(|&value| !domain.contains(&(value as i64))) {
                solver.exclude(var, value).unwrap();
            }
        }

        let first = case.domains[0][0];
        case.domains[0] = vec![first];
        let kind = if spares_zero { Kind::Global(Rule::ExceptZero) } else { Kind::AllDifferent };
        case.constraints.push(Term(kind, (0..6).map(variable).collect()));
        let solutions = case.brute_force();
        solver.use_hall_sets(HallSets::Pruned, false);
        let moved = solver.take(Branch::Within(0, (first.into(), first.into())));
        prop_assert_eq!(moved.is_ok(), !solutions.is_empty());
        for (var, domain) in case.domains.iter().enumerate().filter(|_| moved.is_ok()) {
            for &value in domain {
                let is_used = solutions.iter().any(|solution| solution.0[var] == value);
                prop_assert_eq!(solver.store.contains(var as u32, value.into()), is_used);
            }
        }
    }
}

/// Encoding the count fixes one of its terms half way through.
#[test]
fn a_count_may_be_among_its_own_items() {
    let mut case = Case::over(&mut Rng::with_seed(0), 3, 1);
    case.domains = vec![vec![0, 1], vec![-52, 0, 3], vec![-2, -1, 2]];
    let arguments = [1, 0, 2, 2, 1].map(variable).into();
    case.constraints.push(Term(Kind::Global(Rule::Cardinality(vec![2])), arguments));
    assert_eq!(case.brute_force().len(), 4);
    case.check(true);
}

/// The count, which must come in few enough nodes to show that states merge.
fn merged_count(build: impl FnOnce(&mut Model) -> Expr) -> String {
    let mut model = Model::new();
    let condition = build(&mut model);
    model.require(condition);
    let mut job = Job::new(&Run::new().max_nodes(300_000));
    job.threads = 1;
    model.build().unwrap().count(&job).unwrap().to_string()
}

/// The edges of a square grid: first those across, and then those down.
fn grid(side: usize) -> Vec<(usize, usize)> {
    let across = (0..side * side).filter(|at| at % side + 1 < side).map(|at| (at, at + 1));
    across.chain((0..side * (side - 1)).map(|at| (at, at + side))).collect()
}

fn edges(model: &mut Model, side: usize) -> Vec<(usize, usize, Expr)> {
    grid(side).into_iter().map(|(a, b)| (a, b, model.bool())).collect()
}

#[test]
fn counts_merge_through_graphs() {
    let trees = merged_count(|model| {
        let (edges, all) = (edges(model, 7), model.constant(1));
        model.tree(&[all; 49], &edges)
    });
    assert_eq!(trees, "19872369301840986112");
    let spanning = merged_count(|model| {
        let (edges, all) = (edges(model, 5), model.constant(1));
        model.connected(&[all; 25], &edges)
    });
    assert_eq!(spanning, "10286937043");
    let paths = merged_count(|model| {
        let (vertices, edges) = (Vec::from_iter((0..49).map(|_| model.bool())), edges(model, 7));
        model.path(&vertices, &edges, 0, 48)
    });
    assert_eq!(paths, "575780564");
    let tours = merged_count(|model| {
        let arcs = || grid(8).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let leaving = |at| arcs().filter(move |arc| arc.0 == at).map(|arc| arc.1 as i64);
        let next: Vec<_> = (0..64).map(|at| model.int(Values::from_iter(leaving(at)))).collect();
        model.circuit(&next)
    });
    // Each cycle is gone round both ways.
    assert_eq!(tours, (2 * 4_638_576).to_string());
}

#[test]
fn counts_merge_through_sequences() {
    let items =
        |model: &mut Model, count, most| Vec::from_iter((0..count).map(|_| model.int(0..=most)));
    let fibonacci = merged_count(|model| {
        let items = items(model, 88, 1);
        model.regular(&items, &Automaton::new(0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]))
    });
    assert_eq!(fibonacci, "2880067194370816120");
    let multinomial = merged_count(|model| {
        let (items, ten) = (items(model, 30, 2), model.constant(10));
        model.cardinality(&items, &[(0, ten), (1, ten), (2, ten)])
    });
    assert_eq!(multinomial, "5550996791340");
    let binomial = merged_count(|model| {
        let (items, one, half) = (items(model, 40, 2), model.constant(1), model.constant(20));
        let ones = model.count(&items, one);
        model.compare(ones, Comparison::Equal, half)
    });
    assert_eq!(binomial, (137_846_528_820u64 << 20).to_string());
    let bell = merged_count(|model| {
        let items = items(model, 20, 19);
        model.value_precedence(&items, &Vec::from_iter(0..20))
    });
    assert_eq!(bell, "51724158235372");
    let pairs = merged_count(|model| {
        let items = items(model, 60, 1);
        model.lexicographic(&items[..30], Comparison::Less, &items[30..])
    });
    assert_eq!(pairs, ((1u64 << 29) * ((1 << 30) - 1)).to_string());
}

/// More positions and states than a word has bits.
#[test]
fn globals_work_past_one_word() {
    let near = |model: &mut Model, at: i64| model.int((at - 1).max(0)..=(at + 1).min(79));
    let matchings = merged_count(|model| {
        let items: Vec<_> = (0..160).map(|at| near(model, at % 80)).collect();
        model.inverse(&items[..80], &items[80..])
    });
    assert_eq!(matchings, "37889062373143906");
    let swaps = merged_count(|model| {
        let next: Vec<_> = (0..80).map(|at| near(model, at)).collect();
        model.subcircuit(&next)
    });
    assert_eq!(swaps, "80");
    let multiples = merged_count(|model| {
        let digits: Vec<_> = (0..6).map(|_| model.int(0..=99)).collect();
        let step = |at: usize| (at / 100, at as i64 % 100, at % 131);
        model.regular(&digits, &Automaton::new(0, (0..13_100).map(step), [0]))
    });
    assert_eq!(multiples, 1_000_000_000_000u64.div_ceil(131).to_string());
}

#[test]
fn an_element_of_a_table_needs_both_indexes_in_range() {
    let mut model = Model::new();
    let (row, column) = (model.int(-1..=2), model.int(-1..=3));
    let rows = [[1, 2, 3], [4, 5, 6]].map(|row| row.map(|value| model.constant(value)));
    let item = model.element_2d(row, column, &rows);
    model.outputs(&[row, column, item]);
    let found = crate::testing::listed(&model.build().unwrap(), &job(Method::Auto, 1));
    assert_eq!(found, Vec::from_iter((0..6).map(|at| vec![at / 3, at % 3, at + 1])));
}

#[test]
fn a_malformed_global_is_refused() {
    let fault = |build: fn(&mut Model, Expr) -> Expr| {
        let mut model = Model::new();
        let item = model.int(0..=2);
        build(&mut model, item);
        model.check().unwrap_err().to_string()
    };
    assert!(fault(|model, it| model.tree(&[it], &[])).contains("a condition is needed"));
    assert!(fault(|model, it| model.connected(&[], &[(0, 0, it)])).contains("no vertex 0"));
    assert!(fault(|model, _| model.path(&[], &[], 0, 3)).contains("no vertex 3"));
    assert!(fault(|model, it| model.value_precedence(&[it], &[1, 2, 1])).contains("1 twice"));
    assert!(
        fault(|model, it| model.element_2d(it, it, &[vec![it], vec![]])).contains("a row of 0")
    );
}
