"""Problems in four steps, and as hand-written recursions that prune alike."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import backtrail as bt

LETTERS = "".join(random.Random(1).choices("etaoinsr", k=25))
NEAR = [
    [b for b in range(25) if a != b and abs(a // 5 - b // 5) < 2 and abs(a % 5 - b % 5) < 2]
    for a in range(25)
]
_RNG = random.Random(2)
WORDS = {"".join(_RNG.choices("etaoinsr", k=_RNG.randint(4, 8))) for _ in range(100_000)}
PREFIXES = {word[:end] for word in WORDS for end in range(len(word) + 1)}
N, MARKS = 10, 8
PUZZLE = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
PEERS = [
    [b for b in range(81) if a // 9 == b // 9 or a % 9 == b % 9 or box == (b // 27, b % 9 // 3)]
    for a in range(81)
    for box in [(a // 27, a % 9 // 3)]
]


class Boggle:
    def __init__(self) -> None:
        self.path: list[int] = []
        self.word = ""

    def moves(self) -> Iterable[int]:
        return NEAR[self.path[-1]] if self.path else range(25)

    def make(self, cell: int) -> bool:
        if cell in self.path or self.word + LETTERS[cell] not in PREFIXES:
            return False
        self.path.append(cell)
        self.word += LETTERS[cell]
        return True

    def undo(self, _: int) -> None:
        self.path.pop()
        self.word = self.word[:-1]

    def is_solution(self) -> bool:
        return self.word in WORDS

    def solution(self) -> str:
        return self.word


def words(path: list[int], word: str) -> Iterator[str]:
    if word in WORDS:
        yield word
    for cell in NEAR[path[-1]] if path else range(25):
        if cell not in path and word + LETTERS[cell] in PREFIXES:
            yield from words([*path, cell], word + LETTERS[cell])


def safe(queens: list[int]) -> list[int]:
    row = len(queens)
    attacked = {c + slope * (row - r) for r, c in enumerate(queens) for slope in (-1, 0, 1)}
    return [column for column in range(N) if column not in attacked]


class Queens:
    def __init__(self) -> None:
        self.queens: list[int] = []

    def moves(self) -> list[int]:
        return safe(self.queens)

    def make(self, column: int) -> bool:
        self.queens.append(column)
        return True

    def undo(self, _: int) -> None:
        self.queens.pop()

    def is_solution(self) -> bool:
        return len(self.queens) == N

    def solution(self) -> list[int]:
        return self.queens


def placements(queens: list[int]) -> Iterator[list[int]]:
    if len(queens) == N:
        yield queens
    for column in safe(queens):
        yield from placements([*queens, column])


def count_queens(queens: list[int]) -> int:
    return (len(queens) == N) + sum(count_queens([*queens, it]) for it in safe(queens))


class Ruler:
    def __init__(self) -> None:
        self.marks, self.to_beat = [0], 100
        self.used: set[int] = set()

    def moves(self) -> Iterable[int]:
        left = MARKS - len(self.marks)
        return range(self.marks[-1] + 1, self.to_beat - left * (left - 1) // 2) if left else ()

    def make(self, mark: int) -> bool:
        new = [mark - it for it in self.marks]
        if not self.used.isdisjoint(new):
            return False
        self.used.update(new)
        self.marks.append(mark)
        return True

    def undo(self, mark: int) -> None:
        self.marks.pop()
        self.used.difference_update([mark - it for it in self.marks])

    def is_solution(self) -> bool:
        return len(self.marks) == MARKS

    def solution(self) -> list[int]:
        return self.marks

    def cost(self) -> int:
        return self.marks[-1]


def shortest_ruler(marks: list[int], used: set[int], best: int) -> int:
    left = MARKS - len(marks)
    if left == 0:
        return min(best, marks[-1])
    for mark in range(marks[-1] + 1, best - left * (left - 1) // 2):
        new = [mark - it for it in marks]
        if used.isdisjoint(new):
            best = shortest_ruler([*marks, mark], used.union(new), best)
    return best


def digits(grid: list[str], cell: int) -> list[str]:
    return sorted(set("123456789").difference([grid[it] for it in PEERS[cell]]))


class Sudoku:
    def __init__(self) -> None:
        self.grid = list(PUZZLE)

    def moves(self) -> list[tuple[int, str]]:
        cell = self.grid.index("0") if "0" in self.grid else None
        return [] if cell is None else [(cell, it) for it in digits(self.grid, cell)]

    def make(self, move: tuple[int, str]) -> bool:
        self.grid[move[0]] = move[1]
        return True

    def undo(self, move: tuple[int, str]) -> None:
        self.grid[move[0]] = "0"

    def is_solution(self) -> bool:
        return "0" not in self.grid

    def solution(self) -> str:
        return "".join(self.grid)


def filled(grid: list[str]) -> str | None:
    if "0" not in grid:
        return "".join(grid)
    cell = grid.index("0")
    for digit in digits(grid, cell):
        grid[cell] = digit
        if found := filled(grid):
            return found
    grid[cell] = "0"
    return None


class Walk:
    def __init__(self) -> None:
        self.path = [0j]

    def moves(self) -> Iterable[complex]:
        return (1, -1, 1j, -1j) if len(self.path) <= 11 else ()

    def make(self, step: complex) -> bool:
        if self.path[-1] + step in self.path:
            return False
        self.path.append(self.path[-1] + step)
        return True

    def undo(self, _: complex) -> None:
        self.path.pop()

    def is_solution(self) -> bool:
        return len(self.path) > 11

    def solution(self) -> list[complex]:
        return self.path


def count_walks(path: list[complex]) -> int:
    if len(path) > 11:
        return 1
    total = 0
    for step in (1, -1, 1j, -1j):
        if path[-1] + step not in path:
            path.append(path[-1] + step)
            total += count_walks(path)
            path.pop()
    return total


RECURSIONS = (words, placements, count_queens, shortest_ruler, filled, count_walks)

ALL: list[tuple[str, Callable[[], object], Callable[[], object]]] = [
    (
        "Listing Boggle's words",
        lambda: len(list(bt.search(Boggle()).solutions())),
        lambda: len(list(words([], ""))),
    ),
    (
        "Their histogram",
        lambda: bt.search(Boggle()).histogram()[5],
        lambda: Counter(map(len, words([], "")))[5],
    ),
    (
        "Samples of them",
        lambda: len(bt.search(Boggle()).sample(100, seed=1)),
        lambda: len(random.choices(list(words([], "")), k=100)),
    ),
    (
        "Counting ten queens",
        lambda: bt.search(Queens()).count(),
        lambda: count_queens([]),
    ),
    (
        "Their marginals",
        lambda: bt.search(Queens()).marginals()[0, 0],
        lambda: Counter(chain.from_iterable(map(enumerate, placements([]))))[0, 0],
    ),
    (
        "The shortest Golomb ruler of 8 marks",
        lambda: bt.search(Ruler()).optimum(),
        lambda: shortest_ruler([0], set(), 100),
    ),
    (
        "Solving a sudoku",
        lambda: bt.search(Sudoku()).solve(),
        lambda: filled(list(PUZZLE)),
    ),
    (
        "Counting self-avoiding walks",
        lambda: bt.search(Walk()).count(),
        lambda: count_walks([0j]),
    ),
]
