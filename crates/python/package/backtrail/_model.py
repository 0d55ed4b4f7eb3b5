"""Constraint models."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable, Iterable

from . import _native
from ._expressions import Expr, Operand, Step, Steps, predicate, runs
from ._fingerprint import fingerprint
from ._instance import Instance
from ._results import SolutionDict


class Model(Instance[SolutionDict]):
    """Integer variables and constraints on them. A solution maps each variable to its value.

    >>> m = Model()
    >>> x, y = m.int(0, 9, "x"), m.int(0, 9, "y")
    >>> m.add((x * y == 12) & (x < y))
    >>> list(m.solutions())
    [{'x': 2, 'y': 6}, {'x': 3, 'y': 4}]
    """

    def __init__(self) -> None:
        self._steps = Steps()
        self._variables = 0

    def int(self, low: builtins.int, high: builtins.int, name: str | None = None) -> Expr:
        """A variable from `low` to `high`, both included. Unnamed ones are x0, x1 and so on."""
        return self._declare("int", name, [(operator.index(low), operator.index(high))])

    def int_from(self, values: Iterable[builtins.int], name: str | None = None) -> Expr:
        """A variable that takes one of the values."""
        return self._declare("int", name, runs(values))

    def bool(self, name: str | None = None) -> Expr:
        """A variable that is False or True, and counts as 0 or 1."""
        return self._declare("bool", name, [])

    def add(
        self, constraint: Operand | Callable[..., object], over: Iterable[Operand] | None = None
    ) -> None:
        """Require a condition, or that a function of the variables `over` returns true."""
        if callable(constraint) != (over is not None):
            raise TypeError("give a condition alone, or a function and its variables")
        condition = (
            predicate(constraint, () if over is None else over)
            if callable(constraint)
            else constraint
        )
        self._steps.record("require", [condition])

    def minimize(self, objective: Operand) -> None:
        """Make the solutions with the least `objective` the ones that `best=True` keeps."""
        self._steps.record("minimize", [objective])

    def maximize(self, objective: Operand) -> None:
        """Make the solutions with the greatest `objective` the ones that `best=True` keeps."""
        self._steps.record("maximize", [objective])

    def outputs(self, variables: Iterable[Expr]) -> None:
        """Make a solution consist of these variables. The others need only have values that fit."""
        self._steps.record("outputs", variables)

    def _declare(self, kind: str, name: str | None, values: object) -> Expr:
        name = f"x{self._variables}" if name is None else name
        self._variables += 1
        return self._steps.record(kind, [], (name, values))

    def _compiled(self, *, saving: builtins.bool = False) -> _native.Instance:
        functions: dict[builtins.int, tuple[str, object]] = {}

        def named(step: Step) -> Step:
            operation, earlier, function = step
            if operation != "predicate":
                return step
            if id(function) not in functions:
                digest = fingerprint(function) if saving else ""
                functions[id(function)] = (
                    getattr(function, "__name__", "function") + digest,
                    function,
                )
            return operation, earlier, functions[id(function)]

        try:
            return _native.model([named(step) for step in self._steps])
        except OverflowError:
            raise ValueError(
                "a number is too large: domains and tables must fit in 64 bits"
            ) from None

    def _value(self, found: _native.Found) -> SolutionDict:
        return SolutionDict(found)

    def __repr__(self) -> str:
        return f"<backtrail: model of {self._variables} variables>"
