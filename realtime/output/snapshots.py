"""The canvas saved as a picture, off the painting thread."""

import threading
from pathlib import Path

from PIL import Image

from ..errors import describe
from ..paint.canvas import Canvas
from ..support.arrays import Pixels
from ..support.files import dated_name
from ..support.logs import Log
from ..support.saving import Outputs

BACKLOG = 3


class Snapshots:
    def __init__(self, folder: Path, log: Log) -> None:
        self._folder, self._log = folder, log
        self._room = threading.Semaphore(BACKLOG)
        self._naming = threading.Lock()

    def take(self, canvas: Canvas) -> None:
        if self._room.acquire(blocking=False):
            threading.Thread(target=self._save, args=[canvas.read()]).start()
        else:
            self._log.warn("The last snapshots are still being saved, so this one was skipped.")

    def close(self) -> None:
        """Wait for those that are being saved."""
        for _ in range(BACKLOG):
            self._room.acquire()

    def _save(self, pixels: Pixels) -> None:
        try:
            with self._naming, Outputs() as outputs:
                draft = outputs.claim(path := dated_name(self._folder, ".png"))
                Image.fromarray(pixels).convert("RGB").save(draft, compress_level=1)
            self._log.say(f"Saved {path}.")
        except Exception as error:  # or it would be lost on this thread
            self._log.fail(describe(error))
        finally:
            self._room.release()
