"""The driver for programs and notebooks: feed samples, get frames."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.mel import RATE
from ..audio.resample import Downmix, finite, to_stereo
from ..audio.source import Sound
from ..control.controller import Controller
from ..engine import Engine
from ..errors import LandscapeError, whole_number
from ..paint.context import HeadlessContext
from ..paint.run import Run, as_run
from ..pieces.loader import as_piece
from ..pieces.piece import Piece
from ..pieces.selector import OfflineSetlist
from ..settings import Settings
from ..support.arrays import Floats, Pixels
from ..support.state import Saved, State, Stateful
from .pipeline import Pipeline

USUAL_CHANNELS, MOST_CHANNELS = 8, 64
RATES = (1000, 768_000)


class Painter(Stateful):
    """Paints `piece` with no window. Assign to `settings` at any time; close it when done."""

    state_keys: ClassVar = {"engine": "engine", "downmix": "downmix", "frames": "frames"}
    state_keys |= {"waiting": "waiting", "finish": "finish", "waiting_stereo": "waiting_stereo"}

    def __init__(
        self, piece: Piece | str | Path, run: Run | None = None, *, rate: float = RATE
    ) -> None:
        """`rate` is that of the samples that you will feed."""
        rate, self._run = whole_number("The sample rate", rate, RATES), as_run(run)
        controller = Controller(OfflineSetlist(as_piece(piece)), {})
        self._context = HeadlessContext()
        with self._context.current() as gl:
            self.engine = Engine(gl, controller.pieces.current.checkpoint, self._run)
        self._pipeline = Pipeline(self.engine, controller)
        self.downmix, self.finish = Downmix(rate), self._pipeline.finish
        self.frames = self._channels = 0
        self.waiting: Floats = np.zeros(0, np.float32)
        self.waiting_stereo: Floats = np.zeros((0, 2), np.float32)
        self._rate = rate

    @property
    def settings(self) -> Settings:
        return self._pipeline.controller.settings

    @settings.setter
    def settings(self, wanted: Settings | Mapping[str, object]) -> None:
        """A dict changes those that it names."""
        before = self.settings
        for name, value in before.changed(wanted):
            if value != getattr(before, name) or (isinstance(wanted, Mapping) and name in wanted):
                self.apply(name, value)

    def apply(self, name: str, value: object = None) -> None:
        """A setting or an action, as a performer would give it, for the next frame."""
        self._pipeline.apply(str(name), value)

    def feed(self, samples: ArrayLike, *, last: bool = False) -> Iterator[Pixels]:
        """Take floats from -1 to 1, [samples] or [samples, channels], in blocks of any size.

        Returns the RGB frames [height, width, 3] that they complete, painted as you take them.
        `last` ends the sound, and gives its final part of a frame too.
        """
        block = np.asarray(samples)
        if block.dtype.kind != "f":
            raise LandscapeError(f"Samples cannot be {block.dtype}. Give floats from -1 to 1.")
        length, channels = block.shape if block.ndim == 2 else (block.size, 1)
        # A few samples of many channels are, at first sight, more likely the other way round.
        is_turned = channels > max(length, USUAL_CHANNELS) and length and channels != self._channels
        if block.ndim not in (1, 2) or not 1 <= channels <= MOST_CHANNELS or is_turned:
            raise LandscapeError(
                f"Samples cannot have the shape {block.shape}. Give [samples, channels]: "
                "if the channels come first, add .T."
            )
        self._channels = channels
        self.waiting = np.concatenate([self.waiting, self.downmix(block, last=last)])
        stereo = to_stereo(finite(block.reshape(length, channels)), ())
        self.waiting_stereo = np.concatenate([self.waiting_stereo, stereo])
        return self._paint_waiting(last)

    def save(self) -> State:
        with self._context.current():
            self._pipeline.request().set_up(self.engine)
            return super().save()

    def restore(self, state: Saved, prefix: str = "") -> None:
        with self._context.current():
            self._pipeline.request().set_up(self.engine)  # or it would act on what is restored
            super().restore(state, prefix)

    def close(self) -> None:
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _paint_waiting(self, last: bool) -> Iterator[Pixels]:
        while True:
            wanted, wanted_stereo = (
                self._run.samples_by(self.frames + 1, rate)
                - self._run.samples_by(self.frames, rate)
                for rate in (RATE, self._rate)
            )
            if len(self.waiting) < (1 if last else wanted):
                if last:
                    self.waiting_stereo = self.waiting_stereo[:0]
                return
            stereo, self.waiting_stereo = np.split(self.waiting_stereo, [wanted_stereo])
            samples, self.waiting = self.waiting[:wanted], self.waiting[wanted:]
            self.frames += 1
            with self._context.current():
                sound = Sound(samples, stereo, self._rate)
                pixels = self._pipeline.paint(self._pipeline.request(), sound).pixels
            yield pixels[..., :3]
