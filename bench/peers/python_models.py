"""Counts one model with one Python library, and prints the count and the seconds it took.

Usage: python_models.py LIBRARY MODEL. The time includes building the model, but not the import.
"""

import importlib
import sys
import time
from itertools import combinations
from typing import Any

# A group's terms are all different. A term is a variable, less another if any, plus a constant.
Term = tuple[int, int | None, int]


def describe(name: str) -> tuple[int, int, list[list[Term]]]:
    """The number of variables, the size of their domain, and the groups."""
    if name == "queens12":
        return 12, 12, [[(i, None, slope * i) for i in range(12)] for slope in (0, 1, -1)]
    if name == "latin5":
        rows = [range(5 * i, 5 * i + 5) for i in range(5)] + [range(i, 25, 5) for i in range(5)]
        return 25, 5, [[(cell, None, 0) for cell in row] for row in rows]
    gaps: list[list[Term]] = [[(i + d, i, 0) for i in range(10 - d)] for d in range(1, 9)]
    return 10, 10, [[(i, None, 0) for i in range(10)], *gaps]


def value(term: Term, x: Any) -> Any:
    plus, minus, constant = term
    return x[plus] + constant if minus is None else x[plus] - x[minus] + constant


def with_backtrail(bt: Any, name: str) -> int:
    variables, size, groups = describe(name)
    model = bt.Model()
    x = [model.int(1, size) for _ in range(variables)]
    for group in groups:
        model.add(bt.all_different(value(term, x) for term in group))
    return int(model.count(threads=1))


def with_constraint(constraint: Any, name: str) -> int:
    variables, size, groups = describe(name)
    problem = constraint.Problem()
    problem.addVariables(range(variables), range(1, size + 1))
    for group in groups:
        if all(term[1:] == (None, 0) for term in group):
            problem.addConstraint(constraint.AllDifferentConstraint(), [term[0] for term in group])
            continue
        # It has no all-different over expressions; pairs let its forward checking work.
        for (a, b, k), (c, d, m) in combinations(group, 2):
            if b is None:
                problem.addConstraint(lambda p, q, gap=m - k: p - q != gap, [a, c])
            elif a == d:
                problem.addConstraint(lambda p, q, r: p - q != r - p, [a, b, c])
            else:
                problem.addConstraint(lambda p, q, r, s: p - q != r - s, [a, b, c, d])
    return len(problem.getSolutions())


def with_cp_sat(cp_model: Any, name: str) -> int:
    variables, size, groups = describe(name)
    model = cp_model.CpModel()
    x = [model.new_int_var(1, size, f"x{i}") for i in range(variables)]
    for group in groups:
        terms = []
        for term in group:
            # Its all-different takes only terms of one variable.
            terms.append(value(term, x) if term[1] is None else model.new_int_var(-size, size, ""))
            if term[1] is not None:
                model.add(terms[-1] == value(term, x))
        model.add_all_different(terms)

    class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
        count = 0

        def on_solution_callback(self) -> None:
            self.count += 1

    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.solve(model, counter)
    return counter.count


if __name__ == "__main__":
    library, model_name = sys.argv[1:]
    count = {"backtrail": with_backtrail, "constraint": with_constraint}.get(library, with_cp_sat)
    module = importlib.import_module(library)
    started = time.perf_counter()
    print(count(module, model_name), time.perf_counter() - started)
