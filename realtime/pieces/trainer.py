"""Learning pictures during a performance, one at a time, with the processor time that is left."""

import threading
from multiprocessing.connection import Connection
from pathlib import Path

from ..errors import LandscapeError, describe
from ..picture.background import Colour
from ..support.logs import Log
from ..support.processes import Child, Priority
from . import cache
from .loader import learn


class Trainer:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.news = ""  # what it is doing, for the panel
        self._child: Child | None = None
        self._is_closed = False
        self._starting = threading.Lock()

    def preset_for(self, picture: Path, background: Colour | None) -> Path:
        """Waits for the training, unless a picture with this content has been learned before."""
        if preset := cache.find(key := cache.key_of(picture, background)):
            return preset
        with self._starting:
            if self._is_closed:
                raise LandscapeError(f"{picture} was not learned before the end.")
            child = self._child = Child(
                f"{__name__}:_train", picture, background, priority=Priority.IDLE
            )
        self._log.say(f"Learning {picture.name}.")
        try:
            word: float | Exception | bytes = 0.0
            while isinstance(word, float):
                self.news = f"Learning {picture.name}: {word:.0%}"
                word = child.pipe.recv()
        except (EOFError, OSError):
            word = LandscapeError(f"Training on {picture} was stopped. Drop it again.")
        finally:
            self.news = ""
            child.end()
            child.pipe.close()
        if isinstance(word, Exception):
            raise word
        return cache.store(key, word)

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            if self._child is not None:
                self._child.process.kill()


def _train(pipe: Connection, picture: Path, background: Colour | None) -> None:
    """Sends the share done from time to time, and last of all the checkpoint or what went wrong."""

    def progress(done: int, total: int | None) -> None:
        if total and done % 10 == 0:
            pipe.send(done / total)

    try:
        checkpoint = learn(picture, background, progress)
    except Exception as error:
        pipe.send(LandscapeError(describe(error)))
    else:
        pipe.send(checkpoint)
