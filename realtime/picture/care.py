"""Where a picture is painted with care: its faces, its lettering, and what the user has masked."""

import numpy as np
from PIL import Image

from ..support.arrays import Floats, Pixels
from .subjects import Findings, Kind, Subject

# Each is the room at the sides, above and below, in grains.
ROOMS = {Kind.FACE: (0.14, 0.36, 0.16), Kind.LETTERING: (0.3, 0.3, 0.3), Kind.MASK: (0, 0, 0)}
CORNERS = {Kind.FACE: 2.4, Kind.LETTERING: 12}  # the power of a superellipse
FEATHER = 0.16  # grains


def cared_for(findings: Findings, aspect: float) -> list[tuple[Subject, Floats]]:
    """Each such subject, with the edges of all the care that is taken of it."""
    return [(s, s.grown(aspect, *ROOMS[s.kind]).clip(0, 1)) for s in findings.of_kind(*ROOMS)]


def care_map(findings: Findings, aspect: float, size: tuple[int, int]) -> Pixels:
    care = np.array(Image.fromarray(findings.mask).resize(size, Image.Resampling.BILINEAR))
    for subject in findings.of_kind(*CORNERS):
        edges = subject.grown(aspect, *ROOMS[subject.kind]).reshape(2, 2) * size
        (left, top), (right, bottom) = np.clip(edges + [[0], [1]], 0, size).astype(int)  # noqa: RUF005
        centre, reach = edges.mean(axis=0), np.maximum(np.ptp(edges, axis=0) / 2, 1)
        # A long line of lettering is a bar with round ends.
        radius, power = reach.min(), CORNERS[subject.kind]
        down, across = np.ogrid[top:bottom, left:right]
        straight = (reach - radius) * (subject.kind == Kind.LETTERING)
        away = [
            np.maximum(np.abs(places + 0.5 - centre[n]) - straight[n], 0) / (reach - straight)[n]
            for n, places in enumerate([across, down])
        ]
        inside = (1 - (away[0] ** power + away[1] ** power) ** (1 / power)) * radius
        feather = max(FEATHER * subject.grain * care.size**0.5, 1)
        part = care[top:bottom, left:right]
        np.maximum(part, (255 * (inside / feather).clip(0, 1)).astype(np.uint8), out=part)
    return care
