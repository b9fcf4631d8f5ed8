"""The key of a melody's code: its home is the keynote, and a low melody is in the minor."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..melody import SCALE
from .melody_vae import height_in, home_in

MINOR = (0, 2, 3, 5, 7, 8, 10)
LOWEST_MAJOR = 58  # of heights


class Key(NamedTuple):
    tonic: int  # a pitch class
    is_minor: bool

    @classmethod
    def of(cls, code: Tensor) -> "Key":
        return cls(int(home_in(code)), bool(height_in(code) < LOWEST_MAJOR))

    @property
    def degrees(self) -> list[int]:
        """The scale's pitch classes, from the tonic up."""
        return [(self.tonic + step) % 12 for step in (MINOR if self.is_minor else SCALE)]

    @property
    def neighbours(self) -> tuple["Key", "Key", "Key"]:
        """The keys a fifth away, and the relative major or minor."""
        tonic, is_minor = self
        relative = Key((tonic + (3 if is_minor else 9)) % 12, not is_minor)
        return Key((tonic + 5) % 12, is_minor), Key((tonic + 7) % 12, is_minor), relative

    @property
    def scale(self) -> Tensor:
        return SCALES[int(self.is_minor), self.tonic]

    @property
    def name(self) -> str:
        letter = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")[self.tonic]
        return f"{letter} {'minor' if self.is_minor else 'major'}"


# [is minor, tonic, pitch class]
SCALES = torch.tensor(
    [
        [[n in Key(tonic, m).degrees for n in range(12)] for tonic in range(12)]
        for m in (False, True)
    ]
)


def scales_of(codes: Tensor) -> Tensor:
    """[codes, 12]: which pitch classes are in each one's key."""
    return SCALES.to(codes.device)[(height_in(codes) < LOWEST_MAJOR).long(), home_in(codes)]
