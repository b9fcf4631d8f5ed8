"""A video's pictures, as the detector takes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from ..arrays import Pixels
from ..errors import LandscapeError
from ..files import check_readable
from ..view import size_for

AREA = 800 * 450  # pixels; the detector's time grows with them
USUAL_FPS = 30
LONGEST_STILL_SECONDS = 600


def upright(
    frame: av.VideoFrame, size: tuple[int, int] | None = None, layout: str = "rgb24"
) -> Pixels:
    """Scaled to `size`, or else to about AREA, and then turned as a player would show it."""
    width, height = size or size_for(AREA, frame.width / frame.height)
    pixels = frame.reformat(width, height, layout, interpolation="AREA").to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)


def timed_frames(stream: VideoStream) -> Iterator[tuple[float, float, av.VideoFrame]]:
    """Each frame, with the seconds from the first at which it starts and ends."""
    assert isinstance(stream.container, InputContainer)
    period, last, start = 1 / float(stream.guessed_rate or USUAL_FPS), None, None
    for packet in stream.container.demux(stream):
        try:
            frames = packet.decode()
        except av.FFmpegError:  # players skip a bad packet, such as a cut-off file's last
            continue
        for frame in frames:
            step = period if frame.pts is None or last is None else frame.time - last
            # Files that were joined end to end start their clocks again.
            step = step if 0 < step < LONGEST_STILL_SECONDS else period
            last, start = frame.time, 0.0 if start is None else start + step
            yield start, start + period, frame


class Video:
    """Making one checks it."""

    def __init__(self, path: Path) -> None:
        check_readable(path, "video")
        self.path = path
        self.seconds = 0.0  # that have been read
        with self.stream() as stream:
            stated = (
                stream.container.duration if isinstance(stream.container, InputContainer) else 0
            )
            self.stated_seconds = stated / av.time_base if stated else None
            frames = timed_frames(stream)
            if not (next(frames, None) and next(frames, None)):
                raise self._no_video()

    def samples(self, every_seconds: float) -> Iterator[Pixels]:
        """The frame that shows at 0 s, and then at each of these intervals."""
        due = 0.0
        with self.stream() as stream:
            for _, end, frame in timed_frames(stream):
                self.seconds = max(self.seconds, end)
                while due < end - 1e-3:
                    due += every_seconds
                    yield upright(frame)

    @contextmanager
    def stream(self) -> Iterator[VideoStream]:
        try:
            # An absolute path, or FFmpeg would take a name with a colon for a protocol.
            container = av.open(str(self.path.absolute()), metadata_errors="replace")
        except av.FFmpegError as error:
            raise LandscapeError(
                f"{self.path} cannot be read as video ({error.strerror}). Use a whole MP4 or MOV."
            ) from None
        with container:
            streams = container.streams.video
            if not (moving := [s for s in streams if not s.disposition & Disposition.attached_pic]):
                raise self._no_video()
            if moving[0].codec_context is None:
                raise LandscapeError(f"{self.path} is in an unknown codec. Save it as H.264.")
            yield moving[0]

    def _no_video(self) -> LandscapeError:
        return LandscapeError(f"{self.path} has no video in it. Name a file of moving pictures.")
