"""Labels faces for `tools.train.finder`, with MediaPipe's two BlazeFace models.

python tools/train/face_labels.py CORPORA FACES.json

It needs mediapipe 0.10.21, whose NumPy is too old for this project, so give it a Python of its
own. Each face is its centre and its side in pixels, and how sure the models are of it.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from mediapipe.python.solutions.face_detection import FaceDetection
from PIL import Image

LEAST_SCORE = 0.3
TILE = 0.55  # of a photograph's side. Small faces are found only in these

Face = tuple[float, float, float, float]


def main(corpora: Path, labels: Path) -> None:
    near, far = (FaceDetection(LEAST_SCORE, model_selection=number) for number in (0, 1))
    found = {}
    for name in ("oasis-pixabay", "paintings-128"):
        with ZipFile(corpora / f"{name}.zip") as archive:
            for member in (m for m in archive.namelist() if m.endswith(".jpg")):
                image = Image.open(archive.open(member)).convert("RGB")
                faces = [*_faces(near, image, (0, 0, 1, 1)), *_faces(far, image, (0, 0, 1, 1))]
                corners = (0, (1 - TILE) / 2, 1 - TILE) if name.startswith("oasis") else ()
                for left in corners:
                    for top in corners[::2]:
                        faces += _faces(far, image, (left, top, left + TILE, top + TILE))
                found[Path(member).name] = _merged(faces)
    labels.write_text(json.dumps(found), encoding="utf-8")


def _faces(model: Any, image: Image.Image, shares: tuple[float, ...]) -> Iterator[Face]:
    left, top, right, bottom = np.multiply(shares, image.size * 2).round().tolist()
    for face in model.process(np.asarray(image.crop((left, top, right, bottom)))).detections or ():
        box, width, height = face.location_data.relative_bounding_box, right - left, bottom - top
        across, down = box.xmin + box.width / 2, box.ymin + box.height / 2
        yield left + across * width, top + down * height, box.width * width, face.score[0]


def _merged(faces: list[Face]) -> list[Face]:
    """The surest of each group, and a little surer for each other sighting."""
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face[3]):
        for index, (across, down, side, score) in enumerate(kept):
            if np.hypot(across - face[0], down - face[1]) < 0.5 * max(side, face[2]):
                kept[index] = across, down, side, score + 0.3 * face[3] * (1 - score)
                break
        else:
            kept.append(face)
    return kept


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
