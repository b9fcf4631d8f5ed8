"""The marks that a loaded bristle brush leaves, baked once by a shader for every stroke to use."""

import moderngl
import numpy as np

from ...context import FullScreenPass

MARKS = 32
SIZE = (256, 128)  # along and across; a broad stroke in 4K is about 128 pixels wide
LEVELS = 8  # each half the size of the last


def bake_marks(gl: moderngl.Context) -> moderngl.TextureArray:
    """One mark a layer: coverage, the paint's slope along and across, and the bristles' streaks.

    A layer holds its mipmap levels side by side, each with a border of one texel to its left and
    right. So a stroke picks its level once: a software renderer that picks one at every pixel
    takes half as long again.
    """
    sheet = gl.texture((SIZE[0], SIZE[1] * MARKS), 4)
    target = gl.framebuffer(sheet)
    target.use()
    FullScreenPass(gl, "brush_marks.frag").draw(marks=MARKS)
    sheet.build_mipmaps()
    levels = []
    for level in range(LEVELS):
        along, across = (side >> level for side in SIZE)
        texels = np.frombuffer(sheet.read(level), np.uint8).reshape(MARKS, across, along, 4)
        levels.append(np.pad(texels, ((0, 0), (0, SIZE[1] - across), (1, 1), (0, 0)), "edge"))
    target.release()
    sheet.release()
    layers = np.concatenate(levels, axis=2)
    marks = gl.texture_array((layers.shape[2], SIZE[1], MARKS), 4, layers.data)
    marks.repeat_x = marks.repeat_y = False
    return marks
