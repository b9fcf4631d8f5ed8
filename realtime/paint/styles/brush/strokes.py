"""The records that a brush's walkers and strokes are, on their way through the shaders."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ....support.arrays import Floats
from ...context import record
from .settings import BrushFrame

START = record(
    place=2, width=1, length=1, boldness=1, detail=1, careful=1, gesture=1, aim=2, will=1, arc=1
)
PATH = record(head=4, tail=4, width=1, length=1)
STROKE = record(head=4, tail=4, width=1, length=1, grown=2, colour=3, streak=3, mark=1, relief=1)

Records = NDArray[np.void]


def joined(parts: Sequence[Records]) -> Records:
    """As plain floats, since NumPy would compare every field of every part."""
    return np.concatenate([part.view(np.float32) for part in parts]).view(parts[0].dtype)


def follow_view(strokes: Records, frame: BrushFrame) -> None:
    """Move them with the paint."""
    scale, shift = frame.motion
    for name in ("head", "tail"):
        strokes[name] = strokes[name] * np.tile(scale, 2)
        strokes[name] += np.tile(shift * frame.field.extent, 2)
    for name in ("width", "length"):
        strokes[name] *= scale[0]


def places_along(strokes: Records, which: ArrayLike, shares: Floats) -> Floats:
    """[..., 2]: the places at those shares of the way along `which` strokes, roughly."""
    knots = np.hstack([strokes["head"], strokes["tail"]]).reshape(-1, 4, 2)
    legs = np.minimum(3 * shares, 2).astype(int)
    first, last = knots[np.asarray(which), legs], knots[np.asarray(which), legs + 1]
    return np.asarray(first + (last - first) * (3 * shares - legs)[..., None])
