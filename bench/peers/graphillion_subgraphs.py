"""Counts subgraphs with Graphillion.

Usage: graphillion_subgraphs.py KIND (ROWSxCOLUMNS | FILE) TRAVERSAL [END...]

Trees and connected sets span the graph, partitions have two parts, and links take the ends of their
pairs. The traversal "as-is" keeps a grid's edges in row order, and a file's in its own.
"""

import sys
from itertools import chain
from pathlib import Path

from graphillion import GraphSet


def edges_of(source: str) -> list[tuple[str, str]]:
    if Path(source).is_file():
        lines = Path(source).read_text().splitlines()
        return [(a, b) for a, b in (line.split() for line in lines if not line.startswith("#"))]
    rows, columns = map(int, source.split("x"))
    return [
        (f"{r},{c}", f"{r + down},{c + right}")
        for r in range(rows)
        for c in range(columns)
        for down, right in [(0, 1), (1, 0)]
        if r + down < rows and c + right < columns
    ]


def main(kind: str, source: str, traversal: str, *arguments: str) -> None:
    named = edges_of(source)
    # Graphillion refuses a name with a comma.
    numbers = {name: at for at, name in enumerate(dict.fromkeys(chain(*named)), 1)}
    edges, ends = [(numbers[a], numbers[b]) for a, b in named], [numbers[it] for it in arguments]
    GraphSet.set_universe(edges, traversal=traversal)
    vertices = list(numbers.values())
    pairs = [ends[at : at + 2] for at in range(0, len(ends), 2)]
    degrees = {vertex: 1 if vertex in ends else range(0, 3, 2) for vertex in vertices}
    found = {
        "cycles": GraphSet.cycles,
        "trees": lambda: GraphSet.graphs([vertices], no_loop=True),
        "connected": lambda: GraphSet.connected_components(vertices),
        "matchings": GraphSet.matchings,
        "links": lambda: GraphSet.graphs(pairs, degree_constraints=degrees, no_loop=True),
        "partitions": lambda: GraphSet.partitions(2, 2),
    }[kind]()
    print(found.len())


if __name__ == "__main__":
    main(*sys.argv[1:])
