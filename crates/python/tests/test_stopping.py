import pickle
import signal
import subprocess
import sys
import threading
import time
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
    ],
)
def test_ctrl_c_raises_keyboard_interrupt(call):
    script = f"""
import backtrail as bt, signal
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
