"""Two bars as a line: for each beat, HOLD, REST or the MIDI number of a note that starts."""

import torch
from torch import Tensor

from ..melody import BEATS, HOLD, REST

LENGTH = 2 * BEATS
LOWEST, HIGHEST = 36, 83  # C2 and B5


def sounding(lines: Tensor) -> Tensor:
    """[..., beats]: the pitch that is heard at each, or REST."""
    beats = torch.arange(lines.shape[-1], device=lines.device)
    return lines.gather(-1, (beats * (lines != HOLD)).cummax(-1).values).clamp(min=REST)


def height_of(lines: Tensor) -> Tensor:
    """The mean pitch, by time."""
    pitches = sounding(lines)
    return (pitches * (pitches > REST)).sum(-1) / (pitches > REST).sum(-1).clamp(min=1)


def contour_of(lines: Tensor) -> Tensor:
    """The pitch at each beat, with the line's height for a rest."""
    pitches = sounding(lines)
    return torch.where(pitches > REST, pitches, height_of(lines)[..., None])


def home_of(lines: Tensor) -> Tensor:
    """The pitch class that sounds longest, or first among equals."""
    pitches = sounding(lines)
    weights = (pitches > REST) * torch.linspace(1.001, 1, lines.shape[-1], device=lines.device)
    return (
        weights.new_zeros(*lines.shape[:-1], 12).scatter_add(-1, pitches % 12, weights).argmax(-1)
    )


def moved(lines: Tensor, semitones: Tensor, lowest: int = LOWEST, highest: int = HIGHEST) -> Tensor:
    """Each line transposed, with any note that leaves the range brought back by octaves."""
    pitches = lines + semitones[..., None]
    pitches = torch.where(pitches < lowest, lowest + (pitches - lowest) % 12, pitches)
    pitches = torch.where(pitches > highest, highest - (highest - pitches) % 12, pitches)
    return torch.where(lines > REST, pitches, lines)


def fragments_of(line: Tensor, step: int = LENGTH) -> Tensor:
    """[fragments, LENGTH], one every `step` beats. A note held into one is struck again."""
    fragments = line.unfold(0, LENGTH, step).clone()
    fragments[:, 0] = sounding(line).unfold(0, LENGTH, step)[:, 0]
    return fragments
