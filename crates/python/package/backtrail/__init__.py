"""Exhaustive search by backtracking: solve, list, count and optimise exactly.

>>> import backtrail as bt
>>> bt.queens(8).count()
92
"""

from . import _native
from ._arrangements import combinations, permutations, subsets
from ._boards import equation, fill, flatzinc, queens, rooks, sudoku
from ._cnf import cnf
from ._colouring import colouring
from ._conditions import (
    all_different,
    all_of,
    any_of,
    element,
    maximum,
    minimum,
    predicate,
    table,
)
from ._cover import cover
from ._errors import Mismatch, Remark, Stopped
from ._expressions import Expr
from ._globals import (
    all_different_except_zero,
    cardinality,
    circuit,
    connected,
    count,
    cumulative,
    disjunctive,
    inverse,
    lexicographic,
    path,
    regular,
    subcircuit,
    tree,
    value_precedence,
)
from ._instance import Instance, merge
from ._model import Model
from ._pack import Placement, pack
from ._questions import Histogram, Marginals, Names
from ._results import Estimate, Figure, SolutionDict, SolutionList, Verdict
from ._routes import graph, knight, maze
from ._search import Problem, search
from ._states import Route, States, states
from ._subgraphs import subgraphs
from ._trace import Trace

__version__ = _native.VERSION

__all__ = [
    "Estimate",
    "Expr",
    "Figure",
    "Histogram",
    "Instance",
    "Marginals",
    "Mismatch",
    "Model",
    "Names",
    "Placement",
    "Problem",
    "Remark",
    "Route",
    "SolutionDict",
    "SolutionList",
    "States",
    "Stopped",
    "Trace",
    "Verdict",
    "all_different",
    "all_different_except_zero",
    "all_of",
    "any_of",
    "cardinality",
    "circuit",
    "cnf",
    "colouring",
    "combinations",
    "connected",
    "count",
    "cover",
    "cumulative",
    "disjunctive",
    "element",
    "equation",
    "fill",
    "flatzinc",
    "graph",
    "inverse",
    "knight",
    "lexicographic",
    "maximum",
    "maze",
    "merge",
    "minimum",
    "pack",
    "path",
    "permutations",
    "predicate",
    "queens",
    "regular",
    "rooks",
    "search",
    "states",
    "subcircuit",
    "subgraphs",
    "subsets",
    "sudoku",
    "table",
    "tree",
    "value_precedence",
]
