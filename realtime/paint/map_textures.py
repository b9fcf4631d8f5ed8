"""A picture's maps on the graphics card."""

from enum import IntEnum

import moderngl

from ..support.arrays import Pixels


class Unit(IntEnum):
    """Texture units."""

    CANVAS = 0
    REGIONS = 1
    FLOW = 2
    COLOURS = 3
    MARKS = 4


class MapTextures:
    """The maps that steer walkers, as textures over the whole picture."""

    def __init__(self, gl: moderngl.Context, regions: Pixels, flow: Pixels, colours: Pixels):
        self.regions = regions
        self.colours = colours
        self._textures = {}
        for unit, pixels in {Unit.REGIONS: regions, Unit.FLOW: flow, Unit.COLOURS: colours}.items():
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
