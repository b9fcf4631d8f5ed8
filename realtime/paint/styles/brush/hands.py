"""The shapes of gestures. A hand is one painter's way of making them.

A shape gives its strokes about the origin, in units, for a gesture of the usual size.
Angles are in radians, clockwise from the right.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...context import record

# `arc` is the turn from one end to the other. `will` is how far it resists the picture's flow.
SHAPE = record(place=2, angle=1, width=1, length=1, arc=1, will=1)
UP, DOWN = -np.pi / 2, np.pi / 2

Random = np.random.Generator
Strokes = NDArray[np.void]
Shape = Callable[[Random], Strokes]


def strokes(
    across: ArrayLike,
    down: ArrayLike,
    angle: ArrayLike,
    width: ArrayLike,
    length: ArrayLike,
    arc: ArrayLike = 0,
    will: ArrayLike = 0.75,
) -> Strokes:
    """Each is placed by its middle."""
    columns = np.broadcast_arrays(np.atleast_1d(across), down, angle, width, length, arc, will)
    return np.stack(columns, axis=1).astype(np.float32).view(SHAPE)[:, 0]


def rays(
    angle: NDArray[np.float64],
    start: ArrayLike,
    width: ArrayLike,
    length: ArrayLike,
    arc: ArrayLike = 0,
) -> Strokes:
    """Outwards from the origin."""
    middle = np.add(start, np.divide(length, 2))
    return strokes(middle * np.cos(angle), middle * np.sin(angle), angle, width, length, arc, 0.85)


def _varied(random: Random, count: int, spread: float = 0.25) -> NDArray[np.float64]:
    return random.uniform(1 - spread, 1 + spread, count)


def _surge(random: Random) -> Strokes:
    """Fat strokes thrown up from the edge, mostly to one side, and left to the flow."""
    across, way = random.permutation(np.linspace(-130, 130, 7)), random.choice([-1, 1])
    lean = 0.55 * way + across / 190 + random.normal(0, 0.2, 7)
    lengths, angles = 290 * _varied(random, 7, 0.35), UP + lean
    places = across + lengths / 2 * np.cos(angles), 25 + lengths / 2 * np.sin(angles)
    return strokes(
        *places, angles, 108 * _varied(random, 7, 0.3), lengths, 0.9 * np.sign(lean), 0.6
    )


def _petals(random: Random) -> Strokes:
    lean = random.permutation(np.linspace(-1.6, 1.6, 13)) + random.normal(0, 0.1, 13)
    starts = random.uniform(0, 110, 13)
    return rays(
        UP + lean, starts, 72 * _varied(random, 13), 210 * _varied(random, 13), 1.9 * np.sign(lean)
    )


def _ripples(random: Random) -> Strokes:
    radii, ways = np.arange(1, 6) * 44.0, np.arange(5) % 2
    angles, arcs = np.pi * ways + random.normal(0, 0.06, 5), 1.15 * (1 - 2 * ways)
    return strokes(
        random.normal(0, 20, 5),
        25 - radii,
        angles,
        66 * _varied(random, 5),
        300 + 1.8 * radii,
        arcs,
        0.85,
    )


def _spikes(random: Random) -> Strokes:
    lean = random.uniform(-1.25, 1.25, 15)
    return rays(
        UP + lean,
        random.uniform(0, 40, 15),
        68 * _varied(random, 15),
        300 * _varied(random, 15, 0.4),
    )


def _swirl(random: Random) -> Strokes:
    around, radii = np.arange(8) * 2.4 + random.uniform(0, 7), np.linspace(150, 30, 8)
    across, down = 1.35 * radii * np.cos(around), 0.6 * radii * np.sin(around) - 90
    return strokes(across, down, around + np.pi / 2, 92 * _varied(random, 8), 170 + radii, 1.5)


def _pour(random: Random) -> Strokes:
    across, lengths = random.permutation(np.linspace(-185, 185, 9)), 250 * _varied(random, 9, 0.35)
    return strokes(
        across,
        lengths / 2 - 235 + 0.3 * np.abs(across),
        DOWN,
        78 * _varied(random, 9),
        lengths,
        0,
        0.9,
    )


def _slash(count: int, width: float, length: float, arc: float, slope: float) -> Shape:
    def shape(random: Random) -> Strokes:
        lanes, angle = np.arange(count) - (count - 1) / 2, slope + random.normal(0, 0.1)
        across = -lanes * 0.8 * width * np.sin(angle) + random.normal(0, 25, count)
        widths, lengths = width * _varied(random, count, 0.35), length * _varied(random, count)
        return strokes(
            across,
            lanes * 0.8 * width * np.cos(angle),
            angle + 0.06 * lanes,
            widths,
            lengths,
            arc,
            0.65,
        )

    return shape


def _flecks(count: int, width: float, length: float, will: float, angle: float = 0) -> Shape:
    def shape(random: Random) -> Strokes:
        across, down = random.normal(0, (110, 42), (count, 2)).T
        sizes, angles = 1.3 * _varied(random, count, 0.4), angle + random.normal(0, 0.5, count)
        return strokes(
            across, down, angles, width * sizes, length * sizes, random.normal(0, 0.8, count), will
        )

    return shape


@dataclass(frozen=True)
class Hand:
    kick: Shape
    snare: Shape
    hat: Shape
    tune: tuple[float, float, float]  # a note's width, length and arc


HANDS = {
    "bold": Hand(_surge, _slash(3, 50, 540, 0.7, 0.6), _flecks(14, 17, 46, 0.3), (62, 250, 0.7)),
    "dancing": Hand(
        _petals, _slash(3, 54, 430, 1.7, 0.6), _flecks(16, 19, 44, 0.5, -0.8), (62, 220, 2.0)
    ),
    "flowing": Hand(
        _ripples, _slash(3, 42, 660, 0.6, 0.35), _flecks(13, 17, 76, 0.1), (68, 290, 0.45)
    ),
    "jagged": Hand(
        _spikes, _slash(4, 36, 560, 0, 0.85), _flecks(17, 17, 62, 0.8, 1.0), (78, 270, 0)
    ),
    "soft": Hand(_swirl, _slash(2, 92, 520, 1.0, 0.45), _flecks(13, 30, 60, 0.2), (104, 280, 1.0)),
    "heavy": Hand(
        _pour, _slash(3, 58, 480, 0.5, 1.0), _flecks(13, 16, 62, 0.9, DOWN), (70, 240, 0.9)
    ),
}
