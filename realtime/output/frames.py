"""Frames as numbered PNG files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from PIL import Image

from ..arrays import Pixels
from ..errors import LandscapeError
from ..files import staging
from .worker import worker

NUMBERED = "[0-9]" * 6 + ".png"


def check_frames_folder(folder: Path, *, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise LandscapeError(f"{folder} is a file. Give --frames a folder.")
    if not force and any(folder.glob(NUMBERED)):
        raise LandscapeError(
            f"{folder} holds frames. Choose another, or add --force to replace them."
        )


@contextmanager
def frame_writer(folder: Path) -> Iterator[Callable[[Pixels], None]]:
    """Yield a function that takes RGBA frames. They replace the folder's frames on success."""
    folder.mkdir(parents=True, exist_ok=True)
    stale = set(folder.glob(NUMBERED))
    numbers = count()
    with staging(folder) as stage, worker(threads=2) as submit:

        def write(pixels: Pixels) -> None:
            name = f"{next(numbers):06d}.png"
            stale.discard(folder / name)
            image = Image.fromarray(pixels).convert("RGB")
            submit(lambda: image.save(stage / name, compress_level=1))

        yield write
    for path in stale:  # a longer, earlier run's last frames would be taken for this one's
        path.unlink()
