"""A sound file, or a video's soundtrack, decoded as it is needed."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, groupby
from mmap import ACCESS_READ, mmap
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from ..arrays import Floats
from ..errors import LandscapeError
from ..files import check_readable
from .devices import check_channels
from .resample import Downmix, finite, to_stereo

DEMO_TRACK = Path(__file__).with_name("demo.ogg")
SURROUND_CHANNELS = 8
GAP_SECONDS = (0.1, 600)  # a shorter one is jitter, and a longer one a clock that was reset
OGG_LINK_START = b"OggS\x00\x02"  # a page with the flag for the beginning of a stream


class SoundFile:
    """Opening one checks it. Each of its readers then streams it, from about `start_seconds`."""

    def __init__(self, path: Path, channels: Sequence[int] = ()) -> None:
        """The painter listens to `channels`, counted from 1; none means all."""
        if path == Path("demo") and not path.is_file():
            path = DEMO_TRACK
        check_readable(path, "sound")
        self.path = path
        with self._blamed(), self._open() as container:
            first = next(container.decode(audio=0), None)
            if first is None:
                raise LandscapeError(f"{path} ends before any sound. Use a whole copy of it.")
            self.rate = first.sample_rate
            self._layout = first.layout
            # As the file states it, which is a guess in some formats: not for timing.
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
        with self._blamed(), closing(self._packets(start_seconds)) as packets:
            # Files that were joined end to end can change their rate or channels on the way.
            for _, frames in groupby(_frames(packets), _format_of):
                # More threads would linger until the garbage collector found them.
                resampler = av.AudioResampler("flt", layout, rate, threads=1)
                for frame in chain(frames, [None]):
                    for block in resampler.resample(frame):
                        samples = block.to_ndarray().astype(np.float32, copy=False)
                        yield finite(samples.reshape(-1, layout.nb_channels))

    def _packets(self, start_seconds: float) -> Generator["av.Packet[av.AudioStream]", None, None]:
        """FFmpeg stops where a chained Ogg changes its channels, so it is opened again there."""
        at_byte = 0
        while at_byte >= 0:
            with self._open(at_byte) as container:
                if start_seconds and not at_byte:
                    start = round(start_seconds * av.time_base) + (container.start_time or 0)
                    container.seek(start)
                try:
                    for packet in container.demux(container.streams.audio[0]):
                        at_byte = max(at_byte, packet.pos or 0)
                        yield packet
                    return
                except av.error.PatchWelcomeError:
                    if container.format.name != "ogg":
                        raise
            with self.path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
                at_byte = data.find(OGG_LINK_START, at_byte + 1)

    def _open(self, at_byte: int = 0) -> InputContainer:
        # An absolute path, or FFmpeg would take a name with a colon for a protocol.
        name, options = str(self.path.absolute()), {"skip_initial_bytes": str(at_byte)}
        container = av.open(name, container_options=options, metadata_errors="replace")
        if not container.streams.audio:
            container.close()
            raise LandscapeError(
                f"{self.path} has no sound in it. Name a song or a video with one."
            )
        return container

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise LandscapeError(
                f"{self.path} cannot be read as sound ({cause}). "
                "Use a whole WAV, FLAC, MP3, M4A or Ogg file."
            ) from None


def _format_of(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _frames(packets: Iterable["av.Packet[av.AudioStream]"]) -> Iterator[av.AudioFrame]:
    """Decoded frames, with silence where a video's soundtrack drops out."""
    due = None
    for packet in packets:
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
