"""Measure how well beats and drums are heard, beside aubio, and print Markdown tables.

    python -m tools.measure.listening CORPORA

It needs mir_eval and aubio. Beats count within 70 ms after the first 5 s, and hits within 50 ms.
The room is `tests/harness/rooms.py`. aubio names no drums, so its onsets stand for each.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import aubio
import mir_eval
import numpy as np
import soundfile
import soxr

from inner_landscapes import Settings, listen, load_piece
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.analysis.stereo import balance_of
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.drivers.listen import Heard
from inner_landscapes.support.arrays import Floats
from tests.harness.rooms import in_a_room

DRUMS = {"kicks": "KD", "snares": "SD", "hats": "HH"}
SPEEDS = 0.82, 0.9, 1.12, 1.25  # of the second song at a change, since most of these share a tempo
LOCKED_BEATS = 4


@dataclass(frozen=True)
class Mix:
    name: str
    sound: Floats
    times: dict[str, Floats]


def mixes(folder: Path) -> Iterator[Mix]:
    for path in sorted(folder.glob("*.mix.opus")):
        name = path.name.split(".")[0]
        beats, places = np.loadtxt(folder / f"{name}.beats.txt").T
        hits = np.loadtxt(folder / f"{name}.hits.txt", str)
        times = {key: hits[hits[:, 1] == code, 0].astype(float) for key, code in DRUMS.items()}
        sound = np.concatenate([*SoundFile(path).mono()])
        yield Mix(name, sound, {"beats": beats, "bars": beats[places == 1]} | times)


def heard_in(sound: Floats, folder: Path) -> Heard:
    soundfile.write(path := folder / "heard.wav", sound, RATE, "FLOAT")
    return listen(path)


def by_aubio(sound: Floats) -> dict[str, list[float]]:
    samples = soxr.resample(sound.astype(np.float32), RATE, 44_100)
    blocks = samples[: len(samples) // 512 * 512].reshape(-1, 512)
    beats, onsets = (
        [finder.get_last_s() for block in blocks if finder(block)[0]]
        for finder in (kind("default", 1024, 512, 44_100) for kind in (aubio.tempo, aubio.onset))
    )
    return {"beats": beats} | dict.fromkeys(DRUMS, onsets)


def score(kind: str, right: Floats, found: list[float] | None) -> float:
    if found is None or not len(right):
        return np.nan
    if kind in DRUMS:
        return float(mir_eval.onset.f_measure(right, np.sort(found))[0])
    return float(mir_eval.beat.f_measure(*map(mir_eval.beat.trim_beats, (right, np.sort(found)))))


def seconds_to_lock(first: Mix, second: Mix, speed: float, folder: Path) -> float:
    """From a cut with no gap, to the first of four beats in a row that are right, with no other."""
    cut, other = 12.3, soxr.resample(second.sound[: 20 * RATE], RATE * speed, RATE)
    found = (
        np.array(heard_in(np.append(first.sound[: round(cut * RATE)], other), folder).beats) - cut
    )
    right = second.times["beats"] / speed
    for at in np.flatnonzero(found[: 1 - LOCKED_BEATS] > 0):
        wanted = right[np.abs(right - found[at]).argmin() :][:LOCKED_BEATS]
        if len(wanted) == LOCKED_BEATS and np.abs(found[at:][:LOCKED_BEATS] - wanted).max() < 0.07:
            return float(found[at])
    return np.inf


def milliseconds_a_frame(sound: Floats) -> Floats:
    """All of the listening, with the balance of a stereo frame at 48 kHz."""
    listener, settings, times = Listener(load_piece().checkpoint.profile), Settings(), []
    stereo = np.random.default_rng(0).normal(size=(1600, 2)).astype(np.float32)
    for at in range(0, len(sound) - HOP, HOP):
        began = time.perf_counter()
        listener.hear(sound[at : at + HOP], settings, balance_of(stereo, 48_000))
        times.append(1000 * (time.perf_counter() - began))
    return np.array(times)


def main(corpora: Path, folder: Path) -> None:
    ZipFile(corpora / "mdb-drums.zip").extractall(folder)
    songs = list(mixes(folder))
    kinds, random = list(songs[0].times), np.random.default_rng(1)
    print("| |", " | ".join(kinds), "|\n" + "|---" * (len(kinds) + 1) + "|")
    for place in ("file", "room"):
        sounds = [in_a_room(s.sound, RATE, random) if place == "room" else s.sound for s in songs]
        ours, theirs = [vars(heard_in(s, folder)) for s in sounds], list(map(by_aubio, sounds))
        for name, results in {"Inner Landscapes": ours, "aubio": theirs}.items():
            pairs = list(zip(songs, results, strict=True))
            scores = np.ma.masked_invalid(
                [[score(k, s.times[k], r.get(k)) for k in kinds] for s, r in pairs]
            )
            print(f"| {name}, {place} |", " | ".join(map(str, scores.mean(axis=0).round(3))), "|")
    changes = enumerate(pairwise([*songs, *songs, songs[0]]))
    locks = np.sort(
        [seconds_to_lock(*pair, SPEEDS[n % len(SPEEDS)], folder) for n, pair in changes]
    )
    print(f"\nLocked within 4 s at {(locks <= 4).sum()} of {len(locks)} changes: {locks.round(1)}")
    times = milliseconds_a_frame(np.concatenate([song.sound for song in songs]))
    print(f"Listening: {times.mean():.2f} ms a frame, and 99% under {np.percentile(times, 99):.2f}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
