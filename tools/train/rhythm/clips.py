"""Labelled clips, mixed as records are and heard as rooms and microphones would have them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy.signal import butter, lfilter, sosfilt

from inner_landscapes.analysis.mel import RATE
from inner_landscapes.support.arrays import Floats
from tests.harness.rooms import in_a_room, reverberated
from tools.train.rhythm.arrangements import DRUMS, NOTE, Arrangement, with_drums_of
from tools.train.rhythm.instruments import DRUM_OF, Shots, played

SECONDS = 12
SAMPLES = SECONDS * RATE
HITS = {"kick": 0, "snare": 1, "clap": 1, "stick": 1, "hat": 2, "open": 2, "ride": 2}
LEVELS_DB = {"kick": (-5, 2), "snare": (-7, 2), "clap": (-10, 0), "stick": (-14, -4)}
LEVELS_DB |= {"hat": (-26, -8), "open": (-24, -9), "ride": (-26, -11), "crash": (-18, -5)}
LEVELS_DB |= {"tom": (-9, 0)}
LEADS = 0, 4, 11, 21, 22, 24, 26, 29, 30, 40, 48, 52, 53, 54, 56, 65, 66, 71, 73, 80, 81, 85
CHORDAL = 0, 1, 2, 4, 6, 16, 18, 24, 25, 26, 27, 28, 29, 30, 45, 46, 48, 50, 61, 62, 81, 89, 90
BASSES = 32, 33, 34, 35, 36, 38, 39, 43
GUITARS = 25, 27, 28, 29, 30
TUNE = 0  # a channel that MMA leaves free


@dataclass(frozen=True)
class Clip:
    """Times are in seconds."""

    sound: Floats
    beats: Floats = field(default_factory=lambda: np.zeros(0))  # none if it has no pulse
    firsts: Floats = field(default_factory=lambda: np.zeros(0))  # how surely each starts a bar
    hits: Sequence[Sequence[float]] | None = ((), (), ())  # None if they are not known


@dataclass(frozen=True)
class Sources:
    arrangements: Sequence[Arrangement]
    shots: Shots
    speech: Floats
    guitars: Floats  # recorded with no band


def performed(
    sources: Sources, font: Path, count: int, random: np.random.Generator, *, is_rock: bool
) -> Iterator[Clip]:
    """Each of `count` performances is mixed three times. Rock has a backbeat, buried in guitars."""
    bands = [each for each in sources.arrangements if each.has_band and each.metre == 4]
    chosen = [each for each in sources.arrangements if each.has_backbeat or not is_rock]
    performances = []
    for arrangement in (chosen[index] for index in random.integers(len(chosen), size=count)):
        if arrangement.metre == 4 and (not arrangement.has_band or random.random() < 0.3):
            arrangement = with_drums_of(bands[random.integers(len(bands))], arrangement)
        performances.append(_timed(arrangement, random, is_rock))
    is_kit = [(n["channel"] == DRUMS) & np.isin(n["pitch"], [*DRUM_OF]) for n, _, _ in performances]
    parts = [notes[~kit] for (notes, _, _), kit in zip(performances, is_kit, strict=True)]
    sounds = played(parts, SECONDS, font)
    for (notes, beats, firsts), kit, band in zip(performances, is_kit, sounds, strict=True):
        for has_drums in (True, True, random.random() < 0.5 or not band.any()):
            drums, hits = _drummed(notes[kit & has_drums], sources.shots, random)
            rest = _band(band, random)
            for recorded, odds in ((sources.speech, 0.35), (sources.guitars, 0.5 * is_rock)):
                if random.random() < odds:
                    rest += _excerpt(recorded, random) * _gain(random, -9, 2)
            gain = _gain(random, *((-3, 14) if is_rock else (-9, 8))) * (random.random() < 0.97)
            if (sound := drums + gain * _unit(rest)).std() > 1e-3:
                yield Clip(heard(sound, random), beats, firsts, hits)


def spoken(speech: Floats, random: np.random.Generator) -> Clip:
    """Speech, and now and then only the room."""
    sound = _excerpt(speech, random) * (random.random() < 0.85) + random.normal(0, 1e-3, SAMPLES)
    return Clip(heard(sound, random))


def heard(sound: Floats, random: np.random.Generator) -> Floats:
    sound = _unit(sound)
    if random.random() < 0.5:  # a compressor
        kept = np.exp(-1 / (RATE * random.uniform(0.01, 0.15)))
        sound = _unit(
            sound / (lfilter([1 - kept], [1, -kept], sound**2) + 0.3) ** random.uniform(0.1, 0.35)
        )
    if random.random() < 0.6:
        sound = np.tanh(sound / random.uniform(1.5, 5))
    if random.random() < 0.5:
        limits = (0.25, 1.3), (-5, 10), (40, 170), (15, 45)
        sound = in_a_room(sound, RATE, random, *(random.uniform(*each) for each in limits))
    return 0.1 * _unit(sound)


def _timed(
    arrangement: Arrangement, random: np.random.Generator, is_rock: bool
) -> tuple[NDArray[np.void], Floats, Floats]:
    """The notes in seconds, the beats, and which of those start a bar."""
    notes, is_free = (
        _orchestrated(arrangement.notes, random, is_rock),
        random.random() < 0.07 * (not is_rock),
    )
    count = int(notes["start"].max()) + 3
    drift = random.normal(0, random.choice([0, 0, 0.002, 0.006, 0.015]), count).cumsum()
    if is_free:  # so free that it has no pulse
        notes = notes[notes["channel"] != DRUMS]
        drift = random.normal(0.3, 0.33, count)
    beats = np.append(0, (60 / random.uniform(*arrangement.tempi) * np.exp(drift)).cumsum())
    beats -= random.uniform(-0.6, max(min(beats[-3] - SECONDS, 6), 0.01))
    looseness = random.choice([0, 0.003, 0.008]) * random.normal(size=len(notes))
    for name in ("start", "end"):
        notes[name] = np.interp(notes[name], np.arange(count + 1), beats) + looseness
    firsts = np.arange(count + 1) % arrangement.metre == 0
    kept = slice(0 if is_free else -1)
    return notes, beats[kept], firsts[kept].astype(float)


def _orchestrated(
    notes: NDArray[np.void], random: np.random.Generator, is_rock: bool
) -> NDArray[np.void]:
    notes, shift, is_piano = notes.copy(), random.integers(-5, 6), random.random() < 0.07
    for channel in set(notes["channel"]) - {DRUMS}:
        own = notes["channel"] == channel
        choices = BASSES if np.median(notes["pitch"][own]) < 48 else GUITARS if is_rock else CHORDAL
        program = random.choice(choices) if random.random() < 0.5 else notes["program"][own][0]
        notes["program"][own] = 0 if is_piano else program
        notes["pitch"][own] += shift
        notes["velocity"][own] = notes["velocity"][own] * random.uniform(0.7, 1.3)
    if is_rock:  # kicks in other places too, so that they are known by their sound
        starts = (
            np.flatnonzero(random.random(int(2 * notes["start"].max())) < random.uniform(0, 0.25))
            / 2
        )
        starts = starts[
            np.abs(starts[:, None] - notes["start"][np.isin(notes["pitch"], (35, 36))]).min(
                axis=1, initial=1
            )
            > 0.2
        ]
        notes = np.append(
            notes, np.array([(at, at + 0.1, DRUMS, 0, 36, 90) for at in starts], NOTE)
        )
    pitched = notes[notes["channel"] != DRUMS]
    if len(pitched) and TUNE not in notes["channel"] and random.random() < 0.65:
        notes = np.concatenate([notes, _tune(pitched, random)])
    notes["velocity"] = (notes["velocity"] * random.normal(1, 0.08, len(notes))).clip(1, 127)
    notes["pitch"] = notes["pitch"].clip(0, 127)
    return notes


def _tune(band: NDArray[np.void], random: np.random.Generator) -> NDArray[np.void]:
    """On the band's own notes, and in its own subdivision of the beat."""
    starts, program, pitch = np.unique(band["start"].round(2)), random.choice(LEADS), 67
    starts = starts[random.random(len(starts)) < random.uniform(0.3, 0.8)]
    notes = []
    for start, end in pairwise(starts):
        near = band["pitch"][np.abs(band["start"] - start) < 1]
        pitch = int(np.clip(pitch + random.integers(-4, 5), 55, 82))
        pitch += min(((near - pitch + 6) % 12 - 6).tolist(), key=abs)
        notes.append((start, end - 0.05, TUNE, program, pitch, random.integers(80, 120)))
    return np.array(notes, NOTE)


def _drummed(
    notes: NDArray[np.void], shots: Shots, random: np.random.Generator
) -> tuple[Floats, list[list[float]]]:
    sound, hits = np.zeros(SAMPLES + 3 * RATE, np.float32), [list[float]() for _ in range(3)]
    drums = np.array([DRUM_OF[pitch] for pitch in notes["pitch"]])
    for drum in sorted(set(drums)):
        own, gain = notes[drums == drum], _gain(random, *LEVELS_DB[drum])
        layers = _tuned(shots[drum][random.integers(len(shots[drum]))], drum, random)
        for start, share in zip(own["start"], own["velocity"] / own["velocity"].max(), strict=True):
            if 0 <= start < SECONDS:
                layer = int(share * len(layers) - random.uniform(0.01, 2))
                shot = layers[max(layer, 0)] * gain * share**1.5
                sound[round(start * RATE) :][: len(shot)] += shot
                if drum in HITS and share > 0.25:
                    hits[HITS[drum]].append(start)
    sound = sound[:SAMPLES]
    if len(notes) and random.random() < 0.6:
        sound = reverberated(sound, RATE, random, random.uniform(0.15, 1.5), random.uniform(3, 18))
    return _unit(sound), hits


def _tuned(layers: list[Floats], drum: str, random: np.random.Generator) -> list[Floats]:
    """Another size of drum, damped and equalised."""
    rate, damping = RATE * random.uniform(0.8, 1.22), random.choice([0, 0, 4, 12])
    low = random.uniform(20, 130 if drum == "kick" else 300) if random.random() < 0.5 else 20
    high = np.exp(random.uniform(np.log(200 if drum == "kick" else 2500), np.log(30_000)))
    band = butter(1, (low, min(high, 10_900)), "bandpass", fs=RATE, output="sos")
    shots = [sosfilt(band, soxr.resample(shot, rate, RATE, "LQ")) for shot in layers]
    shots = [shot * np.exp(-damping * np.arange(len(shot)) / RATE) for shot in shots]
    return [(shot / np.abs(shot).max()).astype(np.float32) for shot in shots]


def _band(sound: Floats, random: np.random.Generator) -> Floats:
    sound = _unit(sound)
    if random.random() < 0.25:  # through an overdriven amplifier
        driven = np.tanh(random.uniform(2, 12) * lfilter([1, -0.9], [1], sound) * 3)
        cabinet = butter(2, (90, random.uniform(3000, 6000)), "bandpass", fs=RATE, output="sos")
        sound = _unit(0.7 * sound + _unit(sosfilt(cabinet, driven)))
    if random.random() < 0.5:
        sound = reverberated(sound, RATE, random, random.uniform(0.4, 2), random.uniform(0, 14))
    return _unit(sound)


def _excerpt(recorded: Floats, random: np.random.Generator) -> Floats:
    first = random.integers(len(recorded) - 2 * SAMPLES)
    part = recorded[first : first + 2 * SAMPLES]
    return _unit(soxr.resample(part, RATE * random.uniform(0.7, 1.25), RATE, "LQ")[:SAMPLES])


def _gain(random: np.random.Generator, least_db: float, most_db: float) -> float:
    return float(10 ** (random.uniform(least_db, most_db) / 20))


def _unit(sound: Floats) -> Floats:
    return np.asarray((sound / (sound.std() + 1e-6)).astype(np.float32))
