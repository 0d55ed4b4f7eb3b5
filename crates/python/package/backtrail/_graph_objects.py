"""Graphs that are Python's own objects: networkx's, data frames, matrices, dicts and lists."""

import numbers
from collections.abc import Collection, Hashable, Iterable, KeysView, Mapping
from typing import Any

from . import _native
from ._edges import Edges, Weights, weights_of
from ._family import labels
from ._tables import columns_of, is_frame, plain, rows_of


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
            edges.weights = weights_of(edges, weights)
        except ValueError as fault:
            if weights:
                raise
            edges.weight_fault = str(fault)
    return edges


def _is_data(third: object) -> bool:
    return third is None or isinstance(third, numbers.Number | Mapping)


def _as_given(graph: Any, weights: Weights) -> Edges:
    if isinstance(graph, KeysView) and hasattr(getattr(graph, "_mapping", None), "_graph"):
        graph = graph._mapping  # type: ignore[attr-defined]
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
    if len(shape) == 2:
        is_sparse = hasattr(graph, "toarray")
        rows = (graph.toarray() if is_sparse else graph).tolist()
        if shape[0] == shape[1] and (is_sparse or _is_matrix(rows)):
            return _of_matrix(rows, range(shape[0]))
        graph = [[*map(plain, row)] for row in rows]
    _refuse_small_matrix(graph)
    return Edges([tuple(edge) for edge in graph])


def _of_networkx(graph: Any, vertices: Iterable[Hashable]) -> Edges:
    keys = [key for *_, key in graph.edges(keys=True)] if graph.is_multigraph() else None
    return Edges([*graph.edges(data=True)], [*vertices], graph.is_directed(), keys=keys)


def _of_frame(frame: Any, weights: Weights) -> Edges:
    headings, index = list(frame.columns), list(frame.index)
    is_numbered = headings == list(range(len(headings)))
    if len(index) == len(headings) and set(index) == set(headings):
        rows = rows_of(frame if index == headings else frame.loc[headings])
        if not is_numbered or _is_matrix(rows):
            return _of_matrix(rows, headings)
    is_square = len(index) == len(headings) == 3
    if is_square and _native.edge_columns([*map(str, headings), "", ""], []) is None:
        _refuse_small_matrix(rows_of(frame))
    # An index with a name was a column.
    if any(frame.index.names) and not set(frame.index.names) & set(headings):
        frame = frame.reset_index()
        headings = list(frame.columns)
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
    kinds = (own for name, own in zip(headings, columns, strict=True) if name in ("Type", "type"))
    edges = Edges([*zip(*chosen, strict=True)], directed=_direction(next(kinds, [])))
    if len(claimants) > 1:
        edges.weight_fault = "several columns may hold the weights; name one with weights="
    return edges


def _direction(kinds: list[Any]) -> bool | None:
    """What Gephi's column `Type` says. A column of that name may be about something else."""
    said = {str(kind).lower() for kind in kinds}
    if "directed" in said and len(said) > 1:
        raise ValueError("only some edges have the type Directed; list each other one both ways")
    return "directed" in said if said & {"directed", "undirected"} else None


def _is_matrix(rows: list[list[Any]]) -> bool:
    """Whether a square cannot be a list of edges, or as one would give two twice over."""
    if len(rows) != 3:
        return len(rows) > 3
    is_symmetric = rows == [[*column] for column in zip(*rows, strict=False)]
    return is_symmetric and _is_hollow(rows)


def _is_hollow(rows: list[list[Any]]) -> bool:
    return all(row[at] == 0 for at, row in enumerate(rows))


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
        if is_binary or _is_hollow(rows):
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


def _has_weighted_pairs(graph: Mapping[Any, Any], weights: Weights) -> bool:
    """Whether the neighbours are `(vertex, weight)`, and not vertices that are pairs."""
    pairs = [it for row in graph.values() for it in row]
    if not all(isinstance(it, tuple | list) and len(it) == 2 for it in pairs):
        return False
    if any(tuple(it) in graph for it in pairs):
        return False
    has_weights = all(isinstance(weight, numbers.Number) for _, weight in pairs)
    if has_weights and weights:
        return True
    if not any(part in graph for pair in pairs for part in pair):
        return False
    if has_weights and not any(isinstance(vertex, numbers.Number) for vertex, _ in pairs):
        return True
    raise ValueError(
        "these neighbours may be vertices with weights; write {vertex: {neighbour: weight}}, or "
        "give a list of edges"
    )


def _adjacent(graph: Mapping[Any, Any], weights: Weights) -> Iterable[tuple[Any, ...]]:
    has_pairs = not any(isinstance(row, Mapping) for row in graph.values())
    has_pairs = has_pairs and _has_weighted_pairs(graph, weights)
    for vertex, row in graph.items():
        if has_pairs:
            yield from ((vertex, *pair) for pair in row)
        elif isinstance(row, Mapping):
            for neighbour, data in row.items():
                inner = data.values() if isinstance(data, Mapping) else ()
                if inner and all(isinstance(it, Mapping) for it in inner):
                    raise ValueError("these are the neighbours of a MultiGraph; give the graph")
                yield (
                    (vertex, neighbour, data) if weights or _is_data(data) else (vertex, neighbour)
                )
        elif weights and row:
            raise ValueError(f"give the neighbours of {vertex!r} as a dict of their weights")
        else:
            yield from ((vertex, neighbour) for neighbour in row)
