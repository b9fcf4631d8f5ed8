"""Saves what has been dialled in as a new look, off the painting thread."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from threading import Semaphore
from typing import TYPE_CHECKING

from ..actions import Control
from ..errors import LandscapeError, describe
from ..pieces.looks import MOST_LOOKS, own_folder, write_look
from ..pieces.piece import Look
from ..support.files import free_name
from ..support.logs import log

if TYPE_CHECKING:
    from ..drivers.live import Session


class LookSaver(Control):
    def __init__(self, session: "Session") -> None:
        self._controller, self._saver, self._room = (
            session.controller,
            ThreadPoolExecutor(1),
            Semaphore(2),
        )
        self._controller.buttons["save_look"] = self._press

    def close(self) -> None:
        self._saver.shutdown()

    def _press(self) -> None:
        if not (changes := self._controller.dialled()):
            raise LandscapeError("There is no look to save. Change a setting first.")
        if len(self._controller.looks.offered) >= MOST_LOOKS:
            raise LandscapeError(
                f"{MOST_LOOKS} looks is the most. Delete some from {own_folder()}."
            )
        if self._room.acquire(blocking=False):
            self._saver.submit(self._save, Look("", "Saved from a performance.", changes))

    def _save(self, look: Look) -> None:
        try:
            write_look(
                look, path := free_name(own_folder() / f"look-{datetime.now():%Y-%m-%d-%H%M}.toml")
            )
            self._controller.looks.offered.append(replace(look, name=path.stem, path=path))
            log.info(f"Saved the look {path.stem} as {path}.")
        except Exception as error:  # or it would be lost on this thread
            log.error(describe(error))
        self._room.release()
