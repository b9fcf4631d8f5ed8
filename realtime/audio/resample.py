"""Any rate and channel count to what the analyser hears, and a stream cut into frames."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import LandscapeError
from ..state import Stateful
from .mel import RATE


def check_channels(channels: Sequence[int], available: int, source: str) -> None:
    for channel in channels:
        if not 1 <= channel <= available:
            raise LandscapeError(
                f"{source} has no channel {channel}. Choose from 1 to {available}."
            )


def finite(samples: Floats) -> Floats:
    """As float32, with silence for whatever is not a number."""
    return np.nan_to_num(samples.astype(np.float32), nan=0, posinf=0, neginf=0)


def to_stereo(block: Floats, channels: Sequence[int]) -> Floats:
    """[samples, 2]: the `channels`, counted from 1, or all, go left and right in turn."""
    columns = [channel - 1 for channel in channels or range(1, block.shape[1] + 1)]
    sides = columns[::2], columns[1::2] or columns
    return np.stack([block[:, side].mean(axis=1) for side in sides], axis=1)


class Downmix(Stateful):
    """Blocks [samples] or [samples, channels] at any rate in, mono at RATE out."""

    remembers = ("tail", "taken", "given")
    tail: Floats  # the latest input, from a sample that lines up with an output sample
    taken: int
    given: int
    _owed: Floats  # output from running up over the tail
    _repeated: int  # how much of the coming output was given before the state was saved

    def __init__(self, rate: int, channels: Sequence[int] = ()) -> None:
        """`channels` count from 1; none means all."""
        self._rate = rate
        self._columns = [channel - 1 for channel in channels] or slice(None)
        self._period = rate // math.gcd(rate, RATE)  # input samples between those that line up
        self._restart()

    def __call__(self, block: Floats, *, last: bool = False) -> Floats:
        if block.ndim == 2:  # halved, not averaged, so that idle channels do not dilute the rest
            chosen = block[:, self._columns]
            block = chosen.sum(axis=1) / min(chosen.shape[1], 2)
        mono = finite(block)
        if self._rate == RATE:
            return mono
        self.taken += len(mono)
        kept = self._rate // 4 + (self.taken - self._rate // 4) % self._period
        self.tail = np.concatenate([self.tail, mono[-kept:]])[-kept:]
        resampled: Floats = np.concatenate([self._owed, self._stream.resample_chunk(mono, last)])
        fresh, self._repeated = resampled[self._repeated :], max(self._repeated - len(resampled), 0)
        self._owed = self._owed[:0]
        self.given += len(fresh)
        if last:
            self._restart()
        return fresh

    def flush(self) -> Floats:
        return self(np.zeros(0), last=True)

    def restore(self, state: Mapping[str, NDArray[Any]], prefix: str = "") -> None:
        """soxr's own state cannot be saved, so a new stream is run up over the tail."""
        self._restart()
        super().restore(state, prefix)
        self._owed = self._stream.resample_chunk(self.tail)
        self._repeated = self.given - (self.taken - len(self.tail)) * RATE // self._rate

    def _restart(self) -> None:
        # The lowest filtered quality holds back 11 ms on average, half of what the others do.
        self._stream = soxr.ResampleStream(self._rate, RATE, 1, quality="LQ")
        self.tail = self._owed = np.zeros(0, np.float32)
        self.taken = self.given = self._repeated = 0


class OneRate:
    """Stereo blocks whose rate may change, as one stream at `rate`."""

    def __init__(self, rate: int) -> None:
        self._rate = self._given_rate = rate
        self._stream: soxr.ResampleStream | None = None

    def __call__(self, block: Floats, rate: int) -> Floats:
        parts = []
        if rate != self._given_rate:
            if self._stream is not None:
                parts.append(self._stream.resample_chunk(finite(block[:0]), last=True))
            self._given_rate = rate
            self._stream = None if rate == self._rate else soxr.ResampleStream(rate, self._rate, 2)
        parts.append(self._stream.resample_chunk(finite(block)) if self._stream else block)
        return np.concatenate(parts)


class Tape:
    """Reads a stream of blocks up to any position."""

    def __init__(self, blocks: Iterable[Floats]) -> None:
        self._blocks: Iterator[Floats] = iter(blocks)
        self._held: list[Floats] = []
        self.position = 0

    def read_to(self, position: int) -> Floats:
        """The samples from the last position to this one; fewer, then none, at the stream's end."""
        count = position - self.position
        while sum(map(len, self._held)) < count and (block := next(self._blocks, None)) is not None:
            self._held.append(block)
        sound = np.concatenate(self._held) if self._held else np.zeros(0, np.float32)
        self._held = [sound[count:]]
        self.position += min(count, len(sound))
        return sound[:count]
