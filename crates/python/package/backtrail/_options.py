"""The keyword arguments of the verbs."""

import os
from collections.abc import Mapping
from typing import TypedDict


class Limits(TypedDict, total=False):
    """What every verb takes."""

    timeout: float | None
    max_nodes: int | None
    memory: int | str | None
    best: bool | None
    longest: bool
    distinct: bool


class Means(Limits, total=False):
    """What every verb but `trace` takes."""

    threads: int | None
    method: str


class SolveOptions(Means, total=False):
    verify: bool


class EstimateOptions(Means, total=False):
    shard: tuple[int, int] | None


class ListOptions(SolveOptions, EstimateOptions, total=False):
    pass


class CountOptions(ListOptions, total=False):
    checkpoint: str | os.PathLike[str] | None
    checkpoint_every: float | None
    cut: int | None


# Options of the command that are spelled otherwise here.
_INSTEAD = {"forced": "forced()", "histogram": "histogram()", "no_prune": "trace(prune=False)"}


def checked(verb: str, options: Mapping[str, object], kind: type) -> dict[str, object]:
    """The options, unless one of them would be ignored."""
    for name in options:
        if name in _INSTEAD:
            raise TypeError(f"{verb}() takes no option {name!r}; use {_INSTEAD[name]}")
        if name not in kind.__annotations__:
            known = ", ".join(kind.__annotations__)
            raise TypeError(f"{verb}() takes no option {name!r}; it takes {known}")
    if options.get("checkpoint_every") is not None and options.get("checkpoint") is None:
        raise ValueError("checkpoint_every needs a checkpoint")
    return dict(options)
