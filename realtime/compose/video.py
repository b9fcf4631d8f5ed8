"""A video's pictures, as the detector takes them."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import av
import numpy as np

from ..picture.view import size_for
from ..support import media
from ..support.arrays import Pixels
from ..support.files import check_readable

AREA = 800 * 450  # pixels; the detector's time grows with them


def upright(
    frame: av.VideoFrame, size: tuple[int, int] | None = None, layout: str = "rgb24"
) -> Pixels:
    """Scaled to `size`, or else to about AREA, and then turned as a player would show it."""
    width, height = size or size_for(AREA, frame.width / frame.height)
    pixels = frame.reformat(width, height, layout, interpolation="AREA").to_ndarray()
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)


class Video:
    """Making one checks it."""

    def __init__(self, path: Path) -> None:
        check_readable(path, "video")
        self.path = path
        self.seconds = 0.0  # that have been read
        with media.open_track(path, "video") as track:
            self.stated_seconds = media.stated_seconds(track)
        with closing(media.read_frames(path, "video")) as frames:
            if len(list(islice(frames, 2))) < 2:
                raise media.has_none(path, "video")

    def samples(self, every_seconds: float) -> Iterator[Pixels]:
        """The frame that shows at 0 s, and then at each of these intervals."""
        due = 0.0
        for _, end, frame in media.read_frames(self.path, "video"):
            self.seconds = max(self.seconds, end)
            while due < end - 1e-3:
                due += every_seconds
                yield upright(frame)
