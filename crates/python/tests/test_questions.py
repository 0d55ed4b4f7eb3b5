import pickle
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import backtrail as bt
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"


class Steps:
    """Ways to climb so many stairs by ones and twos."""

    def __init__(self, stairs):
        self.left, self.taken = stairs, []

    def moves(self):
        return [step for step in (1, 2) if step <= self.left]

    def make(self, step):
        self.left -= step
        self.taken.append(step)
        return True

    def undo(self, step):
        self.left += self.taken.pop()

    def is_solution(self):
        return self.left == 0

    def solution(self):
        return tuple(self.taken)


def test_your_own_problem_is_sampled_uniformly():
    counts = Counter(bt.search(Steps(5)).sample(8000, seed=1))
    assert len(counts) == 8
    assert all(880 < count < 1120 for count in counts.values())


def test_your_own_problem_has_marginals_a_histogram_and_givens():
    search = bt.search(Steps(5))
    marginals = search.marginals()
    assert (marginals.total, marginals[0, 1], marginals[2, 2], marginals[9, 9]) == (8, 5, 3, 0)
    assert search.histogram() == {3: 3, 4: 4, 5: 1}
    assert list(search.given({0: 2}, without=[(1, 1)]).solutions()) == [(2, 2, 1)]
    assert search.given((4, 1)).forced() == [(at, 1) for at in range(5)]
    assert search.given((0, 1), (1, 2), (4, 1)).why() == [(1, 2), (4, 1)]


def test_a_key_lets_countless_solutions_be_sampled():
    climbs = bt.search(Steps(200), key=lambda steps: steps.left).sample(20, seed=1)
    assert len(set(climbs)) == 20
    assert all(sum(climb) == 200 for climb in climbs)


def test_answers_are_plain_data_with_pictures():
    routes = bt.graph(
        [("a", "b", 0.5), ("b", "c", 1), ("a", "c", 2)], start="a", goal="c", weights=True
    )
    answers = [routes.marginals(), routes.histogram(), routes.forced()]
    assert answers == [{"a": 2, "b": 1, "c": 2}, {Decimal("1.5"): 1, 2: 1}, ["a", "c"]]
    assert all(answer._repr_svg_().startswith("<svg") for answer in answers)
    assert pickle.loads(pickle.dumps(answers)) == answers
    assert (bt.queens(3).forced(), bt.queens(3).sample(2), bt.queens(4).why()) == (None, [], None)


def test_given_restricts_every_verb():
    maze = bt.maze(open=(9, 9))
    through, around = maze.given((4, 4)), maze.given(without=[(4, 4)])
    assert through.count() + around.count() == maze.count()
    assert through.count() == maze.marginals()["4,4"]
    assert all((4, 4) in route for route in [through.solve(), *through.sample(5, seed=1)])
    detour = maze.given((0, 8), (8, 0))
    assert len(detour.solve(best=True)) - 1 == detour.optimum() == min(detour.histogram()) == 32
    assert pickle.loads(pickle.dumps(bt.equation("A + B = 3").given(A=1))).solve() == {
        "A": 1,
        "B": 2,
    }
    with pytest.raises(ValueError, match="no decision"):
        maze.given((9, 9))


def test_a_conflict_names_constraints_and_givens():
    m = bt.Model()
    x, y, shift = m.int(0, 5, "x"), m.int(0, 5, "y"), m.choice(["day", "night"], "shift")
    m.add(x < y, name="order")
    m.add(x != 3)
    m.add((shift == "night") | (y < 3))
    line = sys._getframe().f_lineno - 1
    fixed = m.given({x: 2}, shift="day")
    m.add(x > 5)
    assert fixed.why() == ["order", f"test_questions.py:{line}", "x=2", "shift=day"]


def test_the_example_makes_a_minimal_sudoku():
    text = subprocess.check_output([sys.executable, EXAMPLES / "make_sudoku.py", "1"], text=True)
    clues = [at for at, symbol in enumerate(text) if symbol.isdigit()]
    assert bt.sudoku(text).unique()
    assert not any(bt.sudoku(f"{text[:at]}.{text[at + 1 :]}").unique() for at in clues)


def test_a_model_keeps_its_circuit_until_it_is_added_to():
    m = bt.Model()
    bits = [m.bool() for _ in range(60)]
    m.add([a | b for a, b in pairwise(bits)])
    whole = m.marginals()
    assert m.given(bits[7] == 1).marginals(max_nodes=1).total == whole[bits[7]]
    assert "x8=true" in m.given(~bits[7]).forced(max_nodes=1)
    assert pickle.loads(pickle.dumps(m)).count() == whole.total
    m.add(bits[7])
    assert m.marginals().total == whole[bits[7]]
