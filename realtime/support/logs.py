"""How parts report: the package's logger, and the progress of long jobs.

To log an error is to say that something asked for is not done. The command then exits with 1.
"""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("inner_landscapes")

Progress = Callable[[int, int | None], None]  # done, out of a total if one is known


class LogBuffer(logging.Handler):
    """Keeps the newest records until it is closed. Logging never waits for a terminal or a disk."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._records: deque[logging.LogRecord] = deque(maxlen=most)
        self.has_error = False
        log.setLevel(logging.INFO)
        log.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        record.msg, record.args = printable(record.getMessage()), ()
        self._records.append(record)
        self.has_error |= record.levelno >= logging.ERROR

    def drain(self) -> Iterator[logging.LogRecord]:
        while self._records:
            yield self._records.popleft()

    def close(self) -> None:
        log.removeHandler(self)
        super().close()


@contextmanager
def thread_faults_logged(level: int) -> Iterator[None]:
    """A thread that crashes would otherwise pass for one that has finished its work."""
    before = threading.excepthook
    threading.excepthook = lambda fault: log.log(level, f"A thread failed: {fault.exc_value!r}.")
    try:
        yield
    finally:
        threading.excepthook = before


def printable(text: str) -> str:
    """A file's name may hold line breaks, terminal escapes and marks that reverse the text."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def unwatched(done: int, total: int | None) -> None:
    """The progress of a job that nobody is watching."""
