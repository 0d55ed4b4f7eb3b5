"""Mazes, graphs and knight's tours."""

import operator
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any, Literal

from . import _native
from ._family import Cell, Family, Source, as_cells, as_data, as_members, is_source, text_of
from ._graph_objects import edges_of
from ._graphs import reading
from ._instance import Instance
from ._results import SolutionList
from ._tables import rows_of


def maze(
    grid: Source | Iterable[Iterable[int] | str] | None = None,
    *,
    open: tuple[int, int] | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    goals: Iterable[Cell] = (),
    moves: Literal[4, 8, "knight"] = 4,
    max_length: int | None = None,
    format: Literal["digits", "drawing", "fenced", "map"] | None = None,
) -> Instance[SolutionList[Cell]]:
    """Routes through a maze, each a list of (row, column).

    `grid` is rows of 0 (free) and 1 (wall), such as a NumPy array; or text in any form that the
    command reads; or a path. `open=(rows, columns)` is a grid with no walls instead. Without
    `start` and `goal`, they are the marked cells, or else the top left and the bottom right, or
    else the two gaps in the outer wall. With several `goals`, a route ends at the first it enters.
    `format` says what a text is, where that cannot be told.
    """
    if (grid is None) == (open is None):
        raise ValueError("give either a grid or open=(rows, columns)")
    data: object
    if open is not None:
        data = tuple(open)
    elif is_source(grid):
        data = text_of(grid)
    else:
        given: Any = rows_of(grid)
        rows = given.tolist() if hasattr(given, "tolist") else list(given)
        is_text = rows and all(isinstance(row, str) for row in rows)
        data = "\n".join(rows) if is_text else [_walls(*row) for row in enumerate(rows)]
    settings = (str(moves), max_length, list(goals), format)
    return Family(as_cells, _native.maze, data, start, goal, *settings)


def _walls(number: int, row: Iterable[Any]) -> bytes:
    try:
        return bytes(map({0: 0, 1: 1, "0": 0, "1": 1}.__getitem__, row))
    except KeyError as error:
        raise ValueError(f"row {number} holds {error}; expected 0 (free) or 1 (wall)") from None


def graph(
    edges: Any,
    *,
    start: Hashable = None,
    goal: Hashable = None,
    goals: Iterable[Hashable] = (),
    max_length: int | None = None,
    directed: bool | None = None,
    visit_all: bool = False,
    weights: bool | str | None = None,
    format: str | None = None,
) -> Instance[SolutionList[Any]]:
    """Routes through a graph, each a list of vertices.

    `edges` is pairs of any hashable names or triples with a weight, a dict of each vertex's
    neighbours, a networkx graph or a data frame; or the text or path of any file that the command
    reads, whose names are strings. `format` is the command's `--format`.

    Without `goal`, a route ends anywhere; with no `start` either, it starts anywhere. With several
    `goals`, it ends at the first that it enters. `directed` is false unless the graph or the file
    says otherwise. A dict that lists an edge from one end only needs it.

    If there are weights, `best`, `longest` and `histogram` go by them, unless `weights=False`.
    With `weights=True`, or the name of an attribute or a column, `solve` too finds the least total.
    """
    if isinstance(goals, str):
        raise ValueError(f"goals is a list of vertices; for one, write goal={goals!r}")
    goals = [*([] if goal is None else [goal]), *goals]
    is_undirected = directed is not None and not directed
    if is_source(edges):
        ends = (None if start is None else str(start), [str(end) for end in goals])
        how = reading(edges, weights, undirected=is_undirected, format=format)
        wanted = (*ends, max_length, bool(directed), visit_all)
        return Family(as_data, _native.graph_text, text_of(edges), wanted, how)
    if format is not None:
        raise ValueError("format is for a text or a path")

    made = edges_of(edges, weights)
    pairs, values = made.pairs, made.weights
    if directed and made.directed is False:
        pairs, values = pairs + [(b, a) for a, b in pairs], values and values * 2
    directed = made.directed if directed is None else directed
    if directed is None and made.is_mirrored and {(b, a) for a, b in pairs} != set(pairs):
        raise ValueError(
            "some edges are listed from one end only; give directed=True if they are one-way, or "
            "directed=False"
        )
    numbers = {vertex: number for number, vertex in enumerate(made.names)}
    for role, end in (("start", start), *(("goal", end) for end in goals)):
        if end is not None and end not in numbers:
            raise ValueError(f"the {role} {end!r} is not a vertex of the graph")
    numbered = (None if start is None else numbers[start], [numbers[end] for end in goals])
    return Family(
        partial(as_members, list(made.names)),
        _native.graph,
        (list(made.names.values()), pairs, values),
        (*numbered, max_length, bool(directed), visit_all),
        reading(made, weights, undirected=is_undirected),
    )


def knight(
    rows: int, columns: int | None = None, *, start: Cell | None = None, closed: bool = False
) -> Instance[SolutionList[Cell]]:
    """Knight's tours, each a list of (row, column). With `closed`, each cycle counts once."""
    size = (rows, operator.index(rows if columns is None else columns))
    return Family(as_cells, _native.knight, size, start, closed)
