"""Pictures in a performance: painted at once, and learned with the processor time that is left."""

from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

from ..errors import describe
from ..picture.background import Colour
from ..support.logs import log
from ..support.processes import Priority, Supervisor
from . import cache
from .loader import draft_of, learn, piece_of
from .piece import Piece
from .presets import read_preset


class Trainer:
    def __init__(self) -> None:
        self.news = ""  # what it is doing, for the panel
        self._asked: set[str] = set()  # the keys of those that are being learned, or could not be
        self._child = Supervisor(f"{__name__}:_train", Priority.IDLE, "The training has {}.")
        self._thread = ThreadPoolExecutor(1)

    def piece_for(self, picture: Path, background: Colour | None) -> Piece:
        """The learned one, or else a draft, which is then learned in its turn."""
        if preset := cache.find(key := cache.key_of(picture, background)):
            return piece_of(picture, read_preset(preset))
        piece = draft_of(picture, background, key)
        if key not in self._asked:
            self._asked.add(key)
            self._thread.submit(self._learn, picture, background, key)
        return piece

    def has_outgrown(self, piece: Piece) -> bool:
        """Whether it is a draft whose picture has since been learned."""
        header = piece.checkpoint.header
        return header.is_draft and header.source not in self._asked

    def trained(self, picture: Path, background: Colour | None, key: str) -> bytes:
        self._child.start(picture, background, key)
        word: float | bytes = 0.0
        while isinstance(word, float):
            self.news = f"Learning {picture.name}: {word:.0%}"
            word = self._child.receive()
        self._child.stop()
        return word

    def close(self) -> None:
        self._child.close()
        self._thread.shutdown(cancel_futures=True)

    def _learn(self, picture: Path, background: Colour | None, key: str) -> None:
        def is_unchanged() -> bool:
            return picture.is_file() and cache.key_of(picture, background) == key

        try:  # The file may be replaced at any time, and another picture must not get its key.
            is_wanted = is_unchanged() and not cache.find(key)
            checkpoint = self.trained(picture, background, key) if is_wanted else None
            if checkpoint and is_unchanged():
                cache.store(key, checkpoint)
                log.info(f"Learned {picture.name}.")
            self._asked.discard(key)
        except Exception as error:  # or it would be lost on this thread
            if not picture.exists():  # it may come back
                self._asked.discard(key)
            elif self._child.is_enabled:
                log.warning(f"{describe(error)} {picture.name} is painted from its own pixels.")
        self.news = ""


def _train(pipe: Connection, picture: Path, background: Colour | None, key: str) -> None:
    """Sends the share done from time to time, and last of all the checkpoint."""

    def progress(done: int, total: int | None) -> None:
        if total and done % 10 == 0:
            pipe.send(done / total)

    pipe.send(learn(picture, background, key, progress))
