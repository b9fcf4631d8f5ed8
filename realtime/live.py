"""The driver that paints by the wall clock."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .arrays import Floats
from .audio.mel import RATE
from .engine import Engine
from .output.window import Window
from .piece import Piece, Run

# A frame rate that the machine cannot reach keeps its pace, but only down to this. Below it, more
# paint in each frame would make the frames slower still.
LONGEST_FRAME_SECONDS = 1 / 30


class Source(Protocol):
    """Sound that arrives in its own time."""

    name: str

    def start(self) -> None: ...

    def read(self) -> Floats | None:
        """The mono samples at 22,050 Hz since the last call, or None at the end. Never waits."""

    def close(self) -> None: ...


@dataclass
class Report:
    frames: int = 0
    late_frames: int = 0  # not ready when the next was due
    seconds: float = 0.0
    music_seconds: float = 0.0  # of sound that passed the gate


def play(piece: Piece, run: Run, source: Source, window: Window, seconds: float | None) -> Report:
    """Paint until the window closes, the source ends, `seconds` pass or Ctrl-C is pressed."""
    engine = Engine(window.gl, piece.checkpoint, run)
    # Drivers compile a shader at its first use, which the music should not wait through.
    blank = engine.save()
    for _ in range(3):
        engine.step(np.zeros(0), piece.settings)
    engine.restore(blank)
    del blank
    window.show(engine.canvas)

    report = Report()
    period = 1 / float(run.fps)
    frames = 1.0
    source.start()
    began = due = time.monotonic()
    with suppress(KeyboardInterrupt):
        while window.is_open and (seconds is None or report.seconds < seconds):
            if (samples := source.read()) is None:
                break
            music = engine.step(samples, piece.settings, frames)
            window.show(engine.canvas)

            due += period
            now = time.monotonic()
            report.frames += 1
            report.late_frames += now > due
            report.music_seconds += 0 if music.resting else len(samples) / RATE
            frames = 1.0
            if now > due + period:  # go on from here: no burst of catching up
                frames += min(now - due, max(LONGEST_FRAME_SECONDS - period, 0)) / period
                due = now
            time.sleep(max(due - now, 0))
            report.seconds = time.monotonic() - began
    return report
