"""Where live parts send their news. Any thread may use it, and it never waits."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol


class Log(Protocol):
    def say(self, line: str) -> None: ...

    def warn(self, line: str) -> None: ...

    def fail(self, line: str) -> None:
        """A warning that something which was asked for is not done. The command exits with 1."""


@contextmanager
def thread_faults_told(tell: Callable[[str], None]) -> Iterator[None]:
    """A thread that crashes would otherwise pass for one that has finished its work."""
    before = threading.excepthook
    threading.excepthook = lambda fault: tell(f"A thread failed: {fault.exc_value!r}.")
    try:
        yield
    finally:
        threading.excepthook = before


def printable(text: str) -> str:
    """A file's name may hold line breaks, terminal escapes and marks that reverse the text."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)
