"""Counts routes or closed knight's tours with Graphillion, with the edges in row order.

Usage: graphillion_count.py (open ROWSxCOLUMNS | maze FILE | knight ROWSxCOLUMNS) [SAMPLES]

A maze is a grid of 0 (free) and 1 (wall). Routes run from its top left to its bottom right.
With SAMPLES, it prints so many random solutions in place of the count.
"""

import sys
from itertools import islice
from pathlib import Path

from graphillion import GraphSet

Cell = tuple[int, int]

STEPS: list[Cell] = [(0, 1), (1, 0)]
LEAPS: list[Cell] = [(1, -2), (1, 2), (2, -1), (2, 1)]


def free_cells(kind: str, argument: str) -> list[Cell]:
    if kind == "maze":
        rows = [line.split() for line in Path(argument).read_text().splitlines()]
        return [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "0"]
    # Rows run along the shorter side, which gives the narrower frontier.
    width, height = sorted(map(int, argument.split("x")))
    return [(r, c) for r in range(height) for c in range(width)]


def main(kind: str, argument: str, samples: str | None = None) -> None:
    cells = free_cells(kind, argument)
    numbers = {cell: number for number, cell in enumerate(cells, 1)}
    edges = [
        (numbers[r, c], numbers[r + down, c + right])
        for r, c in cells
        for down, right in (LEAPS if kind == "knight" else STEPS)
        if (r + down, c + right) in numbers
    ]
    GraphSet.set_universe(edges, traversal="as-is")
    found = GraphSet.cycles(is_hamilton=True) if kind == "knight" else GraphSet.paths(1, len(cells))
    if samples is None:
        print(found.len())
    else:
        print(*islice(found.rand_iter(), int(samples)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
