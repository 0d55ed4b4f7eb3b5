"""Graphs that are Python's own objects: networkx's, data frames, matrices, dicts and lists."""

import numbers
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from . import _native
from ._family import labels
from ._tables import columns_of, is_frame, plain, rows_of

Weights: TypeAlias = bool | str | None
"""Whether weights are the objective, or their name; False to ignore them; None to use any."""


def exact(number: object) -> str:
    """A number as decimal text. A float is taken as it prints, so 0.1 is one tenth."""
    if isinstance(number, Fraction):
        places = number.denominator.bit_length()
        scaled = number * 10**places
        if scaled.denominator == 1:
            return f"{scaled.numerator}e-{places}"
    return str(number)


@dataclass
class Edges:
    """A graph as it was given, and then in numbers."""

    given: list[tuple[Any, ...]]
    """Each edge's two vertices, and perhaps its weight or a dict of attributes."""
    vertices: list[Hashable] = field(default_factory=list)
    directed: bool | None = None
    """Whether the graph says so."""
    is_mirrored: bool = False
    """Whether an edge may be listed from each of its ends."""
    keys: list[Hashable] | None = None
    """A MultiGraph's key for each edge."""
    weight_fault: str | None = None
    """Why weights that were not asked for cannot be used."""
    names: dict[Hashable, str] = field(default_factory=dict)
    """Each vertex, in the order of their numbers."""
    pairs: list[tuple[int, int]] = field(default_factory=list)
    weights: list[str] | None = None


def edges_of(graph: Any, weights: Weights) -> Edges:
    edges = _as_given(graph, weights)
    for edge in edges.given:
        if len(edge) != 2 and (len(edge) != 3 or not (weights or _is_data(edge[2]))):
            raise ValueError(f"an edge is two vertices and perhaps a weight, not {edge!r}")
        edges.vertices += edge[:2]
    edges.names = labels(edges.vertices)
    places = {vertex: number for number, vertex in enumerate(edges.names)}
    edges.pairs = [(places[edge[0]], places[edge[1]]) for edge in edges.given]
    if weights is None or weights:
        try:
            edges.weights = _weights(edges, weights)
        except ValueError as fault:
            if weights:
                raise
            edges.weight_fault = str(fault)
    return edges


def _is_data(third: object) -> bool:
    return third is None or isinstance(third, numbers.Number | Mapping)


def _as_given(graph: Any, weights: Weights) -> Edges:
    if hasattr(graph, "is_directed"):
        return _of_networkx(graph, graph.nodes)
    # networkx's views of edges know their graph. One with data or of some vertices has a viewer.
    whole: Any = getattr(getattr(graph, "_viewer", graph), "_graph", None)
    if hasattr(whole, "is_directed") and hasattr(graph, "data"):
        return _of_networkx(whole, ())
    if hasattr(whole, "is_directed") and hasattr(graph, "_viewer"):
        has_keys = getattr(graph, "keys", False)
        given = [(*edge[:2], *edge[2 + has_keys :]) for edge in graph]
        keys = [edge[2] if has_keys else None for edge in graph] if whole.is_multigraph() else None
        return Edges(given, directed=whole.is_directed(), keys=keys)
    if is_frame(graph):
        return _of_frame(graph, weights)
    if _has_neighbours(graph):
        return Edges([*_adjacent(graph, weights)], [*graph], is_mirrored=True)
    if isinstance(graph, Mapping):
        if any(isinstance(a, str) and isinstance(b, str) for a, b in graph.items()):
            raise ValueError(
                "a dict gives each vertex a list of neighbours; for edges, give items()"
            )
        return Edges(
            [(*ends, it) if weights or _is_data(it) else ends for ends, it in graph.items()]
        )
    shape: Any = getattr(graph, "shape", ())
    if len(shape) == 2 and shape[0] == shape[1] > 3:
        rows = graph.toarray() if hasattr(graph, "toarray") else graph
        return _of_matrix(rows.tolist(), range(shape[0]))
    if len(shape) == 2:
        graph = [[*map(plain, row)] for row in graph.tolist()]
    _refuse_small_matrix(graph)
    return Edges([tuple(edge) for edge in graph])


def _of_networkx(graph: Any, vertices: Iterable[Hashable]) -> Edges:
    keys = [key for *_, key in graph.edges(keys=True)] if graph.is_multigraph() else None
    return Edges([*graph.edges(data=True)], [*vertices], graph.is_directed(), keys=keys)


def _of_frame(frame: Any, weights: Weights) -> Edges:
    headings = list(frame.columns)
    is_numbered = headings == list(range(len(headings)))
    if list(frame.index) == headings and (len(headings) > 3 or not is_numbered):
        return _of_matrix(rows_of(frame), headings)
    if is_numbered:
        _refuse_small_matrix(rows_of(frame))
    columns = columns_of(frame)
    numeric = [any(isinstance(it, numbers.Number) for it in column) for column in columns]
    found = _native.edge_columns([str(heading) for heading in headings], numeric)
    if found is None:
        raise ValueError(
            "these columns do not say which hold the ends of an edge; call them source and target"
        )
    places, claimants = found
    if any(None in columns[at] for at in places):
        raise ValueError("a row of this data frame has nothing for an end of its edge")
    if isinstance(weights, str):
        if weights not in headings:
            raise ValueError(f"this data frame has no column {weights!r}")
        claimants = [headings.index(weights)]
    chosen = [[*map(plain, columns[at])] for at in places + claimants * (len(claimants) == 1)]
    edges = Edges([*zip(*chosen, strict=True)])
    if len(claimants) > 1:
        edges.weight_fault = "several columns may hold the weights; name one with weights="
    return edges


def _of_matrix(rows: list[list[Any]], vertices: Collection[Hashable]) -> Edges:
    """An entry that is not 0, empty or infinite is an edge from its row to its column."""
    given = [
        (a, b, weight)
        for a, row in zip(vertices, rows, strict=True)
        for b, entry in zip(vertices, row, strict=True)
        if (weight := plain(entry)) not in (0, None, float("inf"))
    ]
    if not all(isinstance(weight, numbers.Number) and weight > 0 for *_, weight in given):  # type: ignore[operator]
        raise ValueError("a matrix has a positive number for each edge, and 0 for none")
    arcs = [(a, b, weight + 0) for a, b, weight in given]
    is_directed = {(b, a, weight) for a, b, weight in arcs} != set(arcs)
    return Edges(arcs, [*vertices], is_directed, is_mirrored=True)


def _refuse_small_matrix(rows: Any) -> None:
    """No larger matrix passes for a list of edges."""
    is_square = isinstance(rows, list) and len(rows) == 3
    if is_square and all(type(it) is list and len(it) == 3 for it in rows):
        is_binary = all(entry in (0, 1) for row in rows for entry in row)
        if is_binary or all(row[at] == 0 for at, row in enumerate(rows)):
            raise ValueError(
                "these rows may be a matrix of distances; write each edge as a tuple (a, b, weight)"
            )


def _has_neighbours(graph: Any) -> bool:
    """Whether it is a dict from vertices to their neighbours, and not one whose keys are edges."""
    if not isinstance(graph, Mapping):
        return False
    if not all(isinstance(row, Collection) and not isinstance(row, str) for row in graph.values()):
        return False
    if not all(isinstance(key, tuple | frozenset) for key in graph):
        return True
    # Pairs are cells if their neighbours are too.
    return any(isinstance(it, tuple | frozenset) for row in graph.values() for it in row)


def _adjacent(graph: Mapping[Any, Any], weights: Weights) -> Iterable[tuple[Any, ...]]:
    for vertex, row in graph.items():
        if isinstance(row, Mapping):
            for neighbour, data in row.items():
                yield (
                    (vertex, neighbour, data) if weights or _is_data(data) else (vertex, neighbour)
                )
        elif weights and row:
            raise ValueError(f"give the neighbours of {vertex!r} as a dict of their weights")
        else:
            yield from ((vertex, neighbour) for neighbour in row)


def _weights(edges: Edges, asked: Weights) -> list[str] | None:
    """As in networkx, an edge whose attributes have no weight has the weight 1."""
    key, given = asked if isinstance(asked, str) else "weight", edges.given
    if edges.weight_fault is not None:
        raise ValueError(edges.weight_fault)
    data = [edge[2] if len(edge) == 3 else None for edge in given]
    attributes = [it for it in data if isinstance(it, Mapping)]
    if asked and attributes and not any(key in it for it in attributes):
        others = (value for it in attributes for value in it.values())
        if key != "weight" or any(isinstance(value, numbers.Number) for value in others):
            raise ValueError(f"no edge has a {key!r}; weights= names the attribute")
    values = [it.get(key, 1) if isinstance(it, Mapping) else it for it in data]
    if not asked and all(value is None or value == 1 for value in values):
        return None
    if not asked and edges.directed is None and _are_keys(edges.pairs, values):
        raise ValueError(
            "these weights may be a MultiGraph's keys; if they are not, give weights=True"
        )
    texts = [exact(value) for value in values]
    for edge, value, text in zip(given, values, texts, strict=True):
        if value is None:
            raise ValueError(f"the edge {edge[:2]!r} has no {key!r}")
        if not text or text.strip("0123456789+-.eE"):
            raise ValueError(f"the edge {edge[:2]!r} weighs {value!r}, which is no decimal number")
    return texts


def _are_keys(pairs: list[tuple[int, int]], values: list[Any]) -> bool:
    """Whether the values count the edges between each two vertices, from 0."""
    seen = Counter[tuple[int, int]]()
    for pair, value in zip(pairs, values, strict=True):
        if type(value) is not int or value != seen[pair]:
            return False
        seen[pair] += 1
    return True
