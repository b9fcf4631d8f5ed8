"""The driver that paints a file by the frame counter, as fast as it can, and drops nothing."""

import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import count
from os import PathLike
from pathlib import Path

from ..audio.file import DEMO_TRACK, SoundFile, is_audible, silence_warning, song_with_cover
from ..audio.resample import BlockReader
from ..audio.source import Song
from ..engine import Engine
from ..errors import LandscapeError
from ..output.export import Export, exporting
from ..output.video import Quality, sound_rate_for
from ..paint.context import HeadlessContext
from ..paint.finish import Light
from ..paint.run import Run, as_run
from ..pieces.loader import as_piece
from ..pieces.piece import Piece
from ..support.progress import Progress, unwatched


def render(
    piece: Piece | str | Path,
    video: str | Path | None = None,
    *,
    song: str | Path | Song | None = None,
    channels: Sequence[int] = (),
    run: Run | None = None,
    start: float = 0,
    end: float | None = None,
    painted: bool = False,
    frames: str | Path | None = None,
    quality: Quality = "good",
    force: bool = False,
    progress: Progress = unwatched,
    warn: Callable[[str], None] = warnings.warn,
) -> int:
    """Paint `song` from `start` to `end` seconds into a video, a folder of frames, or both.

    With `painted`, the first frame already shows the picture. Returns the number of frames.
    """
    run = as_run(run)
    song = song or (not isinstance(piece, Piece) and song_with_cover(str(piece))) or DEMO_TRACK
    sound = SoundFile(Path(song), channels) if isinstance(song, str | PathLike) else song
    with exporting(video, frames, quality, [sound.path], force=force) as export:
        return paint_song(
            as_piece(piece), sound, export, run, (start, end), painted, progress, warn
        )


def paint_song(
    piece: Piece,
    sound: Song,
    export: Export,
    run: Run,
    span: tuple[float, float | None],
    painted: bool,
    progress: Progress,
    warn: Callable[[str], None],
) -> int:
    export.outputs.protect(piece.files)
    first, last = run.frame_span(*span)
    stated = math.inf if sound.stated_seconds is None else sound.stated_seconds * run.fps
    expected = min(last, stated) - first
    rate = sound_rate_for(sound.rate)
    heard, soundtrack = (
        BlockReader(sound.mono()),
        BlockReader(sound.stereo(rate) if export.video else []),
    )

    with (
        closing(HeadlessContext()) as context,
        context.current() as gl,
        export.writing(run, rate) as write,
    ):
        engine = Engine(gl, piece.checkpoint, run)
        done, was_heard = 0, False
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
            write(engine.canvas.read(), Light.of(piece.settings), stereo)
            done, was_heard = done + 1, was_heard or is_audible(samples)
            progress(done, max(round(expected), done) if expected < math.inf else None)
        if not done:
            raise LandscapeError(
                f"{sound.path} ends at {frame / float(run.fps):.1f} s. Give an earlier --start."
            )
    if not was_heard:
        warn(silence_warning(sound.path))
    return done
