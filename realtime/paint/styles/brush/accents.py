"""The colours of gestures. One in the picture's colour at its own place would not show."""

from enum import Enum
from functools import lru_cache

import numpy as np

from ....picture.view import looked_up, pixel_centres
from ....support.arrays import Floats
from ...map_textures import PictureMaps

COUNT = 14
PROBES = 36  # a side
STANDING_OUT = 0.7  # the distance in RGB past which a colour is no better for being further
LEAST_DISTANCE = 0.46  # a plain picture's accents are lightened or darkened this far
DARKEST = 0.1
DRAG = 0.35  # the share of the paint under a gesture that its second colour picks up


class Role(Enum):
    """How much each likes an accent to be light and to be vivid, and how much it varies."""

    KICK = -0.5, 0.45, 0.12
    SNARE = 0.3, 0.25, 0.08
    HAT = 0.3, 0.3, 0.08
    TUNE = 0.3, 1.1, 0.02
    DROP = 0.8, 1.2, 0.3


@lru_cache(maxsize=1)
def accents_of(maps: PictureMaps) -> Floats:
    """Points [COUNT, 2] of the picture whose colours are furthest apart."""
    points = pixel_centres(PROBES, PROBES).reshape(-1, 2) * 0.94 + 0.03
    colours = looked_up(maps.colours, points)
    is_usable = colours.max(axis=1) >= min(DARKEST, colours.max())
    chosen, nearest = [], np.linalg.norm(colours - colours.mean(axis=0), axis=1) + 1e-6
    for _ in range(COUNT):
        chosen.append(index := int((nearest * is_usable).argmax()))
        nearest = np.minimum(nearest, np.linalg.norm(colours - colours[index], axis=1) + 1e-6)
    return points[chosen]


def gesture_paints(
    under: Floats, accents: Floats, role: Role, boldness: float, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The two paints of each stroke, from the colours `under` them [n, 3]."""
    light, vivid, variety = role.value
    distances = np.minimum(np.linalg.norm(accents - under[:, None], axis=2), STANDING_OUT)
    scores = (
        distances
        + distances.mean(axis=0)
        + light * accents.mean(axis=1)
        + vivid * np.ptp(accents, axis=1)
    )
    scores = scores + variety * random.gumbel(size=scores.shape)
    paint, other = accents[np.argsort(-scores, axis=1)[:, :2].T]
    short = np.maximum(LEAST_DISTANCE - np.linalg.norm(paint - under, axis=1, keepdims=True), 0)
    level = under.mean(axis=1, keepdims=True)
    is_lighter = (paint.mean(axis=1, keepdims=True) - level) + (0.6 - level) > 0
    paint = (paint + short / 3**0.5 * np.where(is_lighter, 1, -1)).clip(0, 1)
    second = (1 - DRAG) * (0.6 * paint + 0.4 * other) + DRAG * under
    return under + boldness * (paint - under), under + boldness * (second - under)
