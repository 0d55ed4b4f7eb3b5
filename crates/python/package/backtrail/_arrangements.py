"""Permutations, combinations and subsets."""

from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import Any

from . import _native
from ._family import Family, labels
from ._instance import Instance
from ._results import SolutionList
from ._tables import refuse_frame


def _as_items(items: Mapping[str, Hashable], found: _native.Found) -> SolutionList[Any]:
    return SolutionList((items.get(str(name), name) for name in found.data()), found)


def _arranged(
    items: int | Iterable[Hashable], ordered: bool, k: int | None
) -> Instance[SolutionList[Any]]:
    if not isinstance(items, Iterable):
        return Family(partial(_as_items, {}), _native.arrangements, items, ordered, k)
    refuse_frame(items)
    items = list(items)
    names = labels(items)
    show = partial(_as_items, {name: item for item, name in names.items()})
    return Family(show, _native.arrangements, [names[item] for item in items], ordered, k)


def permutations(
    items: int | Iterable[Hashable], k: int | None = None
) -> Instance[SolutionList[Any]]:
    """The orderings of the items, or of `k` of them. A number n stands for the items 1 to n.

    Equal items give each arrangement once. Items are ordered by their text, as the command does.
    """
    return _arranged(items, True, k)


def combinations(items: int | Iterable[Hashable], k: int) -> Instance[SolutionList[Any]]:
    """The ways to choose `k` of the items. A number n stands for the items 1 to n."""
    return _arranged(items, False, k)


def subsets(items: int | Iterable[Hashable], k: int | None = None) -> Instance[SolutionList[Any]]:
    """The ways to choose any number of the items, or `k`. A number n stands for 1 to n."""
    return _arranged(items, False, k)
