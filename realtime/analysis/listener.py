"""From samples to what moves the paint. Everything here is causal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..support.arrays import Floats
from ..support.state import Stateful
from .gain import AutoGain
from .gate import Gate
from .mel import RATE, SILENCE_DB, Analyser, Tick, log_power, normalise
from .music import Latest, Music, MusicTracker
from .profile import SongProfile
from .stereo import Balance
from .zoom import ZoomLevel, ZoomSignal

if TYPE_CHECKING:
    from ..settings import Settings

ONSET_RISE_DB = (2.5, 10.0)  # a band's rise over its envelope, for the least and the full onset
ENVELOPE_FALL_DB_PER_SECOND = 45.0
# Holding each colour this long allows under six changes a second, and a flash takes two.
COLOUR_HOLD_SECONDS = 0.18
COLOUR_STALE_SECONDS = 0.4
GENTLEST_CHANGE = 0.2


@dataclass(frozen=True)
class AudioFeatures:
    """One frame's worth of listening. Levels run from 0 to a little over 1."""

    mel: Floats  # [MEL_BINS] normalised, for the network
    intensity: float = 0.0  # the classic method's max(mel)
    loudness: float = 0.0
    bass: float = 0.0
    middle: float = 0.0
    treble: float = 0.0
    onset: float = 0.0
    zoom_level: int = 0
    resting: bool = True  # the gate is shut
    ticks: Sequence[Tick] = ()  # that the frame completed
    music: Music = field(default_factory=Music)


class Listener(Stateful):
    """The analyser, the gate, the gain, the zoom rule and the music, for one checkpoint."""

    state_keys: ClassVar = {"analyser": "analyser", "gate": "gate", "drive": "gain"}
    state_keys |= {"zoom_signal": "zoom_signal", "zoom": "zoom", "mel": "mel"}
    state_keys |= {"held_mel": "held_mel", "held_seconds": "held_seconds"}
    state_keys |= {"envelope_db": "envelope_db", "music": "tracker", "latest": "latest"}

    def __init__(self, profile: SongProfile) -> None:
        self._profile = profile
        self.analyser = Analyser(profile.filters, profile.zoom_filters)
        self.gate = Gate()
        self.gain = AutoGain(profile.levels_db)
        self.zoom_signal = ZoomSignal(profile.zoom_mel_bounds)
        self.zoom = ZoomLevel(profile.zoom_signal_bounds, profile.zoom_thresholds)
        self.mel: Floats = np.zeros_like(profile.typical_mel)
        self.held_mel = profile.typical_mel
        self.held_seconds = 0.0
        self.envelope_db: Floats = np.full(4, SILENCE_DB)
        self.tracker, self.latest = MusicTracker(), Latest()

    def carried_to(self, profile: SongProfile) -> "Listener":
        """A listener for another checkpoint, which has heard what this one has."""
        other = Listener(profile)
        other.analyser.restore(self.analyser.save())
        other.gain.restore(self.gain.save())
        other.gate, other.envelope_db = self.gate, self.envelope_db
        other.tracker, other.latest = self.tracker, self.latest
        other.zoom.level = self.zoom.level
        return other

    def hear(self, samples: Floats, settings: "Settings", balance: Balance = ()) -> AudioFeatures:
        """Take what `Downmix` has given since the last frame: finite mono samples at RATE."""
        gain_db = None if settings.gain_db == "auto" else settings.gain_db
        gate_db = None if settings.gate_db == "auto" else settings.gate_db
        seconds = len(samples) / RATE
        ticks = self.analyser.feed(samples)
        tempo, heard = None if settings.tempo == "auto" else settings.tempo, []
        for tick in ticks:
            is_music = self._tick(tick, gain_db, gate_db)
            heard.append(self.tracker.update(tick, balance, is_music, tempo))
        music = self.latest.of(heard)

        # A frame longer than a hop must not miss a hit in its earlier hops.
        hops = [self.analyser.newest_levels_db(), *(tick.levels_db for tick in ticks[:-1])]
        levels_db = np.max(hops, axis=0)
        resting = not self.gate.is_open(levels_db[0], gate_db)
        levels = np.zeros(4) if resting else self.gain.stretch(levels_db, gain_db)
        onset = self._onset(levels_db, levels, seconds)
        mel = self._profile.typical_mel if resting else self.mel
        self._hold(mel, 1.0 if resting else levels[0], onset, seconds)
        shown = self.held_mel if settings.flash_limit else mel
        intensity = 0.0 if resting else float(self.mel.max())
        loudness, bass, middle, treble = levels.tolist()
        levels_heard = intensity, loudness, bass, middle, treble, onset
        return AudioFeatures(shown, *levels_heard, self.zoom.level, resting, ticks, music)

    def _tick(self, tick: Tick, gain_db: float | None, gate_db: float | None) -> bool:
        """Whether it is music."""
        self.gate.update(tick)
        is_music = self.gate.is_open(tick.levels_db[0], gate_db)
        if is_music:
            self.gain.learn(tick.levels_db)
        else:
            self.gain.rest()
        gain, zoom_gain = self.gain.power_gains(gain_db) * is_music
        self.mel = normalise(log_power(tick.mel * gain), self._profile.mel_bounds)
        signal = self.zoom_signal.update(tick.zoom_mel * zoom_gain)
        if is_music and gain_db is None:
            self.zoom.centre_on(signal)
        self.zoom.update(signal if is_music else -np.inf)
        return is_music

    def _onset(self, levels_db: Floats, levels: Floats, seconds: float) -> float:
        rises = normalise(levels_db - self.envelope_db, np.array(ONSET_RISE_DB))
        fallen_db = self.envelope_db - ENVELOPE_FALL_DB_PER_SECOND * seconds
        self.envelope_db = np.maximum(levels_db, fallen_db)
        return float(np.max(rises * levels))

    def _hold(self, mel: Floats, loudness: float, onset: float, seconds: float) -> None:
        """The flash limit: colours change on an onset if they may, or else once they are stale."""
        self.held_seconds += seconds
        if self.held_seconds >= (COLOUR_HOLD_SECONDS if onset > 0.1 else COLOUR_STALE_SECONDS):
            # In a hush they change gently, or each note would freckle a slowly painted face.
            share = np.clip(loudness, GENTLEST_CHANGE, 1)
            self.held_mel, self.held_seconds = self.held_mel + share * (mel - self.held_mel), 0.0
