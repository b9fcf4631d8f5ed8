"""Moves the paint with the view, so that a view that travels leaves no double image."""

import moderngl
import numpy as np

from .canvas import Canvas, Field
from .context import FullScreenPass
from .frame_context import FrameContext
from .map_textures import Unit

# Paint moves by whole pixels. Rounding by another share in each frame keeps it from falling behind.
DITHER = np.array([0.6180339887, 0.4142135624])


class Carry:
    def __init__(self, gl: moderngl.Context) -> None:
        self._copy, self._wash = FullScreenPass(gl, "carry.frag"), FullScreenPass(gl, "wash.frag")

    def move(self, canvas: Canvas, frame: FrameContext[object], number: int) -> None:
        """What has newly come into view gets a wash, for strokes to cover."""
        field, (scale, shift) = frame.field, frame.motion
        corner, sides = np.reshape(field.viewport, (2, 2))
        source = corner - (corner + shift * sides) / scale + (number * DITHER) % 1 - 0.5
        canvas.swap(field).use(Unit.CANVAS)
        last = corner + sides - 1
        self._copy.draw(canvas=Unit.CANVAS, source=(*(1 / scale), *source), bounds=(*corner, *last))
        edges = corner + np.round(np.clip([shift, shift + scale], 0, 1) * sides).astype(int)
        left, top, right, bottom = edges.ravel().tolist()
        kept = Field(left, top, right - left, bottom - top, field.aspect)
        for strip in field.around(kept):
            with canvas.only(strip):
                self._wash.draw(None, **frame.wash(), shares=(1, 1))
