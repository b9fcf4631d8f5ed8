"""Paint a folder of pictures at default settings, and judge the framing, faces, titles and tones.

    python -m tools.measure.own_pictures PICTURES SONG OUT [--painted SECONDS] [--only PATTERN]

PICTURES has labels.json, which gives each file's `faces` (the main one first), `titles` and other
things that `matters`, as lists of left, top, right and bottom in shares of the picture, and the
`text` of its first title. OUT gets contact sheets, and the figures as results.json.

It needs the program tesseract, and in MEDIAPIPE_PYTHON a Python that can run face_judge.py. The
product uses neither.
"""

import argparse
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cache, partial
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps

from inner_landscapes import Piece, Run, Settings, load_piece
from inner_landscapes.analysis.listener import AudioFeatures, Listener
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.engine import Engine
from inner_landscapes.paint.context import headless
from inner_landscapes.picture.framing import overlaps, shares_seen
from inner_landscapes.picture.reading import open_picture
from inner_landscapes.picture.view import View
from inner_landscapes.support.arrays import Floats

SIZES = {"wide": (640, 360), "tall": (360, 640), "square": (480, 480)}
FPS, APART_SECONDS = 10, 20
JUDGED = (0, 8)  # frames before the end of each stretch
LOUD = 0.5
FACE_SIDE = 192
DIFFERENT = 0.6  # the overlap under which two views are plainly different
TO_LAB = ImageCms.buildTransform(
    ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB"
)


@dataclass
class Painted:
    views: list[Floats] = field(default_factory=list)  # of every frame
    frames: list[tuple[Image.Image, View, bool]] = field(default_factory=list)  # and if it is loud


class Heard:
    """Stands in for a listener. Every picture is learned with one song, so all hear alike."""

    songs: dict[Path, list[AudioFeatures]] = {}  # noqa: RUF012

    def __init__(self, piece: Piece, song: Path) -> None:
        if song not in self.songs:
            listener = Listener(piece.checkpoint.profile)
            samples, step = np.concatenate(list(SoundFile(song).mono())), Run(fps=FPS).samples_by(1)
            starts = range(0, len(samples) - step + 1, step)
            self.songs[song] = [listener.hear(samples[at : at + step], Settings()) for at in starts]
        self.music, self.at = self.songs[song], 0

    def hear(self, samples: Floats, *_: object) -> AudioFeatures:
        return self.music[self.at]


def paint(piece: Piece, song: Path, size: tuple[int, int], seconds: float) -> Painted:
    """The view travels all through the song. Of each stretch, the last `seconds` are painted."""
    painted, heard = Painted(), Heard(piece, song)
    with headless() as gl:
        engine = Engine(gl, piece.checkpoint, Run(size, FPS))
        engine.listener = heard  # type: ignore[assignment]
        for heard.at, music in enumerate(heard.music):  # noqa: B020
            if (left := (-heard.at - 1) % (APART_SECONDS * FPS)) == round(seconds * FPS):
                engine.clear()
            (engine.step if left < seconds * FPS else engine.listen)(np.zeros(0), piece.settings)
            painted.views.append(engine.travel.view)
            if left in JUDGED:
                frame = Image.fromarray(engine.canvas.read()[..., :3])
                painted.frames.append(
                    (frame, View.between(engine.travel.view), music.loudness > LOUD)
                )
    return painted


def judged(picture: Image.Image, labels: dict[str, Any], painted: Painted) -> dict[str, object]:
    views = np.array(painted.views)
    whole = np.reshape(labels["faces"] + labels["titles"], (-1, 4))
    seen, things = shares_seen(views, whole), np.reshape(labels.get("matters", []), (-1, 4))
    is_cut = ((seen > 0.05) & (seen < 0.95)).any(axis=1)
    # A thing is held if most of it is in view, or if it fills much of the view.
    is_near = (shares_seen(views, things) > 0.6) | (shares_seen(things, views).T > 0.4)
    holds = (seen >= 0.95).any(axis=1) | is_near.any(axis=1)
    apart: list[Floats] = []
    for view in views[APART_SECONDS * FPS - 1 :: APART_SECONDS * FPS]:
        apart += [view] * bool((overlaps(np.reshape(apart, (-1, 4)), view) < DIFFERENT).all())
    figures = {"framed": (holds & ~is_cut).mean(), "cut": is_cut.mean(), "views": len(apart)}
    return figures | _tones(picture, painted) | dict(_recognised(picture, labels, painted))


def _unpainted(picture: Image.Image, view: View, size: tuple[int, int]) -> Image.Image:
    return picture.crop(tuple((view.edges * (picture.size * 2)).round())).resize(size)


def _tones(picture: Image.Image, painted: Painted) -> dict[str, object]:
    differences, blacks = [], []
    is_on_black = np.median(np.asarray(picture)[[0, -1]].max(axis=2)) < 3
    for frame, view, _ in painted.frames:
        true = _unpainted(picture, view, frame.size)
        inside = np.asarray(_unpainted(Image.new("1", picture.size, 1), view, frame.size))
        one, other = (
            np.asarray(TO_LAB.point(image).getchannel(0)) / 2.55 for image in (frame, true)
        )
        differences.append((one - other)[inside].mean())
        blacks.append(np.asarray(frame)[np.asarray(true).max(axis=2) < 3].ravel())
    black = {"black": np.concatenate(blacks).mean()} if is_on_black else {}
    return {"lightness": np.mean(differences)} | black


def _recognised(
    picture: Image.Image, labels: dict[str, Any], painted: Painted
) -> Iterator[tuple[str, object]]:
    """Of loud frames that show it: how many, and how often it is known unpainted and painted."""
    judges: dict[str, Callable[[Image.Image, Floats], bool]] = {"faces": _has_face}
    judges["titles"] = partial(_reads, text=labels.get("text", ""))
    for kind, judge in judges.items():
        if not labels[kind] or (kind == "titles" and "text" not in labels):
            continue
        answers, known = [], {}
        for frame, view, is_loud in painted.frames:
            shares = view.to_shares(np.reshape(labels[kind][0], (2, 2)))
            if is_loud and np.abs(shares.mean(axis=0) - 0.5).max() < 0.5:
                box = (shares * frame.size).ravel()
                if view not in known:
                    known[view] = judge(_unpainted(picture, view, frame.size), box)
                answers.append((known[view], judge(frame, box)))
        yield kind, [len(answers), *np.reshape(answers, (-1, 2)).sum(axis=0).tolist()]


def _has_face(image: Image.Image, box: Floats) -> bool:
    judge = _face_judge()
    centre, side = (box[:2] + box[2:]) / 2, (box[2:] - box[:2]).max()
    near = image.crop(tuple(np.tile(centre, 2) + side * np.array([-1, -1, 1, 1])))
    assert judge.stdin
    assert judge.stdout
    judge.stdin.write(near.resize((FACE_SIDE, FACE_SIDE)).tobytes())
    judge.stdin.flush()
    return judge.stdout.read(1) == b"1"


@cache
def _face_judge() -> "subprocess.Popen[bytes]":
    line = os.environ["MEDIAPIPE_PYTHON"], Path(__file__).with_name("face_judge.py"), str(FACE_SIDE)
    pipe = subprocess.PIPE
    return subprocess.Popen(line, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _reads(image: Image.Image, box: Floats, text: str) -> bool:
    """Tesseract's own threshold is lost on a photograph, so it also gets the two extremes alone."""
    room = 0.3 * (box[3] - box[1]) * np.array([-1, -1, 1, 1])
    near = image.convert("L").crop(tuple(np.clip(box + room, 0, image.size * 2)))
    grey = np.asarray(ImageOps.autocontrast(near.resize((100 * near.width // near.height, 100)), 1))
    for pixels in (grey, grey > 70, grey < 200):
        Image.fromarray(pixels).save(file := BytesIO(), "PNG")
        command = ["tesseract", "-", "-", "--psm", "7"]
        read = subprocess.run(command, input=file.getvalue(), capture_output=True, check=True)
        if text.casefold() in read.stdout.decode().casefold():
            return True
    return False


def measure(path: Path, labels: dict[str, Any], song: Path, out: Path, seconds: float) -> object:
    torch.set_num_threads(1)
    piece, picture, figures = load_piece(path), open_picture(path), {}
    for shape, size in SIZES.items():
        painted = paint(piece, song, size, seconds)
        figures[shape] = judged(picture, labels, painted)
        frames = [picture, *(frame for frame, _, _ in painted.frames[1 :: len(JUDGED)])]
        sheet = np.hstack([np.asarray(ImageOps.pad(frame, size)) for frame in frames])
        Image.fromarray(sheet).save(out / f"{path.stem}-{shape}.jpg", quality=90)
    print(path.stem, json.dumps(figures), flush=True)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("pictures", "song", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--painted", type=float, default=APART_SECONDS)
    parser.add_argument("--only", default="*")
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    given.out.mkdir(exist_ok=True)
    labels = json.loads((given.pictures / "labels.json").read_text(encoding="utf-8"))
    names = [name for name in labels if fnmatch(name, given.only)]
    jobs = [(given.pictures / n, labels[n], given.song, given.out, given.painted) for n in names]
    with get_context("spawn").Pool(given.workers) as pool:
        results = dict(zip(names, pool.starmap(measure, jobs, chunksize=1), strict=True))
    (given.out / "results.json").write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    main()
