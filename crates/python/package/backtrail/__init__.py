"""Exhaustive search by backtracking: solve, list, count and optimise exactly.

>>> import backtrail as bt
>>> bt.queens(8).count()
92
"""

from . import _native
from ._arrangements import combinations, permutations, subsets
from ._boards import equation, fill, flatzinc, queens, rooks, sudoku
from ._cover import cover
from ._errors import Mismatch, Remark, Stopped
from ._expressions import (
    Expr,
    all_different,
    all_of,
    any_of,
    element,
    maximum,
    minimum,
    predicate,
    table,
)
from ._instance import Instance, merge
from ._model import Model
from ._results import Estimate, Figure, SolutionDict, SolutionList, Verdict
from ._routes import graph, knight, maze
from ._search import Problem, search
from ._trace import Trace

__version__ = _native.VERSION

__all__ = [
    "Estimate",
    "Expr",
    "Figure",
    "Instance",
    "Mismatch",
    "Model",
    "Problem",
    "Remark",
    "SolutionDict",
    "SolutionList",
    "Stopped",
    "Trace",
    "Verdict",
    "all_different",
    "all_of",
    "any_of",
    "combinations",
    "cover",
    "element",
    "equation",
    "fill",
    "flatzinc",
    "graph",
    "knight",
    "maximum",
    "maze",
    "merge",
    "minimum",
    "permutations",
    "predicate",
    "queens",
    "rooks",
    "search",
    "subsets",
    "sudoku",
    "table",
]
