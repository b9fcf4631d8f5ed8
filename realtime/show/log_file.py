"""A show's log: dated lines in a few files of a fixed size."""

import logging
from collections import deque
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ..support.logs import Log, printable

FILE_BYTES, OLD_FILES = 1_000_000, 4
MOST_WAITING = 2000  # lines


class LogFile:
    """Passes each line on to `terminal`, and writes it at the next `flush`."""

    def __init__(self, path: Path, terminal: Log) -> None:
        self._terminal = terminal
        self._waiting: deque[logging.LogRecord] = deque(maxlen=MOST_WAITING)
        self._file = _QuietHandler(path, "a", FILE_BYTES, OLD_FILES, "utf-8", delay=True)
        self._file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def say(self, line: str) -> None:
        self.note("INFO", line)
        self._terminal.say(line)

    def warn(self, line: str) -> None:
        self.note("WARNING", line)
        self._terminal.warn(line)

    def fail(self, line: str) -> None:
        self.note("ERROR", line)
        self._terminal.fail(line)

    def note(self, level: str, line: str) -> None:
        """For the file alone."""
        self._waiting.append(logging.makeLogRecord({"levelname": level, "msg": printable(line)}))

    def flush(self) -> None:
        while self._waiting:
            self._file.handle(self._waiting.popleft())

    def close(self) -> None:
        self.flush()
        with suppress(OSError):
            self._file.close()


class _QuietHandler(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk is told of once, by the bookmark, and not in a traceback for each line."""
