"""A search, step by step."""

import html
import json
import os
from pathlib import Path
from typing import Any

from . import _native
from ._errors import Stopped


class Trace:
    """The plain search of a problem. Each output runs the search anew.

    `print` shows it as text, and a notebook as the step-through viewer. A trace that is cut at its
    size says so; `timeout` and `memory` raise `Stopped`, whose `partial` is what had been written.
    """

    def __init__(
        self,
        of: _native.Instance | _native.Space,
        prune: bool,
        options: dict[str, object],
        deductions: bool = False,
    ) -> None:
        self._of, self._prune, self._options, self._deductions = of, prune, options, deductions

    def _written(self, kind: str) -> tuple[str, bool]:
        text, whole, error = self._of.trace(kind, self._prune, self._deductions, self._options)
        if isinstance(error, Stopped):
            if error.reason == "max_nodes":
                return text, whole
            error.partial = text
        if error is not None:
            raise error
        return text, whole

    def text(self) -> str:
        """An indented line for each event, and a table for each depth."""
        return self._written("text")[0]

    def events(self) -> list[dict[str, Any]]:
        """The events, as in the command's JSON. A cut trace ends with `{"event": "cut"}`."""
        lines, whole = self._written("json")
        events = [json.loads(line) for line in lines.split("\n") if line]
        return events if whole else [*events, {"event": "cut"}]

    def html(self) -> str:
        """The viewer, as one self-contained page."""
        return self._written("trace.html")[0]

    def svg(self) -> str:
        """The search tree as a picture."""
        return self._written("trace.svg")[0]

    def dot(self) -> str:
        """The search tree for Graphviz."""
        return self._written("trace.dot")[0]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the viewer (.html) or the tree (.svg, .dot) to a file."""
        text, _ = self._written(os.path.join(".", path))
        Path(path).write_text(text, encoding="utf-8")

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="search" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:42rem;border:0" '
            f'srcdoc="{html.escape(self.html())}"></iframe>'
        )
