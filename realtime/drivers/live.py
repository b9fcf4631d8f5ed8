"""The driver that paints by the wall clock, as a performer steers it."""

import gc
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..actions import Apply, for_key
from ..analysis.features import AudioFeatures
from ..analysis.mel import RATE
from ..audio.feed import Feed
from ..control.controller import Controller, Switch
from ..control.drops import Drops
from ..control.request import FrameRequest
from ..engine import Engine
from ..errors import LandscapeError
from ..output.snapshots import Snapshots
from ..output.window import Window
from ..paint.run import Run
from ..record.recorder import Recorder
from ..settings import Settings
from ..support.logs import Log
from .adaptive_quality import AdaptiveQuality
from .pacing import Pacer


class Control(Protocol):
    """Something besides the keys that a performer steers with."""

    @property
    def news(self) -> str: ...

    def poll(self, apply: Apply) -> None:
        """Pass on what has come since the last call. Never waits."""


@dataclass(frozen=True)
class Status:
    """The frame that has just been shown."""

    request: FrameRequest
    music: AudioFeatures
    peak: float
    zoom: float  # from 1 to 3
    fps: float
    late_frames: int
    recorded_seconds: float | None


@dataclass(frozen=True)
class Played:
    """How a whole run went."""

    pace: Pacer
    shed_frames: int
    music_seconds: float  # of sound that passed the gate


@dataclass(frozen=True)
class Stage:
    """All that a performance is wired to."""

    window: Window
    feed: Feed
    controller: Controller
    controls: Sequence[Control]
    drops: Drops | None
    recorder: Recorder
    log: Log
    watch: Callable[[Status], None]


def play(stage: Stage, engine: Engine, run: Run, seconds: float | None) -> Played:
    """Paint until the window closes, the sound ends, `seconds` pass or Ctrl-C is pressed."""
    window, controller, recorder = stage.window, stage.controller, stage.recorder
    snapshots = Snapshots(recorder.folder, stage.log)
    controller.buttons |= {
        "snapshot": lambda: snapshots.take(engine.canvas),
        "quit": window.ask_to_close,
    }
    controller.switches |= {
        "fullscreen": Switch(lambda: window.fills_a_monitor, window.set_fullscreen),
        "record": Switch(lambda: recorder.is_on, recorder.turn),
    }
    gc.freeze()  # a full collection would spend several frames on torch's objects
    quality = AdaptiveQuality(float(run.fps))
    recorder.wait_until_ready()
    stage.feed.start()
    pace, music_seconds, is_last = Pacer(float(run.fps)), 0.0, False
    with suppress(KeyboardInterrupt):
        while not is_last:
            began = time.perf_counter()
            _take_requests(stage)
            is_last = not window.is_open or (seconds is not None and pace.seconds >= seconds)
            request = quality.limit(controller.request())
            if (sound := stage.feed.read(request.piece.settings.delay_seconds)) is None:
                break
            recorder.before_frame(engine, request)
            music = request.perform(engine, sound.mono, pace.work)
            window.show(engine.canvas, request.light, request.piece.settings.flip)
            recorder.after_frame(engine, request, sound, pace.work)

            controller.zoom_level = round(engine.zoom) + 1
            music_seconds += 0 if music.resting else len(sound.mono) / RATE
            figures = pace.recent_fps, pace.late_frames, recorder.seconds
            stage.watch(Status(request, music, sound.peak, engine.zoom + 1, *figures))
            quality.note(request, music, time.perf_counter() - began - window.swap_seconds)
            pace.wait()
    gc.unfreeze()
    snapshots.close()
    return Played(pace, quality.shed_frames, music_seconds)


def warm_engine(window: Window, request: FrameRequest, run: Run) -> Engine:
    engine = Engine(window.gl, request.piece.checkpoint, run)
    # Drivers compile a shader at its first use, which the music should not wait through.
    blank = engine.save()
    engine.change(engine.checkpoint)
    engine.step(np.zeros(0), Settings(style="classic", framing="fit"))
    engine.step(np.zeros(0), Settings(), work=2 * float(run.fps))  # as far as the opening's wash
    engine.restore(blank)
    window.show(engine.canvas)
    return engine


def _take_requests(stage: Stage) -> None:
    keys, dropped = stage.window.events()
    if stage.drops:
        stage.drops.take(dropped)
    for request in filter(None, map(for_key, keys)):
        try:
            stage.controller.apply(*request)
        except LandscapeError as error:
            stage.log.warn(str(error))
    for control in stage.controls:
        control.poll(stage.controller.apply)
