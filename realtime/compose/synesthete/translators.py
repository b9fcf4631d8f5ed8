"""The two networks that lead from pictures' codes to melodies' codes, and back."""

from torch import nn

from . import melody_vae, picture_vae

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
