"""From the objects in a frame to the first note of each melody line."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .instruments import program_for
from .melody import BEATS, SCALE

LOWEST, HIGHEST = 36, 107  # C2 and B7
MOST_LINES = 6
DEGREES = 2 * len(SCALE)  # over the frame's height
OCTAVE_AREAS = (0.01, 0.04, 0.16, 0.64)  # an object twice as wide and tall sounds an octave higher


@dataclass(frozen=True)
class Box:
    """An object. Its centre and sides are shares of the frame, from the top left."""

    label: str
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Primer:
    beat: int  # of the first bar
    pitch: int
    program: int  # General MIDI's, from 0


def key_frame(frames: Iterable[Sequence[Box]]) -> Sequence[Box]:
    """The one with the most objects, and of several such the latest."""
    return max(reversed([(), *frames]), key=len)


def primers_for(boxes: Sequence[Box]) -> list[Primer]:
    """`boxes` come surest first. Lines go from left to right, and an empty scene has none."""
    return [_primer(box) for box in sorted(boxes[:MOST_LINES], key=lambda box: box.x)]


def _primer(box: Box) -> Primer:
    octave, degree = divmod(_part_of(1 - box.y, DEGREES), len(SCALE))
    octave += bisect(OCTAVE_AREAS, box.width * box.height)
    pitch = LOWEST + 12 * octave + SCALE[degree]
    return Primer(_part_of(box.x, BEATS), pitch, program_for(box.label))


def _part_of(share: float, parts: int) -> int:
    return min(max(int(share * parts), 0), parts - 1)
