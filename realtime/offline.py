"""The driver that paints a file by the frame counter, as fast as it can, and drops nothing."""

import math
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

from .audio.file import DEMO_TRACK, SoundFile
from .audio.resample import Tape
from .engine import Engine
from .errors import LandscapeError, check_range
from .files import check_spares, check_writable
from .output.frames import check_frames_folder, frame_writer
from .output.video import SUFFIXES, X264_OPTIONS, Quality, sound_rate_for, video_writer
from .paint.context import HeadlessContext
from .piece import Piece, Run
from .progress import Progress, unwatched

LATEST_SECONDS = 1_000_000


def render(
    piece: Piece,
    video: str | Path | None = None,
    *,
    song: str | Path = DEMO_TRACK,
    channels: Sequence[int] = (),
    run: Run | None = None,
    start: float = 0,
    end: float | None = None,
    painted: bool = False,
    frames: str | Path | None = None,
    quality: Quality = "good",
    force: bool = False,
    progress: Progress = unwatched,
) -> int:
    """Paint `song` from `start` to `end` seconds into a video, a folder of frames, or both.

    With `painted`, the first frame already shows the picture. Returns the number of frames.
    """
    run = run or Run()
    sound = SoundFile(Path(song), channels)
    video, frames = (None if name is None else Path(name) for name in (video, frames))
    check_outputs(sound, video, frames, quality, force)
    first, last = _frame_span(start, end, run)
    stated = math.inf if sound.stated_seconds is None else sound.stated_seconds * run.fps
    expected = min(last, stated) - first
    rate = sound_rate_for(sound.rate)
    heard, soundtrack = Tape(sound.mono()), Tape(sound.stereo(rate) if video else [])

    with ExitStack() as stack:
        context = stack.enter_context(closing(HeadlessContext()))
        engine = Engine(stack.enter_context(context.current()), piece.checkpoint, run)
        # In this order the video, which can still fail as it closes, is finished first.
        to_frames = frames and stack.enter_context(frame_writer(frames))
        to_video = video and stack.enter_context(video_writer(video, run, rate, quality))
        done = 0
        for frame in count():
            samples = heard.read_to(run.samples_by(frame + 1))
            if frame >= last or not len(samples):
                break
            stereo = soundtrack.read_to(run.samples_by(frame + 1, rate))
            if frame < first:  # so that gain and zoom are where the whole song would have them
                engine.listen(samples, piece.settings)
                continue
            if painted and frame == first:
                engine.underpaint(piece.settings)
            engine.step(samples, piece.settings)
            pixels = engine.canvas.read()
            if to_video:
                to_video(pixels, stereo)
            if to_frames:
                to_frames(pixels)
            done += 1
            progress(done, max(round(expected), done) if expected < math.inf else None)
        if not done:
            raise LandscapeError(
                f"{sound.path} ends at {frame / float(run.fps):.1f} s. Give an earlier --start."
            )
        check_outputs(sound, video, frames, quality, force)  # again: a render can take hours
    return done


def check_outputs(
    sound: SoundFile, video: Path | None, frames: Path | None, quality: Quality, force: bool
) -> None:
    if video is None and frames is None:
        raise LandscapeError("There is nothing to write. Add -o OUT.mp4 or --frames DIR.")
    if quality not in X264_OPTIONS:
        raise LandscapeError(f"There is no quality '{quality}'. Use {' or '.join(X264_OPTIONS)}.")
    if video is not None:
        check_spares(video, sound.path)
        check_writable(video, force=force)
        if video.suffix.lower() not in SUFFIXES:
            raise LandscapeError(f"{video} is not a video's name. End it in .mp4.")
    if frames is not None:
        check_frames_folder(frames, force=force)


def _frame_span(start: float, end: float | None, run: Run) -> tuple[int, float]:
    check_range("--start", start, (0, LATEST_SECONDS))
    first = round(start * run.fps)
    if end is None or end > LATEST_SECONDS:
        return first, math.inf
    if not end > start:
        raise LandscapeError(f"--end cannot be {end:g}. Make it later than --start, {start:g}.")
    return first, max(round(end * run.fps), first + 1)
