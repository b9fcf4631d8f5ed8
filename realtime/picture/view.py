"""Which part of the picture is shown. A picture is never stretched."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Floats, Pixels

Pair = tuple[float, float]

LONGEST_SIDE = 16_384  # of a grid, and of the finest maps


@dataclass(frozen=True)
class View:
    """A rectangle of the picture, in shares of its width and height from the top left.

    It may reach past the picture, into margins.
    """

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, focus: Pair, width: float, height: float) -> "View":
        """As nearly centred on `focus` as the picture's edges allow."""
        left = min(max(focus[0] - width / 2, min(1 - width, 0)), max(1 - width, 0))
        top = min(max(focus[1] - height / 2, min(1 - height, 0)), max(1 - height, 0))
        return cls(left, top, width, height)

    @classmethod
    def between(cls, edges: Floats) -> "View":
        left, top, right, bottom = edges.tolist()
        return cls(left, top, right - left, bottom - top)

    @property
    def edges(self) -> Floats:
        """Left, top, right and bottom."""
        return np.array([self.left, self.top, self.left + self.width, self.top + self.height])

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

    def to_shares(self, points: Floats) -> Floats:
        """The inverse of `to_picture`."""
        mapped: Floats = (points - (self.left, self.top)) / (self.width, self.height)
        return mapped


def looked_up(values: Pixels, points: Floats) -> Floats:
    """A map of the picture at points [n, 2], from 0 to 1. Outside, it is as at the edge."""
    height, width = values.shape[:2]
    columns = np.minimum(np.maximum(points[:, 0] * width, 0), width - 1).astype(int)
    rows = np.minimum(np.maximum(points[:, 1] * height, 0), height - 1).astype(int)
    flat = values.reshape(height * width, *values.shape[2:])
    found: Floats = flat.take(rows * width + columns, axis=0) / np.float32(255)
    return found


def pixel_centres(width: int, height: int) -> Floats:
    """[height, width, 2], in shares of the sides."""
    across, down = ((np.arange(side, dtype=np.float32) + 0.5) / side for side in (width, height))
    return np.stack(np.meshgrid(across, down), axis=-1)


def size_for(area: float, aspect: float) -> tuple[int, int]:
    """A width and height of about this area and shape, each from 2 to LONGEST_SIDE."""
    height = min(max(int((area / aspect) ** 0.5), 2), int(area) // 2, LONGEST_SIDE)
    return min(max(int(area / height), 2), LONGEST_SIDE), height
