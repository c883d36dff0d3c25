import os
import signal
import threading

import pytest


@pytest.fixture
def ctrl_c():
    """Sends this process Ctrl-C soon, from a thread that runs only if the GIL is released."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    yield timer.start
    timer.cancel()
    signal.signal(signal.SIGINT, before)
