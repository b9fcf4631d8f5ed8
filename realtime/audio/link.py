"""A sound device kept open, in a process that is replaced whenever it ends."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from ..child import Child, Priority
from ..errors import LandscapeError
from ..log import Log
from . import portaudio
from .devices import Device, Direction, Wanted

NO_ANSWER = "The sound system does not answer. Restart the sound server."
RESTART_SECONDS = 0.25
JOBS = {"input": "capture", "output": "playback"}


@dataclass(frozen=True)
class Line:
    """An open device. Its pipe may break at any moment, and closes when the line is let go."""

    device: Device
    pipe: Connection


def devices() -> dict[Direction, list[Device]]:
    child = Child(f"{portaudio.__name__}:listing", priority=Priority.URGENT)
    word: dict[Direction, list[Device]] | str = NO_ANSWER
    try:
        with suppress(EOFError):
            word = child.pipe.recv()
    finally:
        child.end()
    if isinstance(word, str):
        raise LandscapeError(word)
    return word


class Link:
    """Making one waits for the first try. If that fails it says nothing, but has its `trouble`."""

    def __init__(self, wanted: Wanted, log: Log) -> None:
        self.line: Line | None = None
        self.trouble = ""  # why there is no line
        self._wanted, self._log = wanted, log
        self._child: Child | None = None
        self._starting = threading.Lock()
        self._tried, self._closing = threading.Event(), threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self._keeper.start()
        try:
            self._tried.wait()
        except KeyboardInterrupt:
            self.close()
            raise

    def insist(self) -> None:
        """Give up, and raise the reason, unless the device is open."""
        if trouble := self.trouble:
            self.close()
            raise LandscapeError(trouble)

    def close(self) -> None:
        with self._starting:
            self._closing.set()
            if self._child:
                self._child.process.kill()
        self._keeper.join()

    def _keep(self) -> None:
        job = f"{portaudio.__name__}:{JOBS[self._wanted.direction]}"
        while True:
            try:
                with self._starting:
                    if self._closing.is_set():
                        return
                    child = self._child = Child(job, self._wanted, priority=Priority.URGENT)
            except OSError as error:
                self._lose(f"No process could be started for the sound ({error.strerror}).")
            else:
                self._follow(child)
                child.end()
            self._closing.wait(RESTART_SECONDS)

    def _follow(self, child: Child) -> None:
        word: Device | str = NO_ANSWER
        with suppress(EOFError, OSError):
            while isinstance(word := child.pipe.recv(), str):
                self._lose(word)
        if isinstance(word, Device):
            if self.trouble:
                self._log.say(f"The sound {self._wanted.direction} '{word.name}' is back.")
            self._wanted = replace(self._wanted, was=word.name)
            self.line, self.trouble = Line(word, child.pipe), ""
            self._tried.set()
            child.process.join()
            word = f"The sound {self._wanted.direction} '{word.name}' has stopped."
        self._lose(word)

    def _lose(self, why: str) -> None:
        if self.line and not self._closing.is_set():
            self._log.warn(f"{why} Painting goes on until it is back.")
        self.line, self.trouble = None, why
        self._tried.set()
