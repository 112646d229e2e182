"""The line at the foot of a terminal that shows how far slow work has got."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from judgecheck_core.model.steps import watched

_FIRST_AFTER, _AGAIN_AFTER, _CELLS = 1.0, 0.2, 20


class TerminalBar:
    def __init__(self) -> None:
        self._done, self._step, self._drawn = 0.0, "", 0
        self._lock = threading.Lock()

    def show(self, done: float, step: str) -> None:
        self._done, self._step = done, step

    @contextmanager
    def running(self) -> Iterator[None]:
        """Logs and pipes get no bar."""
        if not sys.stderr.isatty():
            yield
            return
        ended = threading.Event()
        painter = threading.Thread(target=self._paint, args=[ended], daemon=True)
        painter.start()
        try:
            with watched(self.show):
                yield
        finally:
            ended.set()
            painter.join()
            with self.erased():
                self._step = ""

    @contextmanager
    def erased(self) -> Iterator[None]:
        """While other text is written."""
        with self._lock:
            if self._drawn:
                self._write("")
            yield

    def _paint(self, ended: threading.Event) -> None:
        start = time.monotonic()
        ended.wait(_FIRST_AFTER)
        while not ended.wait(_AGAIN_AFTER):
            cells = ("#" * min(int(self._done * _CELLS), _CELLS - 1)).ljust(_CELLS, "-")
            with self._lock:
                if self._step:
                    self._write(f"[{cells}] {time.monotonic() - start:.0f} s  {self._step}")

    def _write(self, line: str) -> None:
        # Spaces erase the last line, since cmd.exe may not know the escape code for that.
        line = line[: shutil.get_terminal_size().columns - 1]
        with suppress(OSError):
            print(f"\r{line.ljust(self._drawn)}\r", end="", file=sys.stderr, flush=True)
        self._drawn = len(line)


BAR = TerminalBar()
