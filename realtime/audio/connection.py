"""A sound device kept open, in a process that is replaced whenever it ends."""

import threading
from contextlib import closing
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection

from ..errors import LandscapeError
from ..support.logs import log
from ..support.processes import ChildError, Priority, Supervisor, Watcher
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
    with closing(Supervisor(f"{portaudio.__name__}:listing", Priority.NORMAL, NO_ANSWER)) as child:
        child.start()
        return dict(child.receive())


class DeviceConnection:
    def __init__(self, wanted: Wanted, *, waits: bool, paused: bool = False) -> None:
        """Unless it `waits` for the device, that must open at the first try."""
        self.line: OpenDevice | None = None
        self.trouble = f"The sound {wanted.direction} is opening."  # why there is no line
        self._wanted, self._waits = wanted, waits
        self._child = Supervisor(f"{portaudio.__name__}:{JOBS[wanted.direction]}", Priority.NORMAL)
        self._child.enable(not paused)
        self._tried, self._thread = threading.Event(), Watcher(self._keep_open)
        self._thread.start()
        self._tried.wait(0 if paused else FIRST_TRY_SECONDS if waits else None)
        if (trouble := self.trouble) and not waits:
            self.close()
            raise LandscapeError(trouble)

    def pause(self, paused: bool) -> None:
        """Let go of the device, with no word; or open that same one again."""
        self._child.enable(not paused)

    def close(self) -> None:
        self._child.enable(False)
        self._thread.close()

    def _keep_open(self) -> None:
        while not self._thread.closing.is_set():
            if self._child.is_enabled:
                self._lose(self._follow())
            if not self._child.is_enabled:
                self.line, self.trouble = None, ""
                self._tried.clear()
            self._thread.closing.wait(RESTART_SECONDS)

    def _follow(self) -> str:
        """One child, from its start to its end. Returns why there is no device after it."""
        word: Device | str = NO_ANSWER
        try:
            self._child.start(self._wanted)
            while isinstance(word := self._child.receive(), str):
                self._lose(word)
        except LandscapeError as error:
            return str(word if isinstance(error, ChildError) else error)
        if self._tried.is_set():
            log.info(f"The sound {self._wanted.direction} '{word.name}' is back.")
        self._wanted = replace(self._wanted, was=word.name)
        self.line, self.trouble = OpenDevice(word, self._child.pipe), ""
        self._tried.set()
        self._child.stop(kills=False)
        return f"The sound {self._wanted.direction} '{word.name}' has stopped."

    def _lose(self, why: str) -> None:
        if self._child.is_enabled:
            if self.line or (self._waits and not self._tried.is_set()):
                log.warning(f"{why} Painting without sound until it is there.")
            self.line, self.trouble = None, why
            self._tried.set()
