"""Where brush walkers start: evenly over the field, but more and finer where there is detail."""

from functools import cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ....picture.view import looked_up
from ....support.arrays import Floats
from ....support.state import Stateful
from ...canvas import REFERENCE_SIDE
from ...map_textures import Guide
from .budget import CAREFUL, DETAIL, FINE, MENDING, SIZES, StrokeBudget
from .careful import CarefulPlan
from .mending import Due
from .settings import BrushFrame
from .strokes import START
from .view_stats import ViewStats

SEQUENCE_LENGTH = 54_000  # a product of powers of 2, 3 and 5, so that each lap is even
LAP_SHIFT = np.array([0.7548776662, 0.5698402910, 0.6180339887])  # irrational: no lap repeats
OVERHANG = 0.02  # of the field: starts past its edges cover the border as well as the rest
FOCUS_RADIUS = 0.11  # of the picture
MOST_CROWDING = 4.0  # times as many starts in detail as in the open
SMALLEST_SCALE = 0.36  # of a big brush, in detail
SHYNESS = 0.92
MOST_CARE = 0.5  # past which a place is left to the careful brush
FRESH_COATS = 4.0  # on what has just come into view
FRESH_DEPTH = 0.025  # of the field, to which they reach in from its edge
MOST_FRESH = 0.02  # of the field in one frame. After a jump, big brushes do the rest
HUSH_SWELL = 1.1
GATHERING = 0.75  # how far a full build turns big strokes towards the focus
SIZE_SPREAD = (0.6, 1.4)


class Starts(Stateful):
    state_keys: ClassVar = {"owed": "owed", "cursors": "cursors"}

    def __init__(self) -> None:
        self.owed = np.zeros(len(SIZES))  # the fraction of a stroke that each size carries over
        self.cursors = np.zeros(len(SIZES), np.int64)

    def for_size(
        self,
        frame: BrushFrame,
        budget: StrokeBudget,
        stats: ViewStats,
        index: int,
        due: Due,
    ) -> NDArray[np.void]:
        """This frame's new walkers for one of the brushes."""
        # In a hush, the fine brush soon goes over everything anyway.
        mending = (1 - budget.hush**2) * (index == MENDING and len(due.strokes) > 0)
        is_idle = not (budget.coats[index] or mending or (index == FINE and frame.moved_from))
        if is_idle or (index == CAREFUL and not frame.maps.cared_for):
            return np.zeros(0, START)
        if index == CAREFUL:
            plan = CarefulPlan(frame, budget)
            return plan.starts(self._next(index, plan.tries), START)
        size, settings, random = SIZES[index], frame.settings, frame.random
        # Loud music takes bigger brushes, as far as the view can bear them.
        room = stats.clarity**1.5 * (0.6 + 0.4 * stats.contrast)
        swell = 0.66 + (budget.abandon * (0.1 + 0.8 * room) - 0.2 * (1 - room)) * size.character
        width = size.width * settings.width**size.character * swell
        length = size.length * settings.length**size.character * swell
        crowding = 1 if index == DETAIL else MOST_CROWDING
        tries = crowding * budget.coats[index] * REFERENCE_SIDE**2 / (width * length)
        sequence = self._next(index, tries)

        shares = sequence[:, :2] * (1 + 2 * OVERHANG) - OVERHANG
        if index == FINE and frame.moved_from:
            fresh = _newly_in_view(
                frame, crowding * FRESH_COATS * REFERENCE_SIDE**2 / (width * length)
            )
            shares, sequence = np.vstack([shares, fresh[:, :2]]), np.vstack([sequence, fresh])
        if mending:
            owed = due.points(crowding * mending / (width * length))
            shares, sequence = np.vstack([shares, owed[:, :2]]), np.vstack([sequence, owed])
        places = shares * frame.field.extent
        points = frame.view.to_picture(shares)
        detail, nearness, care = _guides_at(frame, points)
        detailed = np.clip(detail * 1.8 - 0.8, 0, 1)
        shrink = detailed * min(4 * size.boldness, 1)
        scale = 1 - (1 - SMALLEST_SCALE) * shrink * (1 - 0.3 * budget.abandon)
        if index == DETAIL:
            odds = detail**3
        else:  # the others leave it the detail at the focus, and in a hush all the rest
            left_alone = np.maximum(nearness, budget.hush) * (not frame.change_left)
            left_alone *= index != MENDING
            shyness = SHYNESS * detailed * left_alone
            odds = scale**-1.35 / crowding * (1 - shyness)
        if index == FINE:  # once it has the canvas to itself, it takes open places more broadly
            opened = 1 + HUSH_SWELL * budget.hush * np.clip(1 - 2 * detail, 0, 1)
            scale, odds = scale * opened, odds / opened**1.5
        kept = (sequence[:, 2] < odds) & (care < MOST_CARE) & due.is_free(places)
        if frame.change_left:
            kept &= frame.reached(shares)

        starts = np.zeros(kept.sum(), START)
        starts["place"] = places[kept]
        starts["width"] = width * scale[kept] * random.uniform(*SIZE_SPREAD, len(starts))
        starts["length"] = length * scale[kept] * random.uniform(*SIZE_SPREAD, len(starts))
        starts["boldness"] = size.boldness
        starts["detail"] = detail[kept]
        if gathering := frame.music.music.form.build * settings.form * min(3 * size.boldness, 1):
            starts["aim"] = frame.field_focus * frame.field.extent - starts["place"]
            starts["will"] = GATHERING * gathering
        return starts

    def _next(self, index: int, count: float) -> Floats:
        """The next points [n, 3] of one brush's sequence."""
        self.owed[index] += count
        tries = int(self.owed[index])
        self.owed[index] -= tries
        laps, within = np.divmod(self.cursors[index] + np.arange(tries), SEQUENCE_LENGTH)
        self.cursors[index] += tries
        shifted: Floats = _halton()[within] + (laps[:, None] + index) * LAP_SHIFT
        return shifted - np.floor(shifted)


def _guides_at(frame: BrushFrame, points: Floats) -> tuple[Floats, Floats, Floats]:
    """The picture's detail, which counts for more near the focus; that nearness; and the care."""
    height, width, _ = frame.maps.guides.shape
    across, down = points[:, 0] - frame.focus[0], points[:, 1] - frame.focus[1]
    away = across * across * (width / height) + down * down * (height / width)
    nearness = np.exp(away * (-0.5 / FOCUS_RADIUS**2))
    is_inside = np.maximum(np.abs(points[:, 0] - 0.5), np.abs(points[:, 1] - 0.5)) < 0.5 + OVERHANG
    guides = looked_up(frame.maps.guides, points).T * is_inside
    detail = guides[Guide.DETAIL] * (0.7 + 0.7 * nearness) + 0.2 * nearness
    if frame.settings.care:  # so that strokes grow by degrees around a face
        detail = np.maximum(detail, 0.85 * guides[Guide.NEAR_CARE])
    return np.minimum(detail, 1), nearness, guides[Guide.CARE] * frame.settings.care


def _newly_in_view(frame: BrushFrame, count: float) -> Floats:
    """Points [n, 3] as of the sequence, `count` to the field's area, along the edges that lead."""
    scale, shift = frame.motion
    strips = np.maximum([*shift, *(1 - scale - shift)], 0)  # left, top, right and bottom
    strips *= MOST_FRESH / max(strips.sum(), MOST_FRESH)
    sides = np.repeat(np.arange(4), frame.random.poisson(count * strips))
    points = frame.random.random((len(sides), 3))
    depths = points[:, 0] * (strips[sides] + FRESH_DEPTH)
    points[:, 0] = np.where(sides < 2, depths, 1 - depths)
    return np.where(sides[:, None] % 2, points[:, [1, 0, 2]], points)


@cache
def _halton() -> Floats:
    """Points [SEQUENCE_LENGTH, 3] that each fall far from the recent ones, so a coat leaves few
    gaps. The third coordinate decides which starts are kept, and thins them without stripes.
    """
    columns = []
    for base in (2, 3, 5):
        column = np.zeros(1)
        while len(column) < SEQUENCE_LENGTH:
            column = (column + np.arange(base)[:, None] / (base * len(column))).ravel()
        columns.append(column[:SEQUENCE_LENGTH])
    return np.stack(columns, axis=1)
