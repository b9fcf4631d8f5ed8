"""`render`: paint a file into a video."""

import time
from typing import Annotated

from typer import Option

from ..support import parsing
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
    at: Annotated[
        list[str] | None,
        Option(metavar="S,NAME=VALUE", help="A setting or an action at a time: 1:30,piece=grief."),
    ] = None,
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
    run, wanted = options.parse_run(size, fps, seed), options.parse_changes(style, changes)
    first, last = parsing.seconds_of("--start", start), options.parse_seconds("--end", end)
    heard, events = (
        options.parse_channels(channels),
        [parsing.event_of("--at", e) for e in at or []],
    )
    from ..audio.file import song_with_cover
    from ..drivers import offline

    is_demo = not (song or song_with_cover(piece))
    note = "Painting to the demo track. --input names another song." * is_demo
    with (
        progress_bar("Learning the picture") as learning,
        progress_bar("Painting", say, note) as bar,
    ):
        count = offline.render(
            piece,
            video,
            song=song,
            channels=heard,
            run=run,
            start=first,
            end=last,
            painted=painted,
            changes=wanted,
            events=events,
            background=background,
            soundfont=soundfont,
            frames=frames,
            quality=quality,
            force=force,
            progress=bar,
            learning=learning,
            warn=warn,
        )
    say_written(count, (video, frames), time.perf_counter() - began)
