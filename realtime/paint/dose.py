"""How much paint each brush lays in a frame, and how fast: where the music becomes motion."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..state import Stateful
from .scene import Scene


@dataclass(frozen=True)
class Size:
    """One of the brushes."""

    width: float  # units
    length: float
    joints: int  # straight pieces in a stroke
    speed: float  # whole strokes a second, at full pace
    crawl: float  # the share of that speed that is left in silence
    boldness: float  # 0 keeps to the picture; 1 sweeps over it in broken colour


BROAD, MEDIUM, DRIFT, FINE, DETAIL = range(5)  # in the order of drawing
SIZES = (
    Size(width=42, length=200, joints=10, speed=6, crawl=0.08, boldness=1.0),
    Size(width=18, length=92, joints=6, speed=8, crawl=0.12, boldness=0.8),
    Size(width=11, length=170, joints=10, speed=0.4, crawl=1.0, boldness=0.35),
    Size(width=7.5, length=30, joints=3, speed=20, crawl=0.5, boldness=0.25),
    Size(width=3.6, length=10, joints=1, speed=60, crawl=1.0, boldness=0.0),
)

# Paint is counted in coats: strokes whose bounds add up to the field's area.
FULL_COATS_PER_SECOND = 14.0
HUSH_COATS_PER_SECOND = 0.5
FINE_COATS_PER_SECOND = 0.9
DETAIL_COATS_PER_SECOND = 0.1
RESTING_COATS_PER_SECOND = 0.55
IDLE_COATS_PER_SECOND = 0.03
COATS_TO_RESOLVE = 7.0
OPENING_COATS = 2.2
PACE_POWER = 2.2
BURST = 0.6


@dataclass(frozen=True)
class Dose:
    coats: Floats  # [len(SIZES)] to start in this frame
    pace: float  # 0 in silence, about 1 when loud, more on an onset
    abandon: float  # 0..1: how far strokes may depart from the picture


class Dosing(Stateful):
    """Loudness sets the amount of paint, and the bands share it out among the brushes."""

    remembers = ("coats_laid", "coats_unresolved", "zoom")

    def __init__(self) -> None:
        self.coats_laid = 0.0
        self.coats_unresolved = COATS_TO_RESOLVE
        self.zoom = 0.0

    def dose(self, scene: Scene) -> Dose:
        music, settings = scene.music, scene.settings
        if not music.resting or scene.zoom != self.zoom:
            self.coats_unresolved = COATS_TO_RESOLVE
        self.zoom = scene.zoom

        pace = music.loudness**PACE_POWER * (1 + BURST * settings.burst * music.onset)
        rates = self._at_rest(scene) if music.resting else _to_music(scene, pace)
        # A blank canvas gets a first coat with big brushes, as a painter would give it.
        opening = max(1 - (self.coats_laid / OPENING_COATS) ** 2, 0)
        rates[[BROAD, MEDIUM]] += opening * (0.15 if music.resting else 0.6)
        coats = rates * scene.seconds
        self.coats_laid = min(self.coats_laid + coats[:DRIFT].sum(), OPENING_COATS)
        return Dose(coats, pace + 0.3 * opening, min(music.loudness + 0.3 * music.onset, 1))

    def _at_rest(self, scene: Scene) -> Floats:
        """Fine brushes finish the picture, slow down, and then only mend what drifting ones do."""
        rates = np.zeros(len(SIZES))
        rates[DRIFT] = IDLE_COATS_PER_SECOND * scene.settings.idle
        resolving = RESTING_COATS_PER_SECOND * np.clip(self.coats_unresolved, 0, 1) ** 0.5
        self.coats_unresolved = max(self.coats_unresolved - resolving * scene.seconds, 0.0)
        rates[FINE] = resolving + 5 * rates[DRIFT]
        rates[DETAIL] = 0.4 * rates[FINE]
        return rates


def _to_music(scene: Scene, pace: float) -> Floats:
    music = scene.music
    shares = np.array([0.1 + music.bass**2 + 0.5 * music.onset, 0.25 + music.middle**2])
    rates = np.zeros(len(SIZES))
    rates[[BROAD, MEDIUM]] = FULL_COATS_PER_SECOND * pace * shares / shares.sum()
    rates[FINE] = HUSH_COATS_PER_SECOND + FINE_COATS_PER_SECOND * music.treble * music.loudness
    rates[DETAIL] = DETAIL_COATS_PER_SECOND * (1 + music.loudness)
    return rates * scene.settings.energy
