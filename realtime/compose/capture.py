"""A camera, read in a child process, since a frozen one hangs every call."""

import sys
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import av

from ..errors import LandscapeError
from ..support import media
from .video import Video, upright

# FFmpeg's name for the system's cameras, what it wants before one's name, and its options.
FORMAT, PREFIX, OPTIONS = {
    "darwin": ("avfoundation", "", {"framerate": "30"}),
    "win32": ("dshow", "video=", {}),
}.get(sys.platform, ("video4linux2", "", {}))
FIRST = {"darwin": "default", "linux": "/dev/video0"}.get(sys.platform)


def capture(pipe: Connection, name: str | None) -> None:
    """Answers each word with the newest frame."""
    is_file = name is not None and Path(name).is_file()
    try:
        for frame in _played(Path(name or "")) if is_file else _seen(name):
            if pipe.poll():
                pipe.recv()
                pipe.send(upright(frame))
    except av.FFmpegError as error:
        raise LandscapeError(error.strerror or str(error)) from None
    raise LandscapeError("it has ended")


def _played(path: Path) -> Iterator[av.VideoFrame]:
    """A file, at its own pace, round and round."""
    while True:
        began = time.perf_counter()
        for start, _, frame in media.read_frames(Video(path).path, "video"):
            time.sleep(max(began + start - time.perf_counter(), 0))
            yield frame


def _seen(name: str | None) -> Iterator[av.VideoFrame]:
    if not (name := name or FIRST):
        found = [d for d in av.enumerate_input_devices(FORMAT) if "video" in d.media_types]
        if not found:
            raise LandscapeError("there is none")
        name = found[0].name
    with av.open(PREFIX + name, format=FORMAT, options=OPTIONS, **media.ANY_TAGS) as container:
        track = container.streams.video[0]
        for _, _, frame in media.timed_frames(track, media.packets_of(track), 0):
            yield frame
