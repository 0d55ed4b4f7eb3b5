import itertools
import pickle

import backtrail as bt
import numpy as np
import pytest


def test_sizes_drawings_and_cells_agree():
    ell = {(0, 0), (0, 1), (0, 2), (1, 0)}
    boards = [(2, 4), "2x4", "####\n####", set(itertools.product((5, 6), range(-2, 2)))]
    for board, pieces in itertools.product(boards, ["AAAB\nABBB", [ell, ell]]):
        puzzle = pickle.loads(pickle.dumps(bt.pack(board, pieces)))
        assert (puzzle.count(), puzzle.count(distinct=True)) == (2, 1)


def test_a_solution_has_the_names_and_cells_that_were_given():
    board = {(7, 3), (7, 4), (8, 4)}
    solution = bt.pack(board, {("bent", 1): [(0, 0), (1, 0), (1, 1)]}).solve()
    assert solution == [bt.Placement(("bent", 1), sorted(board))]
    assert "<svg" in solution.svg()
    assert len(bt.pack((3, 3, 3), "soma").solve()[0].cells[0]) == 3


def test_copies_and_holes():
    assert bt.pack((2, 3), [[(0, 0), (0, 1)]], copies={0: 2}, holes=2).count() == 11
    with pytest.warns(bt.Remark, match="63 cells"):
        assert bt.pack((7, 9), "pentominoes").count() == 0
    with pytest.raises(ValueError, match="one of tetrominoes"):
        bt.pack((7, 9), "heptominoes")


def test_distinct_keeps_to_the_givens():
    assert bt.knight(6, 6, closed=True).count(distinct=True) == 1245
    rooks = bt.rooks(["###"] * 3, 2)
    assert rooks.given((1, 1)).count(distinct=True) == 1
    assert len(list(rooks.solutions(distinct=True))) == rooks.count(distinct=True) == 4


def test_a_model_declares_its_symmetries():
    m = bt.Model()
    beads = [m.choice(["red", "blue"], f"b{at}") for at in range(6)]
    turned = m.with_symmetry(lambda name, colour: (beads[int(name[1]) - 1], colour))
    mirrored = turned.with_symmetry(dict(zip(beads, reversed(beads), strict=True)))
    swapped = pickle.loads(
        pickle.dumps(mirrored.with_symmetry(values={"red": "blue", "blue": "red"}))
    )
    assert [it.count(distinct=True) for it in (turned, mirrored, swapped)] == [14, 13, 8]
    assert swapped.count() == 64
    m.add(beads[0] != beads[1])
    with pytest.raises(ValueError, match="no symmetry"):
        m.with_symmetry({beads[0]: beads[2], beads[2]: beads[0]})
    with pytest.raises(ValueError, match="green is not a value"):
        m.with_symmetry(values={"green": "red"})


def test_a_histogram_of_classes_goes_by_the_objective():
    m = bt.Model()
    a, b = m.bool("a"), m.bool("b")
    m.minimize(3 * (a + b))
    swapped = m.with_symmetry({a: b, b: a})
    for method in ("auto", "backtrack"):
        assert swapped.histogram(distinct=True, method=method) == {0: 1, 3: 1, 6: 1}


def test_a_seed_gives_its_samples_whatever_was_asked_with_more_memory():
    used, fresh = (bt.equation("AD - C >= B", digits=(0, 8)) for _ in range(2))
    used.sample()
    assert used.sample(9, seed=1, memory="64K") == fresh.sample(9, seed=1, memory="64K")


def test_a_cover_declares_its_symmetries():
    ring = bt.cover([[(at, "seat"), ((at + 1) % 6, "seat")] for at in range(6)])
    turn = {(at, "seat"): ((at + 1) % 6, "seat") for at in range(6)}
    assert ring.with_symmetry(turn).count(distinct=True) == 1
    with pytest.raises(ValueError, match="no symmetry"):
        ring.with_symmetry({(0, "seat"): (1, "seat"), (1, "seat"): (0, "seat")})


@pytest.mark.parametrize(
    "pieces",
    [
        "XX\nX\n\nXXX\n\nXX\nX\n",
        ["XX\nX", "XXX", "XX\nX"],
        [["##", "#."], ["###"], ["##", "#."]],
        [[[1, 1], [1, 0]], [[1, 1, 1]], [[1, 1], [0, 1]]],
        [np.array(it, dtype=bool) for it in ([[1, 1], [1, 0]], [[1, 1, 1]], [[1, 1], [0, 1]])],
        [[[0, 0], [0, 1], [1, 0]], [[0, 0], [0, 1], [0, 2]], [[0, 1], [1, 1], [1, 0]]],
        "0,0 0,1 1,0\n0,0 0,1 0,2\n0,0 0,1 1,0\n",
    ],
)
def test_pieces_are_pictures_or_cells(pieces):
    for board in [(3, 3), np.ones((3, 3)), [[1, 1, 1]] * 3, ["111"] * 3, np.ones((1, 3, 3))]:
        assert bt.pack(board, pieces).count() == 8


def test_rows_that_may_be_a_picture_or_cells_are_refused():
    with pytest.raises(ValueError, match="a picture or a list of cells"):
        bt.pack((2, 6), [[[1, 1, 0], [0, 1, 0]]], repeat=True)
    with pytest.raises(TypeError, match="rows of one drawing"):
        bt.pack((2, 6), ["XX", "X."], repeat=True)
    assert bt.pack((2, 6), [[[True, True], [False, True]]], repeat=True).count() == 4
    assert bt.pack((2, 6), [[(1, 1, 0), (0, 1, 0)]], repeat=True).count() == 13
