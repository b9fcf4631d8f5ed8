"""How a new piece paints over the old: the order in which it reaches each place."""

from collections.abc import Callable

import numpy as np

from ..support.arrays import Floats

CUT = "cut"
CUT_SECONDS = 0.5  # in which strokes finish what a cut has washed in

# From places [n, 2] and the focus, in shares of the field, and the field's extent.
# It gives each place's turn, from 0 to 1.
Order = Callable[[Floats, Floats, Floats], Floats]


def _spread(shares: Floats, focus: Floats, extent: Floats) -> Floats:
    furthest = np.linalg.norm(np.maximum(focus, 1 - focus) * extent)
    return np.asarray(np.linalg.norm((shares - focus) * extent, axis=1) / furthest)


def _wipe(shares: Floats, focus: Floats, extent: Floats) -> Floats:
    across, down = shares.T
    return np.asarray(0.8 * across + 0.2 * down + 0.025 * np.sin(17 * down))


def _rain(shares: Floats, focus: Floats, extent: Floats) -> Floats:
    across = shares[:, 0] * extent[0]
    lateness = 0.5 + 0.3 * np.sin(across / 21) + 0.2 * np.sin(across / 57 + 1)
    return np.asarray(0.6 * shares[:, 1] + 0.4 * lateness)


def _spiral(shares: Floats, focus: Floats, extent: Floats) -> Floats:
    away = _spread(shares, focus, extent)
    turns = np.arctan2(*((shares - focus) * extent).T) / (2 * np.pi)
    return np.asarray(0.65 * ((2 * turns + 1.6 * away) % 1) + 0.35 * away)


def _patches(shares: Floats, focus: Floats, extent: Floats) -> Floats:
    across, down = (shares * extent / 70).T
    waves = np.sin(across + 1.3 * np.sin(0.7 * down)) + np.sin(down + 1.3 * np.sin(0.6 * across))
    return np.asarray(0.5 + waves / 4)


TRANSITIONS: dict[str, Order] = {
    "spread": _spread,
    "wipe": _wipe,
    "rain": _rain,
    "spiral": _spiral,
    "patches": _patches,
    CUT: lambda shares, *_: np.zeros(len(shares)),
}
