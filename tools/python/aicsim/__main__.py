"""The `aicsim` command of the wheel, and `python -m aicsim`."""

import os
import signal
import sys

from aicsim.native import program


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program(), ["aicsim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
