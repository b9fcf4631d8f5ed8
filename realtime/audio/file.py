"""A sound file, or a video's soundtrack, decoded as it is needed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np

from ..analysis.profile import AUDIBLE_DB
from ..errors import LandscapeError
from ..support import media
from ..support.arrays import Floats
from ..support.files import check_readable
from .devices import check_channels
from .resample import Downmix, finite, to_stereo

DEMO_TRACK = Path(__file__).with_name("demo.ogg")
SURROUND_CHANNELS = 8
JITTER_SECONDS = 0.1  # a longer gap between frames is silence
AUDIBLE = 10 ** (AUDIBLE_DB / 20)


def is_audible(samples: Floats) -> bool:
    return bool(np.abs(samples).max(initial=0) > AUDIBLE)


def silence_warning(path: Path) -> str:
    return f"All that was heard of {path} is silence. Check its track, and any --channels."


def song_with_cover(piece: str | Path) -> Path | None:
    """A song that is given as the piece is also its music, unless another is named."""
    path = Path(piece)
    return path if path.is_file() and media.cover_of(path) else None


class SoundFile:
    """Opening one checks it. Each of its readers then streams it, from about `start_seconds`."""

    def __init__(self, path: Path, channels: Sequence[int] = ()) -> None:
        """The painter listens to `channels`, counted from 1; none means all."""
        if path == Path("demo") and not path.is_file():
            path = DEMO_TRACK
        check_readable(path, "sound")
        self.path = path
        with media.open_track(path, "audio") as track:
            self.stated_seconds = media.stated_seconds(track)
        with closing(media.read_frames(path, "audio")) as frames:
            _, _, first = next(frames, (0, 0, None))
        if first is None:
            raise LandscapeError(f"{path} ends before any sound. Use a whole copy of it.")
        self.rate: int = first.sample_rate
        self._layout: av.AudioLayout = first.layout
        check_channels(channels, self._layout.nb_channels, str(path))
        self._channels = channels

    def mono(self, start_seconds: float = 0) -> Iterator[Floats]:
        """Blocks as the analyser hears them."""
        downmix = Downmix(self.rate, self._channels)
        return downmix.whole(self._blocks(self._layout, self.rate, start_seconds))

    def stereo(self, rate: int, start_seconds: float = 0) -> Iterator[Floats]:
        """Blocks [samples, 2] for speakers and videos."""
        count = self._layout.nb_channels
        has_places = all(channel.name != "NONE" for channel in self._layout.channels)
        if count == 2 or (2 < count <= SURROUND_CHANNELS and has_places and not self._channels):
            return self._blocks(av.AudioLayout("stereo"), rate, start_seconds)
        # FFmpeg would take 3 dB off one channel, and take a recorder's third track for the LFE.
        blocks = self._blocks(self._layout, rate, start_seconds)
        return (to_stereo(block, self._channels) for block in blocks)

    def _blocks(self, layout: av.AudioLayout, rate: int, start_seconds: float) -> Iterator[Floats]:
        timed = media.read_frames(self.path, "audio", start_seconds)
        with media.blamed(self.path, "audio"), closing(timed):
            # Files that were joined end to end can change their rate or channels on the way.
            for _, frames in groupby(_without_gaps(timed), _format_of):
                # More threads would linger until the garbage collector found them.
                resampler = av.AudioResampler("flt", layout, rate, threads=1)
                for frame in chain(frames, [None]):
                    for block in resampler.resample(frame):
                        samples = block.to_ndarray().astype(np.float32, copy=False)
                        yield finite(samples.reshape(-1, layout.nb_channels))


def _format_of(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _without_gaps(timed: Iterable[media.Timed]) -> Iterator[av.AudioFrame]:
    """With silence where a video's soundtrack starts late or drops out."""
    due = 0.0
    for start, end, frame in timed:
        if start - due > JITTER_SECONDS:
            yield from _silence(start - due, frame)
        due = end
        yield frame


def _silence(seconds: float, like: av.AudioFrame) -> Iterator[av.AudioFrame]:
    rate = like.sample_rate
    for left in range(round(seconds * rate), 0, -rate):
        zeros = np.zeros((1, min(left, rate) * like.layout.nb_channels), np.float32)
        frame = av.AudioFrame.from_ndarray(zeros, "flt", like.layout)
        frame.sample_rate = rate
        yield frame
