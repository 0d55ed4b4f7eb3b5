"""Proves that a Numberlink has one solution, and draws it.

A path joins each pair of equal letters. Paths go across or down, and no two share a cell. Nothing
says that they must fill the grid.
"""

import backtrail as bt

PUZZLE = """
....A.A...
.B...C..D.
.EB.......
...F....GE
...C...H..
I.......H.
..F.......
....I.....
.J...KDJ..
...K.....G
"""

Cell = tuple[int, int]


def numberlink(rows: list[str]) -> tuple[bt.Model, dict[Cell, bt.Expr]]:
    """The model, and for each cell the letter of its path, or a dot."""
    model = bt.Model()
    given = {(y, x): letter for y, row in enumerate(rows) for x, letter in enumerate(row)}
    letters = sorted(set(given.values()) - {"."})
    pairs = [((y, x), to) for y, x in given for to in [(y, x + 1), (y + 1, x)] if to in given]
    owners = {cell: model.choice([".", *letters]) for cell in given}
    links = {pair: model.choice([".", *letters]) for pair in pairs}
    for letter in letters:
        source, target = (cell for cell in given if given[cell] == letter)
        edges = {pair: link == letter for pair, link in links.items()}
        cells = {cell: owner == letter for cell, owner in owners.items()}
        model.add(bt.path(edges, source, target, cells))
    return model, owners


if __name__ == "__main__":
    rows = PUZZLE.split()
    model, owners = numberlink(rows)
    answer = model.unique()
    print(answer.verdict)
    for y, row in enumerate(rows):
        path = [answer.witnesses[0][owners[y, x]] for x in range(len(row))]
        print(*(it.lower() if end == "." else it for it, end in zip(path, row, strict=True)))
