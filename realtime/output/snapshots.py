"""The canvas saved as a picture, off the painting thread."""

import threading
from pathlib import Path

from PIL import Image

from ..arrays import Pixels
from ..files import dated_name, replacing
from ..log import Log
from ..paint.canvas import Canvas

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

    def _save(self, pixels: Pixels) -> None:
        try:
            with self._naming:
                path = dated_name(self._folder, ".png")
                with replacing(path) as unfinished:
                    Image.fromarray(pixels).convert("RGB").save(unfinished, compress_level=1)
            self._log.say(f"Saved {path}.")
        except OSError as error:
            self._log.warn(f"The snapshot could not be saved in {self._folder} ({error.strerror}).")
        finally:
            self._room.release()
