"""Frames held to the pictures in tests/reference, which Mesa's software renderer painted."""

import numpy as np
from PIL import Image

# Processors and versions of LLVM round differently, which moves the edge of a stroke.
MOST_MEAN_LEVELS = 0.25
FAR_LEVELS, MOST_FAR_SHARE = 16, 0.002
MAGNIFIED = 8


def compare(frames, path, *, update=False):
    """A failure leaves the reference, the frames and their difference, one above another."""
    painted = np.hstack([np.asarray(frame)[..., :3] for frame in frames])
    report = path.with_suffix(".difference.png")
    report.unlink(missing_ok=True)
    if update:
        Image.fromarray(painted).save(path, optimize=True)
    with Image.open(path) as image:
        reference = np.asarray(image)
    assert painted.shape == reference.shape, f"{path.name} has another size"
    errors = np.abs(painted.astype(int) - reference)
    mean, far = errors.mean(), (errors.max(axis=-1) > FAR_LEVELS).mean()
    if mean > MOST_MEAN_LEVELS or far > MOST_FAR_SHARE:
        shown = np.minimum(errors * MAGNIFIED, 255).astype(np.uint8)
        Image.fromarray(np.vstack([reference, painted, shown])).save(report)
        raise AssertionError(
            f"The frames are {mean:.2f} levels off, and {far:.1%} of pixels are far off. See "
            f"{report}. If the look was meant to change, run the tests with --update-references."
        )
