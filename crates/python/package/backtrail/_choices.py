"""Expressions whose values are any hashable things. The solver sees a number for each: its code."""

from __future__ import annotations

import difflib
import math
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any, SupportsIndex, TypeVar

from ._expressions import Expr, Operand, Steps, listed

C = TypeVar("C")


def _ordering(compare: Callable[[Any, Any], object]) -> Callable[[Choice, Any], Expr]:
    def method(self: Choice, other: Any) -> Expr:
        if isinstance(other, Choice):
            own, theirs = self._values.items(), other._values.items()
            rows = [[a, b] for a, first in own for b, second in theirs if compare(first, second)]
            return self._steps.combine("table", [self._code, other._code], rows)
        if isinstance(other, Expr):
            # Against an integer, a fraction compares as one of its whole neighbours does.
            whole = math.floor if compare in (operator.lt, operator.ge) else math.ceil
            cases = [(self == it) & compare(whole(it), other) for it in self._values.values()]
            return self._steps.combine("any", [*cases])
        return self.one_of(value for value in self._values.values() if compare(value, other))

    return method


class Choice(Expr):
    """An expression whose values need not be numbers. They compare as they do in Python."""

    __slots__ = ("_values",)
    _is_number = False

    def __init__(self, code: Expr, values: dict[int, Any]) -> None:
        super().__init__(code._steps, code._number)
        self._values = values

    @property
    def _code(self) -> Expr:
        return Expr(self._steps, self._number)

    __lt__, __le__ = _ordering(operator.lt), _ordering(operator.le)
    __gt__, __ge__ = _ordering(operator.gt), _ordering(operator.ge)
    __hash__ = Expr.__hash__

    def __eq__(self, other: object) -> Expr:  # type: ignore[override]
        return self._compared("==", other)

    def __ne__(self, other: object) -> Expr:  # type: ignore[override]
        return self._compared("!=", other)

    def _compared(self, operation: str, other: Any) -> Expr:
        if not (isinstance(other, Expr) and other._is_number):
            compared = self._steps.combine(operation, [self._code, coded(self._steps, other)])
            return mentioning(compared, [self], [other])
        numbers = [it for it in self._values.values() if isinstance(it, SupportsIndex)]
        cases: list[Operand] = [(self == number) & (other == number) for number in numbers]
        equal = self._steps.combine("any", cases)
        return equal if operation == "==" else (other == other) & ~equal

    def one_of(self, values: Iterable[Hashable]) -> Expr:
        wanted = set(values)
        among = self._code.one_of(code for code, value in self._values.items() if value in wanted)
        return mentioning(among, [self], wanted)


def mentioning(condition: C, items: Iterable[object], values: Iterable[Hashable]) -> C:
    """Notes the plain values that a condition compares its items with, if those are choices."""
    if isinstance(condition, Expr) and any(isinstance(item, Choice) for item in items):
        steps = condition._steps
        plain = (it for it in values if not isinstance(it, Expr) and it not in steps.offered)
        steps.mentions += ((condition._number, value) for value in plain)
    return condition


def check_mentions(steps: Steps) -> None:
    """Refuses a comparison with a value that no choice of the model has, which is a slip."""
    strays = {number: value for number, value in steps.mentions if value not in steps.offered}
    used = set[int]()
    for number in reversed(range(len(steps) if strays else 0)):
        operation, earlier, _ = steps[number]
        if number in used and number in strays:
            texts = [repr(value) for value in steps.offered]
            near = difflib.get_close_matches(repr(strays[number]), texts, 1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise ValueError(f"no choice of this model has the value {strays[number]!r}{hint}")
        if number in used or operation in ("require", "minimize", "maximize", "outputs"):
            used.update(earlier)


def coded(steps: Steps, item: Hashable) -> Operand:
    """The code of a choice, or of a plain value."""
    if isinstance(item, Choice):
        return item._code
    if isinstance(item, Expr):
        raise TypeError("choices and integer expressions cannot be mixed here")
    return steps.code(item)


def alike(items: Iterable[Any]) -> tuple[list[Operand], Callable[[Any], int]]:
    """The items as numbers, and what makes a number of a value that they may have."""
    items = listed(items)
    steps = next((item._steps for item in items if isinstance(item, Choice)), None)
    if steps is None:
        return items, operator.index
    return [coded(steps, item) for item in items], steps.code
