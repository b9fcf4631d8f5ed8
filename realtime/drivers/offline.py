"""The driver that paints a file by the frame counter, as fast as it can, and drops nothing."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..audio.file import DEMO_TRACK, is_audible, silence_warning, song_with_cover
from ..audio.inputs import InputOptions, open_song
from ..audio.resample import BlockReader
from ..audio.source import Song, Sound
from ..control.controller import Controller
from ..control.timeline import Event, Timeline
from ..engine import Engine
from ..errors import LandscapeError
from ..output.export import exporting
from ..output.video import Quality, sound_rate_for
from ..paint.context import headless
from ..paint.run import Run, as_run
from ..picture.background import colour_of
from ..pieces.loader import as_piece, find_piece
from ..pieces.looks import Looks
from ..pieces.piece import Piece
from ..pieces.presets import is_preset
from ..pieces.selector import OfflineSetlist
from ..settings import Settings
from ..support.logs import Progress, unwatched
from .pipeline import Pipeline


def render(
    piece: Piece | str | Path,
    video: str | Path | None = None,
    *,
    song: str | Path | None = None,
    channels: Sequence[int] = (),
    run: Run | None = None,
    start: float = 0,
    end: float | None = None,
    painted: bool = False,
    changes: Mapping[str, object] | None = None,
    look: str | Path | None = None,
    events: Iterable[Event] = (),
    background: str | None = None,
    soundfont: str | Path | None = None,
    frames: str | Path | None = None,
    quality: Quality = "good",
    force: bool = False,
    progress: Progress = unwatched,
    learning: Progress = unwatched,
    warn: Callable[[str], None] = warnings.warn,
) -> int:
    """Paint `song` from `start` to `end` seconds into a video, a folder of frames, or both.

    With `painted`, the first frame already shows the picture. Returns the number of frames.
    """

    def load(named: Piece | str | Path) -> Piece:
        is_picture = isinstance(named, str | Path) and not is_preset(find_piece(named))
        behind = background if is_picture or not events else None  # or it is refused
        loaded = as_piece(named, learning, behind)
        export.outputs.protect(loaded.files)
        return loaded

    run, events = as_run(run), list(events or ())
    Settings().changed(changes := changes or {})  # to check them, as the next line does
    colour_of(background)
    looks = Looks(look)
    (first, last), timeline = run.frame_span(start, end), Timeline(events, run)
    path = find_piece(piece) if isinstance(piece, str | Path) else None
    song = song or (path and song_with_cover(path)) or DEMO_TRACK
    # The sound and the outputs are checked before a picture is learned.
    font = Path(soundfont) if soundfont else None
    source = open_song(song, InputOptions(channels=channels, soundfont=font, seed=run.seed))
    source.check()
    inputs = [*source.files, *filter(None, [path])]
    with exporting(video, frames, quality, inputs, force=force) as export:
        piece = load(piece)
        timeline.rehearse(Controller(OfflineSetlist(piece, load), changes, looks).apply)
        controller = Controller(OfflineSetlist(piece, load), changes, looks)
        sound = source.song(piece, start, end)
        stated = math.inf if sound.stated_seconds is None else sound.stated_seconds * run.fps
        expected, rate = min(last, stated) - first, sound_rate_for(sound.rate)
        with headless() as gl, export.writing(run, rate):
            engine = Engine(gl, piece.checkpoint, run)
            pipeline = Pipeline(engine, controller, [timeline], [export])
            frame, was_heard = -1, False
            for frame, part in enumerate(_by_frame(sound, run, rate, last)):
                request = pipeline.request()
                if frame < first:  # so that gain and zoom are where the whole song would have them
                    pipeline.perform(replace(request, frozen=True), part)
                    continue
                if frame == first:  # whatever piece it is by now opens the video
                    replace(request, clear=True, beat=None).set_up(engine)
                    if painted:
                        engine.underpaint(request.settings)
                pipeline.paint(request, part)
                done, was_heard = frame + 1 - first, was_heard or is_audible(part.mono)
                progress(done, max(round(expected), done) if expected < math.inf else None)
            ending = f"{sound.path} ends at {(frame + 1) / float(run.fps):.1f} s"
            if frame < first:
                raise LandscapeError(f"{ending}. Give an earlier --start.")
    if not was_heard:
        warn(silence_warning(sound.path))
    if timeline.events and frame + 1 < last:
        warn(f"{ending}, so what was set for {timeline.events[0][0]:g} s or later is left out.")
    return done


def _by_frame(song: Song, run: Run, rate: int, frames: float) -> Iterator[Sound]:
    mono, stereo = BlockReader(song.mono()), BlockReader(song.stereo(rate))
    for frame in count(1):
        if frame > frames or not len(heard := mono.read_to(run.samples_by(frame))):
            return
        yield Sound(heard, stereo.read_to(run.samples_by(frame, rate)), rate)
