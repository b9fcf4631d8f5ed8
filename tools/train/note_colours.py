"""The note-colour map: hue is pitch class and value is octave, read row by row."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from inner_landscapes.compose.melody import HOLD, REST
from inner_landscapes.compose.synesthete.images import SIDE
from inner_landscapes.compose.synesthete.lines import LENGTH, LOWEST, sounding

DEGREES = 25  # of hue in a semitone, so that C is red, A is sky blue and B is violet
CHROMA = 0.25
VALUES = (0.25, 0.4, 0.62, 0.9)  # of the octaves, from C2's
LEAST_VALUES = (0.06, 0.28, 0.46, 0.7)  # that are read as each. Anything darker is a rest


def colours_of(pitches: Tensor) -> Tensor:
    """[...] -> [..., 3] from 0 to 1. A rest is black."""
    octaves = (pitches - LOWEST).clamp(min=0) // 12
    sixths = (pitches % 12 * DEGREES / 60)[..., None] + pitches.new_tensor([5, 3, 1])
    darkening = CHROMA * torch.minimum(sixths % 6, 4 - sixths % 6).clamp(0, 1)
    return (darkening.new_tensor(VALUES)[octaves, None] - darkening) * (pitches > REST)[..., None]


def pictures_of(lines: Tensor) -> Tensor:
    """[lines, LENGTH] -> [lines, 3, SIDE, SIDE]. A note that is struck again ends in black."""
    pitches = sounding(lines)
    pixels = pitches[..., None].repeat(1, 1, SIDE * SIDE // LENGTH)
    pixels[:, :-1, -1][lines[:, 1:] == pitches[:, :-1]] = REST
    return colours_of(pixels.view(-1, SIDE, SIDE)).permute(0, 3, 1, 2)


def lines_of(pictures: Tensor) -> Tensor:
    """The other way. A beat takes its pixels' mean value, and the hue with the most chroma."""
    pixels = pictures.reshape(len(pictures), 3, LENGTH, -1)  # [pictures, 3, beats, pixels]
    values = pixels.amax(1)
    chromas = values - pixels.amin(1)
    red, green, blue = pixels.unbind(1)
    sixths = torch.where(
        red == values,
        (green - blue) / (chromas + 1e-9),
        torch.where(green == values, blue - red, red - green) / (chromas + 1e-9)
        + torch.where(green == values, 2, 4),
    )
    gap = (360 - 11 * DEGREES) / 2  # the purples are shared between B and C
    classes = (((60 * sixths + gap) % 360 - gap) / DEGREES).round().clamp(0, 11).long()
    votes = chromas.new_zeros(len(pictures), LENGTH, 12).scatter_add(-1, classes, chromas)
    octaves = torch.bucketize(values.mean(-1), values.new_tensor(LEAST_VALUES)) - 1
    pitches = torch.where(octaves < 0, REST, LOWEST + 12 * octaves + votes.argmax(-1))
    is_broken = (values[:, :-1, -1] == 0) & (pitches[:, :-1] > REST)
    is_held = (pitches[:, 1:] == pitches[:, :-1]) & ~is_broken
    return torch.where(pad(is_held, (1, 0)), HOLD, pitches)
