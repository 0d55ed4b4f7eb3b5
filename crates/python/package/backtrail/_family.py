"""What the built-in families share: reading input, and pickling as the call that made them."""

import os
import re
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._errors import Remark
from ._instance import Instance
from ._results import SolutionDict, SolutionList
from ._tables import plain, rows_of

S = TypeVar("S")

Source: TypeAlias = str | os.PathLike[str]
"""Text, or the path of a file that holds it."""

Cell: TypeAlias = tuple[int, int]


class Family(Instance[S]):
    """An instance made by a native function from plain data, so that it needs no file later."""

    def __init__(
        self,
        show: Callable[[_native.Found], S],
        make: Callable[..., _native.Instance],
        *data: object,
    ) -> None:
        self._show, self._maker, self._data = show, make.__name__, data
        try:
            self._native: _native.Instance | None = make(*data)
        except OverflowError as error:
            raise ValueError(f"a number is out of range: {error}") from None
        for remark in self._native.remarks():
            warnings.warn(remark, Remark, stacklevel=3)

    def _compiled(self, *, saving: bool = False) -> _native.Instance:
        if self._native is None:
            self._native = getattr(_native, self._maker)(*self._data)
        return self._native

    def _value(self, found: _native.Found) -> S:
        return self._show(found)

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_native": None}


def as_data(found: _native.Found) -> Any:
    data = found.data()
    return SolutionList(data, found) if isinstance(data, list) else SolutionDict(found)


def as_cells(found: _native.Found) -> SolutionList[Cell]:
    return SolutionList(map(tuple, found.data()), found)


def as_members(members: Sequence[S], found: _native.Found) -> SolutionList[S]:
    """For a family whose solutions are indexes into what the caller gave."""
    return SolutionList(map(members.__getitem__, found.numbers()), found)


def is_source(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def path_of(source: Source) -> str | None:
    """The path, unless `source` is the text itself.

    A string is a path if it is one line that names a file or ends like a file's name.
    """
    if not isinstance(source, str):
        return os.fspath(source)
    named = os.path.isfile(source) or re.search(r"\w\.[a-z]{2,6}$", source)
    return source if named and "\n" not in source else None


def text_of(source: Any, row: Callable[[Any], str] | None = None) -> str:
    """The text itself, a file's, or that of rows of cells, each written by `row`."""
    if row is not None and not is_source(source):
        return "\n".join(
            it if isinstance(it, str) else row(map(plain, it)) for it in rows_of(source)
        )
    if isinstance(source, str) and path_of(source) is None:
        return source
    try:
        with Path(source).open("rb") as file:
            return _native.decode(file.read(_native.MOST_INPUT_BYTES + 1))
    except OSError as error:
        raise ValueError(f"cannot read {os.fspath(source)}: {error.strerror}") from error


def labels(things: Iterable[Hashable]) -> dict[Hashable, str]:
    """A different name for each different thing, as near to `str(thing)` as may be."""
    names: dict[Hashable, str] = {}
    taken: set[str] = set()
    for thing in things:
        if thing not in names:
            name = str(thing) or "''"
            while name in taken:
                name = f"{name} ({len(names)})"
            names[thing] = name
            taken.add(name)
    return names
