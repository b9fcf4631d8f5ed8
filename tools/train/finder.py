"""Trains the network that finds what matters in a picture. It takes half an hour on one core.

python -m tools.train.finder CORPORA LABELS FONTS [STEPS]

CORPORA has OASIS and the paintings, as docs/credits.md names them. LABELS is a folder that has the
faces.json of `face_labels.py`, and FONTS is a folder of fonts. Every label is a model's.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from PIL import Image, ImageFilter
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid
from torch.nn.utils import parametrize

from inner_landscapes.network.finder_model import STRIDE, USUAL_SIZE, Block, FinderNetwork, Output
from inner_landscapes.support.arrays import Floats
from tools.train.finder_labels import Labelled, labelled
from tools.train.lettering import Random, colour, draw_pattern, draw_shapes, draw_title

WEIGHTS = Path(__file__).parents[2] / "realtime/network/finder.safetensors"
PRETRAINED = "timm/mobilenetv3_small_100.lamb_in1k"
SIDE, BATCH, STEPS = 160, 16, 10_000
CELLS = SIDE // STRIDE
FACE_SIZES = (13, 120)
SURE = 0.62  # a face with a lower score may be one or not, and teaches nothing
RATES = {"pretrained": 1.5e-4, "new": 1.5e-3}


class Samples:
    """Each is a picture, what the network should give, and how much each of those counts."""

    def __init__(self, pictures: Sequence[Labelled], fonts: Sequence[Path], random: Random) -> None:
        self._fonts, self._random = fonts, random
        self._backgrounds = [*pictures, *[p for p in pictures if p.is_photograph] * 20]
        self._attended = [p for p in pictures if p.saliency]
        with_faces = [p for p in pictures if (p.faces[:, 3] > SURE).any()]
        self._faces = [[p for p in with_faces if p.is_photograph == kind] for kind in (False, True)]

    def batch(self) -> list[Tensor]:
        samples = [self._sample() for _ in range(BATCH)]
        return [torch.from_numpy(np.stack(part)).float() for part in zip(*samples, strict=True)]

    def _sample(self) -> tuple[Floats, Floats, Floats]:
        random, kind = self._random, self._random.choice(4, p=[0.28, 0.34, 0.24, 0.14])
        among = [self._attended, self._faces[int(random.random() < 0.42)], self._backgrounds][
            kind % 3
        ]
        picture = among[random.integers(len(among))]
        size, turn = np.array(picture.image.size), random.normal(0, 0.04)
        centre = size * random.uniform(0.4, 0.6, 2)
        if kind == 0:  # nearly whole
            scale = SIDE / size.min() * random.uniform(0.9, 1.3)
        elif kind == 1:
            face = random.choice(picture.faces[picture.faces[:, 3] > SURE])
            largest = min(FACE_SIZES[1], 4 * face[2])
            scale = np.exp(random.uniform(*np.log([FACE_SIZES[0], max(largest, 14)]))) / face[2]
            centre, turn = face[:2] + random.uniform(-50, 50, 2) / scale, random.normal(0, 0.2)
        else:
            centre, scale = size * random.uniform(0.25, 0.75, 2), random.uniform(0.7, 2)
        # From the sample's pixels to the picture's.
        turning = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
        matrix = turning * [random.choice([-1, 1]), 1] / scale
        origin = centre - matrix @ [SIDE / 2, SIDE / 2]

        def seen(image: Image.Image, shrink: int, fill: tuple[int, ...] | int) -> Image.Image:
            times = max(int(1 / scale), 1)
            rows = np.column_stack([matrix * shrink, origin]).ravel() / times
            return image.reduce(times).transform(
                (SIDE // shrink,) * 2, Image.Transform.AFFINE, rows.tolist(), 2, fillcolor=fill
            )

        wanted, counts = np.zeros((2, len(Output), CELLS, CELLS))
        counts[Output.FACE] = 1 if picture.is_photograph else 0.4  # its small faces are unlabelled
        if kind == 3:
            image = Image.new("RGB", (SIDE, SIDE), colour(random))
            for draw in [[draw_shapes], [draw_pattern], [draw_shapes, draw_pattern]][
                random.integers(3)
            ]:
                draw(image, random)
        else:
            image = self._recoloured(seen(picture.image, 1, colour(random)))
            for *place, side, score in picture.faces:
                at = np.linalg.solve(matrix, place - origin) / STRIDE
                _mark_face(wanted, counts, at, side * scale, score > SURE)
        for channel, mask in {
            Output.FIGURE: picture.figure,
            Output.SALIENCY: picture.saliency,
        }.items():
            if mask and kind == 0:
                wanted[channel], counts[channel] = np.asarray(seen(mask, STRIDE, 0)) / 255, 1
        counts[Output.LETTERING] = 1
        if random.random() < (0.12, 0.15, 0.5, 0.55)[kind]:
            sizes = np.asarray(draw_title(image, self._fonts, random))
            cells = sizes.reshape(CELLS, STRIDE, CELLS, STRIDE)
            wanted[Output.LETTERING] = counts[Output.LETTER_SIZE] = (cells > 0).mean(axis=(1, 3))
            wanted[Output.LETTER_SIZE] = np.log(np.maximum(cells.max(axis=(1, 3)), 1) / USUAL_SIZE)
        if random.random() < 0.2:
            image = image.filter(ImageFilter.GaussianBlur(random.uniform(0.3, 1.1)))
        return np.asarray(image).transpose(2, 0, 1) / np.float32(255), wanted, counts

    def _recoloured(self, image: Image.Image) -> Image.Image:
        random = self._random
        richness = 0 if random.random() < 0.15 else random.uniform(0.6, 1.4)
        mixing = richness * np.eye(3) + (1 - richness) * np.array([0.3, 0.59, 0.11])
        gains = np.exp(random.normal(0, 0.22) + random.normal(0, 0.07, (3, 1)))
        offsets = np.full(3, random.normal(0, 14))
        image = image.convert("RGB", tuple(np.column_stack([gains * mixing, offsets]).ravel()))
        return image.filter(ImageFilter.SHARPEN) if random.random() < 0.25 else image


def _mark_face(wanted: Floats, counts: Floats, at: Floats, side: float, is_sure: bool) -> None:
    down, across = np.mgrid[:CELLS, :CELLS] + 0.5
    away = np.hypot(at[0] - across, at[1] - down)
    if not (is_sure and FACE_SIZES[0] - 2 < side and at.min() > 0 and at.max() < CELLS):
        counts[Output.FACE][away < 0.5 * side / STRIDE + 1] = 0
        return
    heat = np.exp(-0.5 * (away**2 - away.min() ** 2) / max(0.14 * side / STRIDE, 0.55) ** 2)
    near = heat > np.maximum(wanted[Output.FACE], 0.3)
    wanted[Output.FACE] = np.maximum(wanted[Output.FACE], heat)
    counts[Output.FACE][near] = 1
    box = at[0] - across, at[1] - down, np.full_like(heat, np.log(side / USUAL_SIZE))
    for channel, values in zip(range(Output.FACE_ACROSS, Output.LETTERING), box, strict=True):
        wanted[channel][near], counts[channel][near] = values[near], heat[near] / heat.sum()


def loss_of(found: Tensor, wanted: Tensor, counts: Tensor) -> Tensor:
    """[parts]. The faces' centres have the focal loss of CenterNet (Zhou and others, 2019)."""
    logits, heat = found[:, Output.FACE], wanted[:, Output.FACE]
    hits = -logsigmoid(logits) * (1 - logits.sigmoid()) ** 2
    misses = -logsigmoid(-logits) * logits.sigmoid() ** 2 * (1 - heat) ** 4
    centres = (torch.where(heat == 1, hits, misses) * counts[:, Output.FACE]).sum() / (BATCH / 2)
    errors = ((found - wanted).abs() * counts).sum((0, 2, 3))
    odds = binary_cross_entropy_with_logits(found, wanted.clamp(0, 1), counts, reduction="none")
    means = odds.mean((0, 2, 3))
    boxes = (
        0.25 * (errors[Output.FACE_ACROSS] + errors[Output.FACE_DOWN])
        + 2 * errors[Output.FACE_SIZE]
    )
    letters = errors[Output.LETTER_SIZE] / (counts[:, Output.LETTER_SIZE].sum() + 1)
    parts = centres, boxes / (BATCH / 2), 8 * means[Output.LETTERING], 0.5 * letters
    return torch.stack([*parts, 3 * means[Output.FIGURE], 8 * means[Output.SALIENCY]])


class Gain(nn.Module):
    """A frozen batch norm's, kept apart from the weights so that one rate suits them all."""

    def __init__(self, gains: Tensor) -> None:
        super().__init__()
        self.gains = gains[:, None, None, None]

    def forward(self, weight: Tensor) -> Tensor:
        return weight * self.gains


@torch.no_grad()
def pretrained() -> FinderNetwork:
    network, stored = FinderNetwork(), load_file(hf_hub_download(PRETRAINED, "model.safetensors"))

    def take(layer: nn.Conv2d | None, name: str, norm: str = "") -> None:
        if layer is None or layer.bias is None:
            return
        layer.weight.copy_(stored[f"{name}.weight"])
        layer.bias.copy_(stored[f"{norm or name}.bias"])
        if norm:
            gains = stored[f"{norm}.weight"] / (stored[f"{norm}.running_var"] + 1e-5).sqrt()
            layer.bias.sub_(stored[f"{norm}.running_mean"] * gains)
            parametrize.register_parametrization(layer, "weight", Gain(gains))

    take(network.stem, "conv_stem", "bn1")
    names = sorted({key[:10] for key in stored if key.startswith("blocks.")})
    blocks = [module for module in network.modules() if isinstance(module, Block)]
    for block, name in zip(blocks, names, strict=False):
        norms = iter(f"{name}.bn{number}" for number in (1, 2, 3))
        if block.expand:
            take(block.expand, f"{name}.conv_pw", next(norms))
        take(block.spread, f"{name}.conv_dw", next(norms))
        take(block.squeeze, f"{name}.se.conv_reduce")
        take(block.excite, f"{name}.se.conv_expand")
        take(block.project, f"{name}.conv_pw{'l' * bool(block.expand)}", next(norms))
    for early in network.stem, *blocks[:2]:  # which cost the most to train, and gain the least
        early.requires_grad_(False)
    for layer in network.sideways:
        layer.get_parameter("weight").mul_(0.3)
    network.head.get_parameter("bias")[[Output.FACE, Output.LETTERING]] = -4
    return network


def save(network: FinderNetwork) -> None:
    layers = {name: m for name, m in network.named_modules() if isinstance(m, nn.Conv2d)}
    parts = {f"{n}.{p}": getattr(m, p) for n, m in layers.items() for p in ("weight", "bias")}
    save_file({name: part.detach().half().contiguous() for name, part in parts.items()}, WEIGHTS)


def main(corpora: Path, labels: Path, fonts: Path, steps: int) -> None:
    torch.manual_seed(0)
    faces = sorted(fonts.rglob("*.[ot]tf"))
    samples = Samples(labelled(corpora, labels), faces, np.random.default_rng(0))
    torch.set_num_threads(1)
    network = pretrained()
    groups: dict[str, list[Tensor]] = {"pretrained": [], "new": []}
    for name, value in network.named_parameters():
        groups["pretrained" if name.startswith("st") else "new"] += [value] * value.requires_grad
    optimiser = torch.optim.AdamW([{"params": group} for group in groups.values()], fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, [*RATES.values()], steps, pct_start=0.02)
    losses, began = [], time.perf_counter()
    for step in range(1, steps + 1):
        pictures, wanted, counts = samples.batch()
        loss = loss_of(network(pictures), wanted, counts)
        optimiser.zero_grad()
        torch.autograd.backward(loss.sum())
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        rates.step()
        losses.append(loss.detach().numpy())
        if step % 250 == 0 or step == steps:
            seconds = round(time.perf_counter() - began)
            print(step, seconds, np.mean(losses[-250:], axis=0).round(3), flush=True)
            save(network)


if __name__ == "__main__":
    corpora, labels, fonts = map(Path, sys.argv[1:4])
    main(corpora, labels, fonts, int(sys.argv[4]) if sys.argv[4:] else STEPS)
