"""The mask that may lie beside a picture or a preset, whose light parts are protected."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..errors import LandscapeError
from ..network.checkpoint import Checkpoint
from ..picture.reading import open_picture

MASK_ENDING = ".mask.png"
MASK_PIXELS = 100_000  # are enough
SAME_SHAPE = 0.03


def mask_of(piece: Path) -> Path:
    return piece.with_name(piece.stem + MASK_ENDING)


def masking(piece: Path, aspect: float) -> Callable[[Checkpoint], Checkpoint]:
    """The mask is read and checked now. `aspect` is the picture's."""
    if not (path := mask_of(piece)).exists():
        return lambda checkpoint: checkpoint
    mask = open_picture(path, (0, 0, 0), MASK_PIXELS)
    if abs(mask.width / mask.height / aspect - 1) > SAME_SHAPE:
        raise LandscapeError(f"{path} has another shape than its picture. Give it the same size.")
    return lambda checkpoint: replace(checkpoint, found=checkpoint.findings.with_mask(mask))
