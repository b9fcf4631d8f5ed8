"""A picture's maps, for starting walkers and on the graphics card."""

from dataclasses import dataclass
from enum import IntEnum

import moderngl
import numpy as np
from PIL import Image

from ..picture.subjects import Subject
from ..support.arrays import Floats, Pixels

UNDER_REDUCTION = 3


class Unit(IntEnum):
    """Texture units."""

    CANVAS = 0
    REGIONS = 1
    FLOW = 2
    COLOURS = 3
    MARKS = 4
    UNDER_GESTURES = 5


class Guide(IntEnum):
    DETAIL = 0
    CARE = 1  # faces, lettering and the user's mask
    NEAR_CARE = 2  # the same, spread out
    EDGE = 3  # how fast the colour changes


@dataclass(frozen=True, eq=False)
class PictureMaps:
    """Each covers the whole picture, with 0..1 stored as 0..255."""

    regions: Pixels  # and `flow`, as a checkpoint has them
    flow: Pixels
    colours: Pixels  # [height, width, 3], at their size
    fine_colours: Pixels  # at twice that, as is the next
    guides: Pixels  # [height, width, len(Guide)], for where strokes start
    cared_for: list[tuple[Subject, Floats]]


class MapTextures:
    def __init__(self, gl: moderngl.Context, maps: PictureMaps) -> None:
        colours = np.dstack([maps.fine_colours, maps.guides[..., Guide.CARE]])
        self._textures = {}
        units = {Unit.REGIONS: maps.regions, Unit.FLOW: maps.flow, Unit.COLOURS: colours}
        # Small and with no mipmaps, since gestures look it up at every pixel.
        kept_out = np.maximum(maps.guides[..., Guide.CARE], maps.guides[..., Guide.NEAR_CARE] // 3)
        planes = *np.moveaxis(maps.fine_colours, -1, 0), kept_out
        small = [np.asarray(Image.fromarray(p).reduce(UNDER_REDUCTION)) for p in planes]
        units[Unit.UNDER_GESTURES] = np.dstack(small)
        for unit, pixels in units.items():
            height, width, channels = pixels.shape
            texture = self._textures[unit] = gl.texture((width, height), channels, pixels.tobytes())
            texture.repeat_x = texture.repeat_y = False
        self._textures[Unit.COLOURS].build_mipmaps()

    def use(self) -> None:
        for unit, texture in self._textures.items():
            texture.use(unit)

    def release(self) -> None:
        for texture in self._textures.values():
            texture.release()
