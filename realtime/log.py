"""Where live parts send their news. Any thread may use it, and it never waits."""

import re
from typing import Protocol


class Log(Protocol):
    def say(self, line: str) -> None: ...

    def warn(self, line: str) -> None: ...


def printable(text: str) -> str:
    """A file's name may hold line breaks, terminal escapes and marks that reverse the text."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)
