"""A sound file, or a video's soundtrack, decoded as it is needed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ..arrays import Floats
from ..errors import LandscapeError
from ..files import check_readable
from .resample import Downmix, check_channels, finite, to_stereo

DEMO_TRACK = Path(__file__).with_name("demo.ogg")
SURROUND_CHANNELS = 8
GAP_SECONDS = (0.1, 600)  # a shorter one is jitter, and a longer one a clock that was reset


class SoundFile:
    """Opening one checks it. Each of its readers then streams it, from about `start_seconds`."""

    def __init__(self, path: Path, channels: Sequence[int] = ()) -> None:
        """The painter listens to `channels`, counted from 1; none means all."""
        if path == Path("demo") and not path.is_file():
            path = DEMO_TRACK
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

    def mono(self, start_seconds: float = 0) -> Iterator[Floats]:
        """Blocks as the analyser hears them."""
        downmix = Downmix(self.rate, self._channels)
        yield from map(downmix, self._blocks(self._layout, self.rate, start_seconds))
        yield downmix.flush()

    def stereo(self, rate: int, start_seconds: float = 0) -> Iterator[Floats]:
        """Blocks [samples, 2] for speakers and videos."""
        count = self._layout.nb_channels
        if count == 2 or (2 < count <= SURROUND_CHANNELS and not self._channels):
            return self._blocks(av.AudioLayout("stereo"), rate, start_seconds)
        # FFmpeg would take 3 dB off one channel, and knows no places for a multitrack's.
        blocks = self._blocks(self._layout, rate, start_seconds)
        return (to_stereo(block, self._channels) for block in blocks)

    def _blocks(self, layout: av.AudioLayout, rate: int, start_seconds: float) -> Iterator[Floats]:
        with self._open() as container:
            if start_seconds:
                container.seek(round(start_seconds * av.time_base) + (container.start_time or 0))
            # Files that were joined end to end can change their rate or channels on the way.
            for _, frames in groupby(_frames(container), _format_of):
                resampler = av.AudioResampler("flt", layout, rate)
                for frame in chain(frames, [None]):
                    for block in resampler.resample(frame):
                        samples = block.to_ndarray().astype(np.float32, copy=False)
                        yield finite(samples.reshape(-1, layout.nb_channels))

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


def _format_of(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """Decoded frames, with silence where a video's soundtrack drops out."""
    due = None
    for packet in container.demux(container.streams.audio[0]):
        try:
            frames = packet.decode()
        except av.InvalidDataError:  # players skip a bad packet, such as a cut-off file's last
            continue
        for frame in frames:
            if frame.time is not None:
                if due is not None and GAP_SECONDS[0] < frame.time - due < GAP_SECONDS[1]:
                    yield from _silence(frame.time - due, frame)
                due = frame.time + frame.samples / frame.sample_rate
            yield frame


def _silence(seconds: float, like: av.AudioFrame) -> Iterator[av.AudioFrame]:
    rate = like.sample_rate
    for left in range(round(seconds * rate), 0, -rate):
        zeros = np.zeros((1, min(left, rate) * like.layout.nb_channels), np.float32)
        frame = av.AudioFrame.from_ndarray(zeros, "flt", like.layout)
        frame.sample_rate = rate
        yield frame
