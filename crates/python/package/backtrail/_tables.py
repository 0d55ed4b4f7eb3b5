"""NumPy's arrays and pandas' data frames, known by their shape so that neither is imported."""

import math
from typing import Any


def is_frame(thing: object) -> bool:
    return hasattr(thing, "columns") and hasattr(thing, "to_numpy")


def columns_of(frame: Any) -> list[list[Any]]:
    """A data frame's columns as plain values, each of its own type, and None for an empty cell."""
    columns = (frame.iloc[:, at] for at in range(len(frame.columns)))
    return [
        [None if gap else it for it, gap in zip(own.tolist(), own.isna(), strict=True)]
        for own in columns
    ]


def rows_of(table: Any) -> Any:
    """The rows of a data frame, which by itself yields the names of its columns; or the table."""
    return [*map(list, zip(*columns_of(table), strict=True))] if is_frame(table) else table


def plain(cell: Any) -> Any:
    """A cell as a plain value. A whole float is an integer, and NaN is None."""
    cell = cell.item() if getattr(cell, "shape", None) == () else cell
    if isinstance(cell, float) and (math.isnan(cell) or cell.is_integer()):
        return None if math.isnan(cell) else int(cell)
    return cell
