"""Exact cover."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any

from . import _native
from ._family import Family, Source, as_data, as_members, is_source, labels, text_of
from ._instance import Instance
from ._results import SolutionList


def cover(
    options: Source | Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
    *,
    primary: Iterable[Hashable] | Mapping[Any, int | tuple[int, int]] | None = None,
    secondary: Iterable[Hashable] = (),
) -> Instance[SolutionList[Any]]:
    """Sets of options that cover each primary item once, and each secondary one at most once.

    An option is a collection of hashable items, or a dict from items to their colours (None for no
    colour); options may share a secondary item on whose colour they agree. A solution lists the
    options as they were given, or their keys if `options` is a dict.

    Without `primary`, every item that is not secondary is primary. As a dict, it says how often
    each item is covered: a number, or (least, most).

    `options` may also be the text or the path of a file in Knuth's DLX format.
    """
    secondary = list(secondary)
    if is_source(options):
        if primary is not None or secondary:
            raise ValueError("a DLX file declares its own items; leave out primary and secondary")
        return Family(as_data, _native.cover_text, text_of(options))

    given: Any = options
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
    )


def _uses(option: Iterable[Hashable]) -> list[tuple[Hashable, Hashable]]:
    if isinstance(option, Mapping):
        return list(option.items())
    if isinstance(option, str) and len(option.split()) > 1:
        raise ValueError(f"the option {option!r} is one string; give its items as a list")
    # A set's order differs between processes, and shards must agree on it.
    items = sorted(option, key=repr) if isinstance(option, set | frozenset) else option
    return [(item, None) for item in items]
