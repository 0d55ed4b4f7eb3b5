import itertools
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import backtrail as bt
import pytest


def test_a_limit_raises_with_the_partial_result():
    with pytest.raises(bt.Stopped) as raised:
        bt.queens(20).count(max_nodes=1_000_000)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert copy.reason == "max_nodes"
    assert copy.at_least > 0

    seen = []
    with pytest.raises(bt.Stopped) as raised:
        seen.extend(bt.queens(12).solutions(max_nodes=5000))
    assert raised.value.at_least == len(seen) > 0

    with pytest.raises(bt.Stopped, match="memory"):
        bt.maze(open=(30, 30)).count(memory="20M")


def test_other_threads_run_during_a_search():
    def search():
        with pytest.raises(bt.Stopped):
            bt.queens(24).count(timeout=1)

    ticks = []
    worker = threading.Thread(target=search)
    worker.start()
    while worker.is_alive():
        ticks.append(time.sleep(0.01))
    assert len(ticks) > 10


@pytest.mark.parametrize(
    "call",
    [
        "bt.queens(26).count()",
        "sum(1 for _ in bt.queens(60).solutions())",
        "bt.search(Queens(30)).count()",
        "next(bt.search(Queens(50)).solutions())",
        "bt.states(0, itertools.count, (-1).__eq__).solve()",
        "bt.states(0, lambda n: range(n + 1, n + 9), (10**5).__le__).histogram()",
    ],
)
def test_ctrl_c_raises_keyboard_interrupt(call):
    script = f"""
import backtrail as bt, itertools, signal
from test_own_problems import Queens
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    print(flush=True)
    {call}
except KeyboardInterrupt:
    print(bt.queens(8).count())
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=20)[0] == b"92\n"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGUSR1"])
def test_a_signal_saves_a_count_and_then_ends_the_process(name, tmp_path):
    path, number = tmp_path / "count", getattr(signal, name)
    script = f"""
import backtrail as bt, signal
signal.signal(signal.{name}, signal.SIG_DFL)
signal.signal(signal.SIGXCPU, signal.SIG_IGN)
bt.queens(24).count(checkpoint={str(path)!r}, method="masks", threads=1)
"""
    with subprocess.Popen([sys.executable, "-c", script]) as child:
        while not path.exists() and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGXCPU)
        time.sleep(0.3)
        child.send_signal(number)
        assert child.wait(timeout=20) == -number
    assert '{"pieces":[{' in path.read_text()


def test_a_saved_count_leaves_the_signals_as_they_were(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    assert bt.queens(8).count(checkpoint=tmp_path / "main") == 92
    assert signal.getsignal(signal.SIGTERM) is before
    with ThreadPoolExecutor() as pool:
        assert pool.submit(bt.queens(8).count, checkpoint=tmp_path / "other").result() == 92


def test_python_exits_cleanly_with_listings_open():
    script = """
import backtrail as bt
from test_own_problems import Queens
listings = [bt.queens(20).solutions(), bt.search(Queens(8)).solutions(), bt.queens(9).solutions()]
print(len(next(listings[0])), len(next(listings[1])))
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parent, capture_output=True, timeout=60
    )
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, b"20 8\n", b"")


def ruler(marks):
    model = bt.Model()
    at = [model.int(0, 400) for _ in range(marks)]
    model.add([a < b for a, b in itertools.pairwise(at)])
    model.add(bt.all_different(b - a for a, b in itertools.combinations(at, 2)))
    model.minimize(at[-1])
    return model, at[-1]


def test_a_stopped_optimisation_keeps_its_best_solution():
    (model, length), heard = ruler(14), []
    with pytest.raises(bt.Stopped) as raised:
        model.solve(best=True, max_nodes=20_000, on_improve=lambda *both: heard.append(both))
    stopped = raised.value
    assert stopped.solution[length] == stopped.best_so_far > stopped.bound >= 13
    assert [solution[length] for solution, _ in heard] == [value for _, value in heard]
    assert heard[-1] == (stopped.solution, stopped.best_so_far)
    assert all(a[1] > b[1] for a, b in itertools.pairwise(heard))


def test_an_exception_in_the_callback_ends_the_optimisation():
    for marks in (2, 14):
        with pytest.raises(ZeroDivisionError):
            ruler(marks)[0].optimum(on_improve=lambda *_: 1 / 0)
    with pytest.raises(ValueError, match="needs best"):
        ruler(3)[0].solve(best=False, on_improve=print)


def test_a_problem_of_ones_own_reports_its_improvements():
    class Countdown:
        def __init__(self):
            self.chosen = []

        def moves(self):
            return [] if self.chosen else range(10**4, 0, -1)

        def make(self, move):
            self.chosen.append(move)
            return True

        def undo(self, move):
            self.chosen.pop()

        def is_solution(self):
            return bool(self.chosen)

        def solution(self):
            return self.chosen

        def cost(self):
            return self.chosen[0]

    heard = []
    with pytest.raises(bt.Stopped) as raised:
        bt.search(Countdown()).optimum(max_nodes=3, on_improve=lambda *both: heard.append(both))
    assert heard == [([cost], cost) for cost in (10000, 9999, 9998)]
    assert (raised.value.solution, raised.value.bound) == ([9998], None)
