"""Times one search of the caller's own, and prints its answer and the seconds.

Usage: own_search.py (states | steps) [NUMBER (ours | theirs)]. Without a number it lists the
searches, with the lines that each side takes besides what both share.
"""

import inspect
import sys
import time
from collections.abc import Callable
from typing import Any

import own_states
import own_steps


def lines(function: Callable[[], object]) -> int:
    """With those of the classes and the general searches that it names."""
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    own = [it for it in named if getattr(it, "__module__", None) == function.__module__]
    general = (own_states.fewest_moves, own_states.least_cost, *own_steps.RECURSIONS)
    parts: list[Any] = [function, *(it for it in own if inspect.isclass(it) or it in general)]
    source = "".join(map(inspect.getsource, parts))
    return sum(bool(line.strip()) for line in source.splitlines())


def main(form: str, number: str | None = None, side: str = "ours") -> None:
    searches = own_states.ALL if form == "states" else own_steps.ALL
    if number is None:
        for name, ours, theirs in searches:
            print(f"{name} (lines: {lines(ours)} against {lines(theirs)})")
        return
    sys.setrecursionlimit(100_000)
    _, ours, theirs = searches[int(number)]
    search = ours if side == "ours" else theirs
    # A very short search is repeated, so that it is not timed cold.
    times: list[float] = []
    while sum(times) < 0.05:
        started = time.perf_counter()
        answer = search()
        times.append(time.perf_counter() - started)
    print(answer, min(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
