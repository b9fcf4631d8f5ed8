"""Train on each of five paintings, and score it on the other four paintings' songs.

    python -m tools.measure.training FOLDER

FOLDER is the one that tools/train/pieces.py takes.
Prints a Markdown table: the mean and the worst PSNR
of a frame every 5 s, with colours taken at 512 points across.
"""

import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from inner_landscapes import Piece, Run, load_piece, train_piece
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.audio.resample import BlockReader
from inner_landscapes.network.model import colours_at
from inner_landscapes.network.targets import Targets, psnr_db
from inner_landscapes.picture.reading import open_picture
from inner_landscapes.picture.view import pixel_centres
from inner_landscapes.pieces.presets import bundled


def scores(piece: Piece, picture: Path, song: Path) -> Iterator[float]:
    checkpoint = piece.checkpoint
    targets = Targets(open_picture(picture), checkpoint.header, checkpoint.profile.typical_mel)
    points = pixel_centres(512, round(512 / checkpoint.header.picture_aspect))
    listener, reader = Listener(checkpoint.profile), BlockReader(SoundFile(song).mono())
    unsmoothed = piece.settings.changed({"flash_limit": False})
    for frame in count(1):
        if not len(samples := reader.read_to(Run().samples_by(frame))):
            return
        mel = listener.hear(samples, unsmoothed).mel
        if frame % 150 == 0:
            yield psnr_db(
                colours_at(checkpoint.network, points, mel), targets.colours_at(points, mel, 0)
            )


def main(folder: str) -> None:
    print("| painting | mean dB | worst dB |\n|---|---|---|")
    for name in bundled():
        picture, song = Path(folder, f"{name}.jpg"), Path(folder, f"{name}.ogg")
        with TemporaryDirectory() as scratch:
            preset = Path(scratch, "piece.toml")
            train_piece(picture, preset, song=song)
            piece = load_piece(preset)
        others = [song.with_stem(other) for other in bundled() if other != name]
        found = [score for other in others for score in scores(piece, picture, other)]
        print(f"| {name} | {np.mean(found):.1f} | {min(found):.1f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
