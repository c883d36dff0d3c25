"""The `pilewise` command."""

import os
import signal
import sys
from typing import NoReturn

from . import _native


def main() -> NoReturn:
    # The command handles Ctrl-C itself, and may leave threads that nobody should wait for.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os._exit(_native.run_command(["pilewise", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
