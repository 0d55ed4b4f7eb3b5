"""Functions over a model's expressions. Given only plain values, most return the plain answer."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, SupportsIndex

from ._choices import Choice, alike, coded, mentioning
from ._expressions import Expr, Operand, Truth, listed
from ._tables import by_label, is_frame, is_series, rows_of


def apply(
    operation: str,
    operands: Iterable[Operand],
    on_numbers: Callable[[list[int]], int],
    detail: object = None,
) -> Expr | int:
    """The operation in the model of its operands, or its value if they are all numbers."""
    operands = listed(operands)
    for operand in operands:
        if isinstance(operand, Expr):
            return operand._steps.combine(operation, operands, detail)
    value = on_numbers([operator.index(n) for n in operands if not isinstance(n, Expr)])
    return Truth(value) if isinstance(value, bool) else value


def all_different(items: Iterable[Hashable]) -> Expr | int:
    """The condition that no two of the items are equal. They may be any expressions."""
    items = listed(items)
    differ = apply("all_different", alike(items)[0], lambda it: len(set(it)) == len(it))
    return mentioning(differ, items, items)


def all_of(conditions: Iterable[Operand]) -> Expr | int:
    """The condition that all of them hold."""
    return apply("all", conditions, all)


def any_of(conditions: Iterable[Operand]) -> Expr | int:
    """The condition that at least one of them holds."""
    return apply("any", conditions, any)


def minimum(items: Iterable[Operand]) -> Expr | int:
    """The least of the items."""
    return apply("min", items, min)


def maximum(items: Iterable[Operand]) -> Expr | int:
    """The greatest of the items."""
    return apply("max", items, max)


def element(items: Iterable[Any], index: Operand, column: Operand | None = None) -> Expr:
    """`items[index]`, or `items[index][column]` in a table with rows of one length.

    A comparison is false where an index is negative or past the end. An index that is a `choice`
    looks its value up in a dict. Items that are no numbers give a `choice`.
    """
    indexes = [index] if column is None else [index, column]
    steps = next((it._steps for it in indexes if isinstance(it, Expr)), None)
    if steps is None:
        raise TypeError("an element needs an index that is an expression")
    flat, width = _along(items, index), None
    if column is not None:
        rows = [_along(row, column) for row in flat]
        flat, width = [item for row in rows for item in row], len(rows[0]) if rows else 0
        if any(len(row) != width for row in rows):
            raise ValueError("the rows of a table must be equally long")
    places = [
        it._code - min(it._values, default=0) if isinstance(it, Choice) else it for it in indexes
    ]
    others = (it for it in flat if not isinstance(it, int))
    if all(isinstance(it, Expr | SupportsIndex) and not isinstance(it, Choice) for it in others):
        return steps.combine("element", [*places, *flat], width)
    operands, values = [coded(steps, item) for item in flat], {}
    for item in flat:
        values.update(item._values if isinstance(item, Choice) else {steps.code(item): item})
    found = steps.combine("element", [*places, *operands], width)
    found._steps.offered.update(values.values())
    return Choice(found, values)


def _along(items: Iterable[Any], index: Operand) -> list[Any]:
    """The items by position. For a choice, that is its code above its least."""
    if is_frame(items) or is_series(items):
        labelled = by_label(items)
        has_numbers = any(isinstance(label, SupportsIndex) for label in labelled)
        items = labelled if has_numbers or isinstance(index, Choice) else labelled.values()
    if not isinstance(index, Choice):
        if isinstance(items, Mapping) and set(items) != set(range(len(items))):
            raise TypeError("an index that is a number needs a list, or keys or labels from 0")
        return [items[at] for at in range(len(items))] if isinstance(items, Mapping) else [*items]
    if not isinstance(items, Mapping):
        raise TypeError("an index that is a choice needs a dict")
    found = {code: items[value] for code, value in index._values.items()}
    codes = range(min(found, default=0), max(found, default=-1) + 1)
    return [found.get(code, found[codes.start]) for code in codes]


def table(items: Iterable[Hashable], rows: Iterable[Sequence[Any]]) -> Expr | int:
    """The condition that the items are one of the rows."""
    columns = [alike([item]) for item in items]
    allowed = [
        [columns[at][1](value) if at < len(columns) else 0 for at, value in enumerate(row)]
        for row in rows_of(rows)
    ]
    return apply("table", [own[0] for own, _ in columns], allowed.__contains__, allowed)


def predicate(function: Callable[..., object], items: Iterable[Operand]) -> Expr | int:
    """The condition that `function`, given the items' values, returns true.

    Its answer must depend on its arguments alone. It may be asked about any combination of their
    values, even one that other constraints rule out.
    """
    items = list(items)
    if any(isinstance(item, Choice) for item in items):
        tables = [item._values if isinstance(item, Choice) else None for item in items]
        function = partial(_decoded, function, tables)
        items = [item._code if isinstance(item, Choice) else item for item in items]
    return apply("predicate", items, lambda numbers: bool(function(*numbers)), function)


def _decoded(
    function: Callable[..., object], tables: list[dict[int, Any] | None], *numbers: int
) -> object:
    pairs = list(zip(tables, numbers, strict=True))
    if any(values is not None and code not in values for values, code in pairs):
        return False
    return function(*(code if values is None else values[code] for values, code in pairs))
