"""Which part of the picture is shown. A picture is never stretched."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Floats

Pair = tuple[float, float]

LONGEST_SIDE = 16_384  # the maps are half this at most, and so fit wherever the largest canvas does


@dataclass(frozen=True)
class View:
    """A rectangle of the picture, in shares of its width and height from the top left."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, focus: Pair, width: float, height: float) -> "View":
        """As nearly centred on `focus` as the picture's edges allow."""
        left = min(max(focus[0] - width / 2, 0), 1 - width)
        top = min(max(focus[1] - height / 2, 0), 1 - height)
        return cls(left, top, width, height)

    @classmethod
    def filling(cls, aspect: float, picture_aspect: float, focus: Pair, crop: float) -> "View":
        """The view for a surface of `aspect` (width over height), with its sides times `crop`."""
        ratio = aspect / picture_aspect
        return cls.around(focus, crop * min(ratio, 1), crop * min(1 / ratio, 1))

    def within(self, outer: "View") -> "View":
        """The same view, taken of `outer` rather than of the whole picture."""
        return View(
            outer.left + self.left * outer.width,
            outer.top + self.top * outer.height,
            self.width * outer.width,
            self.height * outer.height,
        )

    def to_picture(self, points: Floats) -> Floats:
        """Points [..., 2] in shares of the view, as shares of the picture."""
        corner, size = np.array([[self.left, self.top], [self.width, self.height]], np.float32)
        mapped: Floats = corner + points * size
        return mapped


def pixel_centres(width: int, height: int) -> Floats:
    """[height, width, 2], in shares of the sides."""
    across, down = ((np.arange(side, dtype=np.float32) + 0.5) / side for side in (width, height))
    return np.stack(np.meshgrid(across, down), axis=-1)


def size_for(area: float, aspect: float) -> tuple[int, int]:
    """A width and height of about this area and shape, each from 2 to LONGEST_SIDE."""
    height = min(max(int((area / aspect) ** 0.5), 2), int(area) // 2, LONGEST_SIDE)
    return min(max(int(area / height), 2), LONGEST_SIDE), height
