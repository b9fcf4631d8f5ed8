"""Counts flashes by WCAG 2.3.1 from every pixel. It shares nothing with the product's limit."""

import numpy as np
from scipy.ndimage import uniform_filter


def flashes_a_second(frames, fps=30):
    """The most in any second, general or red, in any area a sixth of the frame on a side."""
    levels = np.arange(256, dtype=np.float32) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    height, width = (side // 6 for side in frames[0].shape[:2])
    within = np.s_[height // 2 : -(height // 2) : 3, width // 2 : -(width // 2) : 3]
    areas = np.array(
        [uniform_filter(linear[f[..., :3]], (height, width, 1))[within] for f in frames]
    )
    red, green, blue = areas.reshape(len(areas), -1, 3).transpose(2, 0, 1)
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    is_red = (red >= 0.8 * (red + green + blue)) & (red > 0)
    general = _changes(luminance, 0.1, luminance < 0.8)
    of_red = _changes(np.maximum(red - green - blue, 0), 20 / 320, is_red)
    totals = np.cumsum(np.pad(np.hstack([general, of_red]), ((fps, 0), (0, 0))), axis=0)
    return (totals[fps:] - totals[:-fps]).max() / 2


def _changes(values, least, counts):
    """[frames, areas]: where each turns back by `least`, if either end of that `counts`."""
    changes = np.zeros(values.shape, int)
    way, extreme, extreme_counts = np.zeros(values.shape[1]), values[0], counts[0]
    for frame, value in enumerate(values):
        step = value - extreme
        turns = (np.abs(step) >= least) & (np.sign(step) != way)
        changes[frame] = turns & (counts[frame] | extreme_counts)
        way = np.where(turns, np.sign(step), way)
        further = turns | (step * way > 0)
        extreme = np.where(further, value, extreme)
        extreme_counts = np.where(further, counts[frame], extreme_counts)
    return changes
