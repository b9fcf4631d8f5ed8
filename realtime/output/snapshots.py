"""The canvas saved as a picture, off the painting thread."""

import threading
from pathlib import Path

from PIL import Image

from ..errors import describe
from ..paint.canvas import Canvas
from ..support.arrays import Pixels
from ..support.files import dated_name
from ..support.logs import log
from ..support.processes import start_thread
from ..support.saving import Outputs

BACKLOG = 3


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._room = threading.Semaphore(BACKLOG)
        self._naming = threading.Lock()

    def take(self, canvas: Canvas) -> None:
        if self._room.acquire(blocking=False):
            start_thread(self._save, canvas.read())
        else:
            log.warning("The last snapshots are still being saved, so this one was skipped.")

    def close(self) -> None:
        """Wait for those that are being saved."""
        for _ in range(BACKLOG):
            self._room.acquire()

    def _save(self, pixels: Pixels) -> None:
        try:
            with self._naming, Outputs() as outputs:
                draft = outputs.claim(path := dated_name(self._folder, ".png"))
                Image.fromarray(pixels).convert("RGB").save(draft, compress_level=1)
            log.info(f"Saved {path}.")
        except Exception as error:  # or it would be lost on this thread
            log.error(describe(error))
        finally:
            self._room.release()
