"""The edges of a graph that is an object of Python's, and their weights."""

import numbers
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from . import _native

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


def weights_of(edges: Edges, asked: Weights) -> list[str] | None:
    """As in networkx, an edge whose attributes have no weight has the weight 1."""
    key, given = asked if isinstance(asked, str) else "weight", edges.given
    if edges.weight_fault is not None:
        raise ValueError(edges.weight_fault)
    data = [edge[2] if len(edge) == 3 else None for edge in given]
    attributes = [it for it in data if isinstance(it, Mapping)]
    if attributes and not any(key in it for it in attributes):
        key = _other_key(attributes, key, is_asked=bool(asked))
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


def _other_key(attributes: list[Mapping[Any, Any]], key: str, *, is_asked: bool) -> str:
    """Where no edge has `key`: the one attribute that is called as weights are, or else `key`."""
    numeric = {n for it in attributes for n, own in it.items() if isinstance(own, numbers.Number)}
    headings = ["source", "target", *map(str, numeric)]
    _, named = _native.edge_columns(headings, []) or ((), [])
    if key == "weight" and len(named) == 1:
        return headings[named[0]]
    if key != "weight" or named or (is_asked and numeric):
        raise ValueError(f"no edge has a {key!r}; weights= names the attribute")
    return key


def _are_keys(pairs: list[tuple[int, int]], values: list[Any]) -> bool:
    """Whether the values count the edges between each two vertices, from 0."""
    seen = Counter[tuple[int, int]]()
    for pair, value in zip(pairs, values, strict=True):
        if type(value) is not int or value != seen[pair]:
            return False
        seen[pair] += 1
    return True
