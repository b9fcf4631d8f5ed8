"""The driver that paints a file by the frame counter, as fast as it can, and drops nothing."""

import math
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from os import PathLike
from pathlib import Path

from .audio.file import DEMO_TRACK, SoundFile
from .audio.resample import Tape
from .audio.source import Song
from .engine import Engine
from .errors import LandscapeError
from .output.light import dimmed
from .output.outputs import Outputs, optional_path
from .output.video import Quality, sound_rate_for
from .paint.context import HeadlessContext
from .piece import Piece, Run
from .progress import Progress, unwatched


def render(
    piece: Piece,
    video: str | Path | None = None,
    *,
    song: str | Path | Song = DEMO_TRACK,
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
    sound = SoundFile(Path(song), channels) if isinstance(song, str | PathLike) else song
    outputs = Outputs(optional_path(video), optional_path(frames), quality, force, (sound.path,))
    first, last = run.frame_span(start, end)
    stated = math.inf if sound.stated_seconds is None else sound.stated_seconds * run.fps
    expected = min(last, stated) - first
    rate = sound_rate_for(sound.rate)
    heard, soundtrack = Tape(sound.mono()), Tape(sound.stereo(rate) if video else [])

    with (
        closing(HeadlessContext()) as context,
        context.current() as gl,
        outputs.writing(run, rate) as write,
    ):
        engine = Engine(gl, piece.checkpoint, run)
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
            write(dimmed(engine.canvas.read(), piece.settings.dimmer), stereo)
            done += 1
            progress(done, max(round(expected), done) if expected < math.inf else None)
        if not done:
            raise LandscapeError(
                f"{sound.path} ends at {frame / float(run.fps):.1f} s. Give an earlier --start."
            )
    return done
