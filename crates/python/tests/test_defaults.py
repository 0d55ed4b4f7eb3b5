"""What comes back without an option, for what users write first."""

import enum
import pickle
import re
import shlex
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import backtrail as bt
import networkx as nx
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
ROADS = [("A", "C", 10), ("A", "B", 1), ("B", "C", 1)]


def test_solve_honours_the_objective_of_a_model():
    m = bt.Model()
    x, y, hidden = m.int(0, 9), m.int(0, 3), m.int(0, 5)
    m.add(hidden <= x)
    m.outputs([x, y])
    m.maximize(x + hidden)
    assert (m.solve()[x], m.solve().objective, m.count()) == (9, 14, 40)
    varied = [m.solve(seed=seed) for seed in range(12)]
    assert {it[x] for it in varied} == {9} and len({it[y] for it in varied}) > 1
    assert m.solve(best=False)[x] == 0
    assert all(it.objective == it[x] + min(it[x], 5) for it in m.solutions())
    heard = []
    m.solve(on_improve=lambda solution, value: heard.append((solution.objective, value)))
    assert heard[-1] == (14, 14)
    assert m.given(x == 2).solve().objective == 4
    assert not hasattr(bt.queens(4).solve(), "objective")


def test_solve_honours_the_cost_of_your_own_problem():
    class Digit:
        digit = None

        def moves(self):
            return range(10) if self.digit is None else []

        def make(self, digit):
            self.digit = digit
            return True

        def undo(self, _):
            self.digit = None

        def is_solution(self):
            return self.digit is not None

        def solution(self):
            return self.digit

        def cost(self):
            return abs(self.digit - 7)

    problem = bt.search(Digit())
    assert (problem.solve(), problem.solve(seed=3), problem.solve(best=False)) == (7, 7, 0)
    # A varied solution leaves the object at its root.
    assert len({problem.solve(seed=seed, best=False) for seed in range(9)}) > 1
    assert (len(problem.sample(3)), problem.count()) == (3, 10)


def test_a_cover_has_costs():
    options = {"both": "ab", "left": "a", "right": "b"}
    priced = bt.cover(options, costs={"left": 1, "both": 9, "right": Decimal("1.5")})
    assert (priced.solve(), priced.solve().objective) == (["left", "right"], Decimal("2.5"))
    assert (priced.optimum(longest=True), priced.count()) == (9, 2)
    assert bt.cover(list(options.values()), costs=np.array([1, 2, 3])).solve() == ["ab"]
    with pytest.raises(ValueError, match="'right' has no cost"):
        bt.cover(options, costs={"left": 1, "both": 9})


def weighted_graphs():
    graph = nx.Graph()
    graph.add_weighted_edges_from(ROADS)
    partly = nx.Graph([("A", "C", {"weight": 10}), ("A", "B"), ("B", "C")])
    frame = pd.DataFrame(ROADS, columns=["source", "target", "km"])
    yield from (graph, partly, graph.edges, graph.edges(data=True), graph.adj, ROADS, frame)
    yield from (frame[["km", "target", "source"]], nx.to_pandas_adjacency(graph))
    yield from (nx.to_dict_of_dicts(graph), {(a, b): weight for a, b, weight in ROADS})
    yield nx.MultiGraph([*graph.edges(data=True), ("A", "B", {"weight": 7})])


@pytest.mark.parametrize("roads", list(weighted_graphs()))
def test_an_optimum_goes_by_weight(roads):
    routes = pickle.loads(pickle.dumps(bt.graph(roads, start="A", goal="C")))
    assert (routes.optimum(), routes.histogram()) == (2, {2: 1, 10: 1})
    assert bt.graph(roads, start="A", goal="C", weights=False).optimum() == 1
    assert bt.graph(roads, start="A", goal="C", weights=True).solve() == ["A", "B", "C"]
    assert sorted(it.objective for it in routes.solutions()) == [2, 10]
    assert bt.subgraphs("trees", roads, visit_all=True).optimum() == 2
    assert bt.colouring(roads, 3).count() == 6


def test_weights_that_cannot_be_used_spoil_only_an_optimum():
    two = pd.DataFrame({"from": ["a"], "to": ["b"], "km": [3], "minutes": [4]})
    keyed = list(nx.MultiGraph([("a", "b"), ("a", "b")]).edges)
    for edges in (nx.Graph([("a", "b", {"weight": "heavy"})]), two, keyed):
        assert bt.graph(edges).count() == 1
        with pytest.raises(ValueError, match="weights=False does without"):
            bt.graph(edges).optimum()
    assert bt.graph(two, weights="minutes").optimum() == 4


def test_a_view_of_edges_keeps_its_direction():
    arcs = nx.DiGraph([(0, 1), (1, 2)])
    views = (arcs.edges, arcs.in_edges, arcs.edges(data=True), arcs.edges([0, 1]))
    for view in (
        *views,
        nx.MultiDiGraph(arcs).edges,
        nx.to_pandas_adjacency(nx.path_graph(4, arcs)),
    ):
        assert [bt.graph(view, start=a, goal=b).count() for a, b in ((2, 0), (0, 2))] == [0, 1]
    with pytest.raises(ValueError, match="directed=True if they are one-way"):
        bt.graph(nx.DiGraph([(0, 1)]).adj)


@pytest.mark.parametrize("seed", range(10))
def test_a_multigraph_has_the_spanning_trees_that_networkx_counts(seed):
    ends = np.random.default_rng(seed).integers(5, size=(11, 2)).tolist()
    graph = nx.MultiGraph([(0, 1), (0, 1), (1, 2), (2, 3), (3, 4), *map(tuple, ends)])
    expected = round(nx.number_of_spanning_trees(graph))
    for given in (graph, graph.edges):
        trees = bt.subgraphs("trees", given, visit_all=True)
        assert trees.count() == len({tuple(it) for it in trees.solutions()}) == expected
    tree = trees.solve()
    assert all(graph.has_edge(*edge) for edge in tree)
    assert all(tree.to_networkx().has_edge(*edge) for edge in tree)
    merged = bt.subgraphs("trees", graph, visit_all=True, parallel="merge")
    assert merged.count() == round(nx.number_of_spanning_trees(nx.Graph(graph)))


def test_graphml_keeps_the_edges_of_a_multigraph(tmp_path):
    nx.write_graphml(nx.MultiGraph(["ab", "ab", "bc", "ac"]), tmp_path / "links.graphml")
    assert bt.subgraphs("trees", tmp_path / "links.graphml", visit_all=True).count() == 5


def test_repeats_loops_and_a_lone_vertex():
    with pytest.raises(ValueError, match='parallel="keep" if each'):
        bt.subgraphs("trees", [(0, 1), (0, 1)])
    assert bt.subgraphs("trees", [(0, 1), (1, 0)]).count() == 1
    assert bt.subgraphs("trees", nx.empty_graph(1), visit_all=True).count() == 1
    with pytest.warns(bt.Remark, match="loop.*ignore_loops=True"):
        assert bt.colouring([(0, 1), (1, 1)], 2).count() == 0
    assert bt.colouring([(0, 1), (1, 1)], 2, ignore_loops=True).count() == 2


def test_files_that_networkx_writes_are_the_graph(tmp_path):
    graph = nx.gnm_random_graph(8, 12, seed=1)
    graph.add_node("Zoë & co", people=3)
    for at, (a, b) in enumerate(graph.edges):
        graph.edges[a, b].update(weight=at / 4, road=f"A{at}")
    graph = nx.relabel_nodes(graph, str)
    nx.write_gml(graph, tmp_path / "g.gml")
    nx.write_graphml(graph, tmp_path / "g.graphml.gz")
    for name, data in (("links", nx.node_link_data(graph)), ("lists", nx.adjacency_data(graph))):
        (tmp_path / f"{name}.json").write_text(pd.io.json.ujson_dumps(data))
    nx.write_gexf(graph, tmp_path / "g.gexf")
    nx.write_pajek(graph, tmp_path / "g.net")
    for name in ("g.gexf", "g.net"):
        with pytest.raises(ValueError, match="convert it with: python") as refusal:
            bt.graph(tmp_path / name)
        _, flag, program, *_ = shlex.split(str(refusal.value).partition("with: ")[2])
        command = [sys.executable, flag, program.replace("FILE", name)]
        (tmp_path / name).write_bytes(subprocess.check_output(command, cwd=tmp_path))
    for path in tmp_path.iterdir():
        assert bt.colouring(path, 4).count() == bt.colouring(graph, 4).count(), path
        assert set(bt.colouring(path, 4).solve()) == set(graph), path
        assert (
            bt.subgraphs("forests", path).histogram() == bt.subgraphs("forests", graph).histogram()
        )


def test_data_frames_and_arrays_are_read_by_their_rows():
    assert bt.colouring(pd.DataFrame({"v1": [0, 1, 2], "v2": [1, 2, 0]}), 3).count() == 6
    assert bt.colouring(nx.to_numpy_array(nx.cycle_graph(5)), 3).count() == 30
    solved = [[(r * 3 + r // 3 + c) % 9 + 1 for c in range(9)] for r in range(9)]
    for blank in (0, np.nan):
        clues = np.array([[blank, *row[1:]] for row in solved], float)
        assert bt.sudoku(clues).solve() == bt.sudoku(pd.DataFrame(clues)).solve() == solved
    board = pd.DataFrame([[1.0, np.nan], [1.0, 1.0]], columns=["##", "#"])
    assert bt.rooks(board, 2).count() == 1
    assert bt.maze(pd.DataFrame([[0, 1], [0, 0]], columns=["00", "01"])).count() == 1
    assert bt.fill(np.array([[1.0, np.nan]]), values=(1, 3)).count() == 2
    matrix = [[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 1, 0]]
    assert list(bt.cover(matrix).solutions()) == [[0, 1], [2, 3]]
    assert bt.cover(np.eye(2)).solve() == [0, 1]
    assert bt.cover(pd.DataFrame(matrix, index=list("wxyz"))).solve() == ["w", "x"]
    assert bt.cnf(pd.DataFrame([[1, 2], [-1, -2]], columns=[(1,), (2,)])).count() == 2
    m = bt.Model()
    x, y = m.int(0, 1), m.int(0, 1)
    m.add(bt.table([x, y], pd.DataFrame([[0, 1], [1, 1]])))
    m.add(bt.element(pd.DataFrame([[5, 6], [7, 8]]), x, y) == bt.element({1: 0, 0: 6}, x))
    assert m.solve() == {"x0": 0, "x1": 1}
    for function in (bt.all_different, bt.permutations, m.choice):
        with pytest.raises(TypeError, match="names of its columns"):
            function(pd.DataFrame([[1, 1]]))


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        (lambda who: who != "Anne", 2),
        (lambda who: ~(who == "Anne"), 2),
        (lambda who: who.one_of(["Anne", "Bo"]), 1),
        (lambda who: bt.count([who], "Anne") == 0, 2),
        (lambda who: bt.all_different([who, "Anne"]), 2),
        (lambda who: bt.cardinality([who], {"Anne": 0, "Bo": 1}), 1),
    ],
)
def test_a_value_that_no_choice_has_is_refused(condition, count):
    m = bt.Model()
    unused = condition(m.choice(["Ann", "Bo"]))
    assert m.count() == 2
    m.add(unused)
    with pytest.raises(ValueError, match="value 'Anne'; did you mean 'Ann'"):
        m.count()
    # She may work on another day.
    m.choice(["Anne"])
    assert m.count() == count


def test_a_condition_on_plain_values_is_negated_as_a_condition():
    none, every = bt.any_of([]), bt.all_different([1, 2])
    assert [~none, ~every, ~(none | every), ~(every & True), none.implies(False)] == [1, 0, 0, 0, 1]
    m = bt.Model()
    b = m.bool()
    m.add((b + ~none == 1) & every.implies(~b))
    assert m.count() == 1


def test_equal_options_and_values_have_marginals_of_their_own():
    twins = bt.cover([["a"], ["a"], ["b"]])
    assert twins.marginals() == {"a": 1, "a (2)": 1, "b": 2}
    assert twins.given("a (2)").count() == 1
    m = bt.Model()
    m.choice([1, "1"])
    assert list(m.marginals().values()) == [1, 1]


def test_decisions_are_written_as_conditions():
    shift = enum.Enum("Shift", "DAY NIGHT")
    m = bt.Model()
    b, x = m.bool("b"), m.int(0, 2)
    when, where = m.choice(shift), m.choice([(0, 1), True])
    marginals = m.marginals()
    for decision, count in [
        *((it, 12) for it in ({b: 1}, {b: np.True_}, {"b": 0}, b, ~b, ~~b, b == 1, b != 0)),
        *(
            (it, 12)
            for it in (when == shift.DAY, {when: shift.DAY}, {where: (0, 1)}, {where: True})
        ),
        *((it, 8) for it in (x == 1, {x: np.int64(1)}, {x: True}, "x1=1")),
        *((it, 16) for it in (x != 1, ~(x == 1))),
        (x == 7, 0),
    ]:
        assert m.given(decision).count() == marginals[decision] == count
        assert m.given(without=[decision]).count() == 24 - count
    assert (m.given(b & (x == 1)).count(), m.given(without=b, b=1).count()) == (4, 0)
    assert (m.given(b).marginals()[~b], m.given(b).marginals()["b=false"]) == (0, 0)
    assert (bt.queens(4).marginals()[0, 0], bt.queens(4).marginals()[0, 1]) == (0, 1)
    assert marginals.get("y=1") is None
    with pytest.raises(TypeError, match="a decision is"):
        m.given(x < 1)


def test_distinct_and_given_have_one_answer():
    spellings = [
        bt.queens(8, distinct=True).given((0, 3)).count(),
        bt.queens(8, given=[(0, 3)], distinct=True).count(),
        bt.queens(8, given=[(0, 3)]).count(distinct=True),
        bt.queens(8).given((0, 3)).count(distinct=True),
    ]
    assert spellings == [12] * 4


def test_errors_name_keywords():
    for make, words in [
        (lambda: bt.subgraphs("links", [(0, 1)]), "pairs=[(A, B)]"),
        (lambda: bt.subgraphs("connected", [(0, 1)]), "visit_all=True"),
        (lambda: bt.colouring([(0, 1)]).count(), "colours=K, or best=True"),
        (lambda: bt.graph("0 1 1\n1 0 1\n1 1 0"), 'format="matrix" or format="edges"'),
        (lambda: bt.graph("a b\n", goal="b"), "start="),
        (lambda: bt.maze("+--+\n|  |\n+--+\n", moves=8), "only moves=4"),
        (lambda: bt.graph("a b\n", start="x --to"), '"x --to"'),
    ]:
        with pytest.raises(ValueError, match=re.escape(words)):
            make()
    with pytest.raises(TypeError, match=r"bt\.element"):
        [3, 1, 4][bt.Model().int(0, 2)]


def test_why_tells_apart_the_constraints_of_one_line():
    m = bt.Model()
    x = m.int(0, 9)
    for bound in (x >= 0, x > 5, x != 3, x < 2):
        m.add(bound)
    first = m.why()
    assert [name.partition(" ")[2] for name in first] == ["#2", "#4"]
    assert re.fullmatch(r"test_defaults\.py:\d+ #2", first[0])


def test_a_count_under_a_former_default_names_the_keywords_that_resume_it(tmp_path):
    stored = ROOT / "crates/cli/tests/checkpoints/former-defaults"
    path = shutil.copy(stored / "graph-longest.ckpt", tmp_path)
    with pytest.raises(ValueError, match="saved it, give weights=False"):
        bt.graph(stored / "weighted.txt").count(longest=True, checkpoint=path)
    assert (
        bt.graph(stored / "weighted.txt", weights=False).count(longest=True, checkpoint=path) == 276
    )


def test_pandas_compares_no_expressions():
    m = bt.Model()
    frame = pd.DataFrame([[m.int(0, 2), m.int(0, 2)]])
    for compare in (lambda it: it == 2, lambda it: it != 2):
        for table in (frame, frame.sum(axis=1)):
            with pytest.raises(ValueError, match="pandas cannot compare"):
                compare(table)
    m.add([it == 2 for it in frame.sum(axis=1)])
    assert m.count() == 3


def test_a_series_goes_by_its_labels():
    m = bt.Model()
    x, who = m.int(0, 1), m.choice(["p", "q"])
    table = pd.DataFrame({"q": [1, 2], "p": [3, 4]}, index=[1, 0])
    m.minimize(bt.element(table, x, who) + bt.element(pd.Series({1: 10, 0: 20}), x))
    assert (m.solve()[x], m.solve()[who], m.optimum()) == (1, "q", 11)
    with pytest.raises(TypeError, match="labels from 0"):
        bt.element(pd.Series({1: 30, 2: 20}), x)
    options = {"p": ["x"], "q": ["y"], "r": ["x", "y"]}
    costs = pd.Series({"r": 1, "q": 5, "p": 7})
    assert bt.cover(options, costs=costs).optimum() == 1
    assert bt.cover(pd.Series(options), costs=costs).optimum() == 1
    assert bt.cover([*options.values()], costs=costs).optimum() == 6
    with pytest.raises(ValueError, match="by place or by label"):
        bt.cover([*options.values()], costs=pd.Series([1, 5, 7], index=[2, 1, 0]))


def test_short_rows_and_alike_names_of_a_cover():
    assert bt.cover([[True, False], [False, True]]).count() == 1
    assert bt.cover([[1, 0], [0, 1], [1, 1]]).count() == 2
    assert sum(bt.cover([["a b"], ["a", "b"]]).marginals().values()) == 2


SQUARE = [[0, 1, 10], [1, 0, 1], [10, 1, 0]]


@pytest.mark.parametrize(
    ("roads", "ends"),
    [
        ({"A": [("B", 1), ("C", 10)], "B": [("C", 1)], "C": []}, "AC"),
        (pd.DataFrame(ROADS, columns=["source", "target", "km"]).set_index("source"), "AC"),
        (pd.DataFrame(SQUARE, index=[*"ABC"], columns=[*"ABC"])[[*"CAB"]], "AC"),
        (np.array(SQUARE), (0, 2)),
    ],
)
def test_other_spellings_of_a_graph_with_weights(roads, ends):
    routes = bt.graph(roads, start=ends[0], goal=ends[1], directed=False)
    assert (routes.count(), routes.optimum()) == (2, 2)


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ({0: [(1, 4)], 1: [(0, 4)]}, "vertices with weights"),
        ({"a": [(4, "b")], "b": [(4, "a")]}, "vertices with weights"),
        (nx.MultiGraph([(0, 1), (0, 1)]).adj, "MultiGraph"),
        (pd.DataFrame(SQUARE, columns=[*"abc"]), "matrix"),
        (pd.DataFrame({"city": [*"ab"], "x": [0, 3], "y": [1, 7]}), "which hold the ends"),
    ],
)
def test_what_may_be_another_graph_is_refused(graph, cause):
    with pytest.raises(ValueError, match=cause):
        bt.colouring(graph, 3)


def test_directions_and_attributes_are_not_passed_over():
    typed = pd.DataFrame({"Source": ["a"], "Target": ["b"], "Type": ["Directed"]})
    for arcs in (typed, nx.DiGraph([("a", "b")]).edges.keys()):
        assert bt.graph(arcs, start="b").count() == 0
    roads = nx.Graph()
    roads.add_weighted_edges_from(ROADS, weight="length")
    assert bt.graph(roads, start="A", goal="C").optimum() == 2
    roads.add_weighted_edges_from(ROADS, weight="cost")
    assert bt.graph(roads, start="A", goal="C").count() == 2
    with pytest.raises(ValueError, match="names the attribute"):
        bt.graph(roads, start="A", goal="C").optimum()


def test_marginals_hold_conditions_and_given_takes_a_list():
    m = bt.Model()
    b, x = m.bool(), m.int(0, 2)
    m.add(x != 1)
    assert b in m.marginals() and (x == 1) not in m.marginals()
    assert m.given([b, x == 2]).count() == 1
