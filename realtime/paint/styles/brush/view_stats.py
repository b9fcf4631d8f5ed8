"""How much bold brushwork a view can bear and still be recognised."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....picture.view import View, looked_up, pixel_centres
from ....support.arrays import Floats
from ...map_textures import Guide, PictureMaps
from .settings import BrushFrame

SQUARES, PROBES = 12, 4  # a side: the view is judged in squares, each by some probes
STRONG_CONTRAST = 0.2  # deviation of the squares' colours, from 0 to 1
CLEAR_RATIO = 2.0  # of that to the deviation within squares
BLACK = 0.04  # and darker
FOCUS_UNITS = 130.0
GROUND = 0.2  # the share of a picture past which black is its ground, and not its shadows

_PLACES = pixel_centres(SQUARES * PROBES, SQUARES * PROBES).reshape(-1, 2)


@dataclass(frozen=True)
class ViewStats:
    """Each runs from 0 to 1."""

    contrast: float  # of its large shapes. Pale ones drown in broken colour
    clarity: float  # of those shapes against its texture. A busy view is lost under broad brushes
    level: float  # its mean
    room: float  # the share of it that gestures may paint on

    @classmethod
    def of(cls, maps: PictureMaps, view: View) -> "ViewStats":
        probes = looked_up(maps.colours, points := view.to_picture(_PLACES))
        squares = probes.reshape(SQUARES, PROBES, SQUARES, PROBES, 3).mean(axis=(1, 3))
        shapes = squares.var(axis=(0, 1)).mean()
        texture = max(probes.var(axis=0).mean() - shapes, 0)
        return cls(
            contrast=min(float(shapes**0.5) / STRONG_CONTRAST, 1),
            clarity=min(float((shapes + 1e-4) / (texture + 1e-5)) ** 0.5 / CLEAR_RATIO, 1),
            level=float(probes.mean()),
            room=float(_room(maps, points[::5], is_careful=True).mean()),
        )


def room_at(frame: BrushFrame, shares: Floats) -> Floats:
    """How free each place [n, 2] is for a gesture, from 0 to 1. The focus may be a face too."""
    away = np.square((shares - frame.field_focus) * frame.field.extent).sum(axis=1)
    room = _room(frame.maps, frame.view.to_picture(shares), is_careful=frame.settings.care)
    return np.asarray(room * (1 - np.exp(-away / FOCUS_UNITS**2)))


@lru_cache(maxsize=1)
def has_black_ground(maps: PictureMaps) -> bool:
    """Gestures leave that alone, for those who mix the painting over other layers."""
    return bool((looked_up(maps.colours, _PLACES).max(axis=1) < BLACK).mean() > GROUND)


def _room(maps: PictureMaps, points: Floats, *, is_careful: bool) -> Floats:
    care = looked_up(maps.guides, points)[:, Guide.CARE] * is_careful
    is_black = has_black_ground(maps) and looked_up(maps.colours, points).max(axis=1) < BLACK
    return np.asarray((1 - care) * np.logical_not(is_black))
