"""Formulas in conjunctive normal form."""

from collections.abc import Iterable
from operator import index
from typing import Any

from . import _native
from ._family import Family, Source, as_data, is_source, text_of
from ._instance import Instance
from ._results import SolutionList
from ._tables import rows_of


def cnf(
    clauses: Source | Iterable[Iterable[int]],
    *,
    variables: int | None = None,
    show: Iterable[int] | None = None,
    weights: bool = True,
) -> Instance[SolutionList[int]]:
    """Values of Boolean variables that make a literal of each clause true.

    Literals are numbered as in DIMACS: 3 is a variable, and -3 its negation. The variables are 1 to
    `variables`, or else to the highest that is named. With `show`, only those variables tell
    solutions apart. A solution lists the true literal of each shown variable, in increasing order.

    `clauses` may also be the text or the path of a DIMACS file. One that gives weights to its
    literals is refused, unless `weights=False` has each solution count as 1.
    """
    if is_source(clauses):
        if variables is not None or show is not None:
            raise ValueError("a DIMACS file names its own variables; leave out variables and show")
        return Family(as_data, _native.cnf, text_of(clauses), None, None, weights)

    given: Any = clauses
    lists = [[index(literal) for literal in clause] for clause in rows_of(given)]
    return Family(as_data, _native.cnf, lists, variables, None if show is None else list(show))
