"""What the product logs, kept for a test to read."""

import logging
from contextlib import contextmanager

from inner_landscapes.support.logs import log


class Logged(logging.Handler):
    def __init__(self):
        super().__init__()
        self.news, self.warnings, self.failures = [], [], []
        self.warn = self.warnings.append  # for the API's `warn=`

    def emit(self, record):
        lines = {"INFO": self.news, "WARNING": self.warnings, "ERROR": self.failures}
        lines[record.levelname].append(record.getMessage())


@contextmanager
def logged():
    log.setLevel(logging.INFO)
    log.addHandler(handler := Logged())
    try:
        yield handler
    finally:
        log.removeHandler(handler)
