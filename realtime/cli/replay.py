"""`replay`: paint a take again."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..support import parsing
from ..support.terminal import progress_bar, say_written, warn
from . import options


def replay(
    take: Annotated[Path, Argument(metavar="TAKE.mp4", help="A video that `play` recorded.")],
    video: options.Video = None,
    size: Annotated[
        str | None, Option(metavar="WxH", help="The canvas in pixels.", show_default="the take's")
    ] = None,
    frames: options.Frames = None,
    start: options.Start = "0",
    end: options.End = None,
    quality: options.Quality = "good",
    force: options.Force = False,
) -> None:
    """Paint a recorded performance again, at any size, with no frame dropped."""
    began = time.perf_counter()
    sides, first = options.parse_size(size), parsing.seconds_of("--start", start)
    last = options.parse_seconds("--end", end)
    from ..drivers import replay as replayer

    with progress_bar("Painting") as progress:
        count = replayer.replay(
            take,
            video,
            size=sides,
            start=first,
            end=last,
            frames=frames,
            quality=quality,
            force=force,
            progress=progress,
            warn=warn,
        )
    say_written(count, (video, frames), time.perf_counter() - began)
