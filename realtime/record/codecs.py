"""The H.264 encoder for a live recording: the first of the hardware ones that works, or x264."""

from collections.abc import Sequence
from io import BytesIO

import av
import numpy as np

from ..output.video import Codec, Encoder
from ..paint.finish import Finished
from ..paint.run import Run

HARDWARE = ("h264_videotoolbox", "h264_nvenc", "h264_qsv", "h264_amf")
BITS_A_PIXEL, BIT_RATES = 0.8, (20_000_000, 200_000_000)
# Each thread holds a frame back, which a crash would lose.
X264 = {"preset": "ultrafast", "crf": "21", "threads": "3"}


def live_codec(run: Run, hardware: Sequence[str] = HARDWARE) -> Codec:
    # A keyframe a second ends a fragment, and a crash loses only the fragment being made.
    common = {"g": str(max(round(run.fps), 1)), "bf": "0"}
    bit_rate = round(BITS_A_PIXEL * run.size[0] * run.size[1] * run.fps)
    for name in hardware:
        codec = Codec(name, common | {"b": str(min(bit_rate, BIT_RATES[1]))}, "nv12")
        if works(codec, run):
            return codec
    # Given a ceiling, x264 states a level that allows it, before the first frame is written.
    ceiling = str(np.clip(bit_rate, *BIT_RATES))
    return Codec("libx264", common | X264 | {"maxrate": ceiling, "bufsize": ceiling})


def works(codec: Codec, run: Run) -> bool:
    """FFmpeg lists every encoder that it was built with, whatever the computer has."""
    try:
        with av.open(BytesIO(), "w", format="mp4") as file:
            encoder = Encoder(file, run, 48_000, codec)
            black = np.zeros((run.size[1], run.size[0], 4), np.uint8)
            encoder.encode(encoder.convert(Finished(black)), np.zeros((0, 2)))
            encoder.flush()
    except (av.FFmpegError, ValueError):
        return False
    return True
