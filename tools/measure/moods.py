"""Score mood matching on Emotify's songs and OASIS's photographs, and print Markdown tables.

    python -m tools.measure.moods CORPORA WORK

CORPORA holds emotify.zip and oasis-pixabay.zip, each with its .csv. WORK keeps their features.
"""

import csv
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from scipy import signal, stats

from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.compose.mood.encoders import Mood, learned
from inner_landscapes.compose.mood.picture_features import PictureEncoder
from inner_landscapes.compose.mood.recognition import recognition, scores_for
from inner_landscapes.compose.mood.songs import song_features, sound_features
from inner_landscapes.picture.reading import open_picture
from inner_landscapes.support.arrays import Floats
from tools.bench.figures import table

SEEDS = range(10)
HELD_OUT = 0.3  # of the artists, and of the themes
COUNTS = (3, 10, 30)
MIDPOINT = 4  # of OASIS's scales, which run from 1 to 7
Row = dict[str, str]


# The quadrants of valence and arousal, with Emotify's emotions in each.
QUADRANTS = {
    (True, True): ("joyful_activation", "amazement"),
    (True, False): ("calmness", "tenderness"),
    (False, True): ("tension", "power"),
    (False, False): ("sadness", "nostalgia", "solemnity"),
}
MAPPINGS = {"Four": (0, 1, 2, 3), "Three": (0, 1, 2, 1), "Two": (0, 1, 0, 1)}  # of those to moods
Mapping = Sequence[int]


@dataclass(frozen=True)
class Example:
    mood: int
    group: str  # its artist or its theme
    features: Floats


def rows_of(corpora: Path, name: str) -> list[Row]:
    with (corpora / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def unpacked(corpora: Path, name: str, work: Path) -> Path:
    if not (work / name).exists():
        with ZipFile(corpora / f"{name}.zip") as archive:
            archive.extractall(work / name)
    return work / name


def kept(path: Path, folder: Path, features: Callable[[Path], Floats]) -> dict[str, Floats]:
    if not path.exists():
        np.savez(path, allow_pickle=False, **{f.name: features(f) for f in folder.iterdir()})
    return dict(np.load(path))


def loudness_features(path: Path) -> Floats:
    """The mean level in decibels, and its spread."""
    sound = np.concatenate(list(SoundFile(path).mono()))
    levels = 20 * np.log10(sound[: len(sound) // HOP * HOP].reshape(-1, HOP).std(1) + 1e-5)
    return np.array([[levels.mean(), levels.std()]], np.float32)


def room_features(path: Path) -> Floats:
    """In a made-up hall, by a cheap microphone: a second of echo, a narrower band, and hiss."""
    sound, random = np.concatenate(list(SoundFile(path).mono())), np.random.default_rng(0)
    echo = random.normal(size=RATE) * 10 ** np.linspace(0, -3, RATE)
    echo[0] = np.linalg.norm(echo)  # as much comes directly as by the walls
    band = signal.butter(2, (120, 7000), "bandpass", fs=RATE, output="sos")
    heard = signal.sosfilt(band, signal.fftconvolve(sound, echo)[: len(sound)])
    return sound_features(0.05 * heard / heard.std() + random.normal(0, 0.001, len(sound)))


def songs_by(mapping: Mapping, rows: list[Row], features: dict[str, Floats]) -> list[Example]:
    """A song has the mood in which its listeners' votes stand farthest above the other songs'."""
    votes = np.zeros((len(rows), max(mapping) + 1))
    for mood, emotions in zip(mapping, QUADRANTS.values(), strict=True):
        votes[:, mood] += [sum(float(row[emotion]) for emotion in emotions) for row in rows]
    moods = zip(stats.zscore(votes).argmax(1), rows, strict=True)
    return [Example(mood, row["artist"], features[row["file"]]) for mood, row in moods]


def pictures_by(mapping: Mapping, rows: list[Row], features: dict[str, Floats]) -> list[Example]:
    moods = dict(zip(QUADRANTS, mapping, strict=True))
    median = float(np.median([float(row["arousal"]) for row in rows]))
    places = [(float(row["valence"]) > MIDPOINT, float(row["arousal"]) > median) for row in rows]
    pairs = zip(places, rows, strict=True)
    return [Example(moods[place], row["theme"], features[row["file"]]) for place, row in pairs]


def split(examples: list[Example], seed: int) -> list[list[list[Floats]]]:
    """[training, held out][mood], in random order."""
    random = np.random.default_rng(seed)
    groups = random.permutation(sorted({example.group for example in examples}))
    held = set(groups[: round(HELD_OUT * len(groups))])
    mixed = [examples[n] for n in random.permutation(len(examples))]
    moods = sorted({example.mood for example in examples})
    return [
        [[e.features for e in mixed if e.mood == m and (e.group in held) == is_held] for m in moods]
        for is_held in (False, True)
    ]


def figure(
    pictures: list[Example],
    songs: list[Example],
    most_pictures: int | None = None,
    most_songs: int | None = None,
    tested: list[Example] | None = None,
) -> str:
    """The mean over SEEDS, and its 95% interval. Held-out songs are as `tested` has them."""
    shares = []
    for seed in SEEDS:
        seen, heard = split(pictures, seed), split(songs, seed)
        known = zip(seen[0], heard[0], strict=True)
        training = [Mood(some[:most_pictures], more[:most_songs]) for some, more in known]
        held = [Mood(*mood) for mood in zip(seen[1], split(tested or songs, seed)[1], strict=True)]
        shares.append(100 * recognition(scores_for(learned(training, seed), held)))
    half = stats.sem(shares) * stats.t.ppf(0.975, len(shares) - 1)
    return f"{np.mean(shares):.1f} ± {half:.1f}"


def main(corpora: Path, work: Path) -> None:
    emotify, oasis = (unpacked(corpora, name, work) for name in ("emotify", "oasis-pixabay"))
    picture_encoder = PictureEncoder(None)
    seen = kept(
        work / "pictures.npz", oasis, lambda path: picture_encoder.features(open_picture(path))
    )
    heard = kept(work / "songs.npz", emotify, song_features)
    levels = kept(work / "levels.npz", emotify, loudness_features)
    roomy = kept(work / "room.npz", emotify, room_features)
    song_rows, picture_rows = rows_of(corpora, "emotify"), rows_of(corpora, "oasis-pixabay")

    rows, growth = [], []
    for name, mapping in MAPPINGS.items():
        pictures = pictures_by(mapping, picture_rows, seen)
        songs, loudness, live = (songs_by(mapping, song_rows, f) for f in (heard, levels, roomy))
        counts = (np.bincount([example.mood for example in each]) for each in (songs, pictures))
        rows.append(
            [
                name,
                *counts,
                figure(pictures, songs),
                figure(pictures, loudness),
                figure(pictures, songs, tested=live),
            ]
        )
        few_songs = (figure(pictures, songs, None, count) for count in COUNTS)
        growth.append([name, *few_songs, *(figure(pictures, songs, n, n) for n in COUNTS)])
    table(["mapping", "songs", "pictures", "recognition", "by loudness alone", "in a hall"], rows)
    table(["moods", *(f"{n} {what}" for what in ("songs", "of each") for n in COUNTS)], growth)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
