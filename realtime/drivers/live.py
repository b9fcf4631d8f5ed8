"""The one live session, which paints by the wall clock for `play` and for `show`."""

import gc
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pkgutil import resolve_name

import numpy as np

from ..actions import Control
from ..analysis.mel import RATE
from ..audio.feed import Feed
from ..control.controller import Controller, Switch
from ..engine import Engine
from ..output.fullscreen import screen_awake
from ..output.monitors import Screen
from ..output.sink import Sink
from ..output.window import Window
from ..paint.styles import STYLES
from ..record.destination import Destination
from ..record.recorder import Recorder
from ..settings import Settings
from ..support.logs import log
from ..support.terminal import signals_asking
from .adaptive_quality import AdaptiveQuality
from .pacing import Pacer
from .panel import Panel
from .pipeline import Pipeline

# Those of every session. Each is made with it, once its window is open.
CONTROLS_AND_SINKS = [
    "control.keyboard:Keyboard",
    "control.look_saver:LookSaver",
    "output.snapshots:Snapshots",
]


class Session(ExitStack):
    """A window, with a list of controls and a list of sinks. Leaving it closes them."""

    def __init__(self, controller: Controller, feed: Feed, screen: Screen) -> None:
        super().__init__()
        self.controller, self.feed, self.run, self._screen = controller, feed, screen.run, screen
        self.pacer = Pacer(float(self.run.fps))
        self.controls: list[Control] = []
        self.sinks: list[Sink] = []
        self.notes: Callable[[], list[str]] = list  # for the panel, as is the next
        self.piece_names: Callable[[], list[str]] = list

    def open(self, record: Destination | None = None) -> None:
        self.recorder = Recorder(record, self.run, lambda: self.feed.rate)
        self.add(self.recorder)
        projector, fullscreen = self._screen.projector, self._screen.fullscreen
        self.window = Window(self.run.size, float(self.run.fps), projector, fullscreen)
        self.add(self.window)
        self.sinks.reverse()  # the window is the first to get a frame, as it is the first to close
        for part in CONTROLS_AND_SINKS:
            self.add(resolve_name(f"inner_landscapes.{part}")(self))
        window, recorder, switches = self.window, self.recorder, self.controller.switches
        switches["fullscreen"] = Switch(lambda: window.fills_a_monitor, window.set_fullscreen)
        switches["record"] = Switch(lambda: recorder.is_on, recorder.turn)
        switches["help"] = self.controller.new_switch("help")
        self.controller.buttons["quit"] = window.ask_to_close
        self.enter_context(screen_awake())
        self.enter_context(signals_asking(window.ask_to_close))

    def add(self, part: Control | Sink) -> None:
        self.callback(part.close)
        if isinstance(part, Control):
            self.controls.append(part)
        if isinstance(part, Sink):
            self.sinks.append(part)

    def paint(self, panel: Panel, remotes: Iterable[Control], seconds: float | None) -> None:
        """Until the window closes, the sound ends, `seconds` pass or Ctrl-C is pressed."""
        window, pacer, quality = self.window, self.pacer, AdaptiveQuality(float(self.run.fps))
        self.controls += remotes
        self.sinks.append(panel)
        panel.start_printing(self)
        engine = self._warm_engine()
        pipeline = Pipeline(engine, self.controller, self.controls, self.sinks)
        for sink in self.sinks:
            sink.start(engine)
        gc.freeze()  # a full collection would spend several frames on torch's objects
        self.feed.start()
        pacer.start()
        painted, music_seconds, is_last = self.controller.pieces.current.identity, 0.0, False
        with suppress(KeyboardInterrupt):
            while not is_last:
                began = time.perf_counter()
                request = quality.limit(replace(pipeline.request(), work=pacer.work))
                is_last = not window.is_open or (seconds is not None and pacer.seconds >= seconds)
                if (sound := self.feed.read(request.piece.settings.delay_seconds)) is None:
                    break
                music = pipeline.paint(request, sound).music
                if painted is not (painted := request.piece.identity):
                    log.info(f"Now painting {request.piece.name}.")
                music_seconds += 0 if music.resting else len(sound.mono) / RATE
                quality.note(request, music, time.perf_counter() - began - window.swap_seconds)
                pacer.wait()
        gc.unfreeze()
        for sink in self.sinks:
            sink.stop(engine)
        pacer.report(quality.shed_frames, music_seconds)

    def _warm_engine(self) -> Engine:
        """Drivers compile a shader at its first use, which the music should not wait through."""
        engine = Engine(self.window.gl, self.controller.request().piece.checkpoint, self.run)
        blank = engine.save()
        engine.change_left = 1.0
        for style in STYLES:
            engine.step(np.zeros(0), Settings(style=style, framing="fit"))
        engine.step(np.zeros(0), Settings(), work=2 * float(self.run.fps))  # to the opening's wash
        engine.step(np.zeros(0), Settings(zoom=3))  # which moves the paint
        engine.rehearse_gestures(Settings())
        engine.restore(blank)
        self.window.show(engine.canvas)
        return engine
