"""State spaces, beside the routes of an explicit graph."""

import heapq
import itertools
import pickle
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import backtrail as bt
import numpy
import pytest

COSTS = [
    None,
    lambda r: r.randint(0, 3),
    lambda r: r.randint(-3, 3),
    lambda r: Fraction(r.randint(-1, 6), r.randint(1, 3)),
    lambda r: Decimal(r.randint(0, 9)) / 4,
    lambda r: r.randint(1, 3) * 10**15,
]


class Explicit:
    """A random graph with loops and repeated moves: acyclic, directed or undirected."""

    def __init__(self, seed):
        r = random.Random(seed)
        size, kind, draw = r.randint(1, 8), seed % 3, COSTS[seed // 3 % len(COSTS)]
        self.states = [(it, "state") for it in range(size)]
        self.moves, self.costs = {it: [] for it in self.states}, {}
        for _ in range(r.randint(size, 3 * size)):
            a, b = r.choices(self.states, k=2)
            cost = draw(r) if draw else 1
            for ends in [[sorted((a, b))], [(a, b)], [(a, b), (b, a)]][kind]:
                self.moves[ends[0]].append(ends[1])
                self.costs[tuple(ends)] = cost
        self.goals = {self.states[-1], r.choice(self.states)} if seed % 5 else {self.states[-1]}
        if kind and seed // 18 % 2:
            # A long detour makes a cycle too large to unroll, and so one for the path solver.
            detour = [
                r.choice(self.states),
                *((it, "detour") for it in range(64)),
                self.states[-2 % size],
            ]
            for a, b in itertools.pairwise(detour):
                for ends in [(a, b), (b, a)][:kind]:
                    self.moves.setdefault(ends[0], []).append(ends[1])
                    self.costs[ends] = self.costs.get((a, b), draw(r) if draw else 1)
        cost = draw and (lambda a, b: self.costs[a, b])
        self.space = bt.states(self.states[0], self.moves.get, self.goals.__contains__, cost)

    def routes(self, route):
        if route[-1] in self.goals:
            return [route]
        onward = (it for it in dict.fromkeys(self.moves[route[-1]]) if it not in route)
        return [found for it in onward for found in self.routes([*route, it])]

    def total(self, route):
        return sum(self.costs[move] for move in itertools.pairwise(route))


def agree(space, routes, total, **options):
    assert sorted(space.solutions(**options)) == sorted(routes)
    assert space.count(**options) == len(routes)
    assert space.histogram(**options) == Counter(map(total, routes))
    marginals = space.marginals(**options)
    assert (marginals.total, marginals) == (len(routes), Counter(itertools.chain(*routes)))
    assert space.unique(**options).verdict == ["none", "unique", "several"][min(len(routes), 2)]
    found = [space.solve(**options), space.solve(seed=3, **options)]
    drawn = space.sample(3, seed=1, **options)
    if routes:
        assert len(drawn) == 3
        assert all(it in routes and it.objective == total(it) for it in found + drawn)
    else:
        assert (found, drawn) == ([None, None], [])


@pytest.mark.parametrize("seed", range(288))
def test_every_verb_agrees_with_an_explicit_graph(seed):
    graph, r = Explicit(seed), random.Random(seed)
    routes, (a, b) = graph.routes(graph.states[:1]), r.choices(graph.states, k=2)
    space = graph.space.explored() if seed % 7 == 0 else graph.space
    for kept, left in [
        (space, routes),
        (space.given(a), [it for it in routes if a in it]),
        (space.given(without=[b]), [it for it in routes if b not in it]),
        (space.given(a, b), [it for it in routes if a in it and b in it]),
    ]:
        agree(kept, left, graph.total, best=False)
        for goal, pick in [("best", min), ("longest", max)]:
            optimum = pick(map(graph.total, left), default=None)
            assert kept.optimum(longest=goal == "longest") == optimum
            optimal = [it for it in left if graph.total(it) == optimum]
            agree(kept, optimal, graph.total, **{goal: True})
    assert space.count(verify=True) == space.count(method="backtrack") == len(routes)
    assert sum(space.count(shard=(it, 2), method="backtrack") for it in (1, 2)) == len(routes)


def grid(side, **functions):
    def near(at):
        x, y = at
        steps = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
        return [it for it in steps if min(it) >= 0 and max(it) < side]

    return bt.states((0, 0), near, lambda at: at == (side - 1, side - 1), **functions)


def numbers(target, **functions):
    return bt.states(1, lambda n: (n + 1, 2 * n, 3 * n), lambda n: n == target, **functions)


def stairs(height, **functions):
    return bt.states(
        0, lambda n: range(n + 1, min(n + 2, height) + 1), lambda n: n == height, **functions
    )


def test_cycles_are_counted_by_the_path_solver(tmp_path):
    assert grid(9).count(timeout=20) == 3266598486981642
    assert grid(5).count(checkpoint=tmp_path / "five") == 8512
    with pytest.raises(ValueError, match="another"):
        grid(6).count(checkpoint=tmp_path / "five")


def test_shards_do_not_depend_on_the_order_of_successors():
    space, other = grid(4), grid(4)
    other.successors = lambda at: reversed(space.successors(at))
    halves = [list(it.solutions(shard=(i, 2))) for i, it in [(1, space), (2, other)]]
    assert sorted(halves[0] + halves[1]) == sorted(space.solutions())


def test_a_space_may_be_endless():
    assert numbers(96234).optimum() == 14
    assert numbers(96234).solve()[-1] == 96234
    assert numbers(10).count(best=True) == 1
    assert numbers(10).given(5).solve(best=True) == [1, 2, 4, 5, 10]
    assert numbers(10).given(without=[3]).optimum() == 4
    assert len(list(numbers(500).solutions(limit=5))) == 5
    assert numbers(50).unique().verdict == "several"


def test_depth_is_no_limit():
    assert stairs(100_000).optimum(longest=True) == 100_000
    a, b = 1, 1
    for _ in range(20_000):
        a, b = b, a + b
    assert stairs(20_000).count() == a


def test_solve_asks_each_state_once():
    asked = Counter()

    def successors(n):
        asked[n] += 1
        return [(n * 2) % 1009, (n + 7) % 1009, (n - 1) % 1009]

    assert bt.states(0, successors, lambda n: False).solve() is None
    assert (len(asked), set(asked.values())) == (1009, {1})


def test_a_cost_or_a_heuristic_makes_solve_optimal():
    assert stairs(6, cost=lambda a, b: (b - a) ** 2).solve() == list(range(7))
    assert len(grid(9, heuristic=lambda at: 16 - sum(at)).solve()) == 17


def test_a_full_memory_leads_to_iterative_deepening():
    tolls = {(x, y): random.Random(x * 99 + y).randint(1, 3) for x in range(25) for y in range(25)}
    space = grid(25, cost=lambda _, to: tolls[to], heuristic=lambda at: 48 - sum(at))
    heap, least = [(0, (0, 0))], {}
    while heap:
        total, at = heapq.heappop(heap)
        if least.setdefault(at, total) == total:
            for it in set(space.successors(at)) - least.keys():
                heapq.heappush(heap, (total + tolls[it], it))
    assert space.optimum(memory="128K", timeout=60) == least[24, 24]
    assert numbers(96234).optimum(memory="1M", timeout=60) == 14


@pytest.mark.parametrize("verb", ["solve", "optimum", "count", "histogram", "sample", "unique"])
@pytest.mark.parametrize("limit", [{"timeout": 0.05}, {"max_nodes": 500}])
def test_limits_stop_an_endless_search(verb, limit):
    with pytest.raises(bt.Stopped):
        getattr(numbers(0), verb)(**limit)


def test_endless_successors_are_stopped_too():
    with pytest.raises(bt.Stopped):
        bt.states(0, itertools.count, lambda n: n < 0).solve(memory="1M")


@pytest.mark.parametrize(
    ("space", "error", "words"),
    [
        (bt.states([0], lambda it: [], bool), TypeError, "cannot be hashed.*tuples"),
        (bt.states(0, lambda it: [{1}], bool), TypeError, "cannot be hashed"),
        (bt.states(0, lambda it: None, bool), TypeError, "successors returned None"),
        (bt.states(0, lambda it: [1], lambda it: None), TypeError, "goal returned None"),
        (stairs(3, cost=lambda a, b: 0.5), TypeError, "must be exact.*Fraction"),
        (stairs(3, heuristic=lambda n: "far"), TypeError, "not a number"),
        (stairs(9, heuristic=lambda n: 9 - n), ValueError, "overestimates.*Lower it"),
    ],
)
def test_a_mistake_gets_advice(space, error, words):
    with pytest.raises(error, match=words):
        space.optimum()


def test_numbers_of_other_kinds():
    assert stairs(4, cost=lambda a, b: numpy.int64(b)).optimum() == 6
    assert stairs(4, cost=lambda a, b: b * 10**30).histogram(best=True) == {6 * 10**30: 1}
    assert repr(stairs(4, cost=lambda a, b: Decimal("0.1")).optimum()) == "Decimal('0.2')"
    rounded = stairs(60, cost=lambda a, b: Decimal(b - a) / 10, heuristic=lambda n: (60 - n) * 0.1)
    assert rounded.optimum() == 6


@pytest.mark.parametrize("function", ["successors", "goal", "cost", "heuristic"])
def test_an_exception_comes_back_unchanged(function):
    space, mine = stairs(30, cost=lambda a, b: 1, heuristic=lambda n: 0), KeyError("mine")
    works = getattr(space, function)

    def fails(state, *more):
        if state == 9:
            raise mine
        return works(state, *more)

    setattr(space, function, fails)
    for verb in (space.solve, lambda: list(space.solutions(best=True))):
        with pytest.raises(KeyError) as raised:
            verb()
        assert raised.value is mine


def test_a_trace_shows_a_repeated_state_as_a_refusal():
    assert "repeats the start" in str(grid(2).trace())
    assert "repeats the state after move 1" in str(grid(3).trace())


def test_samples_are_uniform():
    for space, routes in [(stairs(5), 8), (grid(3), 12)]:
        counts = Counter(map(tuple, space.sample(500 * routes, seed=1)))
        assert len(counts) == routes
        assert all(400 < count < 600 for count in counts.values())


def test_what_is_forced_and_why_there_is_no_route():
    assert stairs(4).given(without=[2]).forced() == [0, 1, 3, 4]
    assert stairs(9).given(1, without=[4, 5]).why() == ["not 4", "not 5"]
    assert stairs(9).estimate().exact == 55


def test_a_route_pickles_as_a_list():
    route = stairs(3, cost=lambda a, b: 1).solve()
    assert pickle.loads(pickle.dumps(route)) == route
