"""The canvas saved as a picture, off the painting thread."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

from ..errors import describe
from ..paint.canvas import Canvas
from ..support.arrays import Pixels
from ..support.files import dated_name
from ..support.logs import log
from ..support.saving import Outputs

BACKLOG = 3


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self._folder, self._saver = folder, ThreadPoolExecutor(1)
        self._room = threading.Semaphore(BACKLOG)

    def take(self, canvas: Canvas) -> None:
        if self._room.acquire(blocking=False):
            self._saver.submit(self._save, canvas.read())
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
