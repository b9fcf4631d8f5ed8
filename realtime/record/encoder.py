"""A recording's video, encoded in a process of its own into an MP4 that plays at any moment."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np

from ..errors import LandscapeError
from ..output.video import Encoder
from ..paint.finish import Finish, Light
from ..paint.run import Run
from ..support.arrays import Floats, Pixels
from ..support.processes import PROCESSES
from .codecs import live_codec

RING_BYTES = 48_000_000
RING_FRAMES = (4, 30)
# Fragments while it is written, and an ordinary MP4 once it is closed.
MUXING = {
    "movflags": "hybrid_fragmented+frag_keyframe+delay_moov+default_base_moof",
    "flush_packets": "1",
}
OPENING_BYTES = 128  # all that closing the file writes over


@dataclass(frozen=True)
class VideoStep:
    """What one painted frame adds to the video."""

    slot: int  # the frame of the video that it belongs in
    has_picture: bool  # as the next in the ring
    light: Light
    stereo: Floats


class FrameRing:
    """Frames in memory that both processes share: one fills them and one empties them, in turn."""

    def __init__(self, size: tuple[int, int]) -> None:
        frame_bytes = 4 * size[0] * size[1]
        self._length = int(np.clip(RING_BYTES // frame_bytes, *RING_FRAMES))
        self._shape = self._length, size[1], size[0], 4
        self._memory: Any = PROCESSES.RawArray("B", self._length * frame_bytes)
        self._filled = 0
        self.emptied = PROCESSES.RawValue("q")
        self.encoded = PROCESSES.RawValue("q")  # frames of video, repeats included

    def vacancy(self) -> Pixels | None:
        """The next frame to fill, or None while the encoder is that far behind."""
        if self._filled - self.emptied.value >= self._length:
            return None
        self._filled += 1
        return self._frame(self._filled - 1)

    def oldest(self) -> Pixels:
        return self._frame(self.emptied.value)

    def _frame(self, number: int) -> Pixels:
        frames = np.frombuffer(self._memory, np.uint8).reshape(self._shape)
        frame: Pixels = frames[number % self._length]
        return frame


def encode_recording(pipe: Connection, run: Run, sound_rate: int, ring: FrameRing) -> None:
    """The child's job. It sends its Codec, is sent a path, takes steps up to a None or the
    parent's death, and then sends True or why it failed.
    """
    try:
        _tell(pipe, codec := live_codec(run))
        path: Path = pipe.recv()
        file = av.open(str(path.absolute()), "w", format=_format_of(path), options=MUXING)
        encoder = Encoder(file, run, sound_rate, codec)
        _encode(_steps(pipe), encoder, run, sound_rate, ring)
        if ring.encoded.value:
            encoder.flush()
            _close(file, path)
        _tell(pipe, True)
    except EOFError:  # it never began
        pass
    except (av.FFmpegError, OSError) as error:
        _tell(pipe, LandscapeError(error.strerror or str(error)))
    os._exit(0)  # or PyAV would try to close a file that has failed, and leave it unplayable


def cut_to_whole_fragments(file: BinaryIO) -> None:
    """Cut a video that was never closed back to its last whole fragment, if it has any."""
    length, at, whole = file.seek(0, os.SEEK_END), 0, 0
    while at + 8 <= length:
        file.seek(at)
        size, kind = int.from_bytes(file.read(4)), file.read(4)
        size = int.from_bytes(file.read(8)) if size == 1 else size
        if size < 8 or (at := at + size) > length:
            break
        if kind == b"mdat" or (kind == b"moov" and whole):  # the latter ends a closed file
            whole = at
    file.truncate(whole)


def _format_of(path: Path) -> str:
    return "mov" if path.suffix.lower() == ".mov" else "mp4"


def _steps(pipe: Connection) -> Iterator[VideoStep]:
    with suppress(EOFError, OSError):
        yield from iter(pipe.recv, None)


def _encode(
    steps: Iterator[VideoStep], encoder: Encoder, run: Run, rate: int, ring: FrameRing
) -> None:
    """Each slot gets the latest picture that is due, and its own share of the sound."""
    picture = None
    sound: Floats = np.zeros((0, 2), np.float32)
    written, finish, pictured = 0, Finish(), -1
    for step in steps:
        sound = np.concatenate([sound, step.stereo])
        newest = picture
        if step.has_picture:
            seconds, pictured = (step.slot - pictured) / float(run.fps), step.slot
            newest = encoder.convert(finish(ring.oldest(), step.light, seconds))
            ring.emptied.value += 1
        for slot in range(ring.encoded.value, step.slot + 1):
            picture = newest if slot == step.slot or picture is None else picture
            due, sound = np.split(sound, [run.samples_by(slot + 1, rate) - written])
            encoder.encode(picture, due)
            written += len(due)
            ring.encoded.value += 1
    if ring.encoded.value:
        encoder.encode(None, sound)


def _close(file: av.container.OutputContainer, path: Path) -> None:
    """Closing hides the fragments before it writes their index, which a full disk can refuse."""
    opening = b""
    if path.exists():
        with path.open("rb") as video:
            opening = video.read(OPENING_BYTES)
    try:
        file.close()
    except av.FFmpegError:
        with path.open("r+b") as video:
            video.write(opening)
        raise


def _tell(pipe: Connection, word: object) -> None:
    with suppress(OSError):  # the parent has died, and the file must still be finished
        pipe.send(word)
