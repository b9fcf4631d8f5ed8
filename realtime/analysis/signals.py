"""Each signal that a route can follow, once."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from .drums import Drum
from .listener import AudioFeatures


@dataclass(frozen=True)
class Signal:
    meaning: str
    read: Callable[[AudioFeatures, float], float]  # given also an oscillator's share of its cycle


def _hit(drum: Drum) -> Signal:
    return Signal(
        f"Each {drum.name.lower()}, by how hard it is.",
        lambda h, _: max((hit.strength for hit in h.music.hits if hit.drum == drum), default=0),
    )


SIGNALS = {
    "loudness": Signal("How loud the music is, for this music.", lambda h, _: h.loudness),
    "bass": Signal("The same, under 250 Hz.", lambda h, _: h.bass),
    "middle": Signal("The same, from there to 2.5 kHz.", lambda h, _: h.middle),
    "treble": Signal("The same, above that.", lambda h, _: h.treble),
    "onset": Signal("Any sudden rise in the sound.", lambda h, _: h.onset),
    "beat": Signal("Each beat.", lambda h, _: h.music.beat.due is not None),
    "bar": Signal("The first beat of each bar.", lambda h, _: h.music.beat.starts_bar),
    "tempo": Signal(
        "0 at 60 beats a minute or with no beat, and 1 at 180.",
        lambda h, _: (h.music.beat.tempo / 120 - 0.5) * h.music.beat.has_grid,
    ),
    "confidence": Signal("How sure the beat is.", lambda h, _: h.music.beat.confidence),
    **{drum.name.lower(): _hit(drum) for drum in Drum},
    "note": Signal("Each note of the tune.", lambda h, _: bool((n := h.music.note) and n.is_new)),
    "pitch": Signal(
        "How high the tune is in its range.", lambda h, _: n.height if (n := h.music.note) else 0
    ),
    "pan": Signal("From -1 for sound at the left to 1 at the right.", lambda h, _: h.music.pan),
    "harmony": Signal(
        "From -1 for a chord on the key's flat side to 1 on its sharp side.",
        lambda h, _: h.music.chord.sharpness,
    ),
    "build": Signal("The music is building.", lambda h, _: h.music.form.build),
    "drop": Signal("Each drop.", lambda h, _: h.music.form.is_drop),
    "breakdown": Signal("The music has thinned out.", lambda h, _: h.music.form.breakdown),
    "climax": Signal("The music is at its fullest.", lambda h, _: h.music.form.climax),
    "section": Signal("Each new section.", lambda h, _: h.music.form.is_section),
    "sine": Signal("An oscillator.", lambda _, cycle: 0.5 + 0.5 * math.cos(math.tau * cycle)),
    "saw": Signal("An oscillator: how much of its cycle has passed.", lambda _, cycle: cycle),
    "square": Signal("An oscillator: on for half of its cycle.", lambda _, cycle: cycle < 0.5),
}
