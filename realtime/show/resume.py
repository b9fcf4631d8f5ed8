"""A show's canvas and its place, kept in one PNG so that the two are replaced together."""

import hashlib
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo
from pydantic import BaseModel, Field

from ..engine import Engine
from ..support.arrays import Pixels
from ..support.logs import Log
from ..support.saving import replacing
from .file import Entry, Show
from .folder import PLACE_KEY, is_our_canvas
from .player import Place
from .playlist import Playlist

FIRST_SECONDS, EVERY_SECONDS = 5.0, 30.0


class SavedPlace(BaseModel):
    format: int = Field(default=1, le=1)
    show: str  # a digest of its text
    entry: str  # the names of its piece and its sound
    zoom: float = Field(ge=0, le=2)
    turn: int
    seconds: float = Field(ge=0, allow_inf_nan=False)
    painted: int | None = None


@dataclass(frozen=True)
class ResumeState:
    mark: SavedPlace
    canvas: Image.Image

    def place_in(self, playlist: Playlist) -> tuple[int, float]:
        """A turn's number and the seconds into it. An edit may have moved the entry, or cut it."""
        names, mark = [_names(entry) for entry in playlist.show.entries], self.mark
        if names[playlist.index_of(mark.turn)] == mark.entry:
            return mark.turn, mark.seconds
        if mark.entry in names:
            return playlist.number_of(names.index(mark.entry), mark.turn), mark.seconds
        return 0, 0.0

    def restore(self, engine: Engine) -> None:
        engine.resume(np.asarray(ImageOps.fit(self.canvas, engine.canvas.size)), self.mark.zoom)


class ResumeFile:
    def __init__(self, path: Path, show: Show, log: Log) -> None:
        self._path, self._show, self._log = path, _digest(show), log
        self._due: float | None = None
        self._saver: threading.Thread | None = None
        self._has_failed = False

    def read(self) -> ResumeState | None:
        try:
            with Image.open(self._path) as image:
                return ResumeState(
                    SavedPlace.model_validate_json(image.info[PLACE_KEY]), image.convert("RGBA")
                )
        except (FileNotFoundError, NotADirectoryError):
            return None
        except Exception:  # Pillow raises many kinds, and none may keep the show from starting
            self._log.warn(f"{self._path} cannot be read, so the show starts from the top.")
            return None

    def has_run(self, saved: ResumeState | None) -> bool:
        """Whether the show has played as it now stands, going by what `read` gave."""
        return saved.mark.show == self._show if saved else self._path.is_file()

    def keep(self, engine: Engine, place: Place) -> None:
        """Call it each frame. Now and then it saves, on a thread."""
        now = time.perf_counter()
        self._due = self._due or now + FIRST_SECONDS
        if now > self._due and not (self._saver and self._saver.is_alive()):
            self._due = now + EVERY_SECONDS
            self._saver = threading.Thread(
                target=self._save, args=[engine.canvas.read(), engine.zoom, place]
            )
            self._saver.start()

    def save_now(self, engine: Engine, place: Place) -> None:
        if self._saver:
            self._saver.join()
        self._save(engine.canvas.read(), engine.zoom, place)

    def _save(self, pixels: Pixels, zoom: float, place: Place) -> None:
        turn, info = place.turn, PngInfo()
        seconds = max(place.seconds, 0)
        mark = SavedPlace(
            show=self._show,
            entry=_names(turn.entry),
            zoom=max(zoom, 0),
            turn=turn.number,
            seconds=seconds,
            painted=place.painted,
        )
        info.add_text(PLACE_KEY, mark.model_dump_json())
        try:
            with replacing(self._path, is_our_canvas) as unfinished:
                Image.fromarray(pixels).save(unfinished, pnginfo=info, compress_level=1)
            self._has_failed = False
        except OSError as error:
            if not self._has_failed:
                self._log.warn(f"The place cannot be saved in {self._path} ({error.strerror}).")
            self._has_failed = True


def _digest(show: Show) -> str:
    return hashlib.sha256(show.text.encode()).hexdigest()


def _names(entry: Entry) -> str:
    return ascii([entry.piece.name, entry.sound and entry.sound.name])
