"""Keeps a song's colours, on average, the picture's own."""

from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .listener import AudioFeatures

MEMORY_SECONDS = (1.0, 40.0)  # at first, and at most


class MelCentring(Stateful):
    """Slowly cancels how this music's usual Mel frame differs from the one that was learned.

    Loud moments count for more, since that is when most paint is laid.
    """

    state_keys: ClassVar = {"offset": "offset", "seconds": "seconds"}

    def __init__(self, typical_mel: Floats) -> None:
        self._typical = typical_mel
        self.offset: Floats = np.zeros_like(typical_mel)
        self.seconds = MEMORY_SECONDS[0]

    def centred(self, music: AudioFeatures, seconds: float) -> Floats:
        if music.resting:
            return music.mel
        weight = seconds * (0.3 + min(music.loudness, 1))
        self.seconds = min(self.seconds + weight, MEMORY_SECONDS[1])
        self.offset += (music.mel - self._typical - self.offset) * weight / self.seconds
        return np.clip(music.mel - self.offset, 0, 1)
