"""A sound file, or a video's soundtrack, decoded as it is needed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ..arrays import Floats
from ..errors import LandscapeError
from ..files import check_readable
from .resample import Downmix, check_channels

DEMO_TRACK = Path(__file__).with_name("demo.ogg")


class SoundFile:
    """Opening one checks it. Each of its readers then streams it from the start."""

    def __init__(self, path: Path, channels: Sequence[int] = ()) -> None:
        """The painter listens to `channels`, counted from 1; none means all."""
        check_readable(path, "sound")
        self.path = path
        with self._open() as container:
            if not container.streams.audio:
                raise LandscapeError(f"{path} has no sound in it. Name a song or a video with one.")
            first = next(container.decode(audio=0), None)
            if first is None:
                raise LandscapeError(f"{path} ends before any sound. Use a whole copy of it.")
            self.rate = first.sample_rate
            self._layout = first.layout
            # As the file states it, which is a guess in some formats: for progress bars only.
            self.stated_seconds = container.duration / av.time_base if container.duration else None
        check_channels(channels, self._layout.nb_channels, str(path))
        self._channels = channels

    def mono(self) -> Iterator[Floats]:
        """Blocks as the analyser hears them."""
        downmix = Downmix(self.rate, self._channels)
        yield from map(downmix, self._blocks(self._layout, self.rate))
        yield downmix.flush()

    def stereo(self, rate: int) -> Iterator[Floats]:
        """Blocks [samples, 2] for speakers and videos."""
        if self._layout.nb_channels == 1:  # FFmpeg would take 3 dB off
            return (block.repeat(2, axis=1) for block in self._blocks(self._layout, rate))
        return self._blocks(av.AudioLayout("stereo"), rate)

    def _blocks(self, layout: av.AudioLayout, rate: int) -> Iterator[Floats]:
        resampler = av.AudioResampler("flt", layout, rate)
        with self._open() as container:
            for frame in _frames(container):
                for block in resampler.resample(frame):
                    samples = block.to_ndarray().reshape(-1, layout.nb_channels)
                    yield np.nan_to_num(samples.astype(np.float32), nan=0, posinf=0, neginf=0)

    @contextmanager
    def _open(self) -> Iterator[InputContainer]:
        try:
            # An absolute path, or FFmpeg would take a name with a colon for a protocol.
            with av.open(str(self.path.absolute()), metadata_errors="replace") as container:
                yield container
        except (av.FFmpegError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise LandscapeError(
                f"{self.path} cannot be read as sound ({cause}). "
                "Use a whole WAV, FLAC, MP3, M4A or Ogg file."
            ) from None


def _frames(container: InputContainer) -> Iterator[av.AudioFrame | None]:
    """Decoded frames, then the None that drains a resampler."""
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:  # players skip a bad packet, such as a cut-off file's last
            continue
    yield None
