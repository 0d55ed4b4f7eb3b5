"""Your own problem, in four steps."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar

from . import _native
from ._fingerprint import fingerprint
from ._instance import Instance

S_co = TypeVar("S_co", covariant=True)
S = TypeVar("S")


class Problem(Protocol[S_co]):
    """An object that holds the state at one node of a search. It need not inherit from this.

    It may also have `cost()` and `bound()`, integers, and `solve` then gives the least cost; and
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
        """The solution here, which is copied unless it can be hashed."""


class _Custom(Instance[S]):
    def __init__(self, problem: Problem[S], key: Callable[[Any], object] | None) -> None:
        self._problem, self._key = problem, key

    def _compiled(self, *, saving: bool = False) -> _native.Instance:
        known_by = self._problem if self._key is None else (self._problem, self._key)
        identity = fingerprint(known_by).encode() if saving else b""
        return _native.custom(self._problem, identity, self._key)

    def _value(self, found: S) -> S:
        return found


def search(problem: Problem[S], *, key: Callable[[Any], object] | None = None) -> Instance[S]:
    """Put your own problem on the engine, with every verb.

    The object itself is searched, on one thread, and left as it was found; so finish or close one
    listing of it before you start another search.

    With `key`, `count` takes each distinct subproblem once. `key(problem)` must determine how many
    solutions lie at and below the current node, or be None to keep that node out of the table. It
    is made of numbers, strings, bytes, tuples, lists and sets.
    """
    for step in ("moves", "make", "undo", "is_solution", "solution"):
        if not callable(getattr(problem, step, None)):
            raise TypeError(f"{type(problem).__name__} has no method {step}()")
    if key is not None and not callable(key):
        raise TypeError("key must be a function of the problem")
    return _Custom(problem, key)
