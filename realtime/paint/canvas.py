"""The canvas that strokes build up on. No walker reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..errors import LandscapeError
from ..support.arrays import Pixels
from ..support.state import Stateful

REFERENCE_SIDE = 1080

Viewport = tuple[int, int, int, int]  # left, top, width and height in pixels


@dataclass(frozen=True)
class Field:
    """The pixels that walkers paint on: all of the canvas, or the part that a picture fits.

    Lengths are in units, of which every field has 1080 squared. So a stroke takes the same share
    of the painting at any size and shape.
    """

    left: int
    top: int
    width: int
    height: int
    aspect: float  # not rounded to pixels, so that walkers take the same paths at every size

    @classmethod
    def fitted(cls, size: tuple[int, int], aspect: float) -> "Field":
        """The largest centred rectangle of this shape."""
        width = max(min(size[0], round(size[1] * aspect)), 1)
        height = max(min(size[1], round(size[0] / aspect)), 1)
        return cls((size[0] - width) // 2, (size[1] - height) // 2, width, height, aspect)

    @property
    def viewport(self) -> Viewport:
        return self.left, self.top, self.width, self.height

    def around(self, inner: "Field") -> list[Viewport]:
        """The bars of this field that lie around one within it."""
        right, bottom = inner.left + inner.width, inner.top + inner.height
        bars = [
            (self.left, self.top, inner.left - self.left, self.height),
            (right, self.top, self.left + self.width - right, self.height),
            (self.left, self.top, self.width, inner.top - self.top),
            (self.left, bottom, self.width, self.top + self.height - bottom),
        ]
        return [bar for bar in bars if min(bar[2:]) > 0]

    @property
    def pixel(self) -> float:
        """A pixel's side in units."""
        return REFERENCE_SIDE / float(np.sqrt(self.width * self.height))

    @property
    def extent(self) -> tuple[float, float]:
        return REFERENCE_SIDE * self.aspect**0.5, REFERENCE_SIDE / self.aspect**0.5


class Canvas(Stateful):
    """Row 0 is the top. It has 16 bits a channel, since faint strokes never converge in 8."""

    state_keys: ClassVar = {"paint": "paint"}

    def __init__(self, gl: moderngl.Context, size: tuple[int, int]) -> None:
        largest = gl.info["GL_MAX_TEXTURE_SIZE"]
        if max(size) > largest:
            raise LandscapeError(f"This graphics driver allows sides up to {largest}. Use less.")
        self.size = size[0], size[1]
        self._gl = gl
        self.texture, self._target = self._new_surface()
        self._spare: tuple[moderngl.Texture, moderngl.Framebuffer] | None = None
        self._copy = np.empty((size[1], size[0], 4), np.uint16)
        self._field: Field | None = None
        self.clear()

    def clear(self) -> None:
        self._target.clear(viewport=(0, 0, *self.size))

    def use(self, viewport: Viewport) -> None:
        """Send strokes to this part."""
        self._target.viewport = viewport
        if self._field and viewport != self._field.viewport:
            self._field = None  # so what lies around it may no longer be clear
        self._target.use()

    def swap(self, field: Field) -> moderngl.Texture:
        """Returns the painting as it stands. Every pixel of the field must then be drawn again."""
        before, self._spare = self._spare or self._new_surface(), (self.texture, self._target)
        (self.texture, self._target), was_clear = before, self._field == field
        if was_clear:
            self._field = None
            self.clear_around(field)
        else:
            self._gl.copy_framebuffer(self._target, self._spare[1])
        self.use(field.viewport)
        return self._spare[0]

    @contextmanager
    def only(self, part: Viewport) -> Iterator[None]:
        """Draw as usual, but leave the rest as it is."""
        self._target.scissor = part
        yield
        self._target.scissor = 0, 0, *self.size

    def margins(self, field: Field) -> list[Viewport]:
        return Field(0, 0, *self.size, field.aspect).around(field)

    def clear_around(self, field: Field) -> None:
        if field != self._field:
            self._field = field
            for margin in self.margins(field):
                self._target.clear(viewport=margin)

    def _new_surface(self) -> tuple[moderngl.Texture, moderngl.Framebuffer]:
        texture = self._gl.texture(self.size, 4, dtype="nu2")
        texture.repeat_x = texture.repeat_y = False
        return texture, self._gl.framebuffer(texture)

    def read(self, into: Pixels | None = None) -> Pixels:
        """[height, width, 4]; RGB is the painting on black."""
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8) if into is None else into
        # Mesa takes six times as long to convert it as this takes to copy and shift it.
        return np.right_shift(self.paint, 8, out=pixels, casting="unsafe")

    @property
    def paint(self) -> NDArray[np.uint16]:
        """Valid until the canvas is next read."""
        self.texture.read_into(self._copy)
        return self._copy

    @paint.setter
    def paint(self, paint: NDArray[np.uint16]) -> None:
        if paint.shape[1::-1] != self.size:
            raise LandscapeError("That state is of another canvas size. Restore it at its own.")
        self.texture.write(paint.tobytes())
        self._field = None
