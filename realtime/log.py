"""Where live parts send their news. Any thread may use it, and it never waits."""

from typing import Protocol


class Log(Protocol):
    def say(self, line: str) -> None: ...

    def warn(self, line: str) -> None: ...
