"""A folder as a list of pieces."""

import re
from pathlib import Path

from ..errors import LandscapeError
from ..picture.reading import RAW_SUFFIXES, is_picture
from .masks import MASK_ENDING
from .presets import checkpoint_named_by, is_preset

NOT_PIECES = (MASK_ENDING, ".sheet.png", ".svg", ".svgz", *RAW_SUFFIXES.split())
MOST_PIECES = 1000


def pieces_in(folder: Path) -> list[Path]:
    """Its presets and pictures by name, with 2 before 10. A preset stands for its namesake."""
    named = (
        path
        for path in folder.iterdir()
        if not (path.name.startswith(".") or path.name.lower().endswith(NOT_PIECES))
    )
    files = [path for path in named if path.is_file()]
    presets = {path.stem: path for path in files if is_preset(path) and checkpoint_named_by(path)}
    pictures = [path for path in files if path.stem not in presets and is_picture(path)]
    if not (pieces := sorted([*presets.values(), *pictures], key=_in_order)):
        raise LandscapeError(f"{folder} has no picture or preset in it. Put some there.")
    if len(pieces) > MOST_PIECES:
        raise LandscapeError(f"{folder} has over {MOST_PIECES:,} pieces. Move some elsewhere.")
    return pieces


def _in_order(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
