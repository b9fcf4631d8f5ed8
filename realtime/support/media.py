"""The one way to read sound and video: opening a file, its track, its packets and its timeline."""

import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any, Literal, cast

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from ..errors import LandscapeError

Kind = Literal["audio", "video"]
Timed = tuple[float, float, Any]  # a frame, after the seconds at which it starts and ends

# By kind: the word for it, what to say of a file that has none, and formats that will do.
WORDS = {
    "audio": ("sound", "Name a song or a video with one", "WAV, FLAC, MP3, M4A or Ogg file"),
    "video": ("video", "Name a file of moving pictures", "MP4 or MOV"),
}
# PyAV 18, the last for Python 3.11, refuses a file whose tags are not UTF-8 unless it is told this.
ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
)
USUAL_FPS = 30
LONGEST_GAP_SECONDS = 600  # a longer one is a clock that was reset
MOST_BAD_READS = 1000  # in a row
DEVICE_WAIT_SECONDS = 0.005
OGG_LINK_START = b"OggS\x00\x02"  # a page with the flag for the beginning of a stream


def open_file(path: Path, at_byte: int = 0) -> InputContainer:
    # An absolute path, or FFmpeg would take a name with a colon for a protocol.
    options = {"skip_initial_bytes": str(at_byte)}
    file: InputContainer = av.open(str(path.absolute()), container_options=options, **ANY_TAGS)
    return file


@contextmanager
def open_track(path: Path, kind: Kind, at_byte: int = 0) -> Iterator[Any]:
    """The track that a player would choose. Cover art is no video."""
    with blamed(path, kind):
        container = open_file(path, at_byte)
    with container:
        tracks = [t for t in container.streams if t.type == kind and not _is_cover(t)]
        if not tracks:
            raise has_none(path, kind)
        if not (known := [track for track in tracks if track.codec_context is not None]):
            raise LandscapeError(f"{path} is in an unknown codec. Save it as H.264 and AAC.")
        # Not FFmpeg's best, which among equals is the one with most bits, perhaps a commentary.
        yield next((track for track in known if track.disposition & Disposition.default), known[0])


def has_none(path: Path, kind: Kind) -> LandscapeError:
    word, remedy, _ = WORDS[kind]
    return LandscapeError(f"{path} has no {word} in it. {remedy}.")


@contextmanager
def blamed(path: Path, kind: Kind) -> Iterator[None]:
    try:
        yield
    except (av.FFmpegError, ValueError) as error:
        word, _, formats = WORDS[kind]
        cause = getattr(error, "strerror", error)
        raise LandscapeError(
            f"{path} cannot be read as {word} ({cause}). Use a whole {formats}."
        ) from None


def stated_seconds(track: Stream) -> float | None:
    """The file's length as it states it, which is a guess in some formats: not for timing."""
    duration = cast(InputContainer, track.container).duration
    return duration / av.time_base if duration else None


def origin_of(track: Stream) -> float:
    """When, by the file's own clock, the earliest of its tracks starts."""
    return (cast(InputContainer, track.container).start_time or 0) / av.time_base


def cover_of(path: Path) -> bytes | None:
    """A song's cover art, as the picture file that it was. Its front, if it has several."""
    try:
        with open_file(path) as container:
            covers = [track for track in container.streams.video if _is_cover(track)]
            fronts = [track for track in covers if "front" in track.metadata.get("comment", "")]
            if not (covers and container.streams.audio):
                return None
            return bytes(next(packets_of((fronts or covers)[0])))
    except av.FFmpegError:
        return None


def packets_of(track: Stream) -> Iterator["av.Packet[Any]"]:
    """Past damage, and past a device that has no frame yet, as avfoundation often has not."""
    bad_reads = 0
    while bad_reads < MOST_BAD_READS:
        try:
            for packet in cast(InputContainer, track.container).demux(track):
                bad_reads = 0
                yield packet
            return
        except BlockingIOError:
            time.sleep(DEVICE_WAIT_SECONDS)
        except av.InvalidDataError:
            bad_reads += 1


def read_frames(path: Path, kind: Kind, start_seconds: float = 0) -> Generator[Timed, None, None]:
    """A file's frames from about `start_seconds`, timed from there."""
    with blamed(path, kind), open_track(path, kind) as track:
        origin = origin_of(track) + start_seconds
        if start_seconds:
            track.container.seek(round(origin * av.time_base))
        with closing(_through_links(path, track)) as packets:
            yield from timed_frames(track, packets, origin)


def timed_frames(track: Any, packets: Iterable["av.Packet[Any]"], origin: float) -> Iterator[Timed]:
    """On a clock that only goes forwards, though the track's starts again where files were joined.

    A track that starts late, or drops out, leaves a gap.
    """
    is_video = track.type == "video"
    period = 1 / float(track.guessed_rate or USUAL_FPS) if is_video else 0.0
    last_start, end = -1e-6, 0.0
    for packet in packets:
        try:
            frames = packet.decode()
        except av.FFmpegError:  # decoders refuse a damaged packet with errors of every kind
            continue
        for frame in frames:
            start = end if frame.time is None else frame.time - origin
            if not 0 < start - last_start < LONGEST_GAP_SECONDS:
                origin, start = origin + start - end, end
            last_start, end = start, start + (period or frame.samples / frame.sample_rate)
            yield start, end, frame


def _through_links(path: Path, track: Any) -> Generator["av.Packet[Any]", None, None]:
    """FFmpeg stops where a chained Ogg changes its channels, so it is opened again there."""
    at_byte = yield from _to_end_of_link(path, track, 0)
    while at_byte >= 0:
        with open_track(path, track.type, at_byte) as link:
            at_byte = yield from _to_end_of_link(path, link, at_byte)


def _to_end_of_link(path: Path, track: Any, at_byte: int) -> Generator["av.Packet[Any]", None, int]:
    """Returns where the next link starts, or -1."""
    try:
        for packet in packets_of(track):
            at_byte = max(at_byte, packet.pos or 0)
            yield packet
        return -1
    except av.error.PatchWelcomeError:
        if track.container.format.name != "ogg":
            raise
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        return data.find(OGG_LINK_START, at_byte + 1)


def _is_cover(track: Stream) -> bool:
    return bool(track.disposition & Disposition.attached_pic)
