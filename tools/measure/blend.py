"""Compare blends with their two songs and with a plain mix, and draw docs/images/blend.jpg.

    python -m tools.measure.blend SONGS

SONGS is a folder, from which pairs are drawn at random. The picture is of our own music.
"""

import sys
from pathlib import Path

import librosa
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from inner_landscapes import load_piece
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.compose.mood.transfer import Style
from inner_landscapes.compose.own_input import OwnSong
from inner_landscapes.compose.roll import INK, PAPER
from inner_landscapes.compose.synth import Synth
from inner_landscapes.support.arrays import Floats
from tools.bench.figures import table

PAIRS, SECONDS = 20, 10
EDGE = 8  # hops at each end, where the cut itself would be an onset in both songs
PICTURE = Path(__file__).parents[2] / "docs/images/blend.jpg"
CELL, HEAD, RANGE_DB = (392, 200), 22, 60


def middle_of(blocks: list[Floats]) -> Floats:
    sound = np.concatenate(blocks)
    cut = sound[max(len(sound) - SECONDS * RATE, 0) // 2 :][: SECONDS * RATE]
    return cut * (0.1 / float(cut.std()))


def traits(sound: Floats) -> list[Floats]:
    """Chroma and onset strength through time, and the mean and spread of 19 MFCCs."""
    cepstra = librosa.feature.mfcc(y=sound)[1:]
    chroma = librosa.feature.chroma_stft(y=librosa.effects.harmonic(sound), tuning=0)
    onsets = librosa.onset.onset_strength(y=sound)[EDGE:-EDGE]
    return [chroma.ravel(), onsets, np.hstack([cepstra.mean(1), cepstra.std(1)])]


def nearness(sound: Floats, first: Floats, second: Floats) -> list[float]:
    """Correlations of chroma, then onsets, with each song; then the share of timbre's gap left."""
    ours, one, two = map(traits, (sound, first, second))
    left = np.linalg.norm(ours[2] - two[2]) / np.linalg.norm(one[2] - two[2])
    return [
        *(np.corrcoef(ours[n], song[n])[0, 1] for n in (0, 1) for song in (one, two)),
        float(left),
    ]


def draw(sounds: dict[str, Floats]) -> None:
    sheet = Image.new("RGB", (len(sounds) * (CELL[0] + 4), 2 * (CELL[1] + HEAD)), PAPER)
    for column, (name, sound) in enumerate(sounds.items()):
        parts = zip(("harmonic", "percussive"), librosa.effects.hpss(sound), strict=True)
        for row, (kind, part) in enumerate(parts):
            levels = librosa.power_to_db(
                librosa.feature.melspectrogram(y=part), ref=100, top_db=None
            )
            grey = Image.fromarray(
                (255 * (1 + levels[::-1] / RANGE_DB)).clip(0, 255).astype(np.uint8)
            )
            left, top = column * (CELL[0] + 4), row * (CELL[1] + HEAD)
            sheet.paste(
                ImageOps.colorize(grey.resize(CELL), "black", "#fff2c0", "#b8405e"),
                (left, top + HEAD),
            )
            ImageDraw.Draw(sheet).text((left + 4, top + 3), f"{name}, {kind}", INK, font_size=14)
    sheet.save(PICTURE, quality=88)


def made_of(first: Floats, second: Floats) -> dict[str, Floats]:
    return {
        "Blend": Style(second, 0).applied_to(first, lambda: None),
        "Mix": (first + second) / 2**0.5,
    }


def main(folder: Path) -> None:
    first = middle_of(list(OwnSong(load_piece("joy"), Synth(), 0, 0, 30).mono()))
    second = middle_of(list(SoundFile(DEMO_TRACK).mono()))
    draw({"First song": first, "Second song": second} | made_of(first, second))

    paths, figures = sorted(folder.iterdir()), []
    for pair in np.random.default_rng(0).choice(len(paths), (PAIRS, 2), replace=False):
        first, second = (middle_of(list(SoundFile(paths[n]).mono())) for n in pair)
        figures.append([nearness(made, first, second) for made in made_of(first, second).values()])
    rows = []
    for name, each in zip(("Blend", "Mix"), np.swapaxes(figures, 0, 1), strict=True):
        holds = (each[:, 0] > each[:, 1], each[:, 2] > each[:, 3], each[:, 4] < 1)
        rows.append([name, *np.median(each, 0).round(2), *np.sum(holds, 1)])
    names = ["chroma, first", "second", "onsets, first", "second", "timbre's gap left"]
    table(["medians", *names, "pairs that hold in chroma", "onsets", "timbre"], rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
