"""A picture and a song in, a checkpoint out."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import interpolate

from ..analysis.mel import MEL_BINS
from ..analysis.profile import StudiedSong
from ..errors import LandscapeError, check_range
from ..paint.run import SEEDS
from ..picture.view import Pair, size_for
from ..support.logs import Progress, unwatched
from .checkpoint import SMALLEST_CROP, Checkpoint, Header
from .finder import find
from .grade import band_spread
from .maps import make_maps
from .model import HIGHEST_FREQUENCY, MOST_FREQUENCIES, ColourNetwork, Shape
from .targets import Targets, colour_loss

CROPS = (1.0, 406 / 512, 300 / 512)
FINEST_CELLS = (256**2, 750_000)  # the most keeps a checkpoint under 4 MB
JITTER = 0.07  # of the normalised range, about 9 dB
FADE = 0.45


@dataclass(frozen=True)
class Schedule:
    steps: int
    frames: int  # Mel frames in a batch
    points: int  # for each frame
    layer_rate: float
    grid_rate: float = 0.0


SCHEDULES = {
    "grid": Schedule(steps=900, frames=128, points=64, layer_rate=0.012, grid_rate=0.004),
    "classic": Schedule(steps=3000, frames=16, points=256, layer_rate=0.0005),
}


@dataclass(frozen=True)
class Recipe:
    """What a user may choose about training."""

    name: Literal["grid", "classic"] = "grid"
    grade_strength: float = 1.0  # the grid recipe's
    frequencies: tuple[int, ...] = (1, 2, 4, 8, 16)  # the classic recipe's
    crops: tuple[float, float, float] = CROPS
    focus: Pair | None = None  # that of a preset which is being trained again, or else the centre
    steps: int | None = None
    seed: int = 0
    credits: str = ""

    def __post_init__(self) -> None:
        if self.name not in SCHEDULES:
            raise LandscapeError(f"There is no recipe '{self.name}'. Use grid or classic.")
        check_range("The grade", self.grade_strength, (0, 3))
        check_range("The number of steps", 1 if self.steps is None else self.steps, (1, 10**6))
        check_range("The seed", self.seed, SEEDS)
        check_range("The number of frequencies", len(self.frequencies), (1, MOST_FREQUENCIES))
        for frequency in self.frequencies:
            check_range("A frequency", frequency, (1, HIGHEST_FREQUENCY))
        for crop in self.crops:
            check_range("A crop", crop, (SMALLEST_CROP, 1))
        for share in self.focus or ():
            check_range("A part of the focus", share, (0, 1))


def train(
    image: Image.Image, song: StudiedSong, recipe: Recipe, progress: Progress = unwatched
) -> Checkpoint:
    header = header_for(image, song, recipe)
    schedule = SCHEDULES[recipe.name]
    steps = recipe.steps or schedule.steps
    targets = Targets(image, header, song.profile.typical_mel)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(recipe.seed)
        network = ColourNetwork(header.shape)
    _start_from_picture(network, targets.picture[:, :3], song)

    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    network.to(device)
    targets.to(device)
    layers = [value for name, value in network.named_parameters() if not name.startswith("grids")]
    groups = [
        {"params": layers, "lr": schedule.layer_rate},
        {"params": list(network.grids), "lr": schedule.grid_rate},
    ]
    optimiser = torch.optim.Adam(groups, betas=(0.9, 0.99), fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_at(step / steps))
    random = np.random.default_rng(recipe.seed)
    losses = torch.zeros(steps, device=device)
    for step in range(steps):
        points, mels, levels = (x.to(device) for x in batch(song, recipe, schedule, random))
        loss = colour_loss(network(points, mels), *targets(points, mels, levels))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        rates.step()
        losses[step] = loss.detach()
        progress(step + 1, steps)

    network.cpu().half().float()  # as the file will hold it
    maps = make_maps(image, recipe.crops)
    return Checkpoint(header, network, song.profile, maps, losses.cpu().numpy(), find(image))


def header_for(image: Image.Image, song: StudiedSong, recipe: Recipe) -> Header:
    aspect = image.width / image.height
    if recipe.name == "classic":
        shape = Shape(frequencies=recipe.frequencies, hidden=256, layers=5)
    else:
        finest = int(np.clip(image.width * image.height, *FINEST_CELLS))
        sizes = [(4, 32**2), (4, 128**2), (2, finest)]
        grids = [(features, *size_for(area, aspect)[::-1]) for features, area in sizes]
        shape = Shape.model_validate({"grids": grids, "hidden": 32, "layers": 2})
    bass, middle, treble = band_spread(torch.from_numpy(song.mels)).tolist()
    return Header(
        recipe=recipe.name,
        shape=shape,
        picture_aspect=aspect,
        crops=recipe.crops,
        focus=recipe.focus or (0.5, 0.5),
        grade_strength=recipe.grade_strength if recipe.name == "grid" else 0.0,
        grade_spread=(bass, middle, treble),
        # A command line can hold bytes that are no text, which JSON readers refuse.
        credits=recipe.credits.encode(errors="backslashreplace").decode(),
    )


@torch.no_grad()
def _start_from_picture(network: ColourNetwork, picture: Tensor, song: StudiedSong) -> None:
    """Fill the grids with the picture's principal colours.

    Training visits each of the finest cells only a few times, too few to learn it from nothing.
    """
    network.typical_mel.copy_(torch.from_numpy(song.profile.typical_mel))
    centred = picture - picture.mean((2, 3), keepdim=True)
    _, axes = torch.linalg.eigh(torch.cov(centred[0].flatten(1)))
    principal = 2 * torch.einsum("bchw,ck->bkhw", centred, axes.flip(1))
    for grid in network.grids[1:]:
        kept = min(grid.shape[1], 3)
        grid[:, :kept] = interpolate(principal[:, :kept], grid.shape[2:], mode="area")


def batch(
    song: StudiedSong, recipe: Recipe, schedule: Schedule, random: np.random.Generator
) -> tuple[Tensor, Tensor, Tensor]:
    """Points, Mel frames and zoom levels, with each level that the song reaches equally likely."""
    levels = song.zoom_levels.astype(np.int64)
    odds = 1 / np.bincount(levels)[levels]
    ticks = random.choice(len(levels), schedule.frames, p=odds / odds.sum())
    mels = song.mels[ticks]
    if recipe.name == "grid":
        # Other songs have other levels, tilts, humps and notes.
        waves = np.cos(np.arange(6)[:, None] * np.linspace(0, np.pi, MEL_BINS))
        amounts = random.normal(0, JITTER, (len(mels), 6)) / np.sqrt(np.arange(1, 7))
        amounts[:, 0] -= FADE * random.random(len(mels)) ** 8  # and now and then they fade out
        mels = np.clip(mels + amounts @ waves + random.normal(0, JITTER / 2, mels.shape), 0, 1)
    points = random.random((schedule.frames, schedule.points, 2), np.float32) * 2 - 1
    return torch.from_numpy(points), torch.from_numpy(mels).float(), torch.from_numpy(levels[ticks])


def rate_at(done: float) -> float:
    """A short warm-up, then half a cosine."""
    return min(done * 30 + 0.1, 1) * (0.5 + 0.5 * math.cos(math.pi * done))
