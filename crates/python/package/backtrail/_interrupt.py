"""Ending a search by other means than Ctrl-C."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: A verb calls this now and then, on the thread that called the verb. An exception ends the search.
poll: ContextVar[Callable[[], None] | None] = ContextVar("poll", default=None)

_FATAL = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGXCPU")


@contextmanager
def saving_on_signals() -> Iterator[None]:
    """Let a signal that would end the process stop the search first, and end the process after.

    One that the program handles or ignores is left alone. Only the main thread can have handlers.
    """
    is_main = threading.current_thread() is threading.main_thread()
    known = [getattr(signal, name) for name in _FATAL if is_main and hasattr(signal, name)]
    fatal = [number for number in known if signal.getsignal(number) is signal.SIG_DFL]
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        if not received:
            received.append(number)
            raise SystemExit(128 + number)

    try:
        for number in fatal:
            signal.signal(number, stop)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
