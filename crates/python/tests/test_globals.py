import enum
import itertools
import operator
import pickle
import subprocess
import sys
from pathlib import Path

import backtrail as bt
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
SQUARE = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]
NO_TWO_ONES = {"any": {0: "any", 1: "one"}, "one": {0: "any"}}


class Shift(enum.Enum):
    OFF = enum.auto()
    DAY = enum.auto()
    NIGHT = enum.auto()


def sides(v):
    return dict(zip(SQUARE, v, strict=True))


@pytest.mark.parametrize(
    ("most", "condition", "count"),
    [
        (2, bt.all_different_except_zero, 21),
        (2, lambda v: bt.count(v[:3], v[3]) == 2, 18),
        (2, lambda v: bt.cardinality(v[:3], {1: 1, 2: v[3]}), 12),
        (2, lambda v: bt.inverse(v[:2], v[2:]), 2),
        (3, bt.circuit, 6),
        (3, bt.subcircuit, 21),
        (1, lambda v: bt.connected(sides(v)), 13),
        (1, lambda v: bt.connected(SQUARE, dict(zip("abcd", v, strict=True))), 13),
        (1, lambda v: bt.tree(sides(v), dict.fromkeys("abcd", True)), 4),
        (1, lambda v: bt.tree([(0, 1, v[2]), (1, 0, v[3])], v[:2]), 4),
        (1, lambda v: bt.path(sides(v), "a", "c"), 2),
        (1, lambda v: bt.regular(v, NO_TWO_ONES, "any", NO_TWO_ONES), 8),
        (1, lambda v: bt.regular(v, {(0, 0): 0, (0, 1): 1, (1, 0): 0}, 0, [0]), 5),
        (1, lambda v: bt.regular(v, [(0, 0, 0), (0, 1, 0), (0, 1, 1)], 0, [1]), 8),
        (1, lambda v: bt.cumulative([(start, 1, 1) for start in v], 2), 6),
        (2, lambda v: bt.disjunctive([(v[0], 1), (v[1], 1), (v[2], 1), (v[3], 0)]), 18),
        (2, lambda v: bt.lexicographic(v[:2], "<", v[2:]), 36),
        (2, lambda v: bt.lexicographic(v[:1], ">=", v[1:]), 27),
        (3, lambda v: bt.value_precedence(v, range(4)), 15),
    ],
)
def test_a_global_means_the_same_on_variables_and_on_numbers(most, condition, count):
    points = [p for p in itertools.product(range(most + 1), repeat=4) if condition(p)]
    assert len(points) == count
    m = bt.Model()
    v = [m.int(0, most) for _ in range(4)]
    denied = m.copy()
    m.add(condition(v))
    assert sorted(tuple(s.values()) for s in m.solutions()) == points
    assert m.solve()[condition(v)] is True
    denied.add(~condition(v))
    assert denied.count(verify=True) == (most + 1) ** 4 - count


@pytest.mark.parametrize(
    "compare", [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
)
@pytest.mark.parametrize(
    "values", [["pear", "fig", "apple"], [(2, 1), (1, 3), (1, 2)], [2.5, 1, 0]]
)
def test_choices_compare_as_their_values_do(compare, values):
    m = bt.Model()
    x, y = m.choice(values), m.choice(values[:0:-1])
    for condition, holds in [
        (compare(x, y), compare),
        (compare(values[1], x), lambda a, _: compare(values[1], a)),
    ]:
        variant = m.copy()
        variant.add(condition)
        expected = {(a, b) for a in values for b in values[1:] if holds(a, b)}
        assert {(s[x], s[y]) for s in variant.solutions()} == expected


def test_a_choice_compares_with_an_integer_expression():
    m = bt.Model()
    x, n = m.choice([None, 2, 5], "x"), m.int(0, 2, "n")
    other = m.copy()
    m.add(n == x)
    assert list(m.solutions()) == [{"x": 2, "n": 2}]
    other.add(x != n)
    assert other.count() == 8


def test_the_constraints_take_choices():
    m = bt.Model()
    week = [m.choice(Shift, day) for day in ("mon", "tue", "wed", "thu")]
    rests = [(a, b, b) for a in Shift for b in Shift if (a, b) != (Shift.NIGHT, Shift.DAY)]
    pairs = [(Shift.OFF, Shift.DAY), (Shift.NIGHT, Shift.OFF), ("other", Shift.OFF)]
    for condition, holds in [
        (bt.all_different([*week[:2], Shift.OFF]), lambda v: len({*v[:2], Shift.OFF}) == 3),
        (bt.table(week[:2], pairs), lambda v: v[:2] in pairs),
        (
            bt.regular(week, rests, Shift.OFF, Shift),
            lambda v: (Shift.NIGHT, Shift.DAY) not in itertools.pairwise(v),
        ),
        (bt.count(week, Shift.DAY) == 3, lambda v: v.count(Shift.DAY) == 3),
        (bt.cardinality(week, {Shift.OFF: 1}), lambda v: v.count(Shift.OFF) == 1),
        (bt.value_precedence(week[:1], Shift), lambda v: v[0] is Shift.OFF),
        (week[3].one_of([Shift.DAY]), lambda v: v[3] is Shift.DAY),
        (bt.predicate(lambda it: it.name < "E", week[:1]), lambda v: v[0] is Shift.DAY),
    ]:
        variant = m.copy()
        variant.add(condition)
        expected = set(filter(holds, itertools.product(Shift, repeat=4)))
        assert {tuple(s.values()) for s in variant.solutions()} == expected


def test_solutions_give_the_values_back():
    m = bt.Model()
    n, flag, fruit = m.int(0, 1, "n"), m.choice([True], "flag"), m.choice(["fig", 1.0], "fruit")
    name = bt.element(["zero", fruit], n)
    m.add(name == "fig")
    solution = pickle.loads(pickle.dumps(m)).solve()
    assert solution == {"n": 1, "flag": True, "fruit": "fig"} and solution["flag"] is True
    assert m.solve()[name] == "fig" and m.solve()[flag != "fig"] is True
    assert "fruit = fig" in solution.text()
    m.outputs([fruit, n])
    assert list(m.solve().items()) == [("fruit", "fig"), ("n", 1)]


def test_an_element_looks_in_a_table_or_a_dict():
    m = bt.Model()
    row, column = m.int(-1, 2), m.int(-1, 3)
    m.add(bt.element([[1, 2, 3], [4, 5, 6]], row, column) % 3 == 0)
    assert [(s[row], s[column]) for s in m.solutions()] == [(0, 2), (1, 2)]

    m = bt.Model()
    a, b = m.choice("xyz"), m.choice("zx")
    far = {"x": {"x": 0, "z": 7}, "y": {"x": 4, "z": 9}, "z": {"x": 7, "z": 0}}
    m.maximize(bt.element(far, a, b) - bt.element({"x": 0, "z": 1}, b))
    assert (m.optimum(), *m.solve(best=True).values()) == (8, "y", "z")


def test_misuse_is_refused():
    m = bt.Model()
    x, n = m.choice("ab", "x"), m.int(0, 1)
    for misuse in [
        lambda: x + 1,
        lambda: m.add(x),
        lambda: m.minimize(x),
        lambda: x < 3,
        lambda: bt.all_different([x, n]),
        lambda: bt.circuit([x]),
        lambda: bt.element([1, 2], x),
        lambda: m.choice([[1]]),
    ]:
        with pytest.raises(TypeError):
            misuse()
    for misuse in [
        lambda: bt.element([[1], [2, 3]], n, n),
        lambda: bt.connected([(0, 1)]),
        lambda: bt.path([(0, 1, n)], 0, 2, [1, 1]),
        lambda: bt.lexicographic([n], "=<", [n]),
        lambda: bt.value_precedence([n], [1, 1]),
    ]:
        with pytest.raises(ValueError):
            misuse()
    assert m.count() == 4


@pytest.mark.parametrize("name", ["slitherlink.py", "numberlink.py"])
def test_the_example_puzzles_are_unique(name):
    assert subprocess.check_output([sys.executable, EXAMPLES / name]).startswith(b"unique\n")
