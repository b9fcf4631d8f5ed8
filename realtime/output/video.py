"""An H.264 and AAC file in BT.709."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal, cast

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from av.video.stream import VideoStream

from ..errors import LandscapeError
from ..paint.finish import Finished
from ..paint.run import Run
from ..support.arrays import Floats
from .h264_level import raise_level
from .worker import worker

Quality = Literal["draft", "good", "master"]

SUFFIXES = (".mp4", ".m4v", ".mov")
# A fixed quantiser, because a rate factor saves its bits on fast texture: just the brushwork.
X264_OPTIONS = {
    "draft": {"preset": "ultrafast", "crf": "25"},
    "good": {"preset": "superfast", "qp": "20", "bf": "0"},
    "master": {"preset": "medium", "qp": "12"},
}
SOUND_BIT_RATE = 256_000
BT709_MATRIX = 1  # FFmpeg's AVCOL_SPC_BT709


@dataclass(frozen=True)
class Codec:
    name: str
    options: dict[str, str]
    pixel_format: str = "yuv420p"


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise LandscapeError(f"{path} is not a video's name. End it in .mp4.")


def sound_rate_for(rate: int) -> int:
    """The source's own rate where every player takes it."""
    return rate if rate in (44_100, 48_000) else 48_000


@contextmanager
def video_writer(
    path: Path, run: Run, sound_rate: int, quality: Quality
) -> Iterator[Callable[[Finished, Floats], None]]:
    """Yield a function that takes an RGBA frame and its stereo sound [samples, 2]."""
    with media_file(path, movflags="faststart") as file, worker() as submit:
        encoder = Encoder(file, run, sound_rate, Codec("libx264", X264_OPTIONS[quality]))
        yield lambda pixels, sound: submit(lambda: encoder.encode(encoder.convert(pixels), sound))
        submit(encoder.flush)
    raise_level(path, encoder.frame_bytes, float(run.fps))


@contextmanager
def media_file(path: Path, **options: str) -> Iterator[OutputContainer]:
    """`path` is a draft, from `Outputs`."""
    try:
        with av.open(str(path.absolute()), "w", options=options) as file:
            yield file
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from None


class Encoder:
    def __init__(self, file: OutputContainer, run: Run, sound_rate: int, codec: Codec) -> None:
        self._file = file
        self._sound_rate = sound_rate
        self._frames = self._samples = 0
        self.frame_bytes = array("I")
        self._video = cast(VideoStream, file.add_stream(codec.name, run.frame_rate, codec.options))
        # H.264 refuses odd sides, so an odd one gains a copy of its last pixels.
        self._padding = ((0, run.size[1] % 2), (0, run.size[0] % 2), (0, 0))
        coder = self._video.codec_context
        coder.width, coder.height = (side + side % 2 for side in run.size)
        coder.pix_fmt, coder.thread_type = codec.pixel_format, "FRAME"
        coder.colorspace, coder.color_range = BT709_MATRIX, ColorRange.MPEG
        coder.color_primaries, coder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self._audio = file.add_stream(
            "aac", sound_rate_for(sound_rate), layout="stereo", bit_rate=SOUND_BIT_RATE
        )

    def convert(self, finished: Finished) -> av.VideoFrame:
        """A copy of an RGBA frame, as the encoder takes it."""
        pixels, coder = np.asarray(finished), self._video.codec_context
        if pixels.shape[:2] != (coder.height, coder.width):
            pixels = np.pad(pixels, self._padding, mode="edge")
        return av.VideoFrame.from_numpy_buffer(pixels, "rgba").reformat(
            format=coder.pix_fmt, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )

    def encode(self, frame: av.VideoFrame | None, sound: Floats) -> None:
        if frame is not None:
            frame.pts = self._frames
            self._frames += 1
            self._encode_video(frame)
        if len(sound):
            self._file.mux(self._audio.encode(sound_frame(sound, self._sound_rate, self._samples)))
            self._samples += len(sound)

    def flush(self) -> None:
        self._encode_video(None)
        self._file.mux(self._audio.encode(None))

    def _encode_video(self, frame: av.VideoFrame | None) -> None:
        for packet in self._video.encode(frame):
            self.frame_bytes.append(packet.size)
            self._file.mux(packet)


def sound_frame(stereo: Floats, rate: int, position: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(stereo.astype(np.float32).reshape(1, -1), "flt", "stereo")
    frame.sample_rate = rate
    frame.pts, frame.time_base = position, Fraction(1, rate)
    return frame
