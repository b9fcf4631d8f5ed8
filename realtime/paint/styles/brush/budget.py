"""How much paint each brush lays in a frame, and how fast: where the music becomes motion."""

from dataclasses import astuple, dataclass
from typing import ClassVar

import numpy as np

from ....support.arrays import Floats
from ....support.state import Stateful
from .settings import BrushFrame
from .view_stats import ViewStats


@dataclass(frozen=True)
class Size:
    """One of the brushes."""

    name: str  # which takes store
    width: float  # units
    length: float
    joints: int  # straight pieces in a stroke
    speed: float  # whole strokes a second, at full pace
    crawl: float  # the share of that speed that is left in silence
    boldness: float  # 0 keeps to the picture; 1 sweeps over it in broken colour

    @property
    def character(self) -> float:
        """How far a piece's character shows. The small brushes must still draw a face."""
        return min(2 * self.boldness**2, 1)


# In the order of drawing.
BROAD, MEDIUM, DRIFT, FINE, DETAIL, CAREFUL, MENDING, GESTURE, QUICK_GESTURE = range(9)
BIG = [BROAD, MEDIUM]
SIZES = (
    Size("broad", width=56, length=260, joints=12, speed=5.5, crawl=0.025, boldness=1.0),
    Size("medium", width=22, length=110, joints=9, speed=7.5, crawl=0.04, boldness=0.75),
    Size("drift", width=30, length=380, joints=12, speed=0.4, crawl=1.0, boldness=1.0),
    Size("fine", width=10, length=38, joints=3, speed=15, crawl=0.5, boldness=0.26),
    Size("detail", width=5.5, length=14, joints=1, speed=240, crawl=1.0, boldness=0.0),
    Size("careful", width=10, length=36, joints=3, speed=20, crawl=0.6, boldness=0.3),
    Size("mending", width=21, length=84, joints=5, speed=15, crawl=0.3, boldness=0.4),
    # A gesture's strokes each have a width and a length of their own.
    Size("gesture", width=0, length=0, joints=12, speed=13, crawl=0.25, boldness=1.0),
    Size("quick gesture", width=0, length=0, joints=12, speed=17, crawl=0.5, boldness=1.0),
)

# Paint is counted in coats: strokes whose full bounds add up to the field's area. Strokes taper
# and stop short, so a coat hides about two fifths of what is under it. These are coats a second.
FULL_RATE = 29.0
TREBLE_RATE = 1.0
LEAST_FINE_RATE = 0.15
HUSH_RATE = 1.7
DETAIL_RATE = 1.0  # where there is the most detail
RESTING_RATE = 1.0
IDLE_RATE = 0.06
GLIDE_RATE = 2.6
OPENING_RATE = 2.6
MOST_CAREFUL_RATE = 5.0
SILENT_OPENING_RATE = 1.0

OPENING_COATS = 6.0
WASH_COATS = 3.5  # the last of those, during which a wash fills their gaps
SETTLING_COATS = 5.0  # after a jump of the view, or a new tint
LONGEST_CARRY = 0.1  # of the field in one frame, past which a move is a jump
CHANGE_COATS = 16.0  # over the piece before; its corners get the last third of them
RESOLVING_COATS = 14.0  # after the music
HUSH_SECONDS = 1.2  # for a quiet passage to count as a hush, not a gap between beats
BOLD_LOUDNESS = (0.3, 0.62)
FINE_SHARE = 0.6  # of the paint that it takes over, since small strokes cost more
DETAIL_SHARE = 0.09  # coats of detail for each coat of the big brushes
CHANGE_DETAIL = 0.4  # the same, by the end of a change of piece
STRONG_EASE = 0.22
OPENING_PACE = 0.2  # the least at which the first strokes grow
PACE_POWER = 2.7
PACE_GAIN = 1.25
MOST_PACE = 1.2  # which bounds what the loudest frame costs
BURST = 0.55
CLIMAX_SHARE = 0.7  # of the paint that gestures have taken, which a climax gives back
BUILD_SHARE = 0.45
DRUMLESS_SHARE = 0.75
ROOM = (0.15, 0.5)  # a view with less room for gestures is painted all over instead


@dataclass(frozen=True)
class StrokeBudget:
    coats: Floats  # [len(SIZES)] to start in this frame
    pace: float  # 0 in silence, about 1 when loud, more on an onset
    abandon: float  # 0..1: how far strokes may depart from the picture
    hush: float  # 0..1: how long it has been quiet
    wash: float  # the share of the bare canvas to wash in
    careful_wash: float  # the share of what is painted with care to wash over


class Budgeter(Stateful):
    """Loudness sets the amount of paint, and the bands share it out among the brushes."""

    state_keys: ClassVar = {"opening_coats": "opening_coats", "settling_coats": "settling_coats"}
    state_keys |= {"resolving_coats": "resolving_coats", "hush": "hush", "aim": "aim"}

    def __init__(self, opening_coats: float) -> None:
        # What is still owed of each.
        self.opening_coats = opening_coats
        self.settling_coats = 0.0
        self.resolving_coats = RESOLVING_COATS
        self.hush = 0.0
        self.aim: Floats = np.zeros(0)  # the view and the tint

    def for_frame(self, frame: BrushFrame, stats: ViewStats, presence: float = 0) -> StrokeBudget:
        """`presence` is how far gestures carry the music, from 0 to 1."""
        music, seconds = frame.music, frame.seconds
        aim, share = np.array([*astuple(frame.view), *frame.set_tint]), 1.0
        before, self.aim = self.aim if len(self.aim) else aim, aim
        is_moving, is_tinted = (aim != before)[:4].any(), (aim != before)[4:].any()
        scale, shift = frame.motion
        is_carried = frame.moved_from and np.abs([shift, scale + shift - 1]).max() < LONGEST_CARRY
        if is_tinted or (is_moving and not is_carried) or frame.change_left:
            self.settling_coats = SETTLING_COATS
        if is_moving or is_tinted or frame.change_left or not music.resting:
            self.resolving_coats = RESOLVING_COATS

        pace = MOST_PACE * float(np.tanh(PACE_GAIN * music.loudness**PACE_POWER / MOST_PACE))
        pace *= 1 + BURST * frame.settings.burst * music.onset
        # Even the work that is not the music's own falls on its louder moments.
        pulse = 0.45 + 2.5 * min(music.loudness, 0.5)
        if music.resting:
            rates = self._at_rest(frame)
        else:  # in a strong picture, less paint makes as much motion
            rates = self._to_music(
                frame, pace, pulse, share := _all_over(frame, stats, presence)
            ) * (1 - STRONG_EASE * stats.contrast**2)
        # A hush comes on slowly, and goes as fast as big brushes undo its work.
        change = (1 - self.hush) / HUSH_SECONDS - self.hush * rates[BIG].sum() / max(
            share, 0.01
        ) / 3
        self.hush = float(np.clip(self.hush + change * seconds, 0, 1))
        changing = CHANGE_COATS / frame.change_seconds if frame.change_left else 0
        needed = max(self._rate_needed(music.resting, pulse), changing)
        rates[BIG] += max(needed - rates[BIG].sum(), 0) * np.array([0.35, 0.65])
        rates[DETAIL] += CHANGE_DETAIL * changing * (1 - frame.change_left)
        careful = rates[FINE] + 0.2 * rates[BIG].sum() + 1.5 * needed
        rates[CAREFUL] = min(careful, max(MOST_CAREFUL_RATE, 1.5 * needed)) * frame.settings.care
        rates[FINE:CAREFUL] *= (
            1 - self.opening_coats / OPENING_COATS
        )  # a painter starts with the broad

        coats = rates * seconds
        laid = coats[BIG].sum()
        washing = 0 < self.opening_coats < max(WASH_COATS, laid)
        wash = min(laid / self.opening_coats, 1) if washing else 0.0
        self.opening_coats = max(self.opening_coats - laid, 0.0)
        self.settling_coats = max(self.settling_coats - laid, 0.0)
        return StrokeBudget(
            coats=coats,
            pace=max(pace, OPENING_PACE * _easing(self.opening_coats), 2 * needed / FULL_RATE),
            abandon=min(music.loudness + 0.3 * music.onset, 1),
            hush=0 if needed else self.hush,
            wash=wash,
            careful_wash=frame.settings.care * self._careful_wash(frame, laid),
        )

    def _careful_wash(self, frame: BrushFrame, laid: float) -> float:
        """Small strokes alone would be slow to hide another picture, or another tint."""
        if frame.change_left:
            seconds_left = frame.change_left * frame.change_seconds
            return min(frame.seconds / seconds_left, 1) * (frame.change_left < 0.6)
        return min(laid / 2, 1) * (self.settling_coats > 0)

    def _rate_needed(self, resting: bool, pulse: float) -> float:
        """However quiet it is, big brushes must cover a blank canvas, or paint out a past view."""
        opening = (SILENT_OPENING_RATE if resting else OPENING_RATE) * _easing(self.opening_coats)
        # Between beats there is no need: the next one will do it.
        return max(opening, GLIDE_RATE * pulse * self.hush * _easing(self.settling_coats))

    def _to_music(self, frame: BrushFrame, pace: float, pulse: float, share: float) -> Floats:
        music = frame.music
        shares = np.array([0.1 + 1.4 * music.bass**2 + 0.5 * music.onset, 0.2 + music.middle**2])
        shares[0] *= share  # a broad stroke on its own would be taken for a gesture
        rates = np.zeros(len(SIZES))
        # Soft music has its paint laid by the fine brush.
        boldly = np.interp(music.loudness, BOLD_LOUDNESS, [0, 1])
        rates[BIG] = FULL_RATE * share * pace * boldly * shares / shares.sum()
        treble = TREBLE_RATE * music.treble**2 * music.loudness
        rates[FINE] = LEAST_FINE_RATE + HUSH_RATE * self.hush**2 * pulse + treble
        rates[FINE] += FINE_SHARE * FULL_RATE * share**0.5 * pace * (1 - boldly)
        rates[DETAIL] = DETAIL_RATE * (0.4 + 4 * self.hush**2) * pulse
        rates[DETAIL] += DETAIL_SHARE * rates[BIG].sum()
        return rates * frame.settings.energy

    def _at_rest(self, frame: BrushFrame) -> Floats:
        """Fine brushes finish the picture, and then only mend what drifting ones do."""
        rate = RESTING_RATE * _easing(self.resolving_coats)
        self.resolving_coats = max(self.resolving_coats - rate * frame.seconds, 0.0)
        rates = np.zeros(len(SIZES))
        rates[DRIFT] = IDLE_RATE * frame.settings.idle
        rates[FINE] = rate + 5 * rates[DRIFT]
        rates[DETAIL] = 4 * rates[FINE]
        return rates


def _all_over(frame: BrushFrame, stats: ViewStats, presence: float) -> float:
    """The share of the full rate that is laid everywhere. Gestures would drown in it all."""
    form, settings = frame.music.music.form, frame.settings
    given_back = settings.form * max(CLIMAX_SHARE * form.climax, BUILD_SHARE * form.build)
    given_back = max(given_back, DRUMLESS_SHARE * (1 - presence))
    taken = (1 - settings.all_over) * (1 - given_back) * np.interp(stats.room, ROOM, (0, 1))
    return float(1 - taken)


def _easing(coats_owed: float) -> float:
    """Slows over the last two coats, and still finishes them."""
    return float(min(coats_owed / 2, 1) ** 0.5)
