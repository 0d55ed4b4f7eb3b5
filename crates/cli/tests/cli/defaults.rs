//! What comes back without an option: objectives, weights, parallel edges and loops.

use std::collections::BTreeSet;

use crate::program::{out, refused, run};

const ROADS: &str = "A C 10\nA B 1\nB C 1\n";
const FIVE: &str = "TYPE: TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
                    1 0 0\n2 100 100\n3 0 100\n4 100 0\n5 50 0\n";
const STEINER: &str = "SECTION Graph\nNodes 4\nEdges 4\nE 1 4 9\nE 1 2 3\nE 2 3 4\nE 3 4 1\nEND\n\
                       SECTION Terminals\nTerminals 2\nT 1\nT 4\nEND\nEOF\n";

#[test]
fn solve_honours_an_objective_that_is_stated() {
    for (problem, input, optimum, all) in [
        ("flatzinc -", "var 1..9: x :: output_var;\nsolve maximize x;", "maximum: 9", "9"),
        ("cover -", "a b\na b |9\na |1\nb |1\n", "least cost: 2", "2"),
        ("graph - --from A --to C --weights", ROADS, "cheapest weight: 2", "2"),
        ("subgraphs trees - --visit-all --weights", ROADS, "cheapest weight: 2", "3"),
        ("subgraphs cycles - --visit-all", FIVE, "cheapest weight: 400", "12"),
        ("graph - --visit-all", FIVE, "cheapest weight: 300", "60"),
        ("subgraphs trees -", STEINER, "cheapest weight: 8", "7"),
    ] {
        let best = out(&format!("list {problem} --best --style line"), input);
        for seed in ["", "--seed 1", "--seed 2", "--verify"] {
            let ran = run(&format!("solve {problem} --style line {seed}"), input);
            assert!(ran.err.contains(optimum) && best.contains(&ran.out), "{problem}: {ran:?}");
        }
        assert!(out(&format!("solve {problem} --json"), input).contains("\"optimum\":"));
        let any = run(&format!("solve {problem} --any"), input);
        assert!(any.code == 0 && any.err.is_empty(), "{problem}: {any:?}");
        assert_eq!(out(&format!("count {problem}"), input).trim(), all, "{problem}");
    }
    refused("solve queens 4 --any --best", "", "--any cannot");
    refused("count queens 4 --any", "", "only for solve");
}

#[test]
fn a_seed_varies_a_solution_among_the_optimal_ones() {
    let ties = "a b c\na |1\na |1\na |2\nb |1\nb |1\nc |0\nc |5\na b |2\n";
    let model = "var 1..9: x :: output_var;\nvar 1..9: y :: output_var;\nsolve maximize x;";
    for (problem, input) in
        [("cover -", ties), ("flatzinc -", model), ("graph - --visit-all", FIVE)]
    {
        let best = out(&format!("list {problem} --best --style line"), input);
        let solve = |seed| out(&format!("solve {problem} --style line --seed {seed}"), input);
        let found: BTreeSet<_> = (0..12).map(solve).collect();
        assert!(
            found.len() > 1 && found.iter().all(|it| best.contains(it)),
            "{problem}: {found:?}"
        );
    }
}

#[test]
fn an_optimum_and_a_histogram_go_by_weight() {
    let routes = "graph - --from A --to C";
    assert_eq!(out(&format!("solve {routes} --best"), ROADS), "A → B → C\n");
    assert_eq!(out(&format!("solve {routes} --best --unweighted"), ROADS), "A → C\n");
    assert_eq!(out(&format!("solve {routes} --longest"), ROADS), "A → C\n");
    assert_eq!(out(&format!("count {routes} --histogram"), ROADS), "2 1\n10 1\n");
    assert_eq!(out(&format!("count {routes} --histogram --unweighted"), ROADS), "1 1\n2 1\n");
    assert_eq!(out("count subgraphs trees - --visit-all --histogram", ROADS), "2 1\n11 2\n");
    assert_eq!(run(&format!("solve {routes}"), ROADS).err, "");
    assert_eq!(out("count cover - --histogram", "a b\na b |9\na |1\nb |1\n"), "2 1\n9 1\n");

    // Weights that cannot be used spoil only the questions that need them.
    let faulty = "A;B;1.200\nB;C;900\nA;C;950\n";
    assert_eq!(out(&format!("count {routes}"), faulty), "2\n");
    for question in ["--best", "--histogram", "--weights"] {
        refused(&format!("count {routes} {question}"), faulty, "line 1: the mark");
        refused(&format!("count subgraphs any - {question}"), faulty, "line 1: the mark");
    }
}

#[test]
fn a_route_takes_the_better_of_parallel_edges() {
    let arcs = "p sp 3 3\na 1 2 5\na 1 2 3\na 2 3 5\n";
    assert_eq!(out("count graph - --from 1 --to 3", arcs), "1\n");
    for (goal, optimum) in [("--best", "cheapest weight: 8"), ("--longest", "dearest weight: 10")] {
        assert!(run(&format!("solve graph - --from 1 --to 3 {goal}"), arcs).err.contains(optimum));
    }
}

#[test]
fn parallel_edges_of_subgraphs_are_kept_or_merged_as_told() {
    let (links, chance) =
        ("A,B,0.9\nA,B,0.9\n", "count subgraphs connected - --visit-all --probability weights");
    refused(
        chance,
        links,
        "line 2: the edge from \"A\" to \"B\" is repeated; give --parallel keep",
    );
    assert_eq!(out(&format!("{chance} --parallel keep"), links), "0.99\n");
    assert_eq!(out(&format!("{chance} --parallel merge"), links), "0.9\n");
    refused(&format!("{chance} --parallel merge"), "A,B,0.9\nA,B,0.5\n", "--parallel keep");

    let trees = "subgraphs trees - --visit-all";
    let multigraph = "graph [ multigraph 1 node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] \
                      edge [ source 1 target 0 ] ]";
    assert_eq!(out(&format!("list {trees}"), multigraph), "0-1\n1-0-1\n");
    assert!(out(&format!("list {trees} --json"), multigraph).contains(r#"[["1","0",1]]"#));
    assert_eq!(out("count subgraphs cycles -", multigraph), "1\n");
    refused(&format!("count {trees} --with 0 1"), multigraph, "several edges join");
    assert_eq!(out(&format!("count {trees} --without 0 1"), multigraph), "0\n");
    for both_ways in ["a b\nb a\nb c\nc b\n", "a: b\nb: a, c\n", ",a,b\na,0,1\nb,1,0\n"] {
        assert_eq!(out(&format!("count {trees}"), both_ways), "1\n");
    }
    assert_eq!(out(&format!("count {trees} --parallel keep"), "a b\nb a\n"), "2\n");
    assert_eq!(out(&format!("count {trees} --parallel keep"), ",a,b\na,0,1\nb,1,0\n"), "1\n");
    refused(&format!("count {trees}"), "a b\nb a\nb c\n", "--parallel");
    for (goal, optimum) in [("--best", "weight: 4"), ("--longest", "weight: 6")] {
        let ran = run(&format!("solve {trees} --parallel merge {goal}"), "a b 5\nb a 3\nb c 1\n");
        assert!(ran.err.contains(optimum), "{ran:?}");
    }
}

#[test]
fn a_loop_leaves_no_colouring_and_is_refused_where_it_would_count() {
    let looped = "a b\nb c\nb b\n";
    for method in ["", "--verify", "--method backtrack"] {
        let ran = run(&format!("count colouring - --colours 2 {method}"), looped);
        assert!(
            ran.out == "0\n" && ran.err.contains("line 3") && ran.err.contains("loop"),
            "{ran:?}"
        );
        assert_eq!(run(&format!("solve colouring - --best {method}"), looped).code, 1);
    }
    assert!(run("why colouring - --colours 2", looped).err.contains("is a loop"));
    assert_eq!(out("count colouring - --colours 2 --ignore-loops", looped), "2\n");
    refused("count subgraphs any -", looped, "--ignore-loops");
    assert_eq!(out("count subgraphs any - --ignore-loops", looped), "4\n");
    assert_eq!(out("count subgraphs forests -", looped), "4\n");
}

#[test]
fn one_vertex_is_its_own_spanning_tree() {
    assert_eq!(out("count subgraphs trees --grid 1x1 --visit-all --verify", ""), "1\n");
    assert_eq!(out("count subgraphs trees --grid 1x1", ""), "0\n");
}

#[test]
fn lone_vertices_are_kept() {
    let json =
        r#"{"nodes": [{"id": 1}, {"id": 2}, {"id": 3}], "links": [{"source": 1, "target": 2}]}"#;
    let gml = "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] ]";
    let xml = "<graphml><graph><node id='1'/><node id='2'/><node id='3'/>\
               <edge source='1' target='2'/></graph></graphml>";
    for text in [json, gml, xml, "p ocr 1 2 1\n1 2\n"] {
        assert_eq!(out("count colouring - --colours 2", text), "4\n", "{text}");
    }
}
