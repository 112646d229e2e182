"""One writer at a time in a workspace's folder, across tabs and servers."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_THREADS = threading.Lock()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lets go of it when a process is killed. Where a folder cannot be locked, as on
    Windows, this holds within one server."""
    with _THREADS, ExitStack() as stack:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if sys.platform != "win32":
                import fcntl

                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
