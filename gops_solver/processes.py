"""Keeping a process from outliving the one that started it."""

import os
import threading
import time
from contextlib import suppress

_CHECK_SECONDS = 0.2


def end_with(parent: int) -> None:
    """End this process when that one has ended, even if it was killed and could tell nobody."""
    threading.Thread(target=_wait_and_end, args=(parent,), daemon=True).start()


def _wait_and_end(parent: int) -> None:
    if os.name == "posix":
        while os.getppid() == parent:  # an orphan is given a new parent
            time.sleep(_CHECK_SECONDS)
    else:
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    os._exit(1)
