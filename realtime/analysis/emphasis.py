"""Holds the colours and the zoom back in a build, so that the drop can have them."""

from dataclasses import replace

import numpy as np

from ..support.arrays import Floats
from .listener import AudioFeatures

HELD_BACK, GIVEN = 0.05, 0.11  # of a normalised Mel frame, which strays about 0.1 in a song
CLOSE = 0.25  # the afterglow down to which the view stays close


def shaped_by_form(heard: AudioFeatures, typical_mel: Floats, amount: float) -> AudioFeatures:
    """A riser is all treble, which would otherwise make a build brighter than its drop."""
    form = heard.music.form
    build, glow = amount * form.build, amount * form.afterglow
    mel = heard.mel + build * (typical_mel - HELD_BACK - heard.mel)
    mel = mel + glow**0.5 * np.maximum(typical_mel + GIVEN - mel, 0)
    level = 2 if form.afterglow > CLOSE else min(heard.zoom_level, round(2 - 2 * build))
    return replace(heard, mel=np.clip(mel, 0, 1), zoom_level=level)
