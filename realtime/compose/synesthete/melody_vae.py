"""The variational autoencoder of two bars.

A code is a learned shape, then the line's height, then its home as a point on a circle. So the
network meets every melody in one key, and a tune keeps its shape wherever it is moved.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..melody import EVENTS, FIRST_NOTE, HOLD, PITCHES, REST
from .lines import HIGHEST, LENGTH, LOWEST, height_of, home_of, moved

SHAPE = 32
CODE = SHAPE + 3
MIDDLE, SEMITONES = 60, 6  # the height that is 0 in a code, and one unit of it
RADIUS = 2
HOME = 66  # where the network hears every line's home: the middle of PITCHES
FIRST_PITCH, LAST_PITCH = int(PITCHES[0]), int(PITCHES[-1])
WIDTH, HIDDEN, DROPOUT = 48, 256, 0.1


class MelodyVae(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.event, self.beat = nn.Embedding(EVENTS, WIDTH), nn.Embedding(LENGTH, WIDTH)
        self.encoder = nn.GRU(WIDTH, HIDDEN * 3 // 4, batch_first=True, bidirectional=True)
        self.moments = nn.Linear(LENGTH * HIDDEN * 3 // 2, 2 * SHAPE)
        self.plan = nn.Sequential(
            nn.Linear(SHAPE, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, LENGTH * WIDTH)
        )
        self.decoder = nn.GRU(2 * WIDTH + SHAPE, HIDDEN, batch_first=True)
        self.labels = nn.Sequential(nn.Linear(HIDDEN, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, EVENTS))
        self.dropout = nn.Dropout(DROPOUT)

    def posterior(self, events: Tensor) -> tuple[Tensor, Tensor]:
        """[lines, LENGTH] -> each shape's mean and the log of its spread."""
        heard, _ = self.encoder(self.event(events) + self.beat.weight)
        mean, log_spread = self.moments(self.dropout(heard.flatten(1))).chunk(2, -1)
        return mean, log_spread

    def forward(self, shapes: Tensor, events: Tensor) -> Tensor:
        """[lines, LENGTH, EVENTS]: each beat's scores, given the beats before it."""
        last = self.event(pad(events[:, :-1], (1, 0), value=HOLD))
        remembered, _ = self.decoder(torch.cat([self._plans(shapes), last], -1))
        scores: Tensor = self.labels(self.dropout(remembered))
        return scores

    def encode(self, lines: Tensor) -> Tensor:
        return coded(self.posterior(events_of(lines))[0], height_of(lines), home_of(lines))

    def decode(self, codes: Tensor, scales: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The likeliest note at each beat, and the log of each line's odds.

        `scales`, [lines, 12] from C, holds each line to those pitch classes. Rhythm stays free.
        """
        homes, plans = home_in(codes), self._plans(codes[:, :SHAPE])
        pitches = torch.arange(FIRST_PITCH, LAST_PITCH + 1, device=codes.device)
        classes = (pitches - HOME + homes[:, None]) % 12
        allowed = classes >= 0 if scales is None else scales.gather(1, classes)
        events, ease, memory = [torch.full_like(homes, HOLD)], codes.new_zeros(len(codes)), None
        for plan in plans.unbind(1):
            inputs = torch.cat([plan, self.event(events[-1])], -1)
            remembered, memory = self.decoder(inputs[:, None], memory)
            odds = self.labels(remembered[:, 0]).log_softmax(-1)
            notes = odds[:, FIRST_NOTE:]
            kind = torch.cat([odds[:, :FIRST_NOTE], notes.logsumexp(1, True)], 1).argmax(1)
            note = FIRST_NOTE + notes.masked_fill(~allowed, -torch.inf).argmax(1)
            events.append(torch.where(kind == FIRST_NOTE, note, kind))
            ease += odds.gather(1, events[-1][:, None])[:, 0]
        sung = torch.stack(events[1:], 1)
        lines = torch.where(sung > REST, sung - FIRST_NOTE + FIRST_PITCH, sung)
        return _placed(lines, homes, height_in(codes)), ease

    def _plans(self, shapes: Tensor) -> Tensor:
        plan = self.plan(shapes).unflatten(1, (LENGTH, WIDTH)) + self.beat.weight
        return torch.cat([plan, shapes[:, None].expand(-1, LENGTH, -1)], -1)


def coded(shapes: Tensor, heights: Tensor, homes: Tensor) -> Tensor:
    angles = homes * math.tau / 12
    place = [(heights - MIDDLE) / SEMITONES, RADIUS * angles.cos(), RADIUS * angles.sin()]
    return torch.cat([shapes, torch.stack(place, -1)], -1)


def height_in(codes: Tensor) -> Tensor:
    return MIDDLE + SEMITONES * codes[..., SHAPE]


def home_in(codes: Tensor) -> Tensor:
    return (codes[..., -1].atan2(codes[..., -2]) * 12 / math.tau).round().long() % 12


def events_of(lines: Tensor) -> Tensor:
    """As the network hears them: moved so that the home nearest each line's height is HOME."""
    homes = home_of(lines)
    homes = homes + 12 * ((height_of(lines) - homes) / 12 + 1e-3).round().long()
    centred = moved(lines, HOME - homes, FIRST_PITCH, LAST_PITCH)
    return torch.where(lines > REST, centred - FIRST_PITCH + FIRST_NOTE, lines)


def _placed(lines: Tensor, homes: Tensor, heights: Tensor) -> Tensor:
    """In the octave nearest each height, of those that hold the whole line."""
    shifts = homes - HOME
    octaves = ((heights - height_of(lines) - shifts) / 12).round().long()
    lowest = torch.where(lines > REST, lines, HOME).amin(1) + shifts
    highest = lines.amax(1).clamp(min=HOME) + shifts
    octaves = octaves.clamp(-((lowest - LOWEST) // 12), (HIGHEST - highest) // 12)
    return moved(lines, shifts + 12 * octaves)
