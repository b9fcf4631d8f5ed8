"""A picture of what was heard: the spectrogram in rows, with the events drawn over it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..analysis.mel import BIN_HZ, MEL_BINS, TICKS_PER_SECOND, filter_bank
from ..support.arrays import Floats

WIDTH, MARGIN = 1500, 70
SPECTRUM, LANE, GAP = 192, 15, 34  # heights
ROW_SECONDS, MOST_ROWS = 30, 24  # a longer song gets longer rows
SPAN = 14.0  # of log power, from black to white
BACKGROUND, TEXT = "#101014", "#d8d8d8"
LANES = {"hats": "#7fe0ff", "snares": "#ffd84d", "kicks": "#ff6659", "beats": "#c8c8c8"}
NOTES, BARS, SECTIONS, DROPS = "#7dff9b", "#ffffff", "#c68cff", "#ff4fd8"


def hearing_sheet(
    frames: Floats,
    events: Mapping[str, Sequence[float]],
    notes: Sequence[tuple[float, float]],
    title: str,
) -> Image.Image:
    """`frames` [ticks, MEL_BINS + 2] are the log powers, then the build and the breakdown."""
    seconds = len(frames) / TICKS_PER_SECOND
    row_seconds = ROW_SECONDS * max(math.ceil(seconds / ROW_SECONDS / MOST_ROWS), 1)
    rows, pitch = max(math.ceil(seconds / row_seconds), 1), SPECTRUM + (len(LANES) + 1) * LANE + GAP
    sheet = Image.new("RGB", (MARGIN + WIDTH + 20, 2 * GAP + rows * pitch), BACKGROUND)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)

    def place(time: float) -> tuple[float, int]:
        row, within = divmod(time, row_seconds)
        return MARGIN + WIDTH * within / row_seconds, 2 * GAP + int(row) * pitch

    pen.text((MARGIN, 12), title, TEXT, ImageFont.load_default(18))
    key = {
        "notes": NOTES,
        "bars": BARS,
        "sections": SECTIONS,
        "drops": DROPS,
        "builds": "#ff9a3c",
        "breakdowns": "#3c9aff",
    }
    for index, (name, colour) in enumerate(key.items()):
        pen.text((MARGIN + 90 * index, 40), name, colour, font)
    loudest = float(frames[:, :MEL_BINS].max(initial=0))
    for first in range(0, len(frames), row_seconds * TICKS_PER_SECOND):
        part = frames[first : first + row_seconds * TICKS_PER_SECOND].astype(np.float32)
        _, top = place(start := first // TICKS_PER_SECOND)
        width = max(round(WIDTH * len(part) / TICKS_PER_SECOND / row_seconds), 1)
        levels = (1 + (part[:, MEL_BINS - 1 :: -1].T - loudest) / SPAN).clip(0, 1)
        grey = Image.fromarray((255 * levels).astype(np.uint8)).resize((width, SPECTRUM))
        sheet.paste(ImageOps.colorize(grey, BACKGROUND, "#f2e6cf", "#3f4f80"), (MARGIN, top))
        form = (
            part[None, :, MEL_BINS, None] * (239, 138, 40)
            + part[None, :, -1, None] * (44, 138, 235)
            + 16
        )
        strip = Image.fromarray(form.clip(0, 255).astype(np.uint8)).resize((width, LANE - 5))
        sheet.paste(strip, (MARGIN, top + SPECTRUM + len(LANES) * LANE + 4))
        pen.text((8, top), f"{start // 60}:{start % 60:02}", TEXT, font)
        for lane, (name, colour) in enumerate((LANES | {"form": TEXT}).items()):
            pen.text((8, top + SPECTRUM + lane * LANE), name, colour, font)

    for lane, (name, colour) in enumerate(LANES.items()):
        for across, top in map(place, events[name]):
            top += SPECTRUM + lane * LANE
            pen.line((across, top + 3, across, top + LANE - 1), colour, 2)
    for name, width in {"bars": 1, "sections": 3, "drops": 5}.items():
        for across, top in map(place, events[name]):
            pen.line(
                (across, top - 6, across, top + SPECTRUM + len(LANES) * LANE), key[name], width
            )
    centres = BIN_HZ[filter_bank(MEL_BINS).argmax(axis=1)]
    for time, note in notes:
        across, top = place(time)
        band = np.interp(440 * 2 ** ((note - 69) / 12), centres, np.arange(MEL_BINS) + 0.5)
        pen.circle((across, top + SPECTRUM * (1 - band / MEL_BINS)), 2, NOTES)
    return sheet
