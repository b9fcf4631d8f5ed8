"""A sound device kept open, in a process that is replaced whenever it ends."""

import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from ..errors import LandscapeError
from ..support.logs import Log
from ..support.processes import Child, Priority
from . import portaudio
from .devices import Device, Direction, Wanted

NO_ANSWER = "The sound system does not answer. Restart the sound server."
FIRST_TRY_SECONDS = 3.0  # a frozen server must not hold the picture up for longer
RESTART_SECONDS = 0.25
JOBS = {"input": "capture", "output": "playback"}


@dataclass(frozen=True)
class OpenDevice:
    """An open device. Its pipe may break at any moment, and closes when the line is let go."""

    device: Device
    pipe: Connection


def devices() -> dict[Direction, list[Device]]:
    child = Child(f"{portaudio.__name__}:listing", priority=Priority.NORMAL)
    word: dict[Direction, list[Device]] | str = NO_ANSWER
    try:
        with suppress(EOFError):
            word = child.pipe.recv()
    finally:
        child.end()
    if isinstance(word, str):
        raise LandscapeError(word)
    return word


class DeviceSupervisor:
    def __init__(self, wanted: Wanted, log: Log, *, waits: bool, paused: bool = False) -> None:
        """Unless it `waits` for the device, that must open at the first try."""
        self.line: OpenDevice | None = None
        self.trouble = f"The sound {wanted.direction} is opening."  # why there is no line
        self._wanted, self._log, self._waits = wanted, log, waits
        self._child: Child | None = None
        self._is_paused = paused
        self._starting = threading.Lock()
        self._tried, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep, daemon=True)
        self._thread.start()
        self._tried.wait(0 if paused else FIRST_TRY_SECONDS if waits else None)
        if (trouble := self.trouble) and not waits:
            self.close()
            raise LandscapeError(trouble)

    def pause(self, paused: bool) -> None:
        """Let go of the device, with no word; or open that same one again."""
        with self._starting:
            self._is_paused = paused
            if paused and self._child:
                self._tried.clear()
                self._child.process.kill()

    def close(self) -> None:
        with self._starting:
            self._closing.set()
            if self._child:
                self._child.process.kill()
        self._thread.join()

    def _keep(self) -> None:
        job = f"{portaudio.__name__}:{JOBS[self._wanted.direction]}"
        while True:
            try:
                with self._starting:
                    if self._closing.is_set():
                        return
                    child = self._child = (
                        None
                        if self._is_paused
                        else Child(job, self._wanted, priority=Priority.NORMAL)
                    )
            except OSError as error:
                self._lose(f"No process could be started for the sound ({error.strerror}).")
            else:
                if child:
                    self._follow(child)
                    child.end()
                else:
                    self.line, self.trouble = None, ""
                    self._tried.clear()
            self._closing.wait(RESTART_SECONDS)

    def _follow(self, child: Child) -> None:
        word: Device | str = NO_ANSWER
        with suppress(EOFError, OSError):
            while isinstance(word := child.pipe.recv(), str):
                self._lose(word)
        if isinstance(word, Device):
            if self._tried.is_set():
                self._log.say(f"The sound {self._wanted.direction} '{word.name}' is back.")
            self._wanted = replace(self._wanted, was=word.name)
            self.line, self.trouble = OpenDevice(word, child.pipe), ""
            self._tried.set()
            child.process.join()
            word = f"The sound {self._wanted.direction} '{word.name}' has stopped."
        self._lose(word)

    def _lose(self, why: str) -> None:
        if self._is_paused:
            return
        is_news = self.line or (self._waits and not self._tried.is_set())
        if is_news and not self._closing.is_set():
            self._log.warn(f"{why} Painting without sound until it is there.")
        self.line, self.trouble = None, why
        self._tried.set()
