"""State spaces, with `bt.states` and in the best plain Python. Both have the same successors."""

import heapq
import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import backtrail as bt

Tiles = tuple[int, ...]
Farm = tuple[int, int, frozenset[int]]
Pair = tuple[int, int]

JAM = "GBB.L.GHI.LMGHIAAMCCCK.M..JKDDEEJFF."
SOLVED = tuple(range(16))
CROPS = random.Random(1).choices(range(26), k=10)
PRIMES = (2, 3, 5, 7, 11, 13)
SPRING: Farm = (0, 22, frozenset())
EMPTY: Tiles = ()
SIDE = 300
TOLLS = random.Random(1).choices(range(1, 10), k=SIDE * SIDE)


def slides(board: str) -> Iterator[str]:
    for car in sorted(set(board) - {"."}):
        first, last = board.index(car), board.rindex(car)
        stride = 1 if board[first + 1] == car else 6
        for front, back, step in ((last, first, stride), (first, last, -stride)):
            cells = list(board)
            while 0 <= front + step < 36 and cells[front + step] == ".":
                if stride == 1 and (front + step) // 6 != first // 6:
                    break
                cells[front + step], cells[back] = car, "."
                front, back = front + step, back + step
                yield "".join(cells)


def shifts(tiles: Tiles) -> Iterator[Tiles]:
    gap = tiles.index(0)
    for at in (gap - 4, gap + 4, gap - 1, gap + 1):
        if 0 <= at < 16 and (at // 4 == gap // 4 or at % 4 == gap % 4):
            moved = list(tiles)
            moved[gap], moved[at] = moved[at], 0
            yield tuple(moved)


def distance(tiles: Tiles) -> int:
    return sum(abs(i // 4 - t // 4) + abs(i % 4 - t % 4) for i, t in enumerate(tiles) if t)


def shuffled(moves: int) -> Tiles:
    rng, route = random.Random(4), [SOLVED]
    for _ in range(moves):
        route.append(rng.choice([it for it in shifts(route[-1]) if it not in route]))
    return route[-1]


NEAR, FAR = shuffled(5), shuffled(44)


def grown(n: int) -> Iterable[int]:
    return n + 1, 2 * n, 3 * n


def chores(farm: Farm) -> Iterator[Farm]:
    at, left, sown = farm
    for step in (1, -1, 3):
        yield (at + step) % len(CROPS), left - 1, sown
    if at not in sown:
        yield at, left - 1, sown | {at}


def harvest(before: Farm, after: Farm) -> int:
    return CROPS[after[0]] * after[1] if after[2] != before[2] else 0


def terms(state: Pair) -> list[Pair]:
    left, least = state
    return [(left - p, p) for p in PRIMES if least <= p <= left]


def steps(at: Pair) -> list[Pair]:
    x, y = at
    near = ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))
    return [(a, b) for a, b in near if 0 <= a < SIDE and 0 <= b < SIDE]


def toll(_: Pair, at: Pair) -> int:
    return TOLLS[at[0] * SIDE + at[1]]


def placed(queens: Tiles) -> list[Tiles]:
    row = len(queens)
    attacked = {c + slope * (row - r) for r, c in enumerate(queens) for slope in (-1, 0, 1)}
    return [(*queens, column) for column in range(10) if column not in attacked]


def fewest_moves(start: Any, successors: Callable[[Any], Iterable[Any]], goal: Any) -> Any:
    queue, parents = deque([start]), {start: None}
    while queue:
        for state in successors(parent := queue.popleft()):
            if state not in parents:
                parents[state] = parent
                if goal(state):
                    route = [state]
                    while route[-1] != start:
                        route.append(parents[route[-1]])
                    return len(route) - 1
                queue.append(state)


def least_cost(start: Any, successors: Any, goal: Any, cost: Any, heuristic: Any) -> Any:
    heap, best = [(0, 0, start)], {start: 0}
    while heap:
        _, so_far, state = heapq.heappop(heap)
        if goal(state):
            return -so_far
        if -so_far == best[state]:
            for after in successors(state):
                total = (cost(state, after) if cost else 1) - so_far
                if total < best.get(after, total + 1):
                    best[after] = total
                    left = heuristic(after) if heuristic else 0
                    heapq.heappush(heap, (total + left, -total, after))


def richest_by_hand() -> int:
    @cache
    def best(farm: Farm) -> int:
        return max(harvest(farm, it) + best(it) for it in chores(farm)) if farm[1] else 0

    return best(SPRING)


def sums_by_hand() -> int:
    @cache
    def ways(state: Pair) -> int:
        return sum(map(ways, terms(state))) if state[0] else 1

    return ways((5000, 0))


def lengths_by_hand() -> int:
    @cache
    def lengths(state: Pair) -> Counter[int]:
        found = Counter({0: 1} if state[0] == 0 else {})
        for after in terms(state):
            found.update({length + 1: ways for length, ways in lengths(after).items()})
        return found

    return lengths((1000, 0))[100]


def queens_by_hand() -> int:
    def routes(route: list[Tiles]) -> Iterator[list[Tiles]]:
        if len(route[-1]) == 10:
            yield route
        for after in placed(route[-1]):
            yield from routes([*route, after])

    return len(list(routes([()])))


def is_free(board: str) -> bool:
    return board[17] == "A"


def is_home(at: Pair) -> bool:
    return at == (SIDE - 1, SIDE - 1)


ALL: list[tuple[str, Callable[[], object], Callable[[], object]]] = [
    (
        "Rush Hour's fewest moves",
        lambda: bt.states(JAM, slides, is_free).optimum(),
        lambda: fewest_moves(JAM, slides, is_free),
    ),
    (
        "A 15-puzzle five moves from home",
        lambda: bt.states(NEAR, shifts, SOLVED.__eq__).optimum(),
        lambda: fewest_moves(NEAR, shifts, SOLVED.__eq__),
    ),
    (
        "A 15-puzzle by A*",
        lambda: bt.states(FAR, shifts, SOLVED.__eq__, heuristic=distance).optimum(),
        lambda: least_cost(FAR, shifts, SOLVED.__eq__, None, distance),
    ),
    (
        "Adding, doubling and tripling",
        lambda: bt.states(1, grown, lambda n: n == 962_345).optimum(),
        lambda: fewest_moves(1, grown, lambda n: n == 962_345),
    ),
    (
        "A grid with tolls",
        lambda: bt.states((0, 0), steps, is_home, toll).optimum(),
        lambda: least_cost((0, 0), steps, is_home, toll, None),
    ),
    (
        "The richest harvest",
        lambda: bt.states(SPRING, chores, lambda it: not it[1], harvest).optimum(longest=True),
        richest_by_hand,
    ),
    (
        "Counting sums of primes",
        lambda: bt.states((5000, 0), terms, lambda it: not it[0]).count(),
        sums_by_hand,
    ),
    (
        "Their histogram",
        lambda: bt.states((1000, 0), terms, lambda it: not it[0]).histogram()[100],
        lengths_by_hand,
    ),
    (
        "Listing ten queens",
        lambda: len(list(bt.states(EMPTY, placed, lambda it: len(it) == 10).solutions())),
        queens_by_hand,
    ),
]
