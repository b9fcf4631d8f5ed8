"""A camera kept open, in a process that is replaced whenever it fails. No frame is kept."""

from contextlib import suppress

from ..errors import LandscapeError
from ..support.arrays import Pixels
from ..support.logs import Log
from ..support.processes import Child, Priority
from .capture import capture

OPENING_SECONDS, STALL_SECONDS = 10.0, 2.0


class Camera:
    def __init__(self, name: str | None, log: Log) -> None:
        """`name` is a device's or a video file's."""
        self._name, self._log = name, log
        self._title = f"The camera '{name}'" if name else "The camera"
        self._child: Child | None = None
        self.trouble = ""
        self.is_quiet = False  # about its failures, as when it is being closed

    def check(self) -> None:
        if isinstance(why := self._ask(), str):
            raise LandscapeError(f"{why} Connect it, or name another with --camera.")

    def frame(self) -> Pixels | None:
        """The newest, or None while the camera is away. It may wait for seconds."""
        if isinstance(word := self._ask(), str):
            if not (self.trouble or self.is_quiet):
                self._log.warn(f"{word} The music rests until it is there.")
            self.trouble = word
            return None
        if self.trouble:
            self._log.say(f"{self._title} is back.")
        self.trouble = ""
        return word

    def close(self) -> None:
        """Let go of the device. The next frame opens it again."""
        child, self._child = self._child, None
        if child:
            child.end()

    def _ask(self) -> Pixels | str:
        word: Pixels | str = "it has stopped"
        with suppress(EOFError, OSError):
            patience = STALL_SECONDS if self._child else OPENING_SECONDS
            job = f"{capture.__module__}:{capture.__name__}"
            child = self._child = self._child or Child(job, self._name, priority=Priority.NORMAL)
            with suppress(OSError):  # if it has ended, it has still said why
                child.pipe.send("frame")
            word = child.pipe.recv() if child.pipe.poll(patience) else "it has frozen"
        if isinstance(word, str):
            self.close()
            return f"{self._title} gives no picture ({word.rstrip('.')})."
        return word
