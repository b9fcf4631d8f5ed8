"""What the two autoencoders and the melody prior learn from."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, gaussian_nll_loss
from torch.nn.utils.rnn import pad_sequence

from inner_landscapes.compose.melody import BEATS
from inner_landscapes.compose.synesthete.lines import LENGTH, fragments_of
from inner_landscapes.compose.synesthete.melody_vae import SHAPE, MelodyVae, events_of
from inner_landscapes.compose.synesthete.networks import Synesthete
from inner_landscapes.compose.synesthete.picture_vae import PictureVae
from inner_landscapes.compose.synesthete.prior import STEP
from tools.train import paintings, songs
from tools.train.note_colours import pictures_of

TILES, STRIPES, LINES, VERSES = 192, 64, 512, 256  # in a batch
PIXEL_WEIGHT, COLOUR_WEIGHT = 5, 4  # of squared errors; hue is a note, so it counts for more
BETA = 0.5  # the weight of a shape's divergence. Less gives truer copies, and odder new tunes
STEPS = 8  # of two bars, in a verse
ECHO = 0.25  # two shapes are echoes when their squared distance is under this share of the usual


def picture_losses(network: PictureVae, pictures: Tensor, lines: Tensor) -> dict[str, Tensor]:
    stripes = pictures_of(lines[torch.randint(len(lines), [STRIPES])])
    batch = torch.cat([paintings.tiles(pictures, TILES), stripes])
    codes, divergence = _sampled(*network.posterior(batch))
    errors = network.decode(codes) - batch
    grey = errors.mean(1, True)
    squares = grey.square() + COLOUR_WEIGHT * (errors - grey).square()
    return {"error": PIXEL_WEIGHT * squares.sum() / len(batch), "divergence": divergence}


def melody_losses(network: MelodyVae, lines: Tensor) -> dict[str, Tensor]:
    events = events_of(songs.variants(lines, LINES))
    shapes, divergence = _sampled(*network.posterior(events))
    surprise = LENGTH * cross_entropy(network(shapes, events).transpose(1, 2), events)
    return {"surprise": surprise, "divergence": BETA * divergence}


def verses_of(network: MelodyVae, melodies: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """From each bar of each song: up to STEPS steps, what each next one echoes, and which exist."""
    verses = []
    for melody in melodies:
        codes = network.encode(fragments_of(melody, BEATS).to(network.beat.weight.device))
        verses += [codes[bar::2][:STEPS, :STEP] for bar in range(len(codes) - 2)]
    steps = pad_sequence(verses, True)
    exists = steps.any(-1)
    steps[..., SHAPE] -= steps[:, :1, SHAPE].clone()
    shapes = steps[..., :SHAPE]
    distances = torch.cdist(shapes[:, 1:], shapes[:, :-1]).square()
    distances += torch.full_like(distances[0], torch.inf).triu(1)
    nearest, echoes = distances.min(-1)
    usual = 2 * shapes[exists].var(0).sum()
    return steps, torch.where(nearest < ECHO * usual, echoes, -1), exists[:, 1:]


def prior_surprise(networks: Synesthete, steps: Tensor, echoes: Tensor, exists: Tensor) -> Tensor:
    """In nats a step."""
    mean, spread = networks.prior(steps[:, :-1], echoes)
    return surprise_at(steps[:, 1:], mean, spread)[exists].mean()


def surprise_at(steps: Tensor, mean: Tensor, spread: Tensor) -> Tensor:
    return gaussian_nll_loss(mean, steps, spread.square(), True, reduction="none").sum(-1)


def prior_losses(networks: Synesthete, verses: tuple[Tensor, ...]) -> dict[str, Tensor]:
    chosen = torch.randint(len(verses[0]), [VERSES])
    return {"surprise": prior_surprise(networks, *(part[chosen] for part in verses))}


def _sampled(mean: Tensor, log_spread: Tensor) -> tuple[Tensor, Tensor]:
    """A code for each, and their mean divergence from the standard normal."""
    spread = log_spread.exp()
    divergence = ((mean**2 + spread**2 - 1) / 2 - log_spread).sum(-1).mean()
    return mean + spread * torch.randn_like(mean), divergence
