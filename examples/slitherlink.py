"""Proves that a Slitherlink has one solution, and draws it.

One closed loop runs along the grid's lines. A number says how many sides of its cell are on it.
"""

import backtrail as bt

PUZZLE = """
...3...3..
1132.2..32
.1.0...2..
2..10..112
..2...3.32
..231..1..
.2.1..3.1.
22.2...2..
2.2.222.23
3.23.3.3..
"""

Point = tuple[int, int]


def slitherlink(rows: list[str]) -> tuple[bt.Model, dict[tuple[Point, Point], bt.Expr]]:
    """The model, and for each side of a cell whether it is on the loop."""
    model = bt.Model()
    corners = [(y, x) for y in range(len(rows) + 1) for x in range(len(rows[0]) + 1)]
    pairs = [((y, x), to) for y, x in corners for to in [(y, x + 1), (y + 1, x)] if to in corners]
    sides = {pair: model.bool() for pair in pairs}
    visited = {corner: model.bool() for corner in corners}
    for corner in corners:
        model.add(sum(on for pair, on in sides.items() if corner in pair) == 2 * visited[corner])
    model.add(bt.connected(sides, visited))
    for y, row in enumerate(rows):
        for x, clue in enumerate(row):
            if clue != ".":
                a, b, c, d = (y, x), (y, x + 1), (y + 1, x), (y + 1, x + 1)
                model.add(sides[a, b] + sides[a, c] + sides[b, d] + sides[c, d] == int(clue))
    return model, sides


if __name__ == "__main__":
    rows = PUZZLE.split()
    model, sides = slitherlink(rows)
    answer = model.unique()
    print(answer.verdict)
    loop = {pair for pair, on in sides.items() if answer.witnesses[0][on]}
    for y, row in enumerate([*rows, ""]):
        across = ("---" if ((y, x), (y, x + 1)) in loop else "   " for x in range(len(rows[0])))
        print("+" + "+".join(across) + "+")
        if row:
            down = ["|" if ((y, x), (y + 1, x)) in loop else " " for x in range(len(row) + 1)]
            cells = (f" {clue} ".replace(".", " ") + down[x + 1] for x, clue in enumerate(row))
            print((down[0] + "".join(cells)).rstrip())
