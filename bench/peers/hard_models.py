"""Solves one model with one library, and prints the optimum, or "solved", and the seconds it took.

Usage: hard_models.py LIBRARY MODEL [SEED]. The time includes building, but not the import.
Each model is written once, on a few words that each library says in its own best way.
"""

import importlib
import math
import random
import sys
import time
from collections.abc import Callable, Sequence
from itertools import combinations, groupby, pairwise
from typing import Any

Transitions = list[tuple[int, int, int]]
Costs = dict[tuple[int, int], int]


class Backtrail:
    def __init__(self, module: Any) -> None:
        self.bt, self.model = module, module.Model()
        self.int, self.bool, self.add = self.model.int, self.model.bool, self.model.add

    def add_if(self, premise: Any, condition: Any) -> None:
        self.add(~premise | condition)

    def all_different(self, items: list[Any]) -> None:
        self.add(self.bt.all_different(items))

    def disjunctive(self, starts: list[Any], durations: list[int]) -> None:
        self.add(self.bt.disjunctive(zip(starts, durations, strict=True)))

    def cumulative(self, starts: list[Any], spans: list[int], needs: list[int], room: int) -> None:
        self.add(self.bt.cumulative(zip(starts, spans, needs, strict=True), room))

    def regular(self, items: list[Any], transitions: Transitions, accepting: list[int]) -> None:
        self.add(self.bt.regular(items, transitions, 0, accepting))

    def circuit(self, count: int, costs: Costs) -> tuple[dict[tuple[int, int], Any], Any]:
        """Whether each arc is used, and the total cost."""
        after = [
            self.model.int_from(b for b in range(count) if (a, b) in costs) for a in range(count)
        ]
        self.add(self.bt.circuit(after))
        rows = [[costs.get((a, b), 0) for b in range(count)] for a in range(count)]
        total = sum(self.bt.element(rows[a], after[a]) for a in range(count))
        return {(a, b): after[a] == b for a, b in costs}, total

    def answer(self, objective: Any) -> object:
        if objective is None:
            return "none" if self.model.solve(threads=1) is None else "solved"
        self.model.minimize(objective)
        return self.model.solve(best=True, threads=1)[objective]


class CpSat:
    def __init__(self, module: Any) -> None:
        self.cp, self.model = module, module.CpModel()
        self.add, self.all_different = self.model.add, self.model.add_all_different
        self.int = lambda low, high: self.model.new_int_var(low, high, "")
        self.bool: Callable[[], Any] = lambda: self.model.new_bool_var("")

    def add_if(self, premise: Any, condition: Any) -> None:
        self.add(condition).only_enforce_if(premise)

    def intervals(self, starts: list[Any], durations: list[int]) -> list[Any]:
        tasks = zip(starts, durations, strict=True)
        return [self.model.new_fixed_size_interval_var(start, size, "") for start, size in tasks]

    def disjunctive(self, starts: list[Any], durations: list[int]) -> None:
        self.model.add_no_overlap(self.intervals(starts, durations))

    def cumulative(self, starts: list[Any], spans: list[int], needs: list[int], room: int) -> None:
        self.model.add_cumulative(self.intervals(starts, spans), needs, room)

    def regular(self, items: list[Any], transitions: Transitions, accepting: list[int]) -> None:
        self.model.add_automaton(items, 0, accepting, transitions)

    def circuit(self, _: int, costs: Costs) -> tuple[dict[tuple[int, int], Any], Any]:
        used = {arc: self.bool() for arc in costs}
        self.model.add_circuit([(a, b, literal) for (a, b), literal in used.items()])
        return used, sum(costs[arc] * used[arc] for arc in costs)

    def answer(self, objective: Any) -> object:
        solver = self.cp.CpSolver()
        solver.parameters.num_workers = 1
        if objective is None:
            return "solved" if solver.solve(self.model) == self.cp.OPTIMAL else "none"
        self.model.minimize(objective)
        solver.solve(self.model)
        return round(solver.objective_value)


def shop(m: Any, rng: random.Random, size: int, is_open: bool) -> Any:
    spans = [[rng.randint(1, 99) for _ in range(size)] for _ in range(size)]
    horizon = sum(map(sum, spans))
    starts, end = [[m.int(0, horizon) for _ in row] for row in spans], m.int(0, horizon)
    for job in range(size):
        for machine in range(size):
            m.add(starts[job][machine] + spans[job][machine] <= end)
        if is_open:
            m.disjunctive(starts[job], spans[job])
        else:
            for a, b in pairwise(rng.sample(range(size), size)):
                m.add(starts[job][a] + spans[job][a] <= starts[job][b])
    for machine in range(size):
        m.disjunctive([row[machine] for row in starts], [row[machine] for row in spans])
    return end


def project(m: Any, rng: random.Random, tasks: int = 30) -> Any:
    spans = [rng.randint(1, 10) for _ in range(tasks)]
    starts, end = [m.int(0, sum(spans)) for _ in spans], m.int(0, sum(spans))
    for task in range(tasks):
        m.add(starts[task] + spans[task] <= end)
        for earlier in rng.sample(range(task), min(task, rng.randint(1, 3))):
            m.add(starts[earlier] + spans[earlier] <= starts[task])
    for _ in range(4):
        m.cumulative(starts, spans, [rng.randint(0, 10) for _ in spans], 16)
    return end


def rota(m: Any, rng: random.Random, people: int = 12, days: int = 21) -> None:
    """Three shifts. No morning after a night, five days in a row at most, and no lone day off."""
    on = [[[m.bool() for _ in range(3)] for _ in range(days)] for _ in range(people)]
    for day in range(days):
        for shift, needed in enumerate((3, 3, 2)):
            m.add(sum(person[day][shift] for person in on) == needed)
    for person in on:
        works = [sum(day) for day in person]
        for day in range(days):
            m.add(works[day] <= int(rng.random() > 0.02))
            m.add(sum(works[day : day + 6]) <= 5)
        for day in range(1, days - 1):
            m.add(works[day - 1] - works[day] + works[day + 1] <= 1)
        for today, tomorrow in pairwise(person):
            m.add(today[2] + tomorrow[0] <= 1)
        m.add(sum(works) >= 13)
        m.add(sum(works) <= 15)
        m.add(sum(day[2] for day in person) <= 4)


def distances(rng: random.Random, count: int) -> Costs:
    points = [(rng.randrange(100), rng.randrange(100)) for _ in range(count)]
    pairs = ((a, b) for a in range(count) for b in range(count) if a != b)
    return {(a, b): 1 + round(math.dist(points[a], points[b])) for a, b in pairs}


def time_windows(m: Any, rng: random.Random, count: int = 30, width: int = 200) -> Any:
    """The windows lie around the times of a random tour."""
    costs = distances(rng, count)
    used, total = m.circuit(count, costs)
    arrivals, now = [m.int(0, 0)], 0
    for stop in range(1, count):
        now += costs[stop - 1, stop]
        arrivals.append(m.int(max(0, now - rng.randrange(width)), now + rng.randrange(width)))
    for (a, b), literal in used.items():
        if b:
            m.add_if(literal, arrivals[a] + costs[a, b] <= arrivals[b])
    return total


def knight(m: Any, _: random.Random, size: int = 12) -> None:
    cells = [divmod(cell, size) for cell in range(size * size)]
    pairs = ((a, p, b, q) for a, p in enumerate(cells) for b, q in enumerate(cells))
    m.circuit(len(cells), {(a, b): 0 for a, p, b, q in pairs if math.dist(p, q) == math.sqrt(5)})


def latin_holes(m: Any, rng: random.Random, size: int = 32) -> None:
    """A Latin square, shuffled by swaps along cycles of two rows, with 42% of its cells emptied."""
    square = [[(row + column) % size for column in range(size)] for row in range(size)]
    for _ in range(50 * size):
        upper, lower = rng.sample(square, 2)
        cycle = [rng.randrange(size)]
        while (column := upper.index(lower[cycle[-1]])) != cycle[0]:
            cycle.append(column)
        for column in cycle:
            upper[column], lower[column] = lower[column], upper[column]
        square = [list(column) for column in zip(*square, strict=True)]
    cells = [
        [m.int(*((0, size - 1) if rng.random() < 0.42 else (v, v))) for v in r] for r in square
    ]
    for line in [*cells, *zip(*cells, strict=True)]:
        m.all_different(list(line))


def nonogram(m: Any, rng: random.Random, size: int = 25) -> None:
    picture = [[int(rng.random() < 0.45) for _ in range(size)] for _ in range(size)]
    cells = [[m.int(0, 1) for _ in row] for row in picture]
    lines: list[Sequence[int]] = [*picture, *zip(*picture, strict=True)]
    for line, items in zip(lines, [*cells, *zip(*cells, strict=True)], strict=True):
        word = [0, *(b for bit, run in groupby(line) if bit for b in [*run, 0])]
        steps = [(state, bit, state + 1) for state, bit in enumerate(word[1:])]
        stays = [(state, 0, state) for state, bit in enumerate(word) if not bit]
        m.regular(list(items), steps + stays, [len(word) - 1, max(len(word) - 2, 0)])


def golomb(m: Any, _: random.Random, count: int = 9) -> Any:
    marks = [m.int(0, count * count if at else 0) for at in range(count)]
    gaps = {pair: m.int(1, count * count) for pair in combinations(range(count), 2)}
    for (a, b), gap in gaps.items():
        m.add(gap == marks[b] - marks[a])
    m.all_different(list(gaps.values()))
    m.add(gaps[0, 1] < gaps[count - 2, count - 1])
    return marks[-1]


MODELS: dict[str, Callable[[Any, random.Random], Any]] = {
    "job_shop": lambda m, rng: shop(m, rng, 12, is_open=False),
    "open_shop": lambda m, rng: shop(m, rng, 10, is_open=True),
    "project": project,
    "rota": rota,
    "salesman": lambda m, rng: m.circuit(25, distances(rng, 25))[1],
    "time_windows": time_windows,
    "knight": knight,
    "latin_holes": latin_holes,
    "nonogram": nonogram,
    "golomb": golomb,
}

if __name__ == "__main__":
    library, name, *seed = sys.argv[1:]
    is_ours = library == "backtrail"
    imported = importlib.import_module("backtrail" if is_ours else "ortools.sat.python.cp_model")
    started = time.perf_counter()
    writer = Backtrail(imported) if is_ours else CpSat(imported)
    result = writer.answer(MODELS[name](writer, random.Random(int(seed[0]) if seed else 0)))
    print(result, time.perf_counter() - started)
