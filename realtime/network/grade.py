"""How the music colours the default recipe's targets."""

import torch
from torch import Tensor, nn

BAND_BINS = (7, 28, 29)  # of the 64: bass to 250 Hz, middle to 2.5 kHz, treble
LEAST_SPREAD = 0.05
LIGHT = 0.4  # the log of the most that a band brightens or dims its tones
DIMMING_EASED = 0.5  # a hush must still show a dark picture
CONTRAST = 0.2
CHROMA = 0.3
WARMTH = (0.06, 0.0, -0.08)
LUMA = (0.299, 0.587, 0.114)


class Grade(nn.Module):
    """Bass, middle and treble light the dark, middle and light tones. Loudness warms and enriches.

    At the song's typical frame the picture keeps its own colours.
    """

    typical: Tensor
    spread: Tensor

    def __init__(
        self, typical_mel: Tensor, spread: Tensor, pivot: float | Tensor, strength: float
    ) -> None:
        """`pivot` is the picture's mean lightness, about which contrast grows."""
        super().__init__()
        self.pivot = pivot
        self.strength = strength
        self.register_buffer("typical", bands(typical_mel))
        self.register_buffer("spread", spread)

    def forward(self, colours: Tensor, mels: Tensor) -> Tensor:
        """[frames, points, 3] and [frames, MEL_BINS] -> [frames, points, 3]"""
        lifts = self.strength * torch.tanh((bands(mels) - self.typical) / self.spread)[:, None]
        lifts = lifts + DIMMING_EASED * lifts**2 / (1 + self.strength)
        loudness = lifts.mean(-1, keepdim=True)
        luma = colours @ colours.new_tensor(LUMA)[:, None]
        tones = torch.cat([(1 - luma) ** 2, 2 * luma * (1 - luma), luma**2], -1)
        light = (tones * lifts).sum(-1, keepdim=True)
        gain = torch.exp(LIGHT * light + colours.new_tensor(WARMTH) * loudness)
        contrast = CONTRAST * loudness * (luma - self.pivot) * 4 * luma * (1 - luma)
        rich = (luma + contrast + (colours - luma) * (1 + CHROMA * loudness)).clamp(0, 1)
        return rich * gain / (1 + rich * (gain - 1))  # a gain that never clips


def bands(mels: Tensor) -> Tensor:
    """[..., MEL_BINS] -> [..., 3]"""
    return torch.stack([band.mean(-1) for band in torch.split(mels, list(BAND_BINS), -1)], -1)


def band_spread(mels: Tensor) -> Tensor:
    """How far each band of this song must move to light its tones nearly in full."""
    low, high = bands(mels).quantile(mels.new_tensor([0.1, 0.9]), dim=0)
    return torch.clamp((high - low) / 2, min=LEAST_SPREAD)
