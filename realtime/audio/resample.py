"""Any rate and channel count to what the analyser hears, and a stream cut into frames."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import soxr

from ..arrays import Floats
from ..errors import LandscapeError
from .mel import RATE


def check_channels(channels: Sequence[int], available: int, source: str) -> None:
    for channel in channels:
        if not 1 <= channel <= available:
            raise LandscapeError(
                f"{source} has no channel {channel}. Choose from 1 to {available}."
            )


class Downmix:
    """Blocks [samples] or [samples, channels] at any rate in, mono at RATE out."""

    def __init__(self, rate: float, channels: Sequence[int] = ()) -> None:
        """`channels` count from 1; none means all."""
        self._columns = [channel - 1 for channel in channels] or slice(None)
        # The lowest filtered quality holds back 11 ms on average, half of what the others do.
        self._stream = soxr.ResampleStream(rate, RATE, 1, quality="LQ") if rate != RATE else None

    def __call__(self, block: Floats, *, last: bool = False) -> Floats:
        mono = block if block.ndim == 1 else block[:, self._columns].mean(axis=1)
        finite = np.nan_to_num(mono.astype(np.float32), nan=0, posinf=0, neginf=0)
        return self._stream.resample_chunk(finite, last=last) if self._stream else finite

    def flush(self) -> Floats:
        return self(np.zeros(0), last=True)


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
