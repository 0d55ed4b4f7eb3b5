import itertools
import json
import math
import pickle
import subprocess
import sys
from pathlib import Path

import backtrail as bt
import networkx
import numpy
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
FLATZINC = (
    "var 1..3: x :: output_var; var 1..3: y :: output_var; constraint int_lt(x,y); solve satisfy;"
)

FAMILIES = [
    (lambda: bt.queens(8, distinct=True), 12),
    (lambda: bt.queens(8, given=[(0, 0)]), 4),
    (lambda: bt.rooks(["##", "#."], 2), 1),
    (lambda: bt.rooks([[1, 1], [1, 0]], 1), 3),
    (lambda: bt.rooks(EXAMPLES / "rooks.txt", 3), 39),
    (lambda: bt.permutations("banana"), 60),
    (lambda: bt.combinations(5, 2), 10),
    (lambda: bt.subsets([(1, 2), None, "1", 1]), 16),
    (lambda: bt.maze(open=(4, 4)), 184),
    (lambda: bt.maze("S..\n.#.\n..E"), 2),
    (lambda: bt.maze(numpy.zeros((3, 3)), start=(1, 1), goal=(1, 1)), 1),
    (lambda: bt.graph([(1, 2), (2, "1"), (1, "1")], start=1, goal="1"), 2),
    (lambda: bt.graph("a b\nb c\na c\n", start="a", goal="c"), 2),
    (lambda: bt.graph(networkx.grid_2d_graph(3, 3), start=(0, 0), goal=(2, 2)), 12),
    (lambda: bt.graph(networkx.cycle_graph(4, networkx.DiGraph), start=0, goal=2), 1),
    (lambda: bt.knight(3, 4), 16),
    (lambda: bt.cover([{1, 2}, [1], (2,)]), 2),
    (lambda: bt.cover("a b\na b\na\nb\n"), 2),
    (
        lambda: bt.cover(
            {n: {"x": None, "c": n % 2} for n in range(4)}, primary={"x": 2}, secondary="c"
        ),
        2,
    ),
    (lambda: bt.equation("A + B/C + DEF/GHI = 10", digits=(1, 9)), 29),
    (lambda: bt.fill("#...\n....\n...#", values=(0, 9), rule="abs(a-b) != 1", neighbours=8), 1580),
    (lambda: bt.sudoku([[0] * 4] * 4), 288),
    (lambda: bt.flatzinc(FLATZINC), 3),
]


@pytest.mark.parametrize(("make", "count"), FAMILIES)
def test_every_verb_on_every_family(make, count, tmp_path):
    problem = make()
    everything = list(problem.solutions())
    assert len(everything) == problem.count(verify=True) == count
    assert problem.solve() in everything
    assert bool(problem.unique()) == (count == 1)
    assert list(problem.solutions(limit=1, threads=2)) == everything[:1]
    assert problem.estimate().exact in (count, None)
    assert problem.trace(max_nodes=20).events()
    assert everything[0]._repr_svg_().startswith("<")
    assert everything[-1].text("line")

    copy = pickle.loads(pickle.dumps(problem))
    assert list(copy.solutions()) == pickle.loads(pickle.dumps(everything))
    paths = [tmp_path / "1", tmp_path / "2"]
    for index, (instance, path) in enumerate(zip([problem, copy], paths, strict=True), 1):
        instance.count(shard=(index, 2), checkpoint=path, method="backtrack")
    assert bt.merge(paths) == count


def test_solutions_are_ordinary_values():
    assert bt.queens(4).solve() == [1, 3, 0, 2]
    assert bt.queens(3).solve() is None
    assert bt.maze([[0, 0], [0, 0]]).solve() == [(0, 0), (0, 1), (1, 1)]
    assert json.dumps(bt.permutations([2.5, 1]).solve()) == "[1, 2.5]"
    assert bt.cover([["a"], ["a", "b"]]).solve() == [["a", "b"]]
    assert bt.equation("SEND + MORE = MONEY").solve()["Y"] == 2
    expected = [list(order) for order in itertools.permutations(range(1, 7))]
    assert list(bt.permutations(6).solutions()) == expected


def test_counts_are_ints_of_any_size():
    assert bt.permutations(3000).count() == math.factorial(3000)


def test_shortest_and_longest_routes():
    grid = bt.maze(open=(3, 3))
    assert (grid.optimum(), grid.count(best=True)) == (4, 6)
    assert (grid.optimum(longest=True), len(grid.solve(longest=True))) == (8, 9)


def test_a_path_may_be_a_string(tmp_path):
    path = tmp_path / "maze"
    path.write_text("0,0\r\n0,0\r\n", encoding="utf-16")
    assert bt.maze(str(path)).count() == bt.maze(path).count() == 2


def test_remarks_are_warnings():
    with pytest.warns(bt.Remark, match="share a row"):
        assert bt.queens(8, given=[(0, 0), (0, 3)]).count() == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bt.queens(-1), "out of range"),
        (lambda: bt.queens(8, given=[(9, 9)]), "9,9 is off"),
        (lambda: bt.queens(8).count(best=True), "no objective"),
        (lambda: bt.queens(8).count(timeout=-1), "seconds"),
        (lambda: bt.queens(8).count(shard=(3, 2)), "shard"),
        (lambda: bt.queens(500).count(), "too large"),
        (lambda: bt.maze("0 0 0\n0 0\n0 0 0"), "line 2"),
        (lambda: bt.maze([[0, 2]]), "row 0 holds 2"),
        (lambda: bt.maze("missing.txt"), "cannot read missing.txt"),
        (lambda: bt.graph([("a", "b")], start="a", goal="z"), "'z'"),
        (lambda: bt.graph({"WA": "NT"}), "list of neighbours"),
        (lambda: bt.graph({1: [2]}, weights=True), "dict of their weights"),
        (lambda: bt.graph([[0, 1, 2], [3, 0, 4], [5, 6, 0]], weights=True), "matrix"),
        (lambda: bt.cover([["a", "q"]], primary=["a"]), "unknown item"),
        (lambda: bt.equation("A + = B"), "column 5"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_no_option_is_ignored():
    with pytest.raises(TypeError, match="checkpoint"):
        bt.queens(8).solve(checkpoint="file")


def test_the_command_is_installed():
    command = Path(sys.executable).with_name("backtrail")
    assert subprocess.check_output([command, "count", "queens", "8"]) == b"92\n"
    assert subprocess.run([command, "solve", "queens", "3"]).returncode == 1


def test_minizinc_is_told_of_the_installed_solver(tmp_path):
    solver = Path(sys.executable).with_name("fzn-backtrail")
    subprocess.run([solver, "--install", tmp_path], check=True)
    assert json.loads((tmp_path / "backtrail.msc").read_text())["executable"] == str(solver)
    model = b"var 3..3: x :: output_var; solve satisfy;"
    assert subprocess.check_output([solver, "-"], input=model).startswith(b"x = 3;")


def test_weights_are_not_dropped_in_silence() -> None:
    roads = networkx.Graph([("a", "b", {"weight": 5}), ("b", "c", {"colour": "red"})])
    assert bt.graph(roads).histogram() == {1: 1, 5: 1, 6: 1}
    assert bt.graph(networkx.path_graph(3), weights=True).optimum(longest=True) == 2


def test_a_remark_points_to_the_caller() -> None:
    with pytest.warns(bt.Remark, match="different vertices") as caught:
        assert bt.graph("Ann Bo\nann Bo").count() == 3
    assert caught[0].filename == __file__


def test_several_goals() -> None:
    star = [("hub", "a"), ("hub", "b"), ("b", "c"), ("hub", "d")]
    for edges in (star, "\n".join(" ".join(edge) for edge in star)):
        routes = pickle.loads(pickle.dumps(bt.graph(edges, start="hub", goals=["a", "b", "c"])))
        assert list(routes.solutions()) == [["hub", "a"], ["hub", "b"]]
    assert bt.maze(open=(2, 2), goal=(0, 1), goals=[(1, 0)]).count() == 2
    with pytest.raises(ValueError, match="'z'"):
        bt.graph(star, start="hub", goals=["z"])


def test_formats_by_name_and_by_extension(tmp_path: Path) -> None:
    triangle = "0 1 1\n1 0 1\n1 1 0\n"
    with pytest.raises(ValueError, match="matrix"):
        bt.graph(triangle)
    assert bt.graph(triangle, format="matrix").count() == 6
    assert bt.graph("a -> b\nc -> b\n", directed=False).count() == 3
    assert bt.sudoku("0...\n....\n....\n....", format="zero-based").count() == 72
    assert bt.maze("S.\n.E", format="drawing").count() == 2

    petersen = networkx.petersen_graph()
    networkx.write_adjlist(petersen, tmp_path / "g.adjlist")
    networkx.write_edgelist(petersen, tmp_path / "g.edgelist")
    numpy.savetxt(tmp_path / "g.txt", networkx.to_numpy_array(petersen))
    for path in tmp_path.iterdir():
        assert bt.graph(path).count() == bt.graph(petersen).count()


def test_a_dict_of_neighbours_is_a_graph():
    states = {"WA": ["NT", "SA"], "NT": ["WA", "SA"], "SA": ["WA", "NT"], "TA": []}
    assert bt.colouring(states, 3).count() == 18
    cells = {(0, 1): [(0, 2)], (0, 2): {(0, 1), (1, 2)}, (1, 2): [(0, 2)]}
    assert bt.graph(cells, start=(0, 1), goal=(1, 2)).solve() == [(0, 1), (0, 2), (1, 2)]
    one_way = {1: [2], 3: [2]}
    with pytest.raises(ValueError, match="one end only"):
        bt.graph(one_way, start=1, goal=3)
    assert bt.graph(one_way, start=1, goal=3, directed=False).count() == 1
    with pytest.warns(bt.Remark, match="cannot be reached"):
        assert bt.graph(one_way, start=1, goal=3, directed=True).count() == 0


def test_a_dict_may_hold_weights():
    by_vertex = {"a": {"b": 1, "c": 5}, "b": {"a": 1, "c": 2}, "c": {"a": 5, "b": 2}}
    by_edge = {("a", "b"): 1, ("a", "c"): 5, ("b", "c"): 2}
    for graph in (by_vertex, by_edge):
        assert bt.graph(graph, start="a", goal="c", weights=True).optimum() == 3
        assert bt.graph(graph, start="a", goal="c").optimum() == 3
        assert bt.graph(graph, start="a", goal="c", weights=False).optimum() == 1


def test_a_board_may_be_drawn_in_rows():
    assert bt.pack(["###", "###"], [[(0, 0), (0, 1)]], repeat=True).count() == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: x * 1.5, "only integers"),
        (lambda x: bt.all_different({0: x, 1: x}), "values"),
        (lambda x: bt.minimum({"a": x}), "values"),
        (lambda x: bt.queens(4).given(x < 1), "a variable's value"),
        (lambda _: bt.queens(4).count(histogram=True), r"use histogram\(\)"),
        (lambda _: bt.colouring([(1, 2)], ["red", "blue"]), "their number"),
        (lambda _: bt.pack((2, 3), ["##", "#."]), "one text"),
    ],
)
def test_a_likely_slip_is_named(call, message):
    with pytest.raises(TypeError, match=message):
        call(bt.Model().int(0, 3))
