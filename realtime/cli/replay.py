"""`replay`: paint a take again."""

import time
from pathlib import Path
from typing import Any, Literal

from ..support.terminal import progress_bar, say_written, warn
from . import options
from .options import argument


def replay(
    take: Path = argument("TAKE.mp4", "A video that `play` recorded."),
    video: Path | None = options.VIDEO,
    size: Any = options.size("The canvas in pixels.", "the take's"),
    frames: Path | None = options.FRAMES,
    start: float = options.START,
    end: float | None = options.END,
    quality: Literal["draft", "good", "master"] = options.QUALITY,
    force: bool = options.FORCE,
) -> None:
    """Paint a recorded performance again, at any size, with no frame dropped."""
    began = time.perf_counter()
    from ..drivers.replay import replay as paint

    with progress_bar("Painting") as bar:
        count = paint(
            take,
            video,
            size=size,
            start=start,
            end=end,
            frames=frames,
            quality=quality,
            force=force,
            progress=bar,
            warn=warn,
        )
    say_written(count, (video, frames), time.perf_counter() - began)
