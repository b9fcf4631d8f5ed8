"""A frame's way from the controls, through the engine, to the sinks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..actions import Control
from ..audio.source import Sound
from ..control.controller import Controller
from ..control.request import FrameRequest
from ..engine import Engine
from ..output.sink import Frame, Sink
from ..paint.finish import Finish, Finished


@dataclass(frozen=True)
class Pipeline:
    engine: Engine
    controller: Controller
    controls: Sequence[Control] = ()
    sinks: Sequence[Sink] = ()
    finish: Finish = field(default_factory=Finish)

    def apply(self, name: str, value: object = None) -> None:
        self.controller.zoom_level = max(round(self.engine.zoom), 0) + 1
        self.controller.apply(name, value)

    def request(self) -> FrameRequest:
        for control in self.controls:
            control.poll(self.apply)
        return self.controller.request()

    def paint(self, request: FrameRequest, sound: Sound) -> Frame:
        def read() -> Finished:
            return self.finish(engine.canvas.read(), request.light, 1 / float(engine.run.fps))

        engine = self.engine
        for sink in self.sinks:
            sink.prepare(engine, request)
        frame = Frame(request, sound, request.perform(engine, sound.mono), engine, read)
        for sink in self.sinks:
            sink.take(frame)
        return frame
