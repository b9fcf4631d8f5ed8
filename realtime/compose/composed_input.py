"""Scores without end, as the sound that a live run plays."""

from collections.abc import Callable, Iterator
from itertools import repeat

import numpy as np

from ..audio.inputs import Input
from ..audio.read_ahead import PART_SECONDS
from ..audio.resample import Downmix
from ..audio.source import Sound
from ..errors import LandscapeError, describe
from ..support.logs import log
from .score import Score
from .synth import RATE, Synth

REST_SECONDS = 8


class ComposedInput(Input):
    """Whatever fails is its `trouble`, and is tried again while the music rests."""

    fault = playing = ""

    @property
    def trouble(self) -> str:
        return self.fault

    @property
    def news(self) -> str:
        return self.trouble or self.playing

    def check(self) -> None:
        super().check()
        Synth(self.options.soundfont)

    def played(self, scores: Callable[[], Iterator[Score]]) -> Iterator[Sound]:
        downmix = Downmix(RATE)
        while True:
            try:
                for block in Synth(self.options.soundfont).stream(scores()):
                    self.fault = ""
                    for stereo in np.array_split(block, round(len(block) / RATE / PART_SECONDS)):
                        yield Sound(downmix.promptly(stereo), stereo, RATE)
            except (LandscapeError, OSError) as error:
                if not self.fault:
                    log.warning(f"{describe(error)} The music rests.")
                self.fault, rest = describe(error), Sound.silence(PART_SECONDS, RATE)
                yield from repeat(rest, round(REST_SECONDS / PART_SECONDS))
