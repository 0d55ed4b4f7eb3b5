"""Counts a formula with Ganak, and prints the count and the seconds that it took.

Usage: ganak_count.py FILE

The file is DIMACS CNF with one clause on each line. Starting Python and reading are not timed.
"""

import sys
import time
from pathlib import Path

from pyganak import Counter


def main(path: str) -> None:
    counter = Counter()
    for words in map(str.split, Path(path).read_text().splitlines()):
        if words[0] == "p":
            counter.new_vars(int(words[2]))
        elif words[:3] == ["c", "p", "show"]:
            counter.set_sampling_set([int(word) for word in words[3:-1]])
        elif words[0] != "c":
            counter.add_clause([int(word) for word in words[:-1]])
    started = time.perf_counter()
    count = counter.count()
    print(count, time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
