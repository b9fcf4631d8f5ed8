"""Learning pictures during a performance, one at a time, with the processor time that is left."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

from ..errors import describe
from ..picture.background import Colour
from ..support.logs import log
from ..support.processes import Priority, Supervisor
from . import cache
from .loader import learn

Done = Callable[[Path | None], None]


class Trainer:
    def __init__(self) -> None:
        self.news = ""  # what it is doing, for the panel
        self._child = Supervisor(f"{__name__}:_train", Priority.IDLE, "The training has {}.")
        self._thread = ThreadPoolExecutor(1)

    def submit(self, picture: Path, background: Colour | None, done: Done) -> None:
        """`done` is called on another thread with the preset, or with None after a warning."""
        self._thread.submit(self._learn, picture, background, done)

    def preset_for(self, picture: Path, background: Colour | None) -> Path:
        """Waits for the training, unless a picture with this content has been learned before."""
        if preset := cache.find(key := cache.key_of(picture, background)):
            return preset
        self._child.start(picture, background)
        log.info(f"Learning {picture.name}.")
        word: float | bytes = 0.0
        while isinstance(word, float):
            self.news = f"Learning {picture.name}: {word:.0%}"
            word = self._child.receive()
        self._child.stop()
        return cache.store(key, word)

    def close(self) -> None:
        self._child.close()
        self._thread.shutdown(cancel_futures=True)

    def _learn(self, picture: Path, background: Colour | None, done: Done) -> None:
        preset = None
        try:
            preset = self.preset_for(picture, background)
        except Exception as error:  # or it would be lost on this thread
            if self._child.is_enabled:
                log.warning(f"{describe(error)} {picture.name} is not learned.")
        self.news = ""
        done(preset)


def _train(pipe: Connection, picture: Path, background: Colour | None) -> None:
    """Sends the share done from time to time, and last of all the checkpoint."""

    def progress(done: int, total: int | None) -> None:
        if total and done % 10 == 0:
            pipe.send(done / total)

    pipe.send(learn(picture, background, progress))
