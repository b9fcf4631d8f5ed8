"""Frames as numbered PNG files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from PIL import Image

from ..errors import LandscapeError
from ..paint.finish import Finished
from ..support.saving import Outputs
from .worker import worker

NUMBERED = "[0-9]" * 6 + ".png"


def claim_frames(outputs: Outputs, folder: Path) -> Path:
    """All the numbered frames there, or a longer run's last ones would be taken for this one's."""
    if folder.exists() and not folder.is_dir():
        raise LandscapeError(f"{folder} is a file. Give --frames a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return outputs.claim(folder / "000000.png", lambda: folder.glob(NUMBERED)).parent


@contextmanager
def frame_writer(folder: Path) -> Iterator[Callable[[Finished], None]]:
    numbers = count()
    with worker(threads=2) as submit:

        def write(pixels: Finished) -> None:
            path, image = (
                folder / f"{next(numbers):06d}.png",
                Image.fromarray(pixels).convert("RGB"),
            )
            submit(lambda: image.save(path, compress_level=1))

        yield write
