import contextlib
import dataclasses
from functools import partial

import backtrail as bt
import numpy
import pytest


class Queens:
    def __init__(self, n):
        self.n, self.columns = n, []

    def moves(self):
        return range(self.n) if len(self.columns) < self.n else []

    def make(self, column):
        row = len(self.columns)
        if any(c == column or abs(c - column) == row - r for r, c in enumerate(self.columns)):
            return False
        self.columns.append(column)
        return True

    def undo(self, column):
        assert self.columns.pop() == column

    def is_solution(self):
        return len(self.columns) == self.n

    def solution(self):
        return list(self.columns)


def test_every_verb():
    problem = Queens(6)
    search = bt.search(problem)
    assert list(search.solutions()) == list(bt.queens(6).solutions())
    assert (search.count(), search.solve(), search.unique().verdict) == (
        4,
        [1, 3, 5, 0, 2, 4],
        "several",
    )
    assert search.estimate().exact in (4, None)
    assert problem.columns == []


@pytest.mark.parametrize("max_nodes", [None, 1, 300, 5000, 20_000])
@pytest.mark.parametrize("key", [None, lambda it: tuple(it.columns)])
def test_every_verb_leaves_the_problem_at_its_root_even_if_it_is_stopped(max_nodes, key):
    problem = Queens(8)
    problem.cost = lambda: problem.columns[3]
    search = bt.search(problem, key=key)
    verbs = [search.solve, search.count, search.unique, search.estimate, search.optimum]
    verbs += [partial(search.sample, 3), partial(search.solve, seed=5), search.trace]
    for verb in verbs:
        for best in (False, True):
            with contextlib.suppress(bt.Stopped, ValueError):
                verb(max_nodes=max_nodes, best=best)
            assert problem.columns == [], verb


def test_a_listing_is_lazy_and_restores_the_problem():
    problem = Queens(8)
    solutions = bt.search(problem).solutions()
    assert problem.columns == []
    assert next(solutions) == problem.columns
    solutions.close()
    assert problem.columns == []


def test_a_cost_makes_a_best():
    class Leftmost(Queens):
        def cost(self):
            return sum(self.columns[:2])

        bound = cost

    search = bt.search(Leftmost(8))
    assert search.optimum() == min(sum(q[:2]) for q in bt.queens(8).solutions()) == 2
    assert list(search.solutions(best=True)) == [
        q for q in bt.queens(8).solutions() if sum(q[:2]) == 2
    ]


def test_traces(tmp_path):
    class Worded(Queens):
        def refusal(self, column):
            return "</script> attacked"

    trace = bt.search(Worded(4)).trace()
    kinds = [event["event"] for event in trace.events()]
    assert [kinds.count(kind) for kind in ("accept", "reject", "solution")] == [16, 44, 2]
    assert "</script> attacked" in str(trace)
    assert "<script" not in trace._repr_html_()
    trace.save(tmp_path / "search.html")
    assert "</script> attacked" not in (tmp_path / "search.html").read_text()
    assert bt.search(Queens(8)).trace(max_nodes=5).events()[-1] == {"event": "cut"}


def test_checkpoints_resume_and_know_the_problem(tmp_path):
    path = tmp_path / "count"
    with pytest.raises(bt.Stopped):
        bt.search(Queens(8)).count(checkpoint=path, max_nodes=1500)
    with pytest.raises(ValueError, match="another problem"):
        bt.search(Queens(7)).count(checkpoint=path)
    assert bt.search(Queens(8)).count(checkpoint=path, max_nodes=1000) == 92


@pytest.mark.parametrize("step", ["moves", "make", "undo", "is_solution", "solution"])
def test_an_exception_comes_through_unchanged(step):
    error = ZeroDivisionError("mine")

    def fail(*_):
        raise error

    problem = Queens(5)
    setattr(problem, step, fail)
    with pytest.raises(ZeroDivisionError) as raised:
        list(bt.search(problem).solutions())
    assert raised.value is error


def test_a_missing_return_is_not_a_refusal():
    problem = Queens(4)
    problem.make = lambda column: None
    with pytest.raises(TypeError, match="make returned None"):
        bt.search(problem).count()
    with pytest.raises(TypeError, match="no method moves"):
        bt.search(object())


@dataclasses.dataclass
class Placement:
    columns: list


@pytest.mark.parametrize(
    ("wrap", "unwrap"),
    [
        (lambda p: p.columns, lambda s: s),
        (lambda p: (4, [{"q": p.columns}]), lambda s: s[1][0]["q"]),
        (lambda p: Placement(p.columns), lambda s: s.columns),
        (lambda p: p, lambda s: s.columns),
        (lambda p: p.array, lambda s: s.tolist()),
    ],
)
def test_a_live_solution_is_copied(wrap, unwrap):
    class Live(Queens):
        array = numpy.zeros(4, dtype=int)

        def solution(self):
            self.array[:] = self.columns
            return wrap(self)

    search, both = bt.search(Live(4)), [[1, 3, 0, 2], [2, 0, 3, 1]]
    assert [unwrap(s) for s in list(search.solutions())] == both
    assert [unwrap(s) for s in search.unique().witnesses] == both
    assert unwrap(search.solve()) == both[0]


def test_what_is_equal_only_to_itself_is_not_copied():
    problem, node = Queens(1), object()
    problem.solution = lambda: [[node]]
    assert bt.search(problem).solve() == [[node]]


class Stairs:
    def __init__(self, left):
        self.left, self.steps = left, 0

    def moves(self):
        return [step for step in (1, 2) if step <= self.left]

    def make(self, step):
        self.left, self.steps = self.left - step, self.steps + 1
        return True

    def undo(self, step):
        self.left, self.steps = self.left + step, self.steps - 1

    def is_solution(self):
        return self.left == 0

    def solution(self):
        return self.steps

    cost = solution


@pytest.mark.parametrize(
    "key",
    [
        lambda p: p.left,
        lambda p: p.left << 70,
        lambda p: ("x" * p.left, None),
        lambda p: [bytes(p.left), 0.5],
        lambda p: frozenset(range(p.left)),
        lambda p: p.left if p.left % 3 else None,
    ],
)
def test_a_key_counts_each_subproblem_once(key):
    problem = Stairs(100)
    assert bt.search(problem, key=key).count(timeout=60) == 573147844013817084101
    assert (problem.left, problem.steps) == (100, 0)


def test_a_key_with_the_other_options(tmp_path):
    search = bt.search(Stairs(15), key=lambda p: p.left)
    assert (search.count(verify=True), search.count(best=True)) == (987, 8)
    assert search.estimate().exact == 987
    paths = [tmp_path / f"{i}.ckpt" for i in (1, 2, 3)]
    for i, path in enumerate(paths, 1):
        search.count(shard=(i, 3), checkpoint=path)
    assert bt.merge(paths) == 987
    with pytest.raises(bt.Mismatch):
        bt.search(Stairs(15), key=lambda p: p.left // 4).count(verify=True)
    with pytest.raises(TypeError, match="a key must be made of"):
        bt.search(Stairs(15), key=lambda p: p).count()
