"""NumPy's arrays and pandas' data frames, known by their shape so that neither is imported."""

import math
from typing import Any


def is_frame(thing: object) -> bool:
    return hasattr(thing, "columns") and hasattr(thing, "to_numpy")


def is_series(thing: object) -> bool:
    return hasattr(thing, "iloc") and not is_frame(thing)


def refuse_frame(items: object) -> None:
    if is_frame(items):
        raise TypeError("a data frame yields the names of its columns; give a column or a row")


def by_label(table: Any) -> dict[Any, Any]:
    """A series' values or a data frame's rows, each under its label. A row is a series."""
    if len(set(table.index)) < len(table):
        raise ValueError("two rows have one label")
    rows = table.astype(object).iterrows() if is_frame(table) else table.items()
    return dict(rows)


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
