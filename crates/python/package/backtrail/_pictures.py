"""Boards and pieces as arrays of 0 and 1, which may look like lists of cells."""

from collections.abc import Iterable, Sequence
from typing import Any


def as_lists(given: Any) -> list[Any]:
    """The items of a collection, or the rows of an array or a DataFrame."""
    array = given.to_numpy() if hasattr(given, "to_numpy") else given
    return list(array.tolist() if hasattr(array, "tolist") else array)


def are_pictures(shapes: Sequence[Any]) -> bool:
    """Whether these shapes are all drawn. One that cannot be told goes by the others."""
    verdicts = {_is_picture(shape) for shape in shapes}
    if verdicts == {None}:
        raise ValueError(
            "these rows of 0 and 1 may be a picture or a list of cells; "
            "give a picture as True and False, or each cell as a tuple"
        )
    return True in verdicts and False not in verdicts


def _is_picture(shape: Any) -> bool | None:
    if isinstance(shape, str) or (shape and all(isinstance(row, str) for row in shape)):
        return True
    if not shape or any(isinstance(row, str) or not isinstance(row, Iterable) for row in shape):
        return False
    rows = [tuple(as_lists(row)) for row in shape]
    values = [value for row in rows for value in row]
    if any(isinstance(value, bool | Iterable) for value in values):
        return True
    if not set(values) <= {0, 1}:
        return False
    if {len(row) for row in rows} not in ({2}, {3}) or len(set(rows)) < len(rows):
        return True
    if all(isinstance(row, tuple) for row in shape):
        return False
    # Cells touch, and mostly start at the origin. In a picture, that is a row of nothing.
    has_origin = not all(map(any, rows))
    touch = all(any(_distance(row, other) == 1 for other in rows) for row in rows)
    if has_origin and (touch or len(rows) == 1):
        return False
    return None if has_origin or touch else True


def _distance(cell: Sequence[int], other: Sequence[int]) -> int:
    return sum(abs(a - b) for a, b in zip(cell, other, strict=True))


def _layers(picture: Any) -> list[list[list[bool]]]:
    if isinstance(picture, str):
        return [_rows(layer.splitlines()) for layer in picture.strip("\r\n").split("\n\n")]
    is_solid = not isinstance(picture[0], str) and any(
        isinstance(it, Iterable) for it in picture[0]
    )
    return [_rows(layer) for layer in (picture if is_solid else [picture])]


def _rows(layer: Iterable[Any]) -> list[list[bool]]:
    rows = [list(row) for row in layer]
    marks = {value for row in rows for value in row} - {0, "0", ".", " "}
    if len(marks) > 1 or not all(isinstance(mark, str) or mark == 1 for mark in marks):
        raise ValueError("a picture has 0 and 1, or . and one other symbol")
    return [[value in marks for value in row] for row in rows]


def cells_of(picture: Any) -> list[tuple[int, int, int]]:
    """The cells of one piece, which must touch: spaces between them would be taken as gaps."""
    cells = [
        (at, row, column)
        for at, layer in enumerate(_layers(picture))
        for row, values in enumerate(layer)
        for column, value in enumerate(values)
        if value
    ]
    left, reached = set(cells[1:]), cells[:1]
    for at, row, column in reached:
        for step in (1, -1):
            near = {(at + step, row, column), (at, row + step, column), (at, row, column + step)}
            reached += near & left
            left -= near
    if left:
        raise ValueError("this picture of a piece is in parts; give such a piece as its cells")
    return cells


def drawing_of(picture: Any) -> str:
    """The text of a board."""
    rows = ([*("".join(".#"[it] for it in row) for row in layer), ""] for layer in _layers(picture))
    return "\n".join(row for layer in rows for row in layer)
