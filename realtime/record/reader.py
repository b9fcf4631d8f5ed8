"""Opens a take, whole or cut short, and gives back the requests that it was painted by."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ..audio.resample import finite
from ..control.request import FrameRequest
from ..errors import LandscapeError, check_format
from ..network.checkpoint import Checkpoint, load_checkpoint
from ..paint.run import Run
from ..pieces.piece import Piece
from ..settings import Settings
from ..support.arrays import Floats
from ..support.state import State
from . import format as take
from .format import Frame, Header

SOUND_SLACK_SECONDS = 0.1  # a resampler holds back less than this


@dataclass(frozen=True)
class Step:
    request: FrameRequest
    heard: Floats
    slot: int


class Take:
    """Opening one reads it through, so that a fault is found before any painting."""

    def __init__(self, path: Path) -> None:
        """`path` is the video, which need not exist, or the folder beside it."""
        self.folder = path.resolve() if path.is_dir() else take.take_of(path)
        if not (self.folder / take.HEADER).exists():
            raise LandscapeError(
                f"There is no take at {self.folder}. "
                "Name a video that `play` recorded, with its .take folder beside it."
            )
        self.sound = self.folder / take.SOUND
        with self._reading(take.HEADER) as file:
            stored = json.loads(file.read_text(encoding="utf-8-sig"))
            check_format(self.folder, stored["format"], take.FORMAT)
            self.header = Header.model_validate(stored)
        self.run = Run(self.header.size, Fraction(*self.header.fps), self.header.seed)
        self._load = lru_cache(maxsize=8)(self._checkpoint)
        self.slots = self._good_steps = 0
        self._fault: str | None = None  # that ends it early, as a loss of power can leave
        try:
            for step in self._steps():
                self.slots, self._good_steps = max(self.slots, step.slot + 1), self._good_steps + 1
        except LandscapeError as error:
            if not self.slots:
                raise
            self._fault = f"Only the first {self.seconds:.1f} s can be replayed. {error}"
        if not self.slots:
            raise LandscapeError(f"{self.folder} ends before its first frame. Record it again.")

    @property
    def seconds(self) -> float:
        return self.slots / float(self.run.fps)

    def faults(self, sound_rate: int) -> Iterator[str]:
        """A line for each way in which a replay will fall short of the performance."""
        if self._fault:
            yield self._fault
        heard = self.sound.stat().st_size / take.SOUND_SAMPLE_BYTES / sound_rate
        if heard < self.seconds - SOUND_SLACK_SECONDS - 2 / self.run.fps:
            yield f"There is no sound after {heard:.1f} s. {self._cut_short(take.SOUND)}"

    def canvas(self) -> NDArray[np.uint16]:
        with self._reading(take.CANVAS) as file:
            paint: NDArray[np.uint16] = np.load(file).astype(np.uint16)
            return paint.reshape(*self.run.size[::-1], 4)

    def state(self) -> State:
        with self._reading(take.STATE) as file, np.load(file) as arrays:
            return take.FIRST_STATE | dict(arrays)

    def steps(self) -> Iterator[Step]:
        return islice(self._steps(), self._good_steps)

    def _steps(self) -> Iterator[Step]:
        request = None
        with self._reading(take.HEARD) as file, file.open("rb") as heard:
            for frame in self._frames():
                size = frame.samples * np.dtype(take.HEARD_TYPE).itemsize
                if heard.tell() + size > file.stat().st_size:
                    raise self._cut_short(take.HEARD)
                request = self._request_after(request, frame)
                samples = finite(np.frombuffer(heard.read(size), take.HEARD_TYPE))
                yield Step(request, samples, frame.slot)
            if request and heard.read(1):
                raise self._cut_short(take.FRAMES)

    def _checkpoint(self, name: str) -> Checkpoint:
        try:
            checkpoint = load_checkpoint(self.folder / name)
        except LandscapeError:
            raise self._damaged(name) from None
        _ = checkpoint.picture_maps  # once, and not for each copy
        return checkpoint

    def _frames(self) -> Iterator[Frame]:
        with self._reading(take.FRAMES) as file, file.open("rb") as lines:
            for line in lines:
                if not line.endswith(b"\n"):
                    raise self._cut_short(take.FRAMES)
                yield Frame.model_validate_json(line)

    def _request_after(self, request: FrameRequest | None, frame: Frame) -> FrameRequest:
        settings = request.piece.settings if request else Settings()
        if changes := take.as_performed(frame.settings, self.header.format):
            settings = settings.changed(changes)
        if frame.piece:
            # A copy, since an engine starts a change only for a checkpoint that is not its own.
            piece = Piece(frame.piece.name, copy(self._load(frame.piece.checkpoint)), settings)
        elif request:
            piece = replace(request.piece, settings=settings)
        else:
            raise self._damaged(take.FRAMES)
        before = request or FrameRequest(piece)
        blackout = before.blackout if frame.blackout is None else frame.blackout
        frozen = before.frozen if frame.freeze is None else frame.freeze
        own = frame.clear, frame.shed, frame.work, frame.beat, frame.balance
        return FrameRequest(piece, blackout, frozen, *own)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.folder / name
        except (FileNotFoundError, EOFError, BadZipFile, KeyError, TypeError, ValueError):
            raise self._damaged(name) from None

    def _cut_short(self, name: str) -> LandscapeError:
        return LandscapeError(f"{self.folder / name} is cut short, by a crash or a broken copy.")

    def _damaged(self, name: str) -> LandscapeError:
        return LandscapeError(f"{self.folder / name} is missing or damaged. Copy the take again.")
