"""What matters in a picture."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..support.arrays import Floats, Pixels
from .view import Pair

MOST_SUBJECTS = 96
MOST_MASK_PARTS = 16
MASK_GRAIN = 0.15  # a masked part is painted as finely as a face of this size


class Kind(IntEnum):
    """Checkpoints store the numbers."""

    FACE = 0
    LETTERING = 1
    FIGURE = 2  # a person, an animal, or a photographed thing on a plain ground
    DETAIL = 3  # anything else that draws the eye
    MASK = 4  # a part of the user's mask
    EMBLEM = 5  # a design in a few colours on a plain ground, such as a logo


class Subject(NamedTuple):
    """Its edges are in shares of the picture. Those of a face run from the brow to the chin."""

    kind: Kind
    left: float
    top: float
    right: float
    bottom: float
    grain: float  # a face's or a letter's height, in shares of the root of the picture's area
    weight: float  # from 0 to 1, among those of its kind

    @property
    def centre(self) -> Pair:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def as_stored(self) -> "Subject":
        """As a checkpoint's file will hold it, so that a replay frames it in the same way."""
        return Subject(self.kind, *np.clip(self[1:], 0, 1).astype(np.float32).tolist())

    def grown(self, aspect: float, sides: float, above: float, below: float) -> Floats:
        """Its four edges, each moved out by so many grains."""
        across, down = self.grain / aspect**0.5, self.grain * aspect**0.5
        return np.add(self[1:5], [-sides * across, -above * down, sides * across, below * down])


@dataclass(frozen=True)
class Findings:
    subjects: tuple[Subject, ...]  # the weightiest of each kind first
    interest: Pixels  # [height, width]: how much each place draws the eye
    mask: Pixels  # [height, width]: what the user protects

    def of_kind(self, *kinds: Kind) -> list[Subject]:
        return [subject for kind in kinds for subject in self.subjects if subject.kind == kind]

    def with_mask(self, mask: Image.Image) -> "Findings":
        """The light parts of `mask`, which covers the picture, take the place of any before."""
        light = mask.convert("L").point(lambda level: 255 * (level > 127))
        marked = np.asarray(light.resize(self.mask.shape[::-1], Image.Resampling.BOX)) > 0
        parts = parts_of(marked, MOST_MASK_PARTS)
        if parts:  # the last takes in any that are past the limit
            parts[-1] = marked & ~np.any([marked & False, *parts[:-1]], axis=0)
        masked = (Subject(Kind.MASK, *edges_of(part), MASK_GRAIN, 1).as_stored() for part in parts)
        found = (subject for subject in self.subjects if subject.kind != Kind.MASK)
        return replace(self, subjects=(*found, *masked), mask=marked * np.uint8(255))


def parts_of(marked: NDArray[np.bool], most: int) -> list[NDArray[np.bool]]:
    """The largest of the connected parts of a map, in order of size."""
    labels = np.arange(1, marked.size + 1).reshape(marked.shape) * marked
    while True:  # each cell takes the highest label near it, and then the one that that cell has
        near = np.pad(labels, 1)
        beside = [labels, near[:-2, 1:-1], near[2:, 1:-1], near[1:-1, :-2], near[1:-1, 2:]]
        spread = np.append(0, np.maximum.reduce(beside) * marked)
        if np.array_equal(following := spread[spread[1:]].reshape(marked.shape), labels):
            break
        labels = following
    names, sizes = np.unique(labels[marked], return_counts=True)
    return [labels == name for name in names[np.argsort(-sizes, kind="stable")[:most]]]


def edges_of(part: NDArray[np.bool]) -> tuple[float, float, float, float]:
    (rows, columns), (height, width) = np.nonzero(part), part.shape
    left, top, right, bottom = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return float(left / width), float(top / height), float(right / width), float(bottom / height)
