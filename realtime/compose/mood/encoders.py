"""Two heads whose embeddings have a high dot product when a picture's mood is a sound's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ...support.arrays import Floats

WIDTH, FARTHEST = 16, 4.0  # an embedding's size, and the deviations at which a feature is cut off
STEPS, BATCH, RATE = 300, 128, 0.007
NOISE = 3  # examples of other moods, from which the right one is to be told
# Of the features, in deviations. It keeps a head from learning a small library by rote.
PICTURE_JITTER, SOUND_JITTER = 1.0, 0.5


@dataclass(frozen=True)
class Mood:
    """One mood's examples."""

    pictures: Sequence[Floats]  # each [features]
    songs: Sequence[Floats]  # each [windows, features]


class Head(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("deviation", torch.ones(features))
        self.weight = nn.Parameter(torch.zeros(features, WIDTH))
        self.bias = nn.Parameter(torch.zeros(WIDTH))

    def forward(self, features: Tensor, jitter: Tensor | float = 0) -> Tensor:
        scores = ((features - self.mean) / self.deviation).clamp(-FARTHEST, FARTHEST) + jitter
        return torch.tanh(scores @ self.weight / len(self.weight) ** 0.5 + self.bias)

    @torch.no_grad()
    def embed(self, features: Floats) -> Floats:
        """[..., features] -> [..., WIDTH]"""
        return self.forward(torch.from_numpy(features)).numpy()


class Encoders(nn.Module):
    def __init__(self, picture_features: int, sound_features: int) -> None:
        super().__init__()
        self.picture, self.sound = Head(picture_features), Head(sound_features)

    def song(self, windows: Floats) -> Floats:
        embedding: Floats = self.sound.embed(windows).mean(0)
        return embedding


def learned(moods: Sequence[Mood], seed: int = 0) -> Encoders:
    """By noise-contrastive estimation, each way: a picture picks its song, and a song its picture.

    Moods are drawn equally often, however many examples each has.
    """
    random = torch.Generator().manual_seed(seed)
    pictures = _Pool([[picture[None] for picture in mood.pictures] for mood in moods], random)
    sounds = _Pool([mood.songs for mood in moods], random)
    encoders = Encoders(pictures.rows.shape[1], sounds.rows.shape[1])
    for head, pool in ((encoders.picture, pictures), (encoders.sound, sounds)):
        head.mean, deviation = pool.rows.mean(0), pool.rows.std(0)
        head.deviation = deviation + 0.05 * deviation.median() + 1e-6
        head.weight.data.normal_(0, 0.1, generator=random)
    optimiser = torch.optim.Adam(encoders.parameters())
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        right = torch.randint(len(moods), [BATCH, 1], generator=random)
        others = right + torch.randint(1, len(moods), [BATCH, NOISE], generator=random)
        drawn = torch.cat([right, others % len(moods)], 1)
        seen = pictures.embedded(encoders.picture, drawn, PICTURE_JITTER)
        heard = sounds.embedded(encoders.sound, drawn, SOUND_JITTER)
        scores = torch.cat([seen[:, :1] * heard, heard[:, :1] * seen]).sum(-1)
        optimiser.zero_grad()
        torch.autograd.backward(-scores.log_softmax(1)[:, 0].mean())
        optimiser.step()
    return encoders


class _Pool:
    """Rows of features, by mood and file."""

    def __init__(self, moods: Sequence[Sequence[Floats]], random: torch.Generator) -> None:
        files = [rows for mood in moods for rows in mood]
        self.rows, self._random = torch.from_numpy(np.concatenate(files)), random
        self._counts = [torch.tensor([len(part) for part in parts]) for parts in (moods, files)]

    def embedded(self, head: Head, moods: Tensor, jitter: float) -> Tensor:
        """A row of a file of each of `moods`."""
        chosen = moods
        for counts in self._counts:
            within = torch.rand(chosen.shape, generator=self._random) * counts[chosen]
            chosen = (counts.cumsum(0) - counts)[chosen] + within.long()
        rows = self.rows[chosen]
        return head.forward(rows, jitter * torch.randn(rows.shape, generator=self._random))
