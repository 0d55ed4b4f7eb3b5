"""Makes a fresh sudoku with one solution, from which no clue can be taken.

Usage: make_sudoku.py [SEED]
"""

import random
import sys

import backtrail as bt

rng = random.Random(sys.argv[1] if sys.argv[1:] else None)
empty = bt.sudoku("." * 81)
grid = empty.solve(seed=rng.getrandbits(32))
clues = {(r, c): grid[r][c] for r in range(9) for c in range(9)}

for cell in rng.sample(sorted(clues), 81):
    value = clues.pop(cell)
    if not empty.given(clues).unique():
        clues[cell] = value

for r in range(9):
    print("".join(str(clues.get((r, c), ".")) for c in range(9)))
