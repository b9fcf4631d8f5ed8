"""Any rate and channel count to what the analyser hears, and a stream cut into frames."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import ClassVar

import numpy as np
import soxr

from ..analysis.mel import RATE
from ..support.arrays import Floats
from ..support.state import Saved, Stateful

LARGEST_SAMPLE = np.float32(2**16)  # some programs write floats on the scale of 16-bit integers
QUALITY = "LQ"  # the lowest of soxr's that filters, and so the shortest
UNSETTLED = 20  # samples at the lower rate: the reach of that filter, to 100 dB down
JUDGEMENTS_PER_SECOND = 10
POWER_KEPT = 0.8  # from one judgement to the next, so that the noise between notes decides nothing
# The sum's power as a share of the channels', which is 1 if they are unrelated.
CANCELLING, RECOVERED = 0.03, 0.3


def finite(samples: Floats) -> Floats:
    """As float32, with silence for whatever is not a number or is too large to be sound."""
    return np.where(np.abs(samples) <= LARGEST_SAMPLE, samples, 0).astype(np.float32, copy=False)


def to_stereo(block: Floats, channels: Sequence[int]) -> Floats:
    """[samples, 2]: the `channels`, counted from 1, or all, go left and right in turn.

    An odd one at the end goes to both.
    """
    columns = [channel - 1 for channel in channels or range(1, block.shape[1] + 1)]
    sides = columns[::2], columns[1::2] + columns[-1:] * (len(columns) % 2)
    return np.stack([block[:, side].mean(axis=1) for side in sides], axis=1)


class Mixer(Stateful):
    """Channels to mono: their sum, or the loudest alone while they cancel each other.

    It judges fixed spans of the input, so the result does not depend on the size of the blocks.
    """

    state_keys: ClassVar = {"unjudged": "unjudged", "powers": "powers", "solo": "solo"}

    def __init__(self, rate: int) -> None:
        self._span = math.ceil(rate / JUDGEMENTS_PER_SECOND)
        self._start(0)

    def __call__(self, channels: Floats) -> Floats:
        """[channels, samples] -> [samples]"""
        if len(channels) != len(self.unjudged):
            self._start(len(channels))
        cuts = range(self._span - self.unjudged.shape[1], channels.shape[1], self._span)
        return np.concatenate([self._mix(part) for part in np.split(channels, cuts, axis=1)])

    def _start(self, count: int) -> None:
        self.unjudged: Floats = np.zeros((count, 0), np.float32)
        self.powers: Floats = np.zeros(count + 1)  # of each channel, then of their sum
        self.solo = -1  # the channel that is heard alone, if any

    def _mix(self, part: Floats) -> Floats:
        # Halved, not averaged, so that idle channels do not dilute the rest.
        mono: Floats = part[self.solo] if self.solo >= 0 else reduce(np.add, part) / 2
        self.unjudged = np.concatenate([self.unjudged, part], axis=1)
        if self.unjudged.shape[1] == self._span:
            self._judge(self.unjudged)
            self.unjudged = self.unjudged[:, :0]
        return mono

    def _judge(self, span: Floats) -> None:
        rows = np.vstack([span, span.sum(axis=0)], dtype=np.float64)
        self.powers = POWER_KEPT * self.powers + rows.var(axis=1)
        apart, summed = self.powers[:-1], self.powers[-1]
        if summed >= (CANCELLING if self.solo < 0 else RECOVERED) * apart.sum():
            self.solo = -1
        elif self.solo < 0 or apart[self.solo] < apart.max() / 2:  # each swap is heard as a click
            self.solo = int(apart.argmax())


class Downmix(Stateful):
    """Blocks [samples] or [samples, channels] at any rate in, mono at RATE out."""

    state_keys: ClassVar = {"mixer": "mixer", "tail": "tail", "taken": "taken", "given": "given"}
    mixer: Mixer
    tail: Floats  # the latest input, from a sample that lines up with an output sample
    taken: int
    given: int
    _owed: Floats  # output from running up over the tail
    _repeated: int  # how much of the coming output has been given already

    def __init__(self, rate: int, channels: Sequence[int] = ()) -> None:
        """`channels` count from 1; none means all."""
        self._rate = rate
        self._columns = [channel - 1 for channel in channels] or slice(None)
        self._period = rate // math.gcd(rate, RATE)  # input samples between those that line up
        self._restart()

    def __call__(self, block: Floats, *, last: bool = False) -> Floats:
        rows = block.T[self._columns] if block.ndim == 2 else block[None]
        chosen = finite(np.ascontiguousarray(rows))
        mono = chosen[0] if len(chosen) == 1 else self.mixer(chosen)
        fresh = mono if self._rate == RATE else self._resample(mono, last)
        if last:
            self._restart()
        return fresh

    def promptly(self, block: Floats) -> Floats:
        """As a call, and with all that the resampler holds back but for its last millisecond.

        It works in blocks, and a live picture should not wait 11 ms on average for one to fill.
        """
        fresh = self(block)
        resampled: Floats = soxr.resample(self.tail, self._rate, RATE, QUALITY)
        unsettled = UNSETTLED * math.ceil(RATE / self._rate)
        early = resampled[self._given_of_tail() : max(len(resampled) - unsettled, 0)]
        self.given += len(early)
        self._repeated += len(early)
        return np.concatenate([fresh, early])

    def whole(self, blocks: Iterable[Floats]) -> Iterator[Floats]:
        yield from map(self, blocks)
        yield self(np.zeros(0), last=True)

    def restore(self, state: Saved, prefix: str = "") -> None:
        """soxr's own state cannot be saved, so a new stream is run up over the tail."""
        self._restart()
        super().restore(state, prefix)
        self._owed = self._stream.resample_chunk(self.tail)
        self._repeated = self._given_of_tail()

    def _given_of_tail(self) -> int:
        return self.given - (self.taken - len(self.tail)) * RATE // self._rate

    def _resample(self, mono: Floats, last: bool) -> Floats:
        self.taken += len(mono)
        kept = self._rate // 4 + (self.taken - self._rate // 4) % self._period
        self.tail = np.concatenate([self.tail, mono[-kept:]])[-kept:]
        resampled: Floats = np.concatenate([self._owed, self._stream.resample_chunk(mono, last)])
        fresh, self._repeated = resampled[self._repeated :], max(self._repeated - len(resampled), 0)
        self._owed = self._owed[:0]
        self.given += len(fresh)
        return fresh

    def _restart(self) -> None:
        self.mixer = Mixer(self._rate)
        self._stream = soxr.ResampleStream(self._rate, RATE, 1, quality=QUALITY)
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


class BlockReader:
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
        held = self._held or [np.zeros(0, np.float32)]
        sound = held[0] if len(held) == 1 else np.concatenate(held)  # a block may last a minute
        self._held = [sound[count:]]
        self.position += min(count, len(sound))
        return sound[:count]
