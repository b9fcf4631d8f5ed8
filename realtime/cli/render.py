"""`render`: paint a file into a video."""

import time
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from ..support.parsing import event_of
from ..support.terminal import progress_bar, say, say_written, warn
from . import options
from .options import argument, flag, option


def render(
    piece: str = argument("PIECE", "A bundled piece, a preset's path, or a picture.", "joy"),
    song: str | None = option(
        "--input -i FILE",
        "The music, or own to compose it from the picture.",
        shown="the demo track",
    ),
    video: Path | None = options.VIDEO,
    frames: Path | None = options.FRAMES,
    start: float = options.START,
    end: float | None = options.END,
    painted: bool = flag("--painted", "Open on a painted canvas, not a blank one."),
    at: list[str] | None = option(
        "S,NAME=VALUE", "A setting or an action at a time: 1:30,piece=grief."
    ),
    quality: Literal["draft", "good", "master"] = options.QUALITY,
    channels: Sequence[int] | None = options.CHANNELS,
    soundfont: Path | None = options.SOUNDFONT,
    background: str | None = options.BACKGROUND,
    size: Any = options.SIZE,
    fps: Fraction = options.FPS,
    seed: int = options.SEED,
    look: str | None = options.LOOK,
    style: str | None = options.STYLE,
    changes: list[str] | None = options.CHANGES,
    force: bool = options.FORCE,
) -> None:
    """Paint a sound file into a video, with no window."""
    began = time.perf_counter()
    wanted, events = options.parse_changes(style, changes), [event_of("--at", e) for e in at or []]
    from ..audio.file import song_with_cover
    from ..drivers import offline
    from ..paint.run import Run

    run = Run(size or Run().size, fps, seed)
    is_demo = not (song or song_with_cover(piece))
    note = "Painting to the demo track. --input names another song." * is_demo
    with progress_bar("Learning the picture") as first, progress_bar("Painting", say, note) as bar:
        count = offline.render(
            piece,
            video,
            song=song,
            channels=channels or (),
            run=run,
            start=start,
            end=end,
            painted=painted,
            changes=wanted,
            look=look,
            events=events,
            background=background,
            soundfont=soundfont,
            frames=frames,
            quality=quality,
            force=force,
            progress=bar,
            learning=first,
            warn=warn,
        )
    say_written(count, (video, frames), time.perf_counter() - began)
