"""Mazes, graphs and knight's tours."""

import operator
import warnings
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any, Literal

from . import _native
from ._errors import Remark
from ._family import (
    Cell,
    Family,
    Source,
    as_cells,
    as_data,
    as_members,
    is_source,
    path_of,
    text_of,
)
from ._graphs import edges_of, file_weights, has_neighbours
from ._instance import Instance
from ._results import SolutionList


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
        given: Any = grid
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
    weights: bool | str = False,
    format: str | None = None,
) -> Instance[SolutionList[Any]]:
    """Routes through a graph, each a list of vertices.

    `edges` is pairs of any hashable names, a dict of each vertex's neighbours, or a networkx graph;
    or the text or path of any file that the command reads, whose names are strings. `format` is the
    command's `--format`.

    Without `goal`, a route ends anywhere; with no `start` either, it starts anywhere. With several
    `goals`, it ends at the first that it enters. `directed` is false unless a networkx graph or the
    file says otherwise.

    With `weights`, the total weight is the objective of `best` and `longest`. Edges are then
    triples or in a dict of weights, and it may name a networkx attribute. Otherwise weights are
    ignored, with a `Remark`.
    """
    if isinstance(goals, str):
        raise ValueError(f"goals is a list of vertices; for one, write goal={goals!r}")
    goals = list(goals)
    if is_source(edges):
        settings = (max_length, bool(directed), visit_all)
        named = [None if end is None else str(end) for end in (start, goal)]
        reading = (directed is not None and not directed, format, path_of(edges))
        more = (settings, [str(end) for end in goals], reading, file_weights(weights))
        return Family(as_data, _native.graph_text, text_of(edges), *named, *more)
    if format is not None:
        raise ValueError("format is for a text or a path")

    names, pairs, values = edges_of(edges, weights)
    if hasattr(edges, "is_directed"):
        if directed and not edges.is_directed():
            pairs, values = pairs + [(b, a) for a, b in pairs], values and values * 2
        directed = edges.is_directed() if directed is None else directed
    elif directed is None and has_neighbours(edges) and {(b, a) for a, b in pairs} != set(pairs):
        remark = (
            "some edges are listed from one end only, and are taken to lead both ways; "
            "directed=True keeps them one-way"
        )
        warnings.warn(remark, Remark, stacklevel=2)
    numbers = {vertex: number for number, vertex in enumerate(names)}
    for role, end in (("start", start), ("goal", goal), *(("goal", end) for end in goals)):
        if end is not None and end not in numbers:
            raise ValueError(f"the {role} {end!r} is not a vertex of the graph")
    return Family(
        partial(as_members, list(names)),
        _native.graph,
        list(names.values()),
        pairs,
        *(None if end is None else numbers[end] for end in (start, goal)),
        (max_length, bool(directed), visit_all),
        [numbers[end] for end in goals],
        values,
    )


def knight(
    rows: int, columns: int | None = None, *, start: Cell | None = None, closed: bool = False
) -> Instance[SolutionList[Cell]]:
    """Knight's tours, each a list of (row, column). With `closed`, each cycle counts once."""
    size = (rows, operator.index(rows if columns is None else columns))
    return Family(as_cells, _native.knight, size, start, closed)
