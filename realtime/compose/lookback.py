"""The lookback RNN, which gives the odds of a melody's next event."""

from importlib.resources import files

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .melody import BEATS, EVENTS

WEIGHTS = files("inner_landscapes.compose") / "lookback.safetensors"
LOOKBACKS = (BEATS, 2 * BEATS)
NOTHING = EVENTS  # what lies before a melody's start
WIDTH, HIDDEN, DROPOUT = 64, 256, 0.25


class Lookback(nn.Module):
    """It is shown the events one and two bars back, and has a label for repeating each.

    With no `lookbacks` it is a plain RNN that knows its place in the bar.
    """

    def __init__(self, lookbacks: tuple[int, ...] = LOOKBACKS) -> None:
        super().__init__()
        self._lookbacks = lookbacks
        self.last = nn.Embedding(EVENTS + 1, WIDTH)
        self.place = nn.Embedding(BEATS, WIDTH)
        # By the earlier event, and whether the last one was a repeat from as far back.
        self.earlier = nn.ModuleList(nn.Embedding(2 * (EVENTS + 1), WIDTH) for _ in lookbacks)
        self.memory = nn.LSTM(WIDTH, HIDDEN, batch_first=True)
        self.labels = nn.Linear(HIDDEN, EVENTS + len(lookbacks))
        self.dropout = nn.Dropout(DROPOUT)

    @classmethod
    def trained(cls) -> "Lookback":
        network = cls()
        network.load_state_dict(safetensors.torch.load(WEIGHTS.read_bytes()))
        return network.eval()

    def forward(self, events: Tensor) -> Tensor:
        """[lines, beats] -> [lines, beats, EVENTS]: each beat's odds, given those before it."""
        last = _back(events, 1)
        inputs = self.last(last) + self.place(torch.arange(events.shape[1]) % BEATS)
        meanings = torch.arange(EVENTS).expand(*events.shape, -1)  # of each label, as an event
        for beats, embedding in zip(self._lookbacks, self.earlier, strict=True):
            earlier = _back(events, beats)
            inputs = inputs + embedding(2 * earlier + (last == _back(events, beats + 1)))
            meanings = torch.cat([meanings, earlier[..., None]], -1)
        remembered, _ = self.memory(self.dropout(inputs))
        scores = self.labels(self.dropout(remembered)).masked_fill(meanings == NOTHING, -torch.inf)
        # An event is as likely as all the labels that mean it.
        odds = torch.zeros(*events.shape, EVENTS + 1).scatter_add(-1, meanings, scores.softmax(-1))
        return odds[..., :EVENTS]


def _back(events: Tensor, beats: int) -> Tensor:
    return pad(events, (beats, 0), value=NOTHING)[:, : events.shape[1]]
