"""The dimmer and the blackout, for frames that leave the canvas as pixels."""

import numpy as np

from ..arrays import Pixels


def dimmed(pixels: Pixels, brightness: float) -> Pixels:
    if brightness == 1:
        return pixels
    return ((pixels * np.uint16(round(brightness * 256)) + 128) >> 8).astype(np.uint8)


def dissolved(first: Pixels, second: Pixels, share: float) -> Pixels:
    """`share` of the way from the first frame to the second."""
    weight = np.uint16(round(share * 256))
    return np.asarray((first * (256 - weight) + second * weight + 128) >> 8, np.uint8)
