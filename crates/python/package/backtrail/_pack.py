"""Packing polyominoes and polycubes."""

import operator
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._family import Family, Source, is_source, labels, path_of, text_of
from ._instance import Instance
from ._pictures import are_pictures, as_lists, cells_of, drawing_of
from ._results import SolutionList

Cells: TypeAlias = Iterable[Sequence[int]]
Picture: TypeAlias = Iterable[str] | Iterable[Sequence[Sequence[int]]]


class Placement(NamedTuple):
    """A piece, and the cells that it covers."""

    piece: Any
    cells: list[tuple[int, ...]]


def pack(
    board: Source | tuple[int, int] | tuple[int, int, int] | Cells | Picture,
    pieces: Source | Iterable[Cells | Picture] | Mapping[Any, Cells | Picture],
    *,
    repeat: bool = False,
    copies: Mapping[Any, int | tuple[int, int]] | None = None,
    no_flip: bool = False,
    holes: int = 0,
) -> Instance[SolutionList[Placement]]:
    """The ways to fill a board with pieces. Pieces of one shape are interchangeable.

    `board` is a size, as (6, 10) or "3x4x5"; a drawing, its rows or its path; or cells, each
    (row, column) or (layer, row, column). `pieces` is "tetrominoes", "pentominoes", "hexominoes" or
    "soma"; a drawing or its path; or the cells of each, in a list or by name. In place of cells,
    a board or a piece may be an array of 0 and 1, and a piece may be drawn in a string or its rows.

    Each piece is used once, or with `repeat` any number of times, unless `copies` gives it a number
    or (least, most). `no_flip` keeps flat pieces face up. Exactly `holes` cells stay empty.

    >>> pack((3, 20), "pentominoes").count(distinct=True)
    2
    """
    given: Any = board if is_source(board) else as_lists(board)
    if not is_source(given) and given and all(isinstance(row, str) for row in given):
        given = "\n".join(given) + "\n"
    elif not is_source(given) and are_pictures([given]):
        given = drawing_of(given)
    corner = [0, 0, 0]
    if is_source(given):
        area: object = _text(given, r"\s*\d+(\s*[xX×]\s*\d+)+\s*")
    elif given and not isinstance(given[0], Iterable):
        area = ("x".join(str(operator.index(side)) for side in given), True)
    else:
        area = cells = _points(given)
        corner = [min(along) for along in zip(*cells, strict=True)]
    names: dict[Hashable, str] = {}
    shapes: Any = pieces
    if is_source(shapes):
        shapes = _text(shapes, r"(?i)\w+ominoes|soma")
    else:
        named = dict(shapes if isinstance(shapes, Mapping) else enumerate(shapes))
        names = labels(named)
        each = [own if isinstance(own, str) else as_lists(own) for own in named.values()]
        is_rows = len(each) > 1 and all(isinstance(own, str) and "\n" not in own for own in each)
        if is_rows and not isinstance(shapes, Mapping):
            raise TypeError(
                "these strings may be pieces or the rows of one drawing; "
                "join the rows into one text, or give the pieces by name"
            )
        cells_in: Any = map(cells_of, each) if are_pictures(each) else each
        shapes = [(names[name], _points(own)) for name, own in zip(named, cells_in, strict=True)]
    times = [
        (names.get(name, str(name)), tuple(n) if isinstance(n, Iterable) else (n, n))
        for name, n in (copies or {}).items()
    ]
    width = len(given[0]) if not is_source(given) and isinstance(area, list) and given else 0
    show = partial(_placements, {label: name for name, label in names.items()}, corner, width)
    return Family(show, _native.pack, area, shapes, repeat, times, no_flip, holes)


def _text(source: Source, word: str) -> tuple[str, bool]:
    """The text, and whether it is a `word` rather than a drawing."""
    text = text_of(source)
    return text, path_of(source) is None and re.fullmatch(word, text) is not None


def _points(cells: Cells) -> list[tuple[int, ...]]:
    cells = list(cells)
    if any(isinstance(cell, str) for cell in cells):
        raise TypeError("give every piece as a list of cells, or draw every one")
    points = [tuple(map(operator.index, cell)) for cell in cells]
    if {len(point) for point in points} not in ({2}, {3}, set()):
        raise ValueError("cells are all (row, column), or all (layer, row, column)")
    return sorted((0, *point)[-3:] for point in points)


def _placements(
    names: Mapping[str, Hashable], corner: list[int], width: int, found: _native.Found
) -> SolutionList[Placement]:
    """Cells are given back as the board's were given."""

    def cell(own: list[int]) -> tuple[int, ...]:
        return tuple(map(operator.add, [0, *own][-3:], corner))[-(width or len(own)) :]

    pieces = ((it["piece"], it["cells"]) for it in found.data())
    return SolutionList(
        (Placement(names.get(name, name), [*map(cell, cells)]) for name, cells in pieces), found
    )
