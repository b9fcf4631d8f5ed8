"""Pictures for the finder to learn from, labelled by larger models.

DETR marks people and animals, and DINOv2's attention marks what draws the eye.
"""

import csv
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFilter
from transformers import Dinov2Config, Dinov2Model

from inner_landscapes.compose import detr
from inner_landscapes.compose.detector import model_files
from inner_landscapes.compose.hub import fetched, loaded, standardised
from inner_landscapes.support.arrays import Floats

HELD_OUT = 6  # one theme of photographs in so many is never learned, and serves to measure
LABELLED_PAINTINGS = 500
LIVING = "person bird cat dog horse sheep cow elephant bear zebra giraffe"
PATCH = 14


@dataclass(frozen=True)
class Labelled:
    image: Image.Image
    is_photograph: bool
    faces: Floats  # [faces, 4]: the centre and the side in pixels, and the score
    figure: Image.Image | None
    saliency: Image.Image | None


def is_held_out(theme: str) -> bool:
    return zlib.crc32(theme.encode()) % HELD_OUT == 0


def labelled(corpora: Path, folder: Path) -> list[Labelled]:
    """`folder` has faces.json, and keeps the other labels once they are made."""
    with (corpora / "oasis-pixabay.csv").open(encoding="utf-8") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    photographs = _pictures(corpora / "oasis-pixabay.zip")
    photographs = {n: p for n, p in photographs.items() if not is_held_out(rows[n]["theme"])}
    paintings = _pictures(corpora / "paintings-128.zip")
    faces = json.loads((folder / "faces.json").read_text(encoding="utf-8"))
    attended = photographs | dict(list(paintings.items())[:: len(paintings) // LABELLED_PAINTINGS])
    alive = {n: p for n, p in photographs.items() if rows[n]["category"] in ("Person", "Animal")}
    saliency = _kept(folder / "saliency", attended, _attention)
    figure = {name: Image.new("L", image.size) for name, image in photographs.items()}
    figure |= _kept(folder / "figure", alive, _figures)
    return [
        Labelled(
            image,
            name in photographs,
            np.reshape(faces[name], (-1, 4)),
            figure.get(name),
            saliency.get(name),
        )
        for name, image in (photographs | paintings).items()
    ]


Pictures = dict[str, Image.Image]
Labeller = Callable[[Image.Image], Image.Image]


def _pictures(path: Path) -> Pictures:
    with ZipFile(path) as archive:
        members = sorted(name for name in archive.namelist() if name.endswith(".jpg"))
        return {Path(name).name: Image.open(archive.open(name)).convert("RGB") for name in members}


def _kept(folder: Path, pictures: Pictures, load: Callable[[], Labeller]) -> Pictures:
    folder.mkdir(exist_ok=True)
    if missing := [name for name in pictures if not (folder / f"{name}.png").exists()]:
        label = load()
        for name in missing:
            label(pictures[name]).save(folder / f"{name}.png")
    return {name: Image.open(folder / f"{name}.png").convert("L") for name in pictures}


def _attention() -> Labeller:
    files = fetched("facebook/dinov2-small", None, "The picture encoder", "")
    network = loaded("DINOv2", Dinov2Model, files, Dinov2Config.from_json_file)
    network.set_attn_implementation("eager")

    @torch.inference_mode()
    def label(image: Image.Image) -> Image.Image:
        columns, rows = (15, 12) if image.width > image.height else (11, 11)
        pixels = np.array(image.resize((columns * PATCH, rows * PATCH)))
        heads = network(standardised(pixels[None]), output_attentions=True).attentions[-1][0]
        attention = heads[:, 0, 1:].sqrt().mean(0).reshape(rows, columns).numpy()
        # A few patches of plain ground hold the model's own notes, and draw far the most.
        least, most = np.percentile(attention, [25, 97])
        shares = np.clip((attention - least) / (most - least), 0, 1)
        small = Image.fromarray((shares * 255).astype(np.uint8))
        eased = Image.blend(small, small.filter(ImageFilter.MedianFilter(3)), 0.6)
        return eased.resize(image.size, Image.Resampling.BILINEAR)

    return label


def _figures() -> Labeller:
    network = detr.load(*model_files(None))

    def label(image: Image.Image) -> Image.Image:
        pen = ImageDraw.Draw(mask := Image.new("L", image.size))
        for box in detr.boxes_in(network, np.array(image.resize((360, 288)))):
            if box.label in LIVING.split():
                centre, sides = np.array([[box.x, box.y], [box.width, box.height]]) * image.size
                pen.ellipse([*(centre - sides / 2), *(centre + sides / 2)], 255)
        return mask

    return label
