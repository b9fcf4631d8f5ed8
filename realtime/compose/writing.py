"""A composition's sound as a WAV file, or under pictures."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.stream import VideoStream

from ..audio.resample import BlockReader
from ..output.video import SOUND_BIT_RATE, media_file, sound_frame, video_writer
from ..paint.finish import Finish, Finished, Light
from ..paint.run import FRAME_RATES, Run
from ..support import media
from ..support.arrays import Floats, Pixels
from ..support.logs import Progress
from .synth import RATE
from .video import Video, upright

FADE_SECONDS = 0.5
COPIED = ("h264", "hevc")  # which players take in an MP4; others are encoded again
WELL_TIMED = ("mov", "matroska")  # the others may lack times, or start them again


def write_sound(path: Path, blocks: Iterable[Floats], seconds: float) -> None:
    with media_file(path, rf64="auto") as file:
        _Soundtrack(file, "pcm_s16le", faded(blocks, seconds)).finish()


def write_video(path: Path, video: Video, blocks: Iterable[Floats]) -> None:
    with media.open_track(video.path, "video") as source:
        is_timed = source.container.format.name.split(",")[0] in WELL_TIMED
        copies = is_timed and source.codec_context.name in COPIED
        (_copy if copies else _encode)(source, faded(blocks, video.seconds), path)


def write_frames(
    path: Path,
    frames: Iterable[Pixels],
    run: Run,
    seconds: float,
    progress: Progress,
    blocks: Iterable[Floats],
) -> None:
    reader, finish = BlockReader(faded(blocks, seconds)), Finish()
    with video_writer(path, run, RATE, "good") as write:
        for done, pixels in enumerate(frames, 1):
            finished = finish(pixels, Light(), 1 / float(run.fps))
            write(finished, reader.read_to(run.samples_by(done, RATE)))
            progress(done, round(seconds * run.fps))


def faded(blocks: Iterable[Floats], seconds: float) -> Iterator[Floats]:
    left = round(seconds * RATE)
    for block in blocks:
        gains = np.minimum(np.arange(left, max(left - len(block), 0), -1) / FADE_SECONDS / RATE, 1)
        left -= len(gains)
        yield block[: len(gains)] * gains[:, None].astype(np.float32)
        if not left:
            return


class _Soundtrack:
    def __init__(self, file: OutputContainer, codec: str, blocks: Iterable[Floats]) -> None:
        self._file, self._reader = file, BlockReader(blocks)
        stream = file.add_stream(codec, RATE, layout="stereo", bit_rate=SOUND_BIT_RATE)
        self._stream = cast(AudioStream, stream)

    def write_to(self, seconds: float) -> None:
        reader = self._reader
        while (at := reader.position) < seconds * RATE and len(
            block := reader.read_to(at + RATE // 4)
        ):
            self._file.mux(self._stream.encode(sound_frame(block, RATE, at)))

    def finish(self) -> None:
        self.write_to(np.inf)
        self._file.mux(self._stream.encode(None))


def _copy(source: VideoStream, blocks: Iterable[Floats], path: Path) -> None:
    with media_file(path, movflags="faststart") as file:
        stream = file.add_stream_from_template(source)
        start = round(media.origin_of(source) / (source.time_base or 1))
        if source.codec_context.name == "hevc":
            stream.codec_context.codec_tag = "hvc1"  # Apple's players take no other
        soundtrack = _Soundtrack(file, "aac", blocks)
        for packet in media.packets_of(source):
            if packet.pts is not None:
                packet.stream, packet.pts = stream, packet.pts - start
                packet.dts = None if packet.dts is None else packet.dts - start
                soundtrack.write_to(float(packet.pts * (source.time_base or 0)))
                file.mux(packet)
        soundtrack.finish()


def _encode(source: VideoStream, blocks: Iterable[Floats], path: Path) -> None:
    """At a steady frame rate, upright, and with square pixels. Its light is its owner's."""
    coder = source.codec_context
    size = round(coder.width * (source.sample_aspect_ratio or 1)), coder.height
    timed = media.timed_frames(source, media.packets_of(source), media.origin_of(source))
    frames = ((end, upright(frame, size, "rgba")) for _, end, frame in timed)
    first, fps = next(frames), np.clip(float(source.guessed_rate or media.USUAL_FPS), *FRAME_RATES)
    run, reader, written = Run(first[1].shape[1::-1], Fraction(fps)), BlockReader(blocks), 0
    with video_writer(path, run, RATE, "good") as write:
        for end, pixels in chain([first], frames):
            while written < round(end * fps):
                written += 1
                write(Finished(pixels), reader.read_to(run.samples_by(written, RATE)))
