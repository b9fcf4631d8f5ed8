"""The marks that a loaded bristle brush leaves, baked once by a shader for every stroke to use."""

import moderngl

from .context import Cover

MARKS = 32
SIZE = (256, 128)  # along and across; a broad stroke in 4K is about 128 pixels wide


def bake_marks(gl: moderngl.Context) -> moderngl.TextureArray:
    """One mark a layer: coverage, the paint's slope along and across, and the bristles' streaks."""
    sheet = gl.texture((SIZE[0], SIZE[1] * MARKS), 4)
    target = gl.framebuffer(sheet)
    target.use()
    Cover(gl, "brush_marks.frag").draw(marks=MARKS)
    marks = gl.texture_array((*SIZE, MARKS), 4, sheet.read())
    marks.build_mipmaps()
    marks.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
    marks.repeat_x = marks.repeat_y = False
    return marks
