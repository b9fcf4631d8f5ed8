"""A show's log: dated lines in a few files of a fixed size."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from ..support.logs import LogBuffer

FILE_BYTES, OLD_FILES = 1_000_000, 4
MOST_WAITING = 2000  # lines


class LogFile(RotatingFileHandler):
    """What is logged is written at the next `write_waiting`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "a", FILE_BYTES, OLD_FILES, "utf-8", delay=True)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        self._waiting = LogBuffer(MOST_WAITING)

    def note(self, level: int, line: str) -> None:
        """For the file alone."""
        self._waiting.handle(logging.LogRecord("", level, "", 0, line, (), None))

    def write_waiting(self) -> None:
        for record in self._waiting.drain():
            self.handle(record)

    def close(self) -> None:
        self._waiting.close()
        self.write_waiting()
        with suppress(OSError):
            super().close()

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk is told of once, for the saved place, and not in a traceback a line."""
