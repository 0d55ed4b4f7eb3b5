"""Your own problem, in four steps."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar

from . import _native
from ._fingerprint import fingerprint
from ._instance import Instance

S_co = TypeVar("S_co", covariant=True)
S = TypeVar("S")


class Problem(Protocol[S_co]):
    """An object that holds the state at one node of a search. It need not inherit from this.

    It may also have `cost()` and `bound()`, integers to be minimised with `best=True`; and
    `describe(move)` and `refusal(move)`, which give a trace its words.
    """

    def moves(self) -> Iterable[Any]:
        """The choices here, in an order that depends only on the moves made; none at the bottom."""

    def make(self, move: Any, /) -> bool:
        """Make the move and return True, or change nothing and return False."""

    def undo(self, move: Any, /) -> object:
        """Take back the last move that was made."""

    def is_solution(self) -> bool:
        """Whether the moves so far form a solution."""

    def solution(self) -> S_co:
        """The solution here, as a value that later moves will not change."""


class _Custom(Instance[S]):
    def __init__(self, problem: Problem[S]) -> None:
        self._problem = problem

    def _compiled(self, *, saving: bool = False) -> _native.Instance:
        return _native.custom(self._problem, fingerprint(self._problem).encode() if saving else b"")

    def _value(self, found: S) -> S:
        return found


def search(problem: Problem[S]) -> Instance[S]:
    """Put your own problem on the engine, with every verb.

    The object itself is searched, on one thread, and left as it was found; so finish or close one
    listing of it before you start another search.
    """
    for step in ("moves", "make", "undo", "is_solution", "solution"):
        if not callable(getattr(problem, step, None)):
            raise TypeError(f"{type(problem).__name__} has no method {step}()")
    return _Custom(problem)
