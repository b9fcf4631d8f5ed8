"""The one brush that follows the tune. It rises with the pitch, and sits where the tune sounds."""

from typing import ClassVar

import numpy as np

from ....support.arrays import Floats
from ....support.state import Stateful
from .hands import Hand, Strokes, strokes
from .settings import BrushFrame

HEIGHTS = (0.84, 0.14)  # on the field, of the lowest note and the highest
PAN_REACH = 0.42
TRAVEL = 0.36  # of the field to each side, for a tune that stays in the middle of the speakers
TRAVEL_SPEED = 380.0  # units a second
WIDE_PAN = 0.6  # a tune that moves this much between the speakers does not travel besides
PAN_NOTES = 6
HOLD_SECONDS = 0.27  # between the strokes of a held note
HELD_WEIGHT = 0.5  # of those, against its first
PHRASE_SECONDS = 0.9  # a longer rest lifts the brush
LONGEST_LINK = 330.0
LINK_WIDTH = 0.24  # of a note's


class TuneBrush(Stateful):
    state_keys: ClassVar = {
        name: name for name in ("travel", "way", "pan", "pan_spread", "last", "since", "strokes")
    }

    def __init__(self) -> None:
        self.travel, self.way, self.pan, self.pan_spread = -TRAVEL, 1.0, 0.0, 0.0
        self.last: Floats = np.zeros(2)  # in shares of the field
        self.since, self.strokes = PHRASE_SECONDS, 0  # of this note

    def for_frame(self, frame: BrushFrame, hand: Hand) -> tuple[Strokes, Floats] | None:
        """Its new strokes, and their place."""
        self.since = min(self.since + frame.seconds, PHRASE_SECONDS)
        if (note := frame.music.music.note) is None:
            return None
        extent = np.array(frame.field.extent)
        self.travel += self.way * TRAVEL_SPEED * frame.seconds / extent[0]
        if abs(self.travel) > TRAVEL:
            self.way = -float(np.sign(self.travel))
            self.travel = -self.way * TRAVEL
        if not (note.is_new or self.since > HOLD_SECONDS):
            return None
        if note.is_new:
            self.pan_spread += (abs(note.pan - self.pan) - self.pan_spread) / PAN_NOTES
            self.pan, self.strokes = note.pan, 0
        freedom = max(1 - (max(self.pan_spread, abs(self.pan) * 0.7) / WIDE_PAN) ** 2, 0)
        across = 0.5 + PAN_REACH * self.pan + freedom * self.travel
        place = np.array([across, np.interp(note.height, (0, 1), HEIGHTS)])

        width, length, arc = hand.tune
        weight = (0.25 + 0.85 * note.clarity + 0.4 * note.solo) * (
            HELD_WEIGHT if self.strokes else 1
        )
        back = (self.last - place) * extent * (self.since < PHRASE_SECONDS)
        slope = np.clip(-back[1] / length, -0.45, 0.45)
        angle, bow = np.arctan2(slope, self.way), arc * self.way * (-1) ** self.strokes
        marks = strokes(
            (0, 8),
            (0, 0.35 * width * weight),
            angle,
            np.array((1, 0.5)) * width * weight,
            length * (0.6 + 0.4 * weight),
            bow,
            0.8,
        )
        if width < (gap := float(np.hypot(*back))) < LONGEST_LINK:
            heading = np.arctan2(-back[1], -back[0])
            link = strokes(back[0] / 2, back[1] / 2, heading, LINK_WIDTH * width, gap, bow / 2, 0.9)
            marks = np.concatenate([link, marks])
        self.last, self.since, self.strokes = place, 0.0, self.strokes + 1
        return marks, place
