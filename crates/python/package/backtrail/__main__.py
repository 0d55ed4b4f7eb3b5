"""The programs `backtrail` and `fzn-backtrail`."""

import os
import signal
import sys

from . import _native


def main() -> None:
    """Run the command with this process's arguments, and exit with its code."""
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["backtrail", *sys.argv[1:]]))


def solver() -> None:
    """The same for the program that MiniZinc runs."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.solver([os.path.abspath(sys.argv[0]), *sys.argv[1:]]))


if __name__ == "__main__":
    main()
