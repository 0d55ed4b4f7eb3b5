import backtrail as bt
import pytest


class Queens:
    def __init__(self, n):
        self.n, self.columns = n, []

    def moves(self):
        return range(self.n) if len(self.columns) < self.n else []

    def make(self, column):
        row = len(self.columns)
        if any(c == column or abs(c - column) == row - r for r, c in enumerate(self.columns)):
            return False
        self.columns.append(column)
        return True

    def undo(self, column):
        assert self.columns.pop() == column

    def is_solution(self):
        return len(self.columns) == self.n

    def solution(self):
        return list(self.columns)


def test_every_verb():
    problem = Queens(6)
    search = bt.search(problem)
    assert list(search.solutions()) == list(bt.queens(6).solutions())
    assert (search.count(), search.solve(), search.unique().verdict) == (
        4,
        [1, 3, 5, 0, 2, 4],
        "several",
    )
    assert search.estimate().exact in (4, None)
    assert problem.columns == []


def test_a_listing_is_lazy_and_restores_the_problem():
    problem = Queens(8)
    solutions = bt.search(problem).solutions()
    assert problem.columns == []
    assert next(solutions) == problem.columns
    solutions.close()
    assert problem.columns == []


def test_a_cost_makes_a_best():
    class Leftmost(Queens):
        def cost(self):
            return sum(self.columns[:2])

        bound = cost

    search = bt.search(Leftmost(8))
    assert search.optimum() == min(sum(q[:2]) for q in bt.queens(8).solutions()) == 2
    assert list(search.solutions(best=True)) == [
        q for q in bt.queens(8).solutions() if sum(q[:2]) == 2
    ]


def test_traces(tmp_path):
    class Worded(Queens):
        def refusal(self, column):
            return "</script> attacked"

    trace = bt.search(Worded(4)).trace()
    kinds = [event["event"] for event in trace.events()]
    assert [kinds.count(kind) for kind in ("accept", "reject", "solution")] == [16, 44, 2]
    assert "</script> attacked" in str(trace)
    assert "<script" not in trace._repr_html_()
    trace.save(tmp_path / "search.html")
    assert "</script> attacked" not in (tmp_path / "search.html").read_text()
    assert bt.search(Queens(8)).trace(max_nodes=5).events()[-1] == {"event": "cut"}


def test_checkpoints_resume_and_know_the_problem(tmp_path):
    path = tmp_path / "count"
    with pytest.raises(bt.Stopped):
        bt.search(Queens(8)).count(checkpoint=path, max_nodes=1500)
    with pytest.raises(ValueError, match="another problem"):
        bt.search(Queens(7)).count(checkpoint=path)
    assert bt.search(Queens(8)).count(checkpoint=path, max_nodes=1000) == 92


@pytest.mark.parametrize("step", ["moves", "make", "undo", "is_solution", "solution"])
def test_an_exception_comes_through_unchanged(step):
    error = ZeroDivisionError("mine")

    def fail(*_):
        raise error

    problem = Queens(5)
    setattr(problem, step, fail)
    with pytest.raises(ZeroDivisionError) as raised:
        list(bt.search(problem).solutions())
    assert raised.value is error


def test_a_missing_return_is_not_a_refusal():
    problem = Queens(4)
    problem.make = lambda column: None
    with pytest.raises(TypeError, match="make returned None"):
        bt.search(problem).count()
    with pytest.raises(TypeError, match="no method moves"):
        bt.search(object())
