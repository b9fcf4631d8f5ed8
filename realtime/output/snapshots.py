"""The canvas saved as a picture, off the painting thread."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from PIL import Image

from ..engine import Engine
from ..errors import describe
from ..support.arrays import Pixels
from ..support.files import dated_name
from ..support.logs import log
from ..support.saving import Outputs
from .sink import Sink

if TYPE_CHECKING:
    from ..drivers.live import Session

BACKLOG = 3


class Snapshots(Sink):
    def __init__(self, session: "Session") -> None:
        self._folder, self._saver = session.recorder.folder, ThreadPoolExecutor(1)
        self._room, self._buttons = threading.Semaphore(BACKLOG), session.controller.buttons

    def start(self, engine: Engine) -> None:
        self._buttons["snapshot"] = lambda: self._snap(engine)

    def _snap(self, engine: Engine) -> None:
        if self._room.acquire(blocking=False):
            self._saver.submit(self._save, engine.canvas.read())
        else:
            log.warning("The last snapshots are still being saved, so this one was skipped.")

    def close(self) -> None:
        self._saver.shutdown()

    def _save(self, pixels: Pixels) -> None:
        try:
            with Outputs() as outputs:
                draft = outputs.claim(path := dated_name(self._folder, ".png"))
                Image.fromarray(pixels).convert("RGB").save(draft, compress_level=1)
            log.info(f"Saved {path}.")
        except Exception as error:  # or it would be lost on this thread
            log.error(describe(error))
        self._room.release()
