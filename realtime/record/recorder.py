"""The record button: it names recordings, and starts and ends them between frames."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ..audio.source import Sound
from ..cue import Cue
from ..engine import Engine
from ..errors import LandscapeError
from ..files import check_spares, check_writable, dated_name
from ..log import Log
from ..output.video import SUFFIXES, check_video_name
from ..piece import Run
from .format import HEADER, SUFFIX, take_of
from .recording import GLANCE_SECONDS, Recording


def check_recordable(video: Path, inputs: Sequence[Path], *, force: bool) -> None:
    check_spares(video, *inputs)
    check_writable(video, force=force)
    check_video_name(video)
    take = take_of(video)
    if not os.path.lexists(take):
        return
    if not force:
        raise LandscapeError(f"{take} exists. Choose another name, or add --force to replace it.")
    for other in map(video.with_suffix, set(SUFFIXES) - {video.suffix.lower()}):
        if other.exists():
            raise LandscapeError(f"{take} belongs to {other}. Record to another name.")
    if take.is_symlink() or not (take / HEADER).exists():
        raise LandscapeError(f"{take} is in the way, and is not a take. Choose another name.")
    if any(path.resolve().is_relative_to(take.resolve()) for path in inputs):
        raise LandscapeError(f"{take} holds an input. Record to another name.")


class Recorder:
    def __init__(
        self, first: Path | None, run: Run, sound_rate: Callable[[], int], driver: str, log: Log
    ) -> None:
        """`first` is recorded from the first frame. Later ones go beside it, named by the time."""
        self._run, self._sound_rate, self._driver, self._log = run, sound_rate, driver, log
        self.folder = first.parent if first else Path()
        self._recording = Recording(first, run, sound_rate(), log) if first else None
        self._is_wanted = False  # as soon as the one before has closed

    @property
    def is_on(self) -> bool:
        return self._is_wanted or (self._recording is not None and not self._recording.has_ended)

    @property
    def seconds(self) -> float | None:
        recording = self._recording
        return recording.seconds if recording and recording.is_rolling else None

    def turn(self, on: bool) -> None:
        self._is_wanted = on
        if not on and self._recording:
            self._recording.end()

    def wait_until_ready(self) -> None:
        while self._recording and not (self._recording.is_ready or self._recording.has_ended):
            time.sleep(GLANCE_SECONDS / 5)

    def before_frame(self, engine: Engine, cue: Cue) -> None:
        if self._recording and self._recording.is_closed:
            self._recording = None
        if self._is_wanted and not self._recording:
            self._is_wanted = False
            path = dated_name(self.folder, ".mp4", SUFFIX)
            self._recording = Recording(path, self._run, self._sound_rate(), self._log)
        # A take opens on the piece that the engine already has.
        if (
            self._recording
            and self._recording.is_ready
            and cue.piece.checkpoint is engine.checkpoint
        ):
            self._recording.begin(engine, self._driver)

    def after_frame(self, engine: Engine, cue: Cue, sound: Sound, work: float) -> None:
        if self._recording and self._recording.is_rolling:
            self._recording.add(engine, cue, sound, work)

    def close(self) -> None:
        if self._recording:
            self._recording.end()
            self._recording.wait()
