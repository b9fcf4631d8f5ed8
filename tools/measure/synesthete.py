"""Score the picture composer on held-out composers and painters, and print Markdown tables.

    python -m tools.measure.synesthete CORPORA WORK [SPLIT]

CORPORA and WORK are as for tools/train/synesthete.py. SPLIT is test, or validation for tuning.
"""

import colorsys
import copy
import sys
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from PIL import Image
from scipy.stats import spearmanr
from torch import Tensor

from inner_landscapes import load_piece
from inner_landscapes.compose.melody import BEATS, REST
from inner_landscapes.compose.synesthete.images import image_of
from inner_landscapes.compose.synesthete.lines import (
    LENGTH,
    contour_of,
    height_of,
    home_of,
    sounding,
)
from inner_landscapes.compose.synesthete.melody_vae import CODE
from inner_landscapes.compose.synesthete.morph import lines_between
from inner_landscapes.compose.synesthete.networks import Synesthete
from inner_landscapes.compose.synesthete.verses import Verses
from inner_landscapes.pieces.presets import bundled
from tests.harness.melodies import f1, found_again, likeness
from tools.bench.figures import table
from tools.train import autoencoders, paintings, songs
from tools.train import note_colours as colours

VERSES, MORPHS, ENDLESS = 200, 200, 1000


def lightness_of(pictures: Tensor) -> Tensor:
    return pictures.mean((2, 3)) @ torch.tensor([0.299, 0.587, 0.114])


def one_hue(greys: Tensor) -> tuple[Tensor, Tensor]:
    """[pictures, 1, side, side] in each of the map's hues in turn, and their pitch classes."""
    classes, random = torch.arange(len(greys)) % 12, np.random.default_rng(0)
    hues = (colours.DEGREES * classes / 360).tolist()
    tints = torch.tensor([colorsys.hsv_to_rgb(hue, random.uniform(0.3, 1), 1) for hue in hues])
    return greys * tints[..., None, None], classes


def verses_for(networks: Synesthete, pictures: Tensor) -> Tensor:
    images = (image_of(picture, picture.shape[:0:-1]) for picture in pictures[:VERSES])
    return torch.stack([Verses(networks, image, 0).verse(0)[0] for image in images])


def translation(networks: Synesthete, pictures: Tensor) -> Iterator[str]:
    lines = networks.sing(networks.hear(pictures))
    returned = networks.paint(lines)
    yield f"{found_again(pictures, returned):.0%}"
    yield f"{found_again(*map(networks.pictures.encode, (pictures, returned))):.0%}"
    for sung in (lines, verses_for(networks, pictures)):
        yield f"{spearmanr(lightness_of(pictures[: len(sung)]), height_of(sung))[0]:.2f}"
    rows = pictures.amax(1).reshape(len(pictures), LENGTH, -1).mean(2)
    seen, heard = (part - part.mean(1, True) for part in (rows, contour_of(lines)))
    yield f"{torch.cosine_similarity(seen, heard).mean():.2f}"
    flat = torch.linspace(0.25, 1, 240)[:, None, None, None].expand(-1, 1, *pictures.shape[2:])
    for greys in (flat, pictures.amax(1, True)):
        tinted, classes = one_hue(greys)
        for sung in (networks.sing(networks.hear(tinted)), verses_for(networks, tinted)):
            yield f"{(home_of(sung) == classes[: len(sung)]).float().mean():.0%}"


def manners(lines: Tensor) -> list[str]:
    """Of lines of two bars."""
    pitches = sounding(lines)
    moves = pitches.diff().abs()[(lines[:, 1:] > REST) & (pitches[:, :-1] > REST)]
    shares = (moves == 0, (moves > 0) & (moves <= 2), moves > 7)
    notes = float((lines > REST).float().mean()) * BEATS
    return [f"{notes:.1f}", *(f"{share.float().mean():.0%}" for share in shares)]


def morph_distances(networks: Synesthete, pictures: Tensor) -> dict[str, Tensor]:
    """[morphs, melodies]: of the notes that are played, from the first melody's."""
    ends = networks.hear(pictures[torch.randperm(len(pictures))[: 2 * MORPHS]]).view(-1, 2, CODE)
    lines = torch.stack([lines_between(networks, *pair)[0] for pair in ends])
    codes = networks.melodies.encode(lines.flatten(0, 1)).view(len(lines), -1, CODE)
    pitches = contour_of(lines)
    return {
        "between their codes": (codes - codes[:, :1]).norm(dim=-1),
        "semitones a beat": (pitches - pitches[:, :1]).abs().mean(-1),
    }


def main(corpora: Path, work: Path, split: str = "test") -> None:
    torch.manual_seed(0)
    networks = Synesthete.trained()
    shuffled = copy.deepcopy(networks)
    shuffled.translators.load_state_dict(safetensors.torch.load_file(work / "shuffled.safetensors"))
    pictures = paintings.whole(paintings.read(corpora, split))
    melodies = songs.read(corpora, work, split)
    lines = songs.fragments(melodies, LENGTH)
    copies = networks.melodies.decode(networks.melodies.encode(lines))[0]
    print(f"F1 {f1(lines, copies):.3f} on {len(lines)} stretches. {len(pictures)} paintings.\n")

    steps, echoes, exists = autoencoders.verses_of(networks.melodies, melodies)
    later = steps[:, 1:][exists]
    alone = autoencoders.surprise_at(
        later, *(m.expand_as(later) for m in (later.mean(0), later.std(0) + 0.1))
    )
    surprise = autoencoders.prior_surprise(networks, steps, echoes, exists)
    print(f"The melody prior: {surprise:.1f} nats a step, and {alone.mean():.1f} without.\n")

    names = ["found again, by pixels", "found again, by codes", "lighter is higher, 2 bars"]
    names += [
        "lighter is higher, 16 bars",
        "contour follows the rows",
        "flat hue, 2 bars",
        "flat hue, 16 bars",
    ]
    names += ["tinted painting, 2 bars", "tinted painting, 16 bars"]
    columns = (translation(each, pictures) for each in (networks, shuffled))
    table(["", "trained", "shuffled"], list(zip(names, *columns, strict=True)))

    kinds = {
        "songs": lines,
        "the map alone": colours.lines_of(pictures),
        "themes": networks.sing(networks.hear(pictures)),
        "verses": verses_for(networks, pictures).view(-1, LENGTH),
    }
    rows = [[name, *manners(each)] for name, each in kinds.items()]
    table(["", "notes a bar", "repeats", "steps", "leaps past a fifth"], rows)

    rows = []
    for name, distances in morph_distances(networks, pictures).items():
        ranks = [spearmanr(range(len(row)), row)[0] for row in distances]
        rising = (distances.diff() >= 0).float().mean()
        means = " ".join(f"{mean:.1f}" for mean in distances.mean(0))
        rows.append([name, means, f"{np.nanmedian(ranks):.2f}", f"{rising:.0%}"])
    table(["distance", "mean", "median rank correlation", "steps that do not fall"], rows)

    images = {
        name: Image.fromarray(load_piece(name).checkpoint.small_picture) for name in bundled()
    }
    pieces = {name: Verses(networks, image, 0) for name, image in images.items()}
    rows = []
    for name, verses in pieces.items():
        phrases = torch.cat([verses.verse(n)[0] for n in range(ENDLESS)]).view(-1, 2 * LENGTH)
        rows.append([name, verses.key.name, f"{len(phrases) - len(np.unique(phrases, axis=0))}"])
    table(["piece", "key", f"four-bar phrases heard before, in {ENDLESS} verses"], rows)
    for name, tunes in {
        "themes": [verses.theme for verses in pieces.values()],
        "verses": [verses.verse(0)[0] for verses in pieces.values()],
    }.items():
        print(f"The most alike {name}: F1 {max(likeness(*p) for p in combinations(tunes, 2)):.2f}.")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
