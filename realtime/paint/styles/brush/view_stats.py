"""How much bold brushwork a view can bear and still be recognised."""

from dataclasses import dataclass

from ....picture.view import View, looked_up, pixel_centres
from ...map_textures import PictureMaps

SQUARES, PROBES = 12, 4  # a side: the view is judged in squares, each by some probes
STRONG_CONTRAST = 0.2  # deviation of the squares' colours, from 0 to 1
CLEAR_RATIO = 2.0  # of that to the deviation within squares

_PLACES = pixel_centres(SQUARES * PROBES, SQUARES * PROBES).reshape(-1, 2)


@dataclass(frozen=True)
class ViewStats:
    """Each runs from 0 to 1."""

    contrast: float  # of its large shapes. Pale ones drown in broken colour
    clarity: float  # of those shapes against its texture. A busy view is lost under broad brushes

    @classmethod
    def of(cls, maps: PictureMaps, view: View) -> "ViewStats":
        probes = looked_up(maps.colours, view.to_picture(_PLACES))
        squares = probes.reshape(SQUARES, PROBES, SQUARES, PROBES, 3).mean(axis=(1, 3))
        shapes = squares.var(axis=(0, 1)).mean()
        texture = max(probes.var(axis=0).mean() - shapes, 0)
        return cls(
            contrast=min(float(shapes**0.5) / STRONG_CONTRAST, 1),
            clarity=min(float((shapes + 1e-4) / (texture + 1e-5)) ** 0.5 / CLEAR_RATIO, 1),
        )
