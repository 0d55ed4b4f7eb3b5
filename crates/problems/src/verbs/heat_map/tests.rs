use backtrail_view::{Layout, Scene, Tone};
use num_bigint::BigUint;

use super::shares::Shares;
use crate::colouring::colouring;
use crate::families::sudoku;
use crate::model::equation::Equation;
use crate::pack::{PackOptions, Pieces, pack};
use crate::paths::{NamedGraph, ReadOptions};
use crate::queens::Queens;
use crate::subgraphs::{Kind, SubgraphOptions, subgraphs};
use crate::{Instance, Job, cnf, cover};

fn job() -> Job {
    Job::new(&backtrail::Run::new())
}

fn heat_map(instance: &Instance) -> Scene {
    instance.heat_map(&instance.marginals(&job()).unwrap())
}

/// Each place's text and note.
fn texts(scene: &Scene) -> Vec<String> {
    scene.marks().iter().map(|it| format!("{} {}", it.text, it.note).trim().into()).collect()
}

/// All that the SVG says, with its lines joined.
fn words(scene: &Scene) -> String {
    let svg = scene.svg("");
    let texts = svg.split("</text>").filter_map(|part| Some(part.rsplit_once('>')?.1));
    Vec::from_iter(texts).join(" ")
}

fn graph(edges: &str) -> NamedGraph {
    NamedGraph::read(edges, &ReadOptions::default()).unwrap()
}

#[test]
fn a_board_has_percentages_with_a_caption_and_a_scale() {
    let scene = heat_map(&Queens::new(4).build().unwrap());
    assert_eq!(texts(&scene)[..4], ["", "50%", "50%", ""]);
    let legend = "The percentage of the 2 solutions that use each square. 0% 25% 50% \
        no number no solution uses it";
    assert!(words(&scene).contains(legend), "{}", words(&scene));
}

#[test]
fn only_the_whole_is_all_and_no_part_is_nothing() {
    let [total, parts @ ..] = [100_000u32, 1, 600, 66_667, 99_999, 100_000].map(BigUint::from);
    let shares = Shares::new(&total, parts.iter());
    assert_eq!(parts.map(|part| shares.mark(&part).text), ["<1%", "1%", "67%", ">99%", "100%"]);
}

#[test]
fn ties_are_named_or_counted() {
    let triangle = |colours| heat_map(&colouring(graph("a b\nb c\nc a"), Some(colours)).unwrap());
    assert_eq!(texts(&triangle(3)), ["1|2|3 33%"; 3]);
    assert!(words(&triangle(3)).contains("1|2|3 a tie: 3 are equally common"));
    assert_eq!(texts(&triangle(5)), ["5 tie 20%"; 3]);
}

#[test]
fn clues_stay_clues() {
    let puzzle = &sudoku::read("1....4.........2", None).unwrap().instances[0];
    let scene = heat_map(puzzle);
    assert_eq!(texts(&scene)[..4], ["1", "2|3 50%", "2 50%", "4 67%"]);
    let forced = puzzle.decisions_scene(&puzzle.forced(&job()).unwrap().unwrap());
    assert_eq!([&scene, &forced].map(|it| it.marks()[0].tone), [Tone::Given; 2]);
}

#[test]
fn a_packing_is_a_board_of_pieces_or_of_the_ways_that_one_shape_lies() {
    let packed = |board: &str, pieces| {
        let pieces = Pieces::read(pieces).unwrap();
        heat_map(&pack(&board.parse().unwrap(), &pieces, &PackOptions::default()).unwrap())
    };
    assert_eq!(texts(&packed("1x3", "AA B")), ["A|B 50%", "A 100%", "A|B 50%"]);
    assert_eq!(texts(&packed("2x3", "AA BB CC"))[..3], ["↓ 67%", "←|→|↓ 33%", "↓ 67%"]);
}

#[test]
fn edges_have_their_percentages() {
    let cycles = subgraphs(Kind::Cycles, graph("a b\nb c\nc a\nc d"), &SubgraphOptions::default());
    let words = words(&heat_map(&cycles.unwrap()));
    assert!(words.contains("use each edge") && words.contains("100% 100% 100% a"), "{words}");
}

#[test]
fn variables_and_values_make_a_matrix_and_options_a_list() {
    let scene = heat_map(&Equation::new(["A + B = 3", "A < B"]).build().unwrap());
    let names = |all: &str| all.split(' ').map(String::from).collect();
    assert_eq!(*scene.layout(), Layout::Matrix { rows: names("A B"), columns: names("0 1 2 3") });
    assert_eq!(texts(&scene), ["50%", "50%", "", "", "", "", "50%", "50%"]);
    let options = words(&heat_map(&cover::read("<a> b\n<a>\nb\n<a> b\n").unwrap()));
    assert!(options.starts_with("&lt;a&gt; b &lt;a&gt; b The percentage"), "{options}");
}

#[test]
fn weights_are_percentages_unless_they_cancel() {
    let weighted = |weights: &str| {
        let formula = cnf::read(&format!("p cnf 1 0\n{weights}")).unwrap();
        formula.weighted_heat_map(&formula.weighted_marginals(&job()).unwrap())
    };
    let scene = weighted("c p weight 1 0.3 0\n");
    assert!(texts(&scene) == ["70%", "30%"] && words(&scene).contains("by weight"));
    assert_eq!(texts(&weighted("c p weight 1 3 0\nc p weight -1 -1 0\n")), ["-1", "3"]);
}

#[test]
fn a_conflict_and_a_repair_say_which_they_are() {
    let puzzle = Equation::new(["A < B", "B < A"]).build().unwrap();
    let said = |found: Option<_>| words(&puzzle.conflict_scene(&found.unwrap()));
    assert!(said(puzzle.why(&job()).unwrap()).contains("leave no solution"));
    assert!(said(puzzle.repair(&job()).unwrap()).contains("there is a solution"));
}
