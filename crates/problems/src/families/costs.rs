//! Weights and costs in pictures, and in the reasons of a trace.

use backtrail_formats::Decimal;
use backtrail_formats::graph::ExactWeights;
use backtrail_view::{Caption, Layout, Scene};

/// More weights than this would hide a graph.
const MOST_WEIGHTS: usize = 300;

/// Adds the weights of a graph's edges, if it has some and they are few, and a caption that goes on to say `more`.
pub(crate) fn with_weights(
    scene: Scene,
    weights: Option<(impl Iterator<Item = i128>, u32)>,
    more: Option<&str>,
) -> Scene {
    let mut labels = weights.map_or(Vec::new(), |(units, places)| {
        units.take(MOST_WEIGHTS + 1).map(|it| Decimal::new(it, places).to_string()).collect()
    });
    if labels.len() > MOST_WEIGHTS {
        labels.clear();
    }
    let said = match scene.layout() {
        _ if labels.is_empty() => None,
        Layout::Graph { directed: true, .. } => {
            Some("An edge shows its weight near its arrowhead.")
        }
        _ => Some("An edge shows its weight."),
    };
    match Vec::from_iter(said.into_iter().chain(more)).join(" ") {
        text if text.is_empty() => scene,
        text => scene.with_edge_labels(labels).captioned(Caption::new(text)),
    }
}

/// The optimum that a search keeps to. It makes costs least, so those of a maximum are negated.
#[derive(Clone, Copy)]
pub(crate) struct Optimum {
    noun: &'static str,
    cost: i128,
    places: u32,
    is_maximum: bool,
}

impl Optimum {
    /// `noun` is what the `weights` add up to.
    pub(crate) fn new(
        noun: &'static str,
        weights: Option<&ExactWeights>,
        cost: i128,
        is_maximum: bool,
    ) -> Self {
        Self { noun, cost, places: weights.map_or(0, |weights| weights.places), is_maximum }
    }

    /// Why a move is refused after which so much is spent, and no solution costs less than `bound`.
    pub(crate) fn missed(&self, [spent, bound]: [i128; 2]) -> String {
        let Self { noun, cost, places, is_maximum } = *self;
        let value = |cost: i128| Decimal::new(if is_maximum { -cost } else { cost }, places);
        let [so_far, at_best] = [spent, bound].map(value);
        let total = match (spent == bound, is_maximum) {
            (true, false) => format!("already be {so_far}"),
            (true, true) => format!("be {so_far} and could not grow"),
            (false, false) => format!("be {so_far} so far and at least {at_best} in the end"),
            (false, true) => format!("be {so_far} so far and at most {at_best} in the end"),
        };
        format!("the {noun} would {total}, but the best is {}", value(cost))
    }
}

#[cfg(test)]
mod tests {
    use backtrail::Run;
    use backtrail_view::Event;
    use proptest::prelude::*;

    use crate::paths::{GraphOptions, NamedGraph, ReadOptions, graph};
    use crate::subgraphs::{Kind, SubgraphOptions, subgraphs};
    use crate::testing::{listed, refusals, seeded, traced};
    use crate::{Goal, Instance, Job, cover};

    const SQUARE: &str = "a b 1.5\nb c 2\nc d 4\nd a 1\na c 7";

    fn best(instance: &Instance, goal: Goal) -> Instance {
        instance.best(goal, &Job::new(&Run::new())).unwrap()
    }

    fn routes(edges: &str) -> Instance {
        let options =
            GraphOptions { from: Some("a".into()), to: Some("c".into()), ..Default::default() };
        graph(edges, &options).unwrap()
    }

    fn sets(kind: Kind, edges: &str) -> Instance {
        let graph = NamedGraph::read(edges, &ReadOptions::default()).unwrap();
        subgraphs(kind, graph, &SubgraphOptions::default()).unwrap()
    }

    #[test]
    fn a_reason_has_the_total_the_bound_and_the_optimum() {
        let says = |instance: &Instance, goal, wanted: &str| {
            let all = refusals(&traced(&best(instance, goal)));
            assert!(all.iter().any(|it| it.ends_with(wanted)), "{all:#?}");
        };
        let (square, cycles) = (routes(SQUARE), sets(Kind::Cycles, SQUARE));
        says(&square, Goal::Best, "be 1 so far and at least 5 in the end, but the best is 3.5");
        says(&square, Goal::Best, "go to c: the weight would already be 7, but the best is 3.5");
        says(&cycles, Goal::Best, "be 4 so far and at least 12 in the end, but the best is 8.5");
        says(&cycles, Goal::Longest, "7.5 so far and at most 8.5 in the end, but the best is 12");
        let short_cut = routes("a b 5\nb c 5\na c 7\na d 1\nd b 6");
        says(&short_cut, Goal::Longest, "would be 7 and could not grow, but the best is 12");
    }

    #[test]
    fn pictures_have_the_weights() {
        for instance in [routes(SQUARE), sets(Kind::Cycles, SQUARE)] {
            let instance = best(&instance, Goal::Best);
            let Event::Start(start) = &traced(&instance)[0] else { panic!("no start") };
            let solution = instance.scene(&listed(&instance, &Job::new(&Run::new()))[0]);
            assert!([start, &solution].iter().all(|it| it.svg("").contains(">1.5</text>")));
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn a_trace_has_the_best_solutions_and_refuses_only_worse_bounds(
            weights in prop::array::uniform8(-4..12),
            is_maximum: bool,
        ) {
            let lines = |rows: [&str; 8], bar: &str, more: i32| -> String {
                rows.iter().zip(weights).map(|(row, it)| format!("{row} {bar}{}\n", it + more)).collect()
            };
            let edges = lines(["a b", "b c", "c d", "d a", "a c", "b e", "e c", "e d"], "", 0);
            let options = lines(["a b", "b c", "c", "a d", "d", "a c", "b d", "b"], "|", 4);
            let covers = cover::read(&format!("a b 1:2|c d\n{options}")).unwrap();
            for all in [routes(&edges), sets(Kind::Cycles, &edges), sets(Kind::Matchings, &edges), covers] {
                let kept = best(&all, if is_maximum { Goal::Longest } else { Goal::Best });
                let events = traced(&kept);
                let found = events.iter().filter(|it| matches!(it, Event::Solution { .. })).count();
                prop_assert_eq!(found, listed(&kept, &Job::new(&Run::new())).len());
                for reason in refusals(&events).iter().filter(|it| it.contains("best")) {
                    let words = reason.split([' ', ',']);
                    let numbers = Vec::from_iter(words.filter_map(|it| it.parse::<i64>().ok()));
                    let [.., bound, optimum] = numbers[..] else { panic!("{reason}") };
                    prop_assert_eq!(Some(optimum), kept.optimum().map(|it| it.1));
                    prop_assert!(if is_maximum { bound < optimum } else { bound > optimum }, "{}", reason);
                }
            }
        }
    }
}
