"""What the analysis gives the painting for one frame."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..support.arrays import Floats
from .mel import Tick


@dataclass(frozen=True)
class AudioFeatures:
    """One frame's worth of listening. Levels run from 0 to a little over 1."""

    mel: Floats  # [MEL_BINS] normalised, for the network
    intensity: float = 0.0  # the classic method's max(mel)
    loudness: float = 0.0
    bass: float = 0.0
    middle: float = 0.0
    treble: float = 0.0
    onset: float = 0.0
    zoom_level: int = 0
    resting: bool = True  # the gate is shut
    ticks: Sequence[Tick] = ()  # that the frame completed
