"""What the verbs about all the solutions return. Each draws itself, in a notebook too."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from . import _native
from ._expressions import Expr


class _Pictured:
    _drawn: _native.Drawn

    def svg(self) -> str:
        """The answer as an SVG picture."""
        return self._drawn.svg()

    def _repr_svg_(self) -> str:
        return self.svg()


class Marginals(_Pictured, dict[str, int]):
    """How many solutions make each decision, out of `total`. A copy is a plain dict."""

    def __init__(self, total: int, counts: Iterable[tuple[str, int]], drawn: _native.Drawn) -> None:
        super().__init__(counts)
        self.total, self._drawn = total, drawn

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Histogram(_Pictured, dict[int | Decimal, int]):
    """How many solutions have each value, ascending. A copy is a plain dict."""

    def __init__(self, counts: Iterable[tuple[int | Decimal, int]], drawn: _native.Drawn) -> None:
        super().__init__(counts)
        self._drawn = drawn

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Names(_Pictured, list[str]):
    """Forced decisions, or the members of a conflict. A copy is a plain list."""

    def __init__(self, names: Iterable[str], drawn: _native.Drawn) -> None:
        super().__init__(names)
        self._drawn = drawn

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return list, (list(self),)


def decision_names(decisions: Iterable[Any]) -> list[str]:
    """The names of decisions that are given as names, as cells, or as dicts of values."""
    names: list[str] = []
    for each in decisions:
        if isinstance(each, dict):
            names += (f"{written(subject)}={written(value)}" for subject, value in each.items())
        else:
            names.append(written(each))
    return names


def written(thing: object) -> str:
    """A cell, a variable or a value, as the name of a decision has it."""
    if isinstance(thing, tuple):
        return ",".join(map(str, thing))
    if isinstance(thing, bool):
        return str(thing).lower()
    if isinstance(thing, Expr) and thing.name is None:
        raise TypeError("a decision is a variable's value, as in {x: 1}; add a condition to a copy")
    return str(thing.name if isinstance(thing, Expr) else thing)
