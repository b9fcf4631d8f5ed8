"""A frame's light, as linear red, green and blue in a grid of cells, from some pixels in each."""

from collections.abc import Callable
from functools import lru_cache

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..picture.view import pixel_centres
from ..support.arrays import Floats, Pixels
from .canvas import Canvas
from .context import Pass, record
from .map_textures import Unit

CELLS, PROBES = 24, 4  # along a side of the frame, and of a cell

Meter = Callable[[float], Floats]  # [CELLS, CELLS, 3] of one frame, at a brightness


def meter_of(pixels: Pixels) -> Meter:
    """For an RGBA frame."""
    words = np.ascontiguousarray(pixels).view(np.uint32)
    probes = words.take(_places(*pixels.shape[:2])).view(np.uint8)
    return lambda b: _linear(b).take(probes).sum(axis=0).reshape(CELLS, CELLS, 4)[..., :3]


class CanvasMeter:
    """The same for a canvas, which a window would otherwise have to read whole."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._corners = np.zeros(CELLS**2, record(corner=2))
        self._corners["corner"] = pixel_centres(CELLS, CELLS).reshape(-1, 2) - 0.5 / CELLS
        self._pass = Pass(gl, "cell_light.vert", self._corners.dtype, gives=record(light=3))
        self._pass.set(canvas=Unit.CANVAS, probes=PROBES, cell=1 / CELLS)

    def read(self, canvas: Canvas, brightness: float) -> Floats:
        canvas.texture.use(Unit.CANVAS)
        self._pass.set(brightness=brightness)
        light: Floats = self._pass.transform(self._corners)["light"].reshape(CELLS, CELLS, 3)
        return light


@lru_cache(maxsize=4)
def _places(height: int, width: int) -> NDArray[np.intp]:
    """[probes in a cell, cells], an order in which NumPy adds them up quickly."""
    side = CELLS * PROBES
    rows, columns = ((2 * np.arange(side) + 1) * n // (2 * side) for n in (height, width))
    grid = (rows[:, None] * width + columns).reshape(CELLS, PROBES, CELLS, PROBES)
    return grid.transpose(1, 3, 0, 2).reshape(PROBES**2, CELLS**2)


@lru_cache(maxsize=4)
def _linear(brightness: float) -> Floats:
    """For each of sRGB's levels, what one probe adds to its cell."""
    levels = np.arange(256, dtype=np.float32) * brightness / 255
    light = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return light / PROBES**2
