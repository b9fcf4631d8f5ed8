"""The black around a fitted picture, which a new piece brings with it and does not cut out."""

import math

import moderngl
import numpy as np

from .canvas import Canvas
from .context import FullScreenPass
from .frame_context import FRINGE, SPREADING_SHARE, FrameContext

ERASE = moderngl.ZERO, moderngl.ONE_MINUS_SRC_ALPHA
FADE_SHARE = 0.06  # of the change, in which paint that has been reached fades by two thirds


class Margins:
    def __init__(self, gl: moderngl.Context) -> None:
        self._fade = FullScreenPass(gl, "margin.frag")

    def spread(self, canvas: Canvas, frame: FrameContext[object]) -> None:
        """It keeps pace with the paint, and then hurries on to the canvas's furthest corner."""
        field = frame.field
        sides = np.array([field.width, field.height])
        focus = np.array([field.left, field.top]) + (within := frame.field_focus * sides)
        in_field = float(np.linalg.norm(np.maximum(within, sides - within)))
        in_canvas = float(np.linalg.norm(np.maximum(focus, canvas.size - focus)))
        spread = (1 - frame.change_left) / SPREADING_SHARE
        front = in_field * spread + (in_canvas - in_field) * spread**3
        share = 1 - math.exp(-frame.seconds / (FADE_SHARE * frame.change_seconds))
        for margin in canvas.margins(field):
            canvas.use(margin)
            self._fade.draw(
                ERASE,
                view=margin,
                focus=tuple(focus),
                front=front - FRINGE * in_field,
                fringe=FRINGE * in_field,
                share=share,
            )
