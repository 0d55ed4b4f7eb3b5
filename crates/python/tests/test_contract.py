"""The four steps: breaches of their contract, keys, and the best cost so far."""

import itertools

import backtrail as bt
import pytest


class Sum:
    """Adds up numbers that ascend."""

    def __init__(self, total, parts=(2, 3, 5, 7, 11, 13)):
        self.left, self.parts, self.taken, self.made = total, parts, [], 0

    def moves(self):
        least = self.taken[-1] if self.taken else 0
        return [it for it in self.parts if least <= it <= self.left]

    def make(self, part):
        self.made += 1
        self.left -= part
        self.taken.append(part)
        return True

    def undo(self, part):
        self.left += self.taken.pop()

    def is_solution(self):
        return self.left == 0

    def solution(self):
        return tuple(self.taken)

    def key(self):
        return self.left, self.taken[-1:]


class Visits(Sum):
    def __init__(self, total, after=0):
        super().__init__(total)
        self.seen, self.after = set(), after

    def make(self, part):
        if self.made >= self.after:
            if self.left - part in self.seen:
                return False
            self.seen.add(self.left - part)
        return super().make(part)

    def cost(self):
        return len(self.taken)


class Forgets(Sum):
    def undo(self, part):
        self.taken.pop()


class Spoils(Sum):
    def make(self, part):
        return super().make(part) and part != 3


@pytest.mark.parametrize("verb", ["count", "solve", "unique", "sample", "marginals", "histogram"])
def test_a_visited_set_is_sent_to_states(verb):
    with pytest.raises(ValueError, match=r"bt\.states"):
        getattr(bt.search(Visits(20)), verb)()


def test_an_optimum_is_replayed_when_the_first_moves_were_sound():
    with pytest.raises(ValueError, match="could not be gone again"):
        bt.search(Visits(120, after=5000)).optimum()


@pytest.mark.parametrize(("kind", "words"), [(Forgets, "undo did not"), (Spoils, "it refused")])
def test_other_breaches_are_named(kind, words):
    with pytest.raises(ValueError, match=words):
        bt.search(kind(20)).count()


def test_an_order_that_changes_matters_only_to_shards():
    problem = Sum(20)
    moves, turns = problem.moves, itertools.count()
    problem.moves = lambda: sorted(moves(), reverse=next(turns) % 2)
    assert bt.search(problem).count() == bt.search(Sum(20)).count()
    with pytest.raises(ValueError, match="another order"):
        bt.search(problem).count(shard=(1, 2))


def test_a_long_chain_of_better_solutions_is_replayed_once():
    problem = Sum(3000, [1])
    problem.is_solution, problem.cost = lambda: True, lambda: problem.left
    assert bt.search(problem).optimum() == 0
    assert problem.made < 10_000


def test_a_key_skips_what_is_empty():
    problem = Sum(601, (2, 4, 6, 8, 10, 12))
    assert bt.search(problem, key=Sum.key).solve(max_nodes=20_000) is None
    assert list(bt.search(problem, key=Sum.key).solutions(max_nodes=20_000)) == []
    plain = list(bt.search(Sum(41)).solutions())
    assert list(bt.search(Sum(41), key=Sum.key).solutions()) == plain


def test_a_key_is_not_trusted_for_an_optimum():
    problem = Sum(41)
    problem.cost = lambda: len(problem.taken)
    lengths = [len(it) for it in bt.search(Sum(41)).solutions()]
    search = bt.search(problem, key=Sum.key)
    assert search.optimum() == min(lengths)
    assert search.count(best=True) == lengths.count(min(lengths))


class Ruler:
    def __init__(self, marks):
        self.size, self.marks, self.to_beat = marks, [0], 1000

    def moves(self):
        return range(self.marks[-1] + 1, self.to_beat) if len(self.marks) < self.size else []

    def make(self, mark):
        used = {b - a for a, b in itertools.combinations(self.marks, 2)}
        if any(mark - it in used for it in self.marks):
            return False
        self.marks.append(mark)
        return True

    def undo(self, _):
        self.marks.pop()

    def is_solution(self):
        return len(self.marks) == self.size

    def solution(self):
        return self.marks

    def cost(self):
        return self.marks[-1]


def test_a_problem_reads_the_best_cost_so_far():
    ruler = Ruler(6)
    search = bt.search(ruler)
    assert search.solve(max_nodes=100_000) == [0, 1, 4, 10, 12, 17]
    assert search.count(best=True, max_nodes=100_000) == 8
    assert len(list(search.solutions(best=True))) == 8
    assert (ruler.marks, ruler.to_beat) == ([0], 1000)


def test_an_estimate_of_an_uneven_tree_is_near_or_declines():
    found = bt.search(Sum(1000)).estimate().solutions
    assert abs(found.value - 307_041_755) <= 5 * found.error
    assert not found.is_lower_bound or found.value <= 307_041_755
