import copy
import itertools
import operator
import pickle
import random

import backtrail as bt
import numpy
import pytest

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def term(rng, depth):
    """A function of three numbers or expressions."""
    kind = rng.randrange(6) if depth else 0
    if kind == 0:
        index = rng.randrange(3)
        return lambda v: v[index]
    inner, other = term(rng, depth - 1), term(rng, depth - 1)
    apply, number = rng.choice(ARITHMETIC), rng.randint(-4, 4)
    return [
        lambda v: -(abs(inner(v)) ** 2),
        lambda v: apply(inner(v), number),
        lambda v: apply(number, inner(v)),
        lambda v: apply(inner(v), other(v)),
        lambda v: apply(other(v), inner(v)),
    ][kind - 1]


@pytest.mark.parametrize("seed", range(150))
def test_operators_mean_what_they_mean_in_python(seed):
    rng = random.Random(seed)
    left, right, compare = term(rng, 2), term(rng, 2), rng.choice(COMPARISONS)

    def holds(values):
        try:
            return compare(left(values), right(values))
        except ZeroDivisionError:
            return False

    m = bt.Model()
    variables = [m.int(-4, 4) for _ in range(3)]
    m.add(compare(left(variables), right(variables)))
    found = sorted(tuple(solution[v] for v in variables) for solution in m.solutions())
    assert found == list(filter(holds, itertools.product(range(-4, 5), repeat=3)))
    assert m.count() == len(found)


def test_global_constraints_and_logic():
    m = bt.Model()
    a, b, c, flag = m.int(0, 3), m.int_from([0, 2, 3]), m.int(0, 3), m.bool("flag")
    m.add(flag == (bt.maximum([a, b]) > bt.minimum([c, 2])))
    m.add(flag.implies(bt.element([1, b, 3], a) != c) | bt.table([a, c], [(3, 3)]))
    m.add(
        bt.any_of([a.one_of([0, 3]), ~bt.all_different([a, b + 1, c])]) ^ (numpy.int64(2) * a == 4)
    )

    def holds(a, b, c):
        flag = max(a, b) > min(c, 2)
        picked = not flag or (a < 3 and [1, b, 3][a] != c) or (a, c) == (3, 3)
        return picked and (a in (0, 3) or len({a, b + 1, c}) < 3) != (a == 2)

    assert m.count() == sum(
        itertools.starmap(holds, itertools.product(range(4), [0, 2, 3], range(4)))
    )
    assert isinstance(m.solve()["flag"], bool)


def test_objectives_and_outputs():
    m = bt.Model()
    x, y = m.int(0, 10, "x"), m.int(0, 10, "y")
    m.add(3 * x + 5 * y <= 22)
    m.maximize(x + 2 * y)
    assert m.optimum() == 8
    assert sorted((s[x], s[y]) for s in m.solutions(best=True)) == [(0, 4), (2, 3), (4, 2)]

    m = bt.Model()
    x, y = m.int(0, 10, "x"), m.int(0, 10, "y")
    m.add(x < y)
    m.outputs([x])
    assert pickle.loads(pickle.dumps(m)).count() == 10


def test_a_long_sum_is_no_deep_recursion():
    m = bt.Model()
    m.add(sum(m.bool() for _ in range(3000)) == 3000)
    assert pickle.loads(pickle.dumps(m)).count() == 1


def test_a_function_is_a_constraint():
    m = bt.Model()
    sides = [m.int(1, 20) for _ in range(3)]
    m.add(lambda a, b, c: a < b and a * a + b * b == c * c, sides)
    assert m.count() == m.count(threads=2) == len(list(m.solutions())) == 6


def test_an_exception_in_a_function_comes_through_unchanged():
    error = LookupError("mine")

    def fail(*_):
        raise error

    m = bt.Model()
    m.add(fail, [m.int(0, 500) for _ in range(3)])
    for verb in (m.count, m.solve, m.unique, lambda: list(m.solutions()), lambda: str(m.trace())):
        with pytest.raises(LookupError) as raised:
            verb()
        assert raised.value is error


def test_a_checkpoint_knows_one_function_from_another(tmp_path):
    def below(limit):
        m = bt.Model()
        m.add(lambda x: x < limit, [m.int(0, 9)])
        return m

    assert (
        below(3).count(checkpoint=tmp_path / "c") == below(3).count(checkpoint=tmp_path / "c") == 3
    )
    with pytest.raises(ValueError, match="another problem"):
        below(4).count(checkpoint=tmp_path / "c")


def test_misuse_is_loud():
    m = bt.Model()
    x, y = m.int(0, 3), m.int(0, 3)
    for misuse in (
        lambda: bool(x == y),
        lambda: 0 < x < y,
        lambda: x / 2,
        lambda: x + 0.5,
        lambda: x in [y],
    ):
        with pytest.raises(TypeError):
            misuse()
    with pytest.raises(ValueError, match="another model"):
        m.add(x == bt.Model().int(0, 1))
    m.add(x + y)
    with pytest.raises(ValueError, match="a condition is needed"):
        m.count()


@pytest.mark.parametrize("fork", [copy.copy, bt.Model.copy])
def test_a_copy_goes_its_own_way_with_the_same_variables(fork):
    m = bt.Model()
    x, y = m.int(0, 3, "x"), m.int(0, 3, "y")
    total = x + y
    left, right = fork(m), fork(m)
    left.add(total == 3)
    z = right.int(0, 1, "z")
    right.add([x * 2 + z == y, bt.all_different([x, z, 3])])
    m.add(x < y)
    assert (m.count(), left.count()) == (6, 4)
    assert list(right.solutions()) == [{"x": 0, "y": 1, "z": 1}, {"x": 1, "y": 2, "z": 0}]
    again = fork(right)
    again.add(z + total == 3)
    assert (again.solve()[x + z], again.count(), right.count()) == (1, 1, 2)
    late = m.int(0, 1)
    for model, stranger in [(m, z), (left, z), (right, late)]:
        with pytest.raises(ValueError, match="another model"):
            model.add(x + stranger == 1)
    assert (m.count(), left.count(), right.count()) == (12, 4, 2)


def test_many_conditions_are_added_at_once_or_not_at_all():
    m = bt.Model()
    q = [m.int(0, 4) for _ in range(4)]
    m.add(a < b for a, b in itertools.pairwise(q))
    m.add([[q[0] == 0], (), numpy.array([q[3] == 4], dtype=object)])
    assert m.count() == 3
    for bad in ["x > 1", None, print, bt.Model().bool()]:
        with pytest.raises((TypeError, ValueError), match=r"condition is needed|another model"):
            m.add([q[1] == 1, bad])
    assert m.count() == 3


def test_a_solution_gives_the_value_of_an_expression():
    m = bt.Model()
    a, b, lit, hidden = m.int(-7, -7, "a"), m.int(2, 2, "b"), m.bool("lit"), m.int(0, 1, "hidden")
    m.add(lit)
    m.outputs([a, b, lit])
    solution = m.solve()
    wanted = [a + b, a // b, a % b, abs(a) ** b + lit, bt.element([a, 5, 9], b), a + 0]
    assert [solution[each] for each in wanted] == [-5, -4, 1, 50, 9, -7]
    assert solution[(a < b) & lit] is True
    assert solution[bt.predicate(operator.gt, [a, b])] is False
    assert solution[a // (b - 2) == 0] is False
    with pytest.raises(ValueError, match="divides by zero"):
        solution[a // (b - 2)]
    with pytest.raises(KeyError, match="hidden"):
        solution[a + hidden]


def test_a_trace_gives_the_reason_for_each_forced_value():
    m = bt.Model()
    x, y, z = (m.int(1, 3, name) for name in "xyz")
    m.add(x + y + z == 9)
    assert [event["event"] for event in m.trace().events()] == ["solution"]
    *forced, _ = m.trace(deductions=True).events()
    assert [event["move"] for event in forced] == ["x = 3", "y = 3", "z = 3"]
    source, rule = forced[0]["reason"].split(", ", 1)
    assert source.startswith('by "test_models.py:')
    assert rule == "x = 9 - y - z, which is from 3 to 7"
    assert "does not allow x=1, y=1 and z=1" in str(m.trace(prune=False))
