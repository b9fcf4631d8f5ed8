"""The colours beyond a picture's edges, which carry its background on to the canvas's."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ..support.arrays import Floats, Pixels
from .view import looked_up

ALONG, DEPTHS = 64, 20  # the cells of each margin
DEEPEST = 1.0  # in lengths of the picture's edge
INSETS = (0.004, 0.014, 0.03)  # at which an edge's colours are taken, since it may have a frame
SPREAD = 0.5  # how far colours run along the edge, against how far they are from it
MIRRORED = 0.07  # the depth over which the picture's own forms fade out
MEANDER = 0.3
STRIKING = (0.25, 0.55)  # the interest at which a thing begins to be a subject, and is one

Colouring = Callable[[Floats], Floats]  # of points [n, 2] within the picture


class Surround:
    """Close to an edge the picture is mirrored. Further out, that edge's colours run together."""

    def __init__(self, aspect: float, care: Pixels, interest: Pixels, usual: Colouring) -> None:
        """What is cared for, or draws the eye, is neither mirrored nor carried far."""
        drawing = np.asarray(Image.fromarray(interest).resize(care.shape[1::-1])) / 255
        self._subjects = np.maximum(care, np.interp(drawing, STRIKING, (0, 255)).astype(np.uint8))
        self._aspect, self._usual = aspect, usual
        self._cells: dict[int, Floats] = {}

    def colours_at(self, points: Floats, axis: int, ask: Colouring) -> Floats:
        """For points [n, 2] that may lie outside along `axis`."""
        if axis not in self._cells:
            self._cells[axis] = self._mixed(axis)
        beyond = points[:, axis] - points[:, axis].clip(0, 1)
        mirrored, out = points.copy(), np.flatnonzero(beyond)
        mirrored[:, axis] -= 2 * beyond

        depth, along = np.abs(beyond[out]) * self._aspect ** (1 - 2 * axis), points[out, 1 - axis]
        waves = np.sin(7 * depth + 9 * along) + 0.6 * np.sin(23 * along - 17 * depth)
        column = ((along + MEANDER * depth * waves) * ALONG).clip(0, ALONG - 1).astype(int)
        row = np.minimum(np.sqrt(depth / DEEPEST) * DEPTHS, DEPTHS - 1).astype(int)
        cells = self._cells[axis][(beyond[out] > 0).astype(int), row * ALONG + column]
        colours = ask(np.concatenate([mirrored, cells[:, :2]]))
        colours, run = colours[: len(points)], (colours[len(points) :] + cells[:, 2:]).clip(0, 1)
        own = np.exp(-depth / (MIRRORED * (1 + 0.4 * waves)))
        own *= 1 - looked_up(self._subjects, mirrored[out])
        colours[out] = run + own[:, None] * (colours[out] - run)
        return colours

    def _mixed(self, axis: int) -> Floats:
        """[2, cells, 5]: for each cell of both margins, the point of the edge that is nearest to it
        in colour, and what is added to that colour. So the music tints it as it does the picture.
        """
        along = (np.arange(ALONG) + 0.5) / ALONG
        rim = np.empty((2, len(INSETS), ALONG, 2), np.float32)
        rim[..., axis], rim[..., 1 - axis] = np.abs([[0], [1]] - np.array(INSETS))[..., None], along
        colours = self._usual(rim)
        taken = looked_up(self._subjects, rim[:, 0].reshape(-1, 2)).reshape(2, 1, 1, ALONG)
        depths = DEEPEST * ((np.arange(DEPTHS)[:, None, None] + 0.5) / DEPTHS) ** 2
        near = 1 / np.square(1 + np.square((along[:, None] - along) / (0.01 + SPREAD * depths)))
        weights = near * (1 - 0.995 * taken * np.minimum(depths / MIRRORED, 1))
        weights = (weights / weights.sum(axis=-1, keepdims=True)).reshape(2, -1, ALONG)
        # A matrix product would wake threads that then spin against the renderer's.
        mixes = np.einsum("mca,mar->mcr", weights, np.median(colours, axis=1))
        nearest = np.abs(mixes.sum(-1)[..., None] - colours[:, 1].sum(-1)[:, None]).argmin(axis=-1)
        chosen = [[0], [1]], 1, nearest
        return np.concatenate([rim[chosen], mixes - colours[chosen]], axis=-1, dtype=np.float32)
