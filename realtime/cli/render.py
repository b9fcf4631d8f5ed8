"""`render`: paint a file into a video."""

import time
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import LandscapeError
from ..support.terminal import progress_bar, say, say_written, warn
from . import options


def render(
    piece: options.PieceName = "joy",
    song: Annotated[
        str | None,
        Option(
            "--input",
            "-i",
            metavar="FILE",
            help="The music, or own to compose it from the picture.",
            show_default="the demo track",
        ),
    ] = None,
    video: options.Video = None,
    frames: options.Frames = None,
    start: options.Start = "0",
    end: options.End = None,
    painted: Annotated[
        bool, Option("--painted", help="Open on a painted canvas, not a blank one.")
    ] = False,
    quality: options.Quality = "good",
    channels: options.Channels = None,
    soundfont: options.SoundFont = None,
    background: options.Background = None,
    size: options.Size = None,
    fps: options.Fps = "30",
    seed: options.Seed = 0,
    style: options.Style = None,
    changes: options.Changes = None,
    force: options.Force = False,
) -> None:
    """Paint a sound file into a video, with no window."""
    began = time.perf_counter()
    run = options.parse_run(size, fps, seed)
    span = options.parse_span(start, end)
    listened_to = options.parse_channels(channels)
    wanted = options.parse_changes(style, changes)
    if (is_own := str(song).lower() == "own") and channels:
        raise LandscapeError("--channels is not for composed music. Leave it out.")
    if soundfont and not is_own:
        raise LandscapeError("--soundfont needs --input own.")
    from ..audio.file import DEMO_TRACK, SoundFile, song_with_cover
    from ..audio.source import Song
    from ..drivers import offline
    from ..output.export import exporting
    from ..pieces.loader import find_piece, load_piece

    # The sound and the outputs are checked before a picture trains.
    if is_own:
        from ..compose.own_input import OwnSong
        from ..compose.synth import Synth

        synth = Synth(soundfont)
    else:
        sound: Song = SoundFile(Path(song or song_with_cover(piece) or DEMO_TRACK), listened_to)
    inputs = [find_piece(piece), *([] if is_own else [sound.path])]
    with exporting(video, frames, quality, inputs, force=force) as export:
        with progress_bar("Learning the picture") as progress:
            loaded = load_piece(piece, progress, background=background).changed(wanted)
        if is_own:
            sound = OwnSong(loaded, synth, seed, *span)
        elif song is None and sound.path == DEMO_TRACK:
            say("Painting to the demo track. --input names another song.")
        with progress_bar("Painting") as progress:
            count = offline.paint_song(loaded, sound, export, run, span, painted, progress, warn)
    say_written(count, (video, frames), time.perf_counter() - began)
