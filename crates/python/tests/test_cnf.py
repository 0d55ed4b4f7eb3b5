import pickle

import backtrail as bt
import pytest


def test_clauses_and_text_agree():
    formula = bt.cnf([[1, -2], [2, 3]], variables=5)
    assert formula.count() == bt.cnf("p cnf 5 2\n1 -2 0\n2 3 0\n").count() == 16
    assert pickle.loads(pickle.dumps(formula)).count() == 16


def test_only_shown_variables_tell_solutions_apart():
    assert sorted(bt.cnf([[1, -2], [2, 3]], show=[1, 2]).solutions()) == [[-1, -2], [1, -2], [1, 2]]


def test_a_zero_is_no_literal():
    with pytest.raises(ValueError, match="0"):
        bt.cnf([[1, 0]])
