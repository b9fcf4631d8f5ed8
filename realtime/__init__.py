"""Inner Landscapes repaints a picture in brush strokes to whatever music is playing."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .control.new_piece import train_piece
    from .control.pieces import load_piece
    from .errors import LandscapeError
    from .network.training import Recipe
    from .offline import render
    from .painter import Painter
    from .piece import Piece, Run
    from .replayer import replay
    from .settings import Settings

__all__ = [
    "LandscapeError",
    "Painter",
    "Piece",
    "Recipe",
    "Run",
    "Settings",
    "load_piece",
    "render",
    "replay",
    "train_piece",
]

_HOMES = {
    "LandscapeError": ".errors",
    "Painter": ".painter",
    "Piece": ".piece",
    "Recipe": ".network.training",
    "Run": ".piece",
    "Settings": ".settings",
    "load_piece": ".control.pieces",
    "render": ".offline",
    "replay": ".replayer",
    "train_piece": ".control.new_piece",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `--help` does not wait for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
