"""The two paints that a brush is loaded with, which its bristles lay side by side."""

import numpy as np

from ....support.arrays import Floats

# Broken colour: random departures from the picture that average to nothing, so that a burst of
# them is motion and never a flash. Each is a deviation in lightness, then in hue.
STREAKS = (0.11, 0.03)  # between one stroke's two paints
STROKES = (0.07, 0.035)  # between strokes
DARK = 0.2  # under this level they die away, so that black stays black
WHITE = (0.86, 1.0)  # here they can only darken, so they are eased


def load_paints(
    along: Floats, amounts: Floats, contrast: float, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """From the colours along each path [places, strokes, 3], and how broken each may be."""
    mean = along.mean(axis=0)
    richness = 0.6 + (mean.max(axis=1) - mean.min(axis=1))[:, None]
    reach = np.clip(mean.max(axis=1, keepdims=True) / DARK, 0, 1) ** 1.5
    reach *= np.interp(mean.mean(axis=1, keepdims=True), WHITE, (1, 0.45))

    def departure(deviations: tuple[float, float]) -> Floats:
        light = random.uniform(-1.7, 1.7, (len(mean), 1)) * deviations[0]
        hue = random.normal(0, deviations[1], mean.shape) * richness
        shift: Floats = amounts[:, None] * reach * (light + hue)
        return shift

    body = mean + contrast * departure(STROKES)
    streak = 0.7 * (along[0] - mean) + departure(STREAKS)
    return _folded(body + streak), _folded(body - streak)


def _folded(paint: Floats) -> Floats:
    """Lightness is folded back, not clipped, so that brushwork shows in white too."""
    lightness = paint.mean(axis=1, keepdims=True)
    paint = paint + 1 - np.abs(1 - np.abs(lightness)) - lightness
    folded: Floats = np.maximum(paint, 0) / np.maximum(paint.max(axis=1, keepdims=True), 1)
    return folded
