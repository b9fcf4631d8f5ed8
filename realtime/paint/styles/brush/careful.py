"""Where the careful brush starts: on faces, lettering and masked parts, in strokes to suit each."""

import numpy as np
from numpy.typing import NDArray

from ....picture.subjects import Kind
from ....picture.view import looked_up
from ....support.arrays import Floats
from ...map_textures import Guide
from .budget import CAREFUL, SIZES, StrokeBudget
from .settings import BrushFrame

# A stroke's width: as a share of its subject's grain, and the least and the most in units.
WIDTHS = {Kind.FACE: (1 / 18, 3.0, 17.0), Kind.LETTERING: (1 / 11, 2.6, 11.0)}
WIDTHS[Kind.MASK] = WIDTHS[Kind.FACE]
LETTER_BOLDNESS = 0.5  # within a letter, which is flat and would otherwise show no stroke
SMALLEST_SCALE = 0.42  # for eyes, lips and the edges of letters
CROWDING = 3.0  # times as many starts there
MOST_A_SECOND = 16_000  # tries, which bounds what a page of small print costs


class CarefulPlan:
    """One frame's work, shared out among the subjects that are in view."""

    def __init__(self, frame: BrushFrame, budget: StrokeBudget) -> None:
        self._frame, view, extent = frame, frame.view, np.array(frame.field.extent)
        cared_for = frame.maps.cared_for
        edges = np.reshape([edges for _, edges in cared_for], (-1, 2, 2))
        self._edges = view.to_shares(edges).clip(-0.01, 1.01)
        root_area = np.sqrt(extent.prod() / (view.width * view.height))
        shares, least, most = np.reshape([WIDTHS[s.kind] for s, _ in cared_for], (-1, 3)).T
        grains = np.array([subject.grain for subject, _ in cared_for]) * root_area
        self._widths = np.clip(grains * shares, least, most) * (0.8 + 0.3 * budget.abandon)
        is_lettering = np.array([s.kind == Kind.LETTERING for s, _ in cared_for])
        self._boldness = np.where(is_lettering, LETTER_BOLDNESS, SIZES[CAREFUL].boldness)
        areas = (np.diff(self._edges, axis=1)[:, 0] * extent).prod(axis=1)
        slimness = SIZES[CAREFUL].length / SIZES[CAREFUL].width
        counts = CROWDING * budget.coats[CAREFUL] * areas / (slimness * self._widths**2)
        self._bounds = np.append(0, counts.cumsum()) / max(counts.sum(), 1e-9)
        self.tries = min(counts.sum(), MOST_A_SECOND * frame.seconds)

    def starts(self, sequence: Floats, record: np.dtype[np.void]) -> NDArray[np.void]:
        """From points [tries, 3] that are spread evenly from 0 to 1."""
        frame, bounds = self._frame, self._bounds
        which = np.searchsorted(bounds[1:-1], sequence[:, 0], side="right")
        across = (sequence[:, 0] - bounds[which]) / np.diff(bounds)[which]
        first, last = self._edges[which, 0], self._edges[which, 1]
        shares = first + np.stack([across, sequence[:, 1]], axis=1) * (last - first)
        guides = looked_up(frame.maps.guides, frame.view.to_picture(shares))
        edge = guides[:, Guide.EDGE]
        scale = 1 - (1 - SMALLEST_SCALE) * edge
        kept = sequence[:, 2] < guides[:, Guide.CARE] * scale**-1.3 / CROWDING
        if frame.change_left:
            kept &= frame.reached(shares)

        starts = np.zeros(kept.sum(), record)
        size, widths = SIZES[CAREFUL], (self._widths[which] * scale)[kept]
        starts["place"] = shares[kept] * frame.field.extent
        starts["width"] = widths * frame.random.uniform(0.75, 1.25, len(starts))
        starts["length"] = widths * size.length / size.width
        starts["length"] *= frame.random.uniform(0.7, 1.3, len(starts))
        starts["boldness"] = self._boldness[which[kept]] * (1 - edge[kept]) + 0.08 * edge[kept]
        starts["detail"], starts["careful"] = edge[kept], 1
        return starts
