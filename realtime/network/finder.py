"""Finding what matters in a picture: faces, lettering, figures, and whatever else draws the eye."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import interpolate, max_pool2d

from ..picture.subjects import Findings, Kind, Subject, edges_of, parts_of
from ..picture.view import pixel_centres, size_for
from ..support.arrays import Floats
from .finder_model import MULTIPLE, STRIDE, USUAL_SIZE, FinderNetwork, Output
from .maps import blur
from .model import one_thread

WEIGHTS = Path(__file__).with_name("finder.safetensors")
# The network knows faces and letters of some sizes only, so it looks at three sizes of picture.
# Each has its side, and the faces that it is trusted with, in pixels.
LOOKS = ((448, (14, 80)), (208, (22, 100)), (128, (44, 200)))
WHOLE = 1  # the look at which it learned figures and saliency
FINDINGS_AREA = 112**2
SURE_FACE, SURE_LETTERING = 0.53, 0.78
SEEN_TWICE = 0.1  # the grain past which two of the looks should agree on a thing
MOST_FACES, MOST_LINES, MOST_FIGURES, MOST_DETAILS = 48, 16, 6, 8
DETAIL_SIDES = (0.07, 0.17)  # the least and the most that one reaches from its centre
MOST_INKS = 5  # that make up most of a logo
PLAIN_LEVELS = 0.07  # within which a colour is that of the ground


@torch.inference_mode()
def find(image: Image.Image) -> Findings:
    width, height = size_for(FINDINGS_AREA, image.width / image.height)
    with one_thread():
        looks = [_look(image, side) for side, _ in LOOKS]
        maps = [interpolate(look[None], (height, width), mode="bilinear")[0] for look in looks]
        pixels = np.array(image.resize((width, height), Image.Resampling.BOX), np.float32) / 255
        figure, saliency = maps[WHOLE][[Output.FIGURE, Output.SALIENCY]].sigmoid()
        interest = _interest(torch.from_numpy(pixels), figure, saliency)
    faces = _apart(sorted(_faces(looks), key=lambda face: -face.weight * face.grain**0.15))[
        :MOST_FACES
    ]
    named = [*sorted(faces, key=lambda face: -face.grain * face.weight), *_lettering(looks, maps)]
    figures = list(_figures(figure.numpy(), interest))
    if not faces and (ink := _on_plain_ground(pixels)).any():
        inks = np.sort(np.bincount((pixels[ink] * 11.99).astype(int) @ [144, 12, 1]))
        is_flat = inks[-MOST_INKS:].sum() > 0.6 * inks.sum()
        figures = [Subject(Kind.EMBLEM if is_flat else Kind.FIGURE, *edges_of(ink), 0.04, 1)]
        interest = np.maximum(
            interest, 0.8 * max_pool2d(torch.tensor(ink * 1.0)[None], 3, 1, 1)[0].numpy()
        )
    subjects = (*named, *figures, *_details(interest, named))
    stored = tuple(subject.as_stored() for subject in subjects)
    return Findings(stored, (interest * 255).astype(np.uint8), np.zeros((height, width), np.uint8))


@cache
def _network() -> FinderNetwork:
    with torch.device("meta"):
        network = FinderNetwork()
    network.load_state_dict({k: v.float() for k, v in load_file(WEIGHTS).items()}, assign=True)
    return network


def _look(image: Image.Image, side: int) -> Tensor:
    """[len(Output), rows, columns]"""
    sides = size_for(side**2, float(np.clip(image.width / image.height, 1 / 16, 16)))
    width, height = (max(round(length / MULTIPLE), 1) * MULTIPLE for length in sides)
    pixels = np.array(image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2))
    found: Tensor = _network()(torch.from_numpy(pixels).permute(2, 0, 1)[None] / 255)[0]
    return found


def _grain(log_size: float, look: Tensor) -> float:
    return float(USUAL_SIZE * np.exp(log_size) / STRIDE / look[0].numel() ** 0.5)


def _faces(looks: list[Tensor]) -> Iterator[Subject]:
    for look, (_, (least, most)) in zip(looks, LOOKS, strict=True):
        odds, cells = look[Output.FACE].sigmoid(), np.array(look.shape[:0:-1])
        peaks = (odds > 0.8 * SURE_FACE) & (odds == max_pool2d(odds[None], 3, 1, 1)[0])
        for row, column in peaks.nonzero().tolist():
            *offset, log_size = look[Output.FACE_ACROSS : Output.LETTERING, row, column].tolist()
            if least < (side := USUAL_SIZE * np.exp(log_size)) < most:
                centre = np.clip(np.add(offset, (column + 0.5, row + 0.5)), 0, cells - 0.01)
                (left, top), (right, bottom) = (
                    centre + np.array([[-1], [1]]) * side / STRIDE / 2
                ) / cells
                grain, weight = _grain(log_size, look), float(odds[row, column])
                if grain > SEEN_TWICE:
                    others = (
                        _odds_near(other, centre / cells) for other in looks if other is not look
                    )
                    weight = 0.6 * weight + 0.4 * max(others)
                if weight > SURE_FACE:
                    yield Subject(Kind.FACE, left, top, right, bottom, grain, weight)


def _odds_near(look: Tensor, place: Floats) -> float:
    """That a face is centred there, or in a cell beside it."""
    left, top = np.maximum(place * look.shape[:0:-1] - 1, 0).astype(int)
    return float(look[Output.FACE, top : top + 3, left : left + 3].max().sigmoid())


def _apart(subjects: list[Subject]) -> list[Subject]:
    """Without those that lie on an earlier one."""
    kept: list[Subject] = []
    for subject in subjects:
        if not any(_holds(other, subject) or _holds(subject, other) for other in kept):
            kept.append(subject)
    return kept


def _holds(subject: Subject, other: Subject) -> bool:
    across, down = other.centre
    return subject.left < across < subject.right and subject.top < down < subject.bottom


def _lettering(looks: list[Tensor], maps: list[Tensor]) -> list[Subject]:
    lines = []
    for look, values in zip(looks[:-1], maps, strict=False):
        odds, sizes = values[Output.LETTERING].sigmoid().numpy(), values[Output.LETTER_SIZE].numpy()
        for part in parts_of(odds > 0.4, MOST_LINES):
            grain, sureness = _grain(np.median(sizes[part]), look), np.percentile(odds[part], 70)
            seen = sorted(
                np.percentile(m[Output.LETTERING].sigmoid().numpy()[part], 70) for m in maps
            )
            if grain > SEEN_TWICE and seen[-2] < 0.5:
                continue
            # Large patterns are the most often mistaken for letters.
            if sureness > SURE_LETTERING + grain / 2 and part.mean() > 1.5 * grain**2:
                lines.append(Subject(Kind.LETTERING, *edges_of(part), grain, float(sureness)))
    lines.sort(key=lambda line: -(line.right - line.left) * (line.bottom - line.top))
    kept: list[Subject] = []
    for line in lines:  # both looks may have seen it, or a part of it
        alike = (n for n, k in enumerate(kept) if _holds(k, line) and line.grain > 0.6 * k.grain)
        if (index := next(alike, None)) is None:
            kept.append(line)
        else:
            left, right = min(kept[index].left, line.left), max(kept[index].right, line.right)
            kept[index] = kept[index]._replace(left=left, right=right)
    return sorted(kept, key=lambda line: -line.grain)[:MOST_LINES]


def _interest(pixels: Tensor, figure: Tensor, saliency: Tensor) -> Floats:
    """The network's, and some for whatever stands out from what is around it."""
    picture = pixels.permute(2, 0, 1)[None]
    contrast = blur((picture - blur(picture, 5)).norm(dim=1, keepdim=True), 2.5)[0, 0]
    contrast = (contrast / (contrast.quantile(0.98) + 0.02)).clamp(max=1)
    interest = (saliency * (0.6 + 0.4 * figure) + 0.3 * contrast) * (0.4 + 0.6 * contrast.sqrt())
    # People put what they care about near the middle, and it is more than its outline.
    interest = blur(interest[None, None], 2)[0, 0]
    interest *= torch.from_numpy(1 - np.square(pixel_centres(*interest.shape[::-1]) - 0.5).sum(-1))
    scaled: Floats = (interest / interest.max()).numpy()
    return scaled


def _on_plain_ground(pixels: Floats) -> NDArray[np.bool]:
    """Where a logo, a drawing or a thing in a studio is, if that is what the picture shows."""
    sides = pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]
    ground = np.median(np.concatenate(sides), axis=0)
    plain = [(np.abs(side - ground).max(axis=1) < PLAIN_LEVELS).mean() for side in sides]
    is_plain = min(plain) > 0.4 and np.mean(plain) > 0.72  # a logo may touch its edges
    return np.asarray((np.abs(pixels - ground).max(axis=2) > 2 * PLAIN_LEVELS) & is_plain)


def _figures(figure: Floats, interest: Floats) -> Iterator[Subject]:
    for part in parts_of(figure > 0.45, MOST_FIGURES):
        if part.mean() > 0.004:
            share = interest[part].sum() / interest.sum()
            yield Subject(
                Kind.FIGURE, *edges_of(part), 0.04, 0.5 * figure[part].mean() * share**0.3
            )


def _details(interest: Floats, named: list[Subject]) -> Iterator[Subject]:
    """The peaks of interest, away from faces, lettering and one another."""
    (height, width), left = interest.shape, interest.copy()
    down, across = np.ogrid[:height, :width]
    for subject in named:
        columns, rows = (
            subject.grown(width / height, 0.4, 0.6, 0.4).reshape(2, 2) * (width, height)
        ).T
        left[
            (rows[0] < down) & (down < rows[1]) & (columns[0] < across) & (across < columns[1])
        ] = 0
    for _ in range(MOST_DETAILS):
        row, column = np.unravel_index(left.argmax(), left.shape)
        if (peak := float(left[row, column])) < 0.3:
            return
        away = np.maximum(abs(down - row), abs(across - column)) / interest.size**0.5
        part = (away < DETAIL_SIDES[0]) | ((away < DETAIL_SIDES[1]) & (left > 0.8 * peak))
        yield Subject(Kind.DETAIL, *edges_of(part), 0.04, peak)
        left[away < 1.3 * DETAIL_SIDES[1]] = 0
