"""A song's form as it unfolds: a build, a drop, a breakdown, a climax and a new section."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .beat import Beat
from .mel import MEL_BINS, TICKS_PER_SECOND, Tick

SECOND = TICKS_PER_SECOND
KEPT = 10 * SECOND
BLOCK = SECOND // 2  # ticks that are judged together
WHOLE, BASS, TREBLE = 0, 1, 3  # of a tick's levels
TIMBRE_BANDS = 8
ATTACK = 4  # ticks that a drop's first hit may take to swell

# A drop is a leap over all of the last few seconds, to about the loudest that the song has been.
QUIET_BEFORE = 7 * SECOND // 2
QUIET_AFTER_BUILD = 3 * SECOND // 2
BASS_LEAP_DB, WHOLE_LEAP_DB = 8.0, 10.0
NEAR_LOUDEST_DB = 3.0
FROM_SILENCE_DB = 30.0  # a greater leap is a beginning
LOUDEST_FADE_DB = 0.1 / SECOND
DROP_GAP = 12 * SECOND
AFTERGLOW = 8 * SECOND

BUILD_RISE_DB = (3.0, 9.0)  # in a steady climb over four seconds
BREAKDOWN_FALL_DB = (4.0, 9.0)
USUAL_TICKS = 20 * SECOND
CLIMAX_DB = (0.5, 4.0)  # over the usual level
NOVELTY = 2.3  # deviations, between the last two seconds and the eight before
LEAST_DEVIATION_DB = 1.3
SECTION_GAP = 7 * SECOND


@dataclass(frozen=True)
class Form:
    """Amounts run from 0 to 1."""

    build: float = 0.0
    breakdown: float = 0.0
    climax: float = 0.0  # the music is at its fullest
    afterglow: float = 0.0  # 1 at a drop, and fading
    is_drop: bool = False
    is_section: bool = False  # a new one starts. A drop starts one too


class FormTracker(Stateful):
    state_keys: ClassVar = {
        name: name
        for name in (
            *("levels_db", "blocks_db", "block", "ticks", "loudest_db", "usual", "wanted"),
            *("amounts", "since_drop", "since_section", "is_pending"),
        )
    }

    def __init__(self) -> None:
        self.rest()

    def rest(self) -> Form:
        self.levels_db: Floats = np.zeros((0, 4))
        self.blocks_db: Floats = np.zeros((0, 4 + TIMBRE_BANDS))  # the levels, then the timbre
        self.block: Floats = np.zeros(4 + TIMBRE_BANDS)  # as powers, so far
        self.loudest_db: Floats = np.full(4, -120.0)
        self.usual: Floats = np.zeros(4)  # in decibels
        self.wanted: Floats = np.zeros(3)  # the build, the breakdown and the climax
        self.amounts: Floats = np.zeros(3)
        self.ticks, self.since_drop, self.since_section, self.is_pending = 0, DROP_GAP, 0, False
        return Form()

    def update(self, tick: Tick, beat: Beat, kick: float) -> Form:
        """`kick` is how likely it is that one has just sounded."""
        self.ticks += 1 - BLOCK * (self.ticks == USUAL_TICKS + BLOCK)
        self.since_drop = min(self.since_drop + 1, DROP_GAP)
        self.since_section = min(self.since_section + 1, SECTION_GAP)
        self.levels_db = np.vstack([self.levels_db, tick.levels_db])[-QUIET_BEFORE - ATTACK :]
        self.loudest_db = np.maximum(self.loudest_db - LOUDEST_FADE_DB, tick.levels_db)
        timbre = tick.mel.reshape(TIMBRE_BANDS, MEL_BINS // TIMBRE_BANDS).sum(axis=1) / 1e5
        self.block = self.block + np.concatenate([10 ** (tick.levels_db / 10), timbre]) / BLOCK
        if self.ticks % BLOCK == 0:
            self._judge_block()

        if is_drop := self._is_drop(kick):
            self.since_drop = 0
            self.wanted = np.array([0.0, 0.0, 1.0])
            self.amounts = self.wanted.copy()
        self.amounts = self.amounts + (self.wanted - self.amounts) / (0.7 * SECOND)
        is_section = is_drop or (self.is_pending and (beat.starts_bar or not beat.has_grid))
        if is_section:
            self.since_section, self.is_pending = 0, False
        build, breakdown, climax = self.amounts.tolist()
        afterglow = max(1 - self.since_drop / AFTERGLOW, 0.0)
        return Form(build, breakdown, max(climax, afterglow), afterglow, is_drop, is_section)

    def _judge_block(self) -> None:
        floor = self.block[WHOLE] * 1e-4 + 1e-12  # or an empty band would swing wildly
        newest, self.block = 10 * np.log10(self.block + floor), np.zeros_like(self.block)
        blocks = self.blocks_db = np.vstack([self.blocks_db, newest])[-KEPT // BLOCK :]
        self.usual = self.usual + (newest[:4] - self.usual) * BLOCK / min(self.ticks, USUAL_TICKS)
        if len(blocks) < 10:
            return
        lately, over = blocks[-4:].mean(axis=0), blocks[-3:, :4].max(axis=0) - self.usual
        seconds = blocks[-10:, :4].reshape(5, 2, 4).mean(axis=1)
        climbs = np.diff(0.6 * seconds[:, TREBLE] + 0.4 * seconds[:, WHOLE])
        # One step up is a new section, so the largest counts for no more than the next.
        climb = np.minimum(climbs, np.sort(climbs)[-2]).sum() + 2 * min(climbs.min(), 0)
        has_bass = lately[BASS] > max(self.usual[BASS] + 3, lately[WHOLE] - 3)
        rise = lately[:4] - self.usual
        self.wanted = np.array(
            [
                np.interp(climb, BUILD_RISE_DB, (0, 1))
                * (self.since_drop > AFTERGLOW)
                / (1 + has_bass),
                np.interp(-over[[WHOLE, BASS]].mean(), BREAKDOWN_FALL_DB, (0, 1)),
                np.interp(0.75 * rise[WHOLE] + 0.25 * min(rise[TREBLE], 6), CLIMAX_DB, (0, 1)),
            ]
        )
        self.wanted[2] *= 1 - self.wanted[0]
        before = blocks[:-4, 4:]
        away = (lately[4:] - before.mean(axis=0)) / np.hypot(before.std(axis=0), LEAST_DEVIATION_DB)
        is_novel = np.sqrt(np.mean(away**2)) > NOVELTY and self.wanted[0] < 0.5
        self.is_pending |= bool(is_novel and self.since_section == SECTION_GAP)

    def _is_drop(self, kick: float) -> bool:
        if self.since_drop < DROP_GAP or len(self.blocks_db) < 10:
            return False
        has_built = self.amounts[0] > 0.3
        now = self.levels_db[-1]
        before = self.levels_db[
            -ATTACK - (QUIET_AFTER_BUILD if has_built else QUIET_BEFORE) : -ATTACK
        ]
        leap, is_near = now - before.max(axis=0), now > self.loudest_db - NEAR_LOUDEST_DB
        by_bass = leap[BASS] > BASS_LEAP_DB and leap[WHOLE] > -1 and now[BASS] > now[WHOLE] - 6
        is_leap = (by_bass and (kick > 0.4 or has_built)) or leap[WHOLE] > WHOLE_LEAP_DB
        return bool(is_leap and is_near[WHOLE] and is_near[BASS] and leap[WHOLE] < FROM_SILENCE_DB)
