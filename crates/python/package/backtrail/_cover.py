"""Exact cover."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from functools import partial
from itertools import chain
from typing import Any

from . import _native
from ._edges import exact
from ._family import Family, Source, as_data, as_members, is_source, labels, text_of
from ._instance import Instance
from ._results import SolutionList
from ._tables import by_label, is_frame, is_series, rows_of


def cover(
    options: Source | Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
    *,
    primary: Iterable[Hashable] | Mapping[Any, int | tuple[int, int]] | None = None,
    secondary: Iterable[Hashable] = (),
    costs: Iterable[Any] | Mapping[Any, Any] | None = None,
) -> Instance[SolutionList[Any]]:
    """Sets of options that cover each primary item once, and each secondary one at most once.

    An option is a collection of hashable items, or a dict from items to their colours (None for no
    colour); options may share a secondary item on whose colour they agree. A solution lists the
    options as they were given, or their keys if `options` is a dict.

    Without `primary`, every item that is not secondary is primary. As a dict, it says how often
    each item is covered: a number, or (least, most).

    `costs` has a number for each option, in a list or by its key. Their total is the objective.

    `options` may also be the text or the path of a file in Knuth's DLX format; or a matrix of 0 and
    1, such as an array or a data frame, whose solutions are the numbers or the labels of rows.
    """
    secondary = list(secondary)
    if is_source(options):
        if primary is not None or secondary or costs is not None:
            raise ValueError(
                "a file has its own items and costs; leave out primary, secondary and costs"
            )
        return Family(as_data, _native.cover_text, text_of(options))

    given: Any = options
    if matrix := _matrix(given):
        columns, given = matrix
        primary = [it for it in columns if it not in secondary] if primary is None else primary
    elif is_frame(given):
        given = [[item for item in row if item is not None] for row in rows_of(given)]
    given = given if isinstance(given, Mapping) else list(given)
    keys = list(given)
    rows = [_uses(option) for option in (given.values() if isinstance(given, Mapping) else keys)]
    used = [item for row in rows for item, _ in row]
    if primary is None:
        optional = set(secondary)
        primary = [item for item in dict.fromkeys(used) if item not in optional]
    times = list(primary.items()) if isinstance(primary, Mapping) else [(i, 1) for i in primary]
    names = labels(chain((item for item, _ in times), secondary, used))
    colours = labels(colour for row in rows for _, colour in row)
    return Family(
        partial(as_members, keys),
        _native.cover,
        [(names[item], tuple(n) if isinstance(n, Iterable) else (n, n)) for item, n in times],
        [names[item] for item in secondary],
        [[(names[i], None if c is None else colours[c]) for i, c in row] for row in rows],
        None if costs is None else [*map(exact, _costs(costs, options, given))],
    )


def _costs(costs: Any, options: Any, given: Any) -> Iterable[object]:
    keys = list(given if isinstance(given, Mapping) else range(len(given)))
    is_labelled = is_frame(options) or is_series(options)
    if is_labelled and (is_series(costs) or isinstance(costs, Mapping)):
        keys = list(options.index)
    if is_series(costs) and list(costs.index) != keys:
        if is_labelled or isinstance(options, Mapping):
            costs = by_label(costs)
        elif set(costs.index) == set(keys):
            raise ValueError("these costs may go by place or by label; give a list or a dict")
    if not isinstance(costs, Mapping):
        return list(costs)
    if lacking := [key for key in keys if key not in costs]:
        raise ValueError(f"the option {lacking[0]!r} has no cost")
    return [costs[key] for key in keys]


def _matrix(options: Any) -> tuple[list[Hashable], dict[Hashable, list[Hashable]]] | None:
    """The columns and the items of each row, if the options are a matrix of 0 and 1."""
    is_array = len(getattr(options, "shape", ())) == 2
    if not is_array and not isinstance(options, list | tuple):
        return None
    rows = rows_of(options)
    width = len(rows[0]) if len(rows) and isinstance(rows[0], Sized) else 0
    if not width or not all(_is_row(row, width) for row in rows):
        return None
    # Short rows of 0 and 1 are lists of items, unless one would repeat an item.
    if not is_array and not any(type(row[0]) is bool or len({*row}) < width for row in rows):
        return None
    index: Any = range(len(rows))
    columns: Any = range(width)
    if is_frame(options):
        index, columns = options.index, options.columns
        if len(set(index)) < len(rows):
            raise ValueError("two rows of this data frame have one label")
    ones = ([item for item, cell in zip(columns, row, strict=True) if cell] for row in rows)
    return list(columns), dict(zip(index, ones, strict=True))


def _is_row(row: Any, width: int) -> bool:
    is_flat = isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1
    return is_flat and len(row) == width and all(cell in (0, 1) for cell in row)


def _uses(option: Iterable[Hashable]) -> list[tuple[Hashable, Hashable]]:
    if isinstance(option, Mapping):
        return list(option.items())
    if isinstance(option, str) and len(option.split()) > 1:
        raise ValueError(f"the option {option!r} is one string; give its items as a list")
    # A set's order differs between processes, and shards must agree on it.
    items = sorted(option, key=repr) if isinstance(option, set | frozenset) else option
    return [(item, None) for item in items]
