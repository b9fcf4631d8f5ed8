"""Where each band of the sound sits between the speakers."""

from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ..support.arrays import Floats
from ..support.state import Stateful

EDGES_HZ = np.geomspace(60, 11_000, 17)
BANDS = len(EDGES_HZ) - 1
FULL = 20  # a whole side. Takes store these numbers, so they are coarse
LONGEST_SECONDS = 0.05  # of a long frame, only the newest sound counts
ONE_SIDED = 0.9  # the mean pan of one microphone in a stereo input
ONE_SIDED_TICKS = 45

Balance = tuple[int, ...]  # for each band, from -FULL at the left. It is empty if all are central


def balance_of(stereo: Floats, rate: int) -> Balance:
    """Of one frame's samples [n, 2]."""
    stereo = stereo[-round(LONGEST_SECONDS * rate) :]
    if len(stereo) < BANDS or np.array_equal(*stereo.T):
        return ()
    window, edges = _plan(len(stereo), rate)
    powers = np.abs(np.fft.rfft(stereo.T * window, 2 * len(stereo))) ** 2
    floor = 1e-9 * powers.sum() + 1e-20
    left, right = np.sqrt(np.add.reduceat(powers, edges, axis=1)[:, :-1] + floor)
    return tuple(np.round((np.arctan2(right, left) * 4 / np.pi - 1) * FULL).astype(int).tolist())


def pan_of(balance: Balance, hertz: Floats, weights: Floats) -> float:
    """From -1 to 1, of a sound that has these `weights` at these frequencies."""
    if not balance:
        return 0.0
    bands = np.searchsorted(EDGES_HZ[1:-1], hertz)
    return float(np.array(balance)[bands] @ weights / (weights.sum() + 1e-12) / FULL)


class SideCheck(Stateful):
    """Sound that stays all on one side is taken as central, or it would paint only that side."""

    state_keys: ClassVar = {"mean": "mean"}

    def __init__(self) -> None:
        self.mean = 0.0

    def is_one_sided(self, pan: float) -> bool:
        self.mean += (pan - self.mean) / ONE_SIDED_TICKS
        return abs(self.mean) > ONE_SIDED


@lru_cache(maxsize=8)
def _plan(samples: int, rate: int) -> tuple[Floats, NDArray[np.int64]]:
    edges = np.minimum(np.round(EDGES_HZ * 2 * samples / rate).astype(int), samples)
    return np.hanning(samples).astype(np.float32), edges
