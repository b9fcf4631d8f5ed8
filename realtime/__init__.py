"""Inner Landscapes repaints a picture in brush strokes to whatever music is playing."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .drivers.listen import listen as listen
    from .drivers.offline import render as render
    from .drivers.painter import Painter as Painter
    from .drivers.replay import replay as replay
    from .errors import LandscapeError as LandscapeError
    from .network.training import Recipe as Recipe
    from .paint.run import Run as Run
    from .pieces.loader import load_piece as load_piece
    from .pieces.new_piece import train_piece as train_piece
    from .pieces.piece import Piece as Piece
    from .settings import Settings as Settings

_HOMES = {
    "LandscapeError": ".errors",
    "Painter": ".drivers.painter",
    "Piece": ".pieces.piece",
    "Recipe": ".network.training",
    "Run": ".paint.run",
    "Settings": ".settings",
    "listen": ".drivers.listen",
    "load_piece": ".pieces.loader",
    "render": ".drivers.offline",
    "replay": ".drivers.replay",
    "train_piece": ".pieces.new_piece",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Import on first use, so that `--help` does not wait for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
