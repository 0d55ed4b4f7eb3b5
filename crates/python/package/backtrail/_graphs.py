"""Graphs as callers give them: networkx graphs, lists of edges, dicts, files and grids."""

import operator
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from . import _native
from ._errors import Remark
from ._family import is_source, labels, path_of, text_of


def exact(number: object) -> str:
    """A number as decimal text. A float is taken as it prints, so 0.1 is one tenth."""
    if isinstance(number, Fraction):
        places = number.denominator.bit_length()
        scaled = number * 10**places
        if scaled.denominator == 1:
            return f"{scaled.numerator}e-{places}"
    return str(number)


class Edges(NamedTuple):
    """A graph in numbers. `names` has each vertex, in the order of their numbers."""

    names: dict[Hashable, str]
    pairs: list[tuple[int, int]]
    weights: list[str] | None


def edges_of(graph: Any, weights: bool | str, *, remark: bool = True) -> Edges:
    """Reads a networkx graph, a dict, or edges that are pairs, or triples if `weights` are wanted.

    `weights` may name the attribute that holds them. A `remark` says if they are ignored.
    """
    key = weights if isinstance(weights, str) else "weight"
    vertices: list[Hashable] = []
    if hasattr(graph, "is_directed"):
        given = (weight for *_, weight in graph.edges(data=key, default=1))
        if remark and not weights and any(weight != 1 for weight in given):
            warnings.warn("ignored the weights; every edge has length 1", Remark, stacklevel=3)
        vertices, graph = list(graph.nodes), graph.edges(data=key) if weights else graph.edges()
    elif has_neighbours(graph):
        if remark and not weights and any(_has_weights(row) for row in graph.values()):
            warnings.warn("ignored the weights; every edge has length 1", Remark, stacklevel=3)
        vertices, graph = list(graph), _adjacent(graph, bool(weights))
    elif isinstance(graph, Mapping):
        if any(isinstance(a, str) and isinstance(b, str) for a, b in graph.items()):
            raise ValueError(
                "a dict gives each vertex a list of neighbours; for edges, give items()"
            )
        if weights:
            graph = [(*ends, weight) for ends, weight in graph.items()]
    elif weights and _is_small_matrix(graph):
        raise ValueError(
            "these rows may be a matrix of distances; write each edge as a tuple (a, b, weight)"
        )
    edges = [tuple(edge) for edge in graph]
    for edge in edges:
        if len(edge) != (3 if weights else 2):
            expected = "two vertices and a weight" if weights else "a pair of vertices"
            hint = "; for a weight, give weights=True" if len(edge) == 3 else ""
            raise ValueError(f"an edge is {expected}, not {edge!r}{hint}")
        vertices += edge[:2]
    names = labels(vertices)
    numbers = {vertex: number for number, vertex in enumerate(names)}
    pairs = [(numbers[edge[0]], numbers[edge[1]]) for edge in edges]
    return Edges(names, pairs, [_weight(key, *edge) for edge in edges] if weights else None)


def has_neighbours(graph: Any) -> bool:
    """Whether it is a dict from vertices to their neighbours, and not one whose keys are edges."""
    if not isinstance(graph, Mapping):
        return False
    if not all(isinstance(row, Collection) and not isinstance(row, str) for row in graph.values()):
        return False
    if not all(isinstance(key, tuple | frozenset) for key in graph):
        return True
    # Pairs are cells if their neighbours are too.
    return any(isinstance(it, tuple | frozenset) for row in graph.values() for it in row)


def _has_weights(row: object) -> bool:
    return isinstance(row, Mapping) and any(it not in (1, {}, None) for it in row.values())


def _adjacent(graph: Mapping[Any, Any], weights: bool) -> Iterable[tuple[Any, ...]]:
    for vertex, row in graph.items():
        if not weights:
            yield from ((vertex, neighbour) for neighbour in row)
        elif isinstance(row, Mapping) or not row:
            yield from ((vertex, neighbour, row[neighbour]) for neighbour in row)
        else:
            raise ValueError(f"give the neighbours of {vertex!r} as a dict of their weights")


def _is_small_matrix(rows: Any) -> bool:
    """Whether it is 3x3 with 0 on the diagonal. No larger matrix passes for triples."""
    return (
        getattr(rows, "shape", None) == (3, 3)
        or (isinstance(rows, list) and [type(it) is list and len(it) for it in rows] == [3, 3, 3])
    ) and all(row[at] == 0 for at, row in enumerate(rows))


def _weight(key: str, one: Hashable, other: Hashable, data: object) -> str:
    weight = data.get(key) if isinstance(data, dict) else data
    if weight is None:
        raise ValueError(f"the edge {(one, other)!r} has no {key!r}")
    text = exact(weight)
    if not text or text.strip("0123456789+-.eE"):
        raise ValueError(f"the edge {(one, other)!r} weighs {weight!r}, which is no decimal number")
    return text


def _number(text: str) -> float:
    return float(text) if "." in text else int(text)


def file_weights(weights: bool | str) -> bool:
    if isinstance(weights, str):
        raise ValueError("a file's weights are its weight column; give weights=True")
    return bool(weights)


@dataclass(frozen=True)
class Undirected:
    """An undirected graph, ready for a native constructor. It pickles."""

    data: tuple[Any, ...]
    """What the native `GraphData` takes."""
    names: dict[Hashable, str] | None
    """The native name of each vertex, in the order of their numbers; None for a file."""

    def name(self, vertex: Hashable, role: str) -> str:
        """The native name of one of the caller's vertices."""
        if self.names is None:
            return str(vertex)
        if vertex not in self.names:
            raise ValueError(f"the {role} {vertex!r} is not a vertex of the graph")
        return self.names[vertex]

    def vertex(self, found: str | list[int]) -> Hashable:
        """The caller's vertex for a native name, or for a grid's row and column."""
        return self._vertices.get(found, found) if isinstance(found, str) else tuple(found)

    @cached_property
    def edges(self) -> list[tuple[Hashable, Hashable, dict[str, float]]]:
        """The edges as the native side numbers them, each with its attributes for networkx."""
        return [
            (self.vertex(a), self.vertex(b), {} if weight is None else {"weight": _number(weight)})
            for a, b, weight in _native.edges(self.data)
        ]

    @cached_property
    def _vertices(self) -> dict[str, Hashable]:
        return {name: vertex for vertex, name in (self.names or {}).items()}


def undirected(
    graph: Any,
    grid: tuple[int, int] | None,
    *,
    format: str | None = None,
    weights: bool | str = False,
    directed: bool | None = None,
    remark: bool = True,
) -> Undirected:
    """Reads a graph, or makes the `grid`, whose vertices are (row, column).

    A directed graph is refused, unless `directed` is False.
    """
    if (graph is None) == (grid is None):
        raise ValueError("give either a graph or grid=(rows, columns)")
    if directed:
        raise ValueError("this problem is for undirected graphs")
    if is_source(graph):
        reading = (directed is not None, format, path_of(graph))
        return Undirected((text_of(graph), reading, file_weights(weights)), None)
    if format is not None:
        raise ValueError("format is for a text or a path")
    if grid is not None:
        rows, columns = map(operator.index, grid)
        if weights:
            raise ValueError("a grid has no weights; give a graph that has them")
        if min(rows, columns) < 1 or rows * columns > 1 << 22:
            raise ValueError(f"a grid has from 1 to {1 << 22} vertices, not {rows}x{columns}")
        cells = ((row, column) for row in range(rows) for column in range(columns))
        return Undirected((rows, columns), {cell: f"{cell[0]},{cell[1]}" for cell in cells})
    if directed is None and hasattr(graph, "is_directed") and graph.is_directed():
        raise ValueError("this graph is directed; give directed=False to take each edge both ways")
    names, pairs, values = edges_of(graph, weights, remark=remark)
    return Undirected((list(names.values()), pairs, values), names)
