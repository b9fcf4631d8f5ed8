"""Render pieces to songs, and print what tools/measure/response.py finds, as a Markdown table.

    python -m tools.measure.survey [--set NAME=VALUE ...] PIECE SONG [PIECE SONG ...]

A PIECE is a picture, which is trained on the demo track, or NAME=PICTURE for an existing piece.
A SONG is a file, or own.
The view is held still and centred, so that all motion is paint, and as `likeness` assumes.
`span` is the distance in decibels between the song's loudest and quietest fifths.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from inner_landscapes import Run, load_piece, render
from inner_landscapes.support.parsing import fps_of, size_of
from tests.harness.response import SETTLE_FRAMES, measure, read_loudness

COLUMNS = ("piece", "song", "span", "follow", "contrast", "motion", "lag", "likeness")


def span_db(video: str) -> float:
    loudness = np.sort(read_loudness(video)[SETTLE_FRAMES:])
    fifth = len(loudness) // 5
    return float(loudness[-fifth:].mean() - loudness[:fifth].mean())


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--size", default="1080x1080")
    parser.add_argument("--fps", default="30")
    parser.add_argument("--end", type=float)
    arguments = parser.parse_args()
    changes = {"focus": (0.5, 0.5), "framing": "crop", "zoom": 1} | dict(
        change.split("=") for change in arguments.set
    )
    run = Run(size_of("--size", arguments.size), fps_of("--fps", arguments.fps))

    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for named, song in zip(arguments.pairs[::2], arguments.pairs[1::2], strict=True):
        name, _, picture = named.partition("=")
        piece = load_piece(name).changed(**changes)
        with TemporaryDirectory() as folder:
            video = str(Path(folder, "survey.mp4"))
            render(piece, video, song=song, run=run, end=arguments.end)
            figures = [round(span_db(video), 1), *measure(video, picture or name).values()]
        row = [piece.name, Path(song).stem, *(f"{figure:g}" for figure in figures)]
        print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
