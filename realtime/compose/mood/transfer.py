"""Audio style transfer: one sound's notes in another's timbre, by a random convolution."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import librosa
import numpy as np
import torch
from torch import Tensor

from ...analysis import mel
from ...support.arrays import Floats

FFT, HOP = 2048, 512
FILTERS, SPAN = 2048, 11  # of the convolution, whose channels are frequencies; in hops
STEPS, RATE = 60, 0.15
CONTENT_WEIGHT = 1.0
BANDS, MOST_GAIN = 24, 8.0
LEVEL = 0.1  # at which both sounds are compared
PHASE_ROUNDS = 48


class Style:
    def __init__(self, sound: Floats, seed: int) -> None:
        random = torch.Generator().manual_seed(seed)
        self._filters = torch.randn(SPAN * (FFT // 2 + 1), FILTERS, generator=random)
        self._filters /= len(self._filters) ** 0.5
        self._seed, self._magnitudes = seed, _magnitudes(sound)
        self._gram = _gram(self._features(self._magnitudes))

    def applied_to(self, content: Floats, stepped: Callable[[], None]) -> Floats:
        """As loud as `content`. `stepped` is called STEPS times.

        What is learned is a gain for each cell of its spectrogram, so that its silences stay clean.
        """
        start = _equalised(_magnitudes(content), self._magnitudes)
        wanted, gains = self._features(start), torch.zeros_like(start, requires_grad=True)
        optimiser = torch.optim.Adam([gains], betas=(0.8, 0.95), eps=1e-12)
        for step in range(STEPS):
            optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
            features = self._features(start * gains.exp())
            style = (_gram(features) - self._gram).square().sum() / self._gram.square().sum()
            notes = (features - wanted).square().mean() / (wanted.var(0).mean() + 1e-9)
            optimiser.zero_grad()
            torch.autograd.backward(style + CONTENT_WEIGHT * notes)
            optimiser.step()
            stepped()
        # librosa renamed it in 1.0, which Python 3.11 cannot have.
        name = "random_state" if version("librosa").startswith("0.") else "rng"
        seeding: dict[str, Any] = {name: self._seed}
        sound: Floats = librosa.griffinlim(
            (start * gains.detach().exp()).numpy().T,
            n_iter=PHASE_ROUNDS,
            hop_length=HOP,
            length=len(content),
            **seeding,
        )
        sound *= content.std() / (sound.std() + 1e-9)
        return sound

    def _features(self, magnitudes: Tensor) -> Tensor:
        """[hops, frequencies] -> [hops, FILTERS]"""
        padded = torch.nn.functional.pad(magnitudes.log1p(), (0, 0, SPAN // 2, SPAN // 2))
        spans = torch.cat([padded[n : n + len(magnitudes)] for n in range(SPAN)], 1)
        return (spans @ self._filters).relu()


def _magnitudes(sound: Floats) -> Tensor:
    levelled = (sound * (LEVEL / (sound.std() + 1e-9))).astype(np.float32)
    return torch.from_numpy(np.abs(librosa.stft(levelled, n_fft=FFT, hop_length=HOP)).T)


def _equalised(content: Tensor, style: Tensor) -> Tensor:
    """With each broad band as strong as the style's, so far as that would not bring up noise."""
    bands = torch.from_numpy(librosa.filters.mel(sr=mel.RATE, n_fft=FFT, n_mels=BANDS, norm=None))
    have, want = (bands @ part.mean(0) + 1e-6 for part in (content, style))
    gains = (want / have).clamp(1 / MOST_GAIN, MOST_GAIN).log()
    return content * (gains @ (bands + 1e-9) / (bands + 1e-9).sum(0)).exp()


def _gram(features: Tensor) -> Tensor:
    """About their means. Those would outweigh the rest, and be met by adding a steady hiss."""
    changes = features - features.mean(0)
    return changes.T @ changes / len(features)
