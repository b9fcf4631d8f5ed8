"""A frame's way from the controls, through the engine, to the sinks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..actions import Control
from ..analysis.listener import AudioFeatures
from ..analysis.mel import RATE
from ..analysis.stereo import balance_of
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

    def perform(self, request: FrameRequest, sound: Sound) -> tuple[FrameRequest, AudioFeatures]:
        """With no sink. Returns the request as it was performed, and what was heard."""
        request = replace(request, balance=balance_of(sound.stereo, sound.rate))
        heard = request.perform(self.engine, sound.mono)
        self.controller.hear(heard, len(sound.mono) / RATE)
        return request, heard

    def paint(self, request: FrameRequest, sound: Sound) -> Frame:
        def read() -> Finished:
            return self.finish(
                engine.canvas.read(), request.light(engine), 1 / float(engine.run.fps)
            )

        engine = self.engine
        for sink in self.sinks:
            sink.prepare(engine, request)
        request, heard = self.perform(request, sound)
        frame = Frame(request, sound, heard, engine, read)
        for sink in self.sinks:
            sink.take(frame)
        return frame
