"""Where brush walkers start: evenly over the field, but more and finer where there is detail."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Pixels
from ..state import Stateful
from .canvas import REFERENCE_SIDE
from .context import record
from .dose import DETAIL, SIZES, Dose
from .scene import Scene
from .subject import Subject

START = record(place=2, width=1, length=1, boldness=1, detail=1)

# Roberts' R3 sequence: each start falls far from the recent ones, so that a coat leaves few gaps.
# The third coordinate decides which starts are kept, and thins them as evenly.
R3 = 1.2207440846057596 ** -np.arange(1.0, 4.0)
OVERHANG = 0.02  # of the field: starts past its edges cover the border as well as the rest
FOCUS_RADIUS = 0.11  # of the picture
MOST_CROWDING = 4.0  # times as many starts in detail as in the open
SMALLEST_SCALE = 0.36  # of a big brush, in detail
SHYNESS = 0.92
SIZE_SPREAD = (0.6, 1.4)


class Starts(Stateful):
    remembers = ("owed", "cursors")

    def __init__(self, detail: Pixels) -> None:
        self._detail = detail
        self.owed = np.zeros(len(SIZES))  # the fraction of a stroke that each size carries over
        self.cursors = np.zeros((len(SIZES), 3))

    def for_size(self, scene: Scene, dose: Dose, subject: Subject, index: int) -> NDArray[np.void]:
        """This frame's new walkers for one of the brushes."""
        size, settings, random = SIZES[index], scene.settings, scene.random
        # Loud music takes bigger brushes, as far as the view can bear them.
        room = subject.clarity**1.5 * (0.6 + 0.4 * subject.contrast)
        swell = 0.66 + (dose.abandon * (0.1 + 0.8 * room) - 0.2 * (1 - room)) * size.character
        width = size.width * settings.width**size.character * swell
        length = size.length * settings.length**size.character * swell
        crowding = 1 if index == DETAIL else MOST_CROWDING
        self.owed[index] += crowding * dose.coats[index] * REFERENCE_SIDE**2 / (width * length)
        tries = int(self.owed[index])
        self.owed[index] -= tries
        sequence = (self.cursors[index] + R3 * np.arange(tries + 1)[:, None]) % 1
        self.cursors[index] = sequence[-1]

        shares = sequence[:-1, :2] * (1 + 2 * OVERHANG) - OVERHANG
        # The shake hides the sequence's lattice.
        places = shares * scene.field.extent + random.normal(0, width / 2, (tries, 2))
        detail, nearness = self._detail_at(scene, places / scene.field.extent)
        detailed = np.clip(detail * 1.8 - 0.8, 0, 1)
        shrink = detailed * min(4 * size.boldness, 1)
        scale = 1 - (1 - SMALLEST_SCALE) * shrink * (1 - 0.3 * dose.abandon)
        if index == DETAIL:
            odds = detail**3
        else:  # the others leave it the detail at the focus, and in a hush all the rest
            shyness = SHYNESS * detailed * np.maximum(nearness, dose.hush)
            odds = scale**-1.35 / crowding * (1 - shyness)
        kept = sequence[:-1, 2] < odds

        starts = np.empty(kept.sum(), START)
        starts["place"] = places[kept]
        starts["width"] = width * scale[kept] * random.uniform(*SIZE_SPREAD, len(starts))
        starts["length"] = length * scale[kept] * random.uniform(*SIZE_SPREAD, len(starts))
        starts["boldness"] = size.boldness
        starts["detail"] = detail[kept]
        return starts

    def _detail_at(self, scene: Scene, shares: Floats) -> tuple[Floats, Floats]:
        """The picture's detail, which counts for more near the focus; and that nearness."""
        points = scene.view.to_picture(shares)
        sides = np.array(self._detail.shape[::-1])
        columns, rows = np.clip(points * sides, 0, sides - 1).astype(int).T
        across, down = ((points - scene.settings.focus) * sides / np.sqrt(sides.prod())).T
        nearness = np.exp(-0.5 * (across**2 + down**2) / FOCUS_RADIUS**2)
        detail: Floats = self._detail[rows, columns] / 255 * (0.7 + 0.7 * nearness) + 0.2 * nearness
        return np.minimum(detail, 1), nearness
