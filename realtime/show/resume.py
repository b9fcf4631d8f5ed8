"""A show's canvas and its place, kept in one PNG so that the two are replaced together."""

import hashlib
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo
from pydantic import BaseModel, Field

from ..engine import Engine
from ..output.sink import Frame, Sink
from ..support.arrays import Pixels
from ..support.logs import log
from ..support.processes import start_thread
from ..support.saving import replacing
from .file import Entry, Show
from .folder import PLACE_KEY, is_our_canvas
from .player import ShowPlayer
from .playlist import Playlist
from .selectors import MoodSelector

FIRST_SECONDS, EVERY_SECONDS = 5.0, 30.0

Edge = Annotated[float, Field(ge=-24, le=25)]


class SavedPlace(BaseModel):
    format: int = Field(default=1, le=1)
    show: str  # a digest of its text
    entry: str  # the names of its piece and its sound
    zoom: float = Field(ge=0, le=2)
    turn: int
    seconds: float = Field(ge=0, allow_inf_nan=False)
    painted: int | None = None
    view: tuple[Edge, Edge, Edge, Edge] | tuple[()] = ()  # the edges of the one on the canvas


@dataclass(frozen=True)
class ResumeState:
    mark: SavedPlace
    canvas: Image.Image

    def is_of(self, show: Show) -> bool:
        """As its file now stands."""
        return self.mark.show == _digest(show)

    def place_in(self, playlist: Playlist) -> tuple[int, float]:
        """A turn's number and the seconds into it. An edit may have moved the entry, or cut it."""
        names, mark = [_names(entry) for entry in playlist.entries], self.mark
        if names[playlist.index_of(mark.turn)] == mark.entry:
            return mark.turn, mark.seconds
        if mark.entry in names:
            return playlist.number_of(names.index(mark.entry), mark.turn), mark.seconds
        return 0, 0.0

    def restore(self, engine: Engine) -> None:
        pixels = np.asarray(ImageOps.fit(self.canvas, engine.canvas.size))
        engine.resume(pixels, self.mark.zoom, self.mark.view)


def read_state(path: Path) -> ResumeState | None:
    try:
        with Image.open(path) as image:
            mark = SavedPlace.model_validate_json(image.info[PLACE_KEY])
            return ResumeState(mark, image.convert("RGBA"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except Exception:  # Pillow raises many kinds, and none may keep the show from starting
        log.warning(f"{path} cannot be read, so the show starts from the top.")
        return None


class ResumeFile(Sink):
    def __init__(
        self, path: Path, saved: ResumeState | None, player: ShowPlayer, mood: MoodSelector | None
    ) -> None:
        self._path, self._saved, self._player, self._mood = path, saved, player, mood
        self._due: float | None = None
        self._saver: threading.Thread | None = None
        self._has_failed = False

    def start(self, engine: Engine) -> None:
        if self._saved:
            self._saved.restore(engine)
            self._saved.canvas.close()  # or it would be kept for weeks

    def take(self, frame: Frame) -> None:
        """Now and then it saves, on a thread."""
        now = time.perf_counter()
        self._due = self._due or now + FIRST_SECONDS
        is_saving = self._saver and self._saver.is_alive()
        if now > self._due and self._player.is_open and not is_saving:
            self._due, engine = now + EVERY_SECONDS, frame.engine
            self._saver = start_thread(self._save, engine.canvas.read(), self._place(engine))

    def stop(self, engine: Engine) -> None:
        if self._saver:
            self._saver.join()
        self._save(engine.canvas.read(), self._place(engine))

    def _place(self, engine: Engine) -> SavedPlace:
        place = self._player.place
        return SavedPlace(
            show=_digest(self._player.show),
            entry=_names(place.turn.entry),
            zoom=max(engine.zoom, 0),
            turn=place.turn.number,
            seconds=max(place.seconds, 0),
            painted=self._mood.index() if self._mood else None,
            view=tuple(engine.painted.tolist()),
        )

    def _save(self, pixels: Pixels, mark: SavedPlace) -> None:
        info = PngInfo()
        info.add_text(PLACE_KEY, mark.model_dump_json())
        try:
            with replacing(self._path, is_our_canvas) as unfinished:
                Image.fromarray(pixels).save(unfinished, pnginfo=info, compress_level=1)
            self._has_failed = False
        except OSError as error:
            if not self._has_failed:
                log.warning(f"The place cannot be saved in {self._path} ({error.strerror}).")
            self._has_failed = True


def _digest(show: Show) -> str:
    return hashlib.sha256(show.text.encode()).hexdigest()


def _names(entry: Entry) -> str:
    return ascii([entry.piece.name, entry.sound and entry.sound.name])
