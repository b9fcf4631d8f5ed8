"""The H.264 level that a finished MP4 really needs, by which players decide if they can play it.

At a fixed quantiser x264 cannot know the bit rate, so it states the level for the size alone.
"""

from collections.abc import Sequence
from mmap import mmap
from pathlib import Path

import numpy as np

# Ten times each level, and the megabits a second that it allows, from the standard's table A-1.
MEGABITS = {
    **{10: 0.064, 11: 0.192, 12: 0.384, 13: 0.768, 20: 2, 21: 4, 22: 4, 30: 10, 31: 14, 32: 20},
    **{40: 20, 41: 50, 42: 50, 50: 135, 51: 240, 52: 240, 60: 240, 61: 480, 62: 800},
}
HIGH_PROFILE, HIGH_ALLOWANCE = 100, 1.25
# In the avcC box, from its name: the profile, the level, and the level again in the first SPS.
PROFILE_AT, LEVEL_AT, SPS_LEVEL_AT = 5, 7, 15


def raise_level(path: Path, frame_bytes: Sequence[int], fps: float) -> None:
    """To one that allows its busiest second. The file's index must come first."""
    frames = min(max(round(fps), 1), len(frame_bytes))
    megabits = np.convolve(frame_bytes, np.ones(frames), "valid").max() * 8e-6 * fps / frames
    with path.open("r+b") as file, mmap(file.fileno(), 0) as data:
        box = data.find(b"avcC")
        allowance = HIGH_ALLOWANCE if data[box + PROFILE_AT] == HIGH_PROFILE else 1
        enough = [level for level, most in MEGABITS.items() if most * allowance >= megabits]
        level = max(min(enough, default=max(MEGABITS)), data[box + LEVEL_AT])
        data[box + LEVEL_AT] = data[box + SPS_LEVEL_AT] = level
        data.flush()
