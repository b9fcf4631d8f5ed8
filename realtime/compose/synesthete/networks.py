"""The four networks together, and their weights."""

from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from . import melody_vae, picture_vae
from .keys import scales_of
from .melody_vae import CODE, SHAPE, MelodyVae
from .picture_vae import PictureVae
from .prior import MelodyPrior

WEIGHTS = Path(__file__).parent
TRIES, NUDGE, PLACE_WEIGHT = 15, 0.35, 2
HIDDEN = 384


class Translators(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.to_melody = _perceptron(picture_vae.CODE, melody_vae.CODE)
        self.to_picture = _perceptron(melody_vae.CODE, picture_vae.CODE)


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    layers = nn.Sequential()
    for before in (inputs, HIDDEN, HIDDEN):
        layers += nn.Sequential(nn.Linear(before, HIDDEN), nn.SiLU())
    return layers.append(nn.Linear(HIDDEN, outputs))


class Synesthete(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pictures, self.melodies = PictureVae(), MelodyVae()
        self.prior, self.translators = MelodyPrior(), Translators()

    @classmethod
    def trained(cls) -> "Synesthete":
        synesthete = cls()
        for name, network in synesthete.named_children():
            network.load_state_dict(safetensors.torch.load_file(WEIGHTS / f"{name}.safetensors"))
        return synesthete.eval().requires_grad_(False)

    def hear(self, pictures: Tensor) -> Tensor:
        """[pictures, 3, 64, 64] -> their melodies' codes."""
        codes: Tensor = self.translators.to_melody(self.pictures.encode(pictures))
        return codes

    def sing(self, codes: Tensor) -> Tensor:
        """Melodies' codes -> lines, each in its own key.

        Few codes are exactly a line's, so several near each are tried, and the truest is kept.
        """
        nudges = torch.randn(TRIES, SHAPE, generator=torch.Generator().manual_seed(0))
        nudges = pad(NUDGE * nudges, (0, CODE - SHAPE, 1, 0)).to(codes.device)
        tried = (codes[:, None] + nudges).flatten(0, 1)
        lines = self.melodies.decode(tried, scales_of(tried))[0]
        misses = self.melodies.encode(lines).view(len(codes), -1, CODE) - codes[:, None]
        misses[..., SHAPE:] *= PLACE_WEIGHT
        best = misses.norm(dim=-1).argmin(1)
        return lines.view(len(codes), TRIES + 1, -1)[torch.arange(len(codes)), best]

    def paint(self, lines: Tensor) -> Tensor:
        """[lines, LENGTH] -> [lines, 3, 64, 64]."""
        codes = self.translators.to_picture(self.melodies.encode(lines))
        return self.pictures.decode(codes).clamp(0, 1)
