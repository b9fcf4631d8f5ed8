"""The record button: it starts and ends recordings between frames."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..control.request import FrameRequest
from ..engine import Engine
from ..errors import LandscapeError
from ..output.sink import Frame, Sink
from ..paint.run import Run
from ..support.files import dated_name
from .destination import Destination
from .format import SUFFIX
from .recording import POLL_SECONDS, Recording


class Recorder(Sink):
    def __init__(self, first: Destination | None, run: Run, sound_rate: Callable[[], int]) -> None:
        """`first` is recorded from the first frame. Later ones go beside it, named by the time."""
        self._run, self._sound_rate = run, sound_rate
        self.folder = first.target.parent if first else Path()
        self._recording = Recording(lambda: first, run, sound_rate()) if first else None
        self._is_wanted = False  # as soon as the one before has closed
        self.refusal = ""  # why it may not record, if so

    @property
    def is_on(self) -> bool:
        return self._is_wanted or (self._recording is not None and not self._recording.has_ended)

    @property
    def seconds(self) -> float | None:
        recording = self._recording
        return recording.seconds if recording and recording.is_rolling else None

    def turn(self, on: bool) -> None:
        if on and self.refusal:
            raise LandscapeError(self.refusal)
        self._is_wanted = on
        if not on and self._recording:
            self._recording.end()

    def start(self, engine: Engine) -> None:
        while self._recording and not (self._recording.is_ready or self._recording.has_ended):
            time.sleep(POLL_SECONDS / 5)

    def prepare(self, engine: Engine, request: FrameRequest) -> None:
        if self._recording and self._recording.closed.is_set():
            self._is_wanted |= self._recording.needs_another_file
            self._recording = None
        if self._is_wanted and not self._recording:
            self._is_wanted = False
            self._recording = Recording(self._dated, self._run, self._sound_rate())
        # A take opens on the piece that the engine already has.
        is_same_piece = request.piece.checkpoint is engine.checkpoint
        if self._recording and self._recording.is_ready and is_same_piece:
            self._recording.begin(engine)

    def take(self, frame: Frame) -> None:
        if self._recording and self._recording.is_rolling:
            self._recording.add(frame.engine, frame.request, frame.sound)

    def close(self) -> None:
        """Ctrl-C does not cut it short. An encoder that has frozen is given up on in any case."""
        while self._recording and not self._recording.closed.is_set():
            with suppress(KeyboardInterrupt):
                self._recording.end()
                self._recording.wait()

    def _dated(self) -> Destination:
        return Destination(dated_name(self.folder, ".mp4", SUFFIX))
