"""Global constraints. Each is a condition, which prunes most where it is required."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from ._choices import alike, mentioning
from ._conditions import any_of, apply
from ._expressions import Expr, Operand, listed
from ._model import Model
from ._tables import rows_of

Edges: TypeAlias = dict[Any, Operand] | Iterable[tuple[Any, ...]]
Vertices: TypeAlias = Mapping[Any, Operand] | Iterable[Operand]


def _condition(operation: str, operands: Iterable[Operand], detail: object = None) -> Expr | int:
    def holds(numbers: list[int]) -> bool:
        model = Model()
        model.add(model._steps.record(operation, numbers, detail))
        return model.solve(threads=1) is not None

    return apply(operation, operands, holds, detail)


def all_different_except_zero(items: Iterable[Operand]) -> Expr | int:
    """The condition that no two of the items are equal, unless they are 0."""
    return _condition("all_different_except_zero", items)


def count(items: Iterable[Hashable], value: Hashable) -> Expr | int:
    """How many of the items equal `value`, which may be an expression too."""
    equalities: list[Any] = [item == value for item in listed(items)]
    return apply("sum", equalities, sum)


def cardinality(items: Iterable[Hashable], counts: Mapping[Any, Operand]) -> Expr | int:
    """The condition that each value of `counts` is had by that many items. Others are free."""
    operands, number = alike(items := listed(items))
    holds = _condition("cardinality", [*operands, *counts.values()], [*map(number, counts)])
    return mentioning(holds, items, counts)


def inverse(a: Iterable[Operand], b: Iterable[Operand]) -> Expr | int:
    """The condition that the lists are permutations, and `a[i] == j` just where `b[j] == i`."""
    a = list(a)
    return _condition("inverse", [*a, *b], len(a))


def circuit(successors: Iterable[Operand]) -> Expr | int:
    """The condition that going from each `i` to `successors[i]` is one cycle through them all."""
    return _condition("circuit", successors)


def subcircuit(successors: Iterable[Operand]) -> Expr | int:
    """A `circuit` that leaves out each position that is its own successor. It may leave out all."""
    return _condition("subcircuit", successors)


def connected(edges: Edges, vertices: Vertices | None = None) -> Expr | int:
    """The condition that the chosen part of an undirected graph is connected, and has a vertex.

    `edges` is a dict from pairs of vertices to the conditions that they are chosen, or has triples
    `(a, b, condition)`. `vertices` maps each vertex to its condition, or lists those of 0, 1 and so
    on. A chosen edge needs both its ends. Without `vertices`, a vertex is chosen where one of its
    edges is. An edge that is a bare pair is chosen where both its ends are.
    """
    return _subgraph("connected", edges, vertices, [])


def tree(edges: Edges, vertices: Vertices | None = None) -> Expr | int:
    """The condition that the chosen part of a graph is `connected` and has no cycle."""
    return _subgraph("tree", edges, vertices, [])


def path(
    edges: Edges, source: Hashable, target: Hashable, vertices: Vertices | None = None
) -> Expr | int:
    """The condition that the chosen part of a graph, as for `connected`, is a simple path."""
    return _subgraph("path", edges, vertices, [source, target])


def _subgraph(
    operation: str, edges: Edges, vertices: Vertices | None, ends: list[Hashable]
) -> Expr | int:
    given: list[Sequence[Any]] = [*rows_of(edges)]
    if isinstance(edges, dict):
        given = [(*pair, it) for pair, it in edges.items()]
    if any(len(edge) != 3 and (len(edge) != 2 or vertices is None) for edge in given):
        raise ValueError("an edge is two vertices and a condition, or with `vertices` a bare pair")
    chosen: dict[Any, Any]
    if vertices is None:
        around: dict[Hashable, list[Operand]] = {}
        for a, b, condition in given:
            around.setdefault(a, []).append(condition)
            around.setdefault(b, []).append(condition)
        chosen = {vertex: any_of(own) for vertex, own in around.items()} | dict.fromkeys(ends, 1)
    else:
        chosen = dict(vertices if isinstance(vertices, Mapping) else enumerate(vertices))
    numbers = {vertex: number for number, vertex in enumerate(chosen)}
    try:
        pairs = [(numbers[edge[0]], numbers[edge[1]]) for edge in given]
        detail = pairs, [numbers[end] for end in ends]
    except KeyError as missing:
        raise ValueError(f"the graph has no vertex {missing}") from None
    conditions = [edge[2] if edge[2:] else chosen[edge[0]] & chosen[edge[1]] for edge in given]
    return _condition(operation, [*chosen.values(), *conditions], detail)


def regular(
    items: Iterable[Hashable],
    transitions: Mapping[Any, Any] | Iterable[tuple[Hashable, Hashable, Hashable]],
    start: Hashable,
    accepting: Iterable[Hashable],
) -> Expr | int:
    """The condition that an automaton accepts the items, read in order.

    `transitions` has triples `(state, value, next_state)`, and need not be deterministic. It may
    also be `{(state, value): next_state}` or `{state: {value: next_state}}`. A state is anything
    hashable.
    """
    if isinstance(transitions, Mapping):
        triples = []
        for key, following in transitions.items():
            nested = isinstance(following, Mapping)
            triples += (
                [(key, *step) for step in following.items()] if nested else [(*key, following)]
            )
        transitions = triples
    (operands, number), states = alike(items), {start: 0}
    steps = [
        (states.setdefault(state, len(states)), number(value), states.setdefault(to, len(states)))
        for state, value, to in rows_of(transitions)
    ]
    return _condition(
        "regular", operands, (steps, [states[it] for it in accepting if it in states])
    )


def cumulative(tasks: Iterable[tuple[Operand, Operand, Operand]], capacity: Operand) -> Expr | int:
    """The condition that tasks `(start, duration, demand)` never demand more than `capacity`.

    A task is over at `start + duration`. No duration, demand or capacity may be negative.
    """
    parts = [part for start, duration, demand in tasks for part in (start, duration, demand)]
    return _condition("cumulative", [*parts, capacity])


def disjunctive(tasks: Iterable[tuple[Operand, Operand]]) -> Expr | int:
    """The condition that no two tasks `(start, duration)` run at one time.

    No duration may be negative, and a task of no duration may lie anywhere.
    """
    return _condition("disjunctive", [part for start, length in tasks for part in (start, length)])


def lexicographic(
    a: Iterable[Operand],
    comparison: Literal["<", "<=", ">", ">=", "==", "!="],
    b: Iterable[Operand],
) -> Expr | int:
    """The condition that two lists compare like this, as lists of numbers do in Python."""
    if not (isinstance(comparison, str) and comparison in ("<", "<=", ">", ">=", "==", "!=")):
        raise ValueError('the second argument must be "<", "<=", ">", ">=", "==" or "!="')
    a = list(a)
    return _condition("lexicographic", [*a, *b], (len(a), comparison))


def value_precedence(items: Iterable[Hashable], values: Iterable[Hashable]) -> Expr | int:
    """The condition that each of the values first occurs after the one before it has.

    It keeps one of each set of solutions that differ only by renaming those values.
    """
    (operands, number), values = alike(items := listed(items)), list(values)
    if len(set(values)) < len(values):
        raise ValueError("a value precedence has a value twice")
    holds = _condition("value_precedence", operands, [*map(number, values)])
    return mentioning(holds, items, values)
