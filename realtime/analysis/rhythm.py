"""A small recurrent network that hears the beat and the drums, one tick at a time.

It runs in NumPy, since one step through torch costs more than the sums themselves.
`tools/train/rhythm` trains it.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np
from safetensors.numpy import load_file

from ..support.arrays import Floats
from ..support.state import Stateful
from .bands import STEPS, Normaliser, magnitudes

WEIGHTS = Path(__file__).with_name("rhythm.safetensors")
LAYERS, CELLS = 2, 128
EVENTS = 4  # the beat, the kick, the snare and the hat
PHASES = 16
TEMPI = np.geomspace(55, 215, 14)
OUTPUTS = STEPS * EVENTS, 1, PHASES + 1, len(TEMPI)  # the last phase is "no pulse"


@dataclass(frozen=True)
class Rhythm:
    """Probabilities for one tick."""

    beats: Floats  # [STEPS] that each step reports one
    hits: Floats  # [STEPS, 3] likewise: kick, snare and hat
    first: float  # that the beat now passing started a bar
    phases: Floats  # [PHASES] of how far it has passed. They add up to that of there being a pulse
    tempi: Floats  # [len(TEMPI)]


class RhythmNetwork(Stateful):
    state_keys: ClassVar = {"normaliser": "normaliser", "hidden": "hidden", "cells": "cells"}

    def __init__(self) -> None:
        self._weights, self.normaliser = _weights(), Normaliser()
        self.hidden: Floats = np.zeros((LAYERS, CELLS), np.float32)
        self.cells: Floats = np.zeros((LAYERS, CELLS), np.float32)

    def hear(self, window: Floats) -> Rhythm:
        values = self.normaliser(magnitudes(window))
        for name in ("wide", "narrow"):
            values = np.maximum(self._linear(name, values), 0)
        recalled = values
        for layer in range(LAYERS):
            recalled = self._remember(layer, recalled)
        mixed = np.maximum(self._linear("mix", np.concatenate([values, recalled])), 0)
        events, first, phases, tempi = np.split(self._linear("out", mixed), np.cumsum(OUTPUTS[:-1]))
        events = _sigmoid(events).reshape(STEPS, EVENTS)
        bar = float(_sigmoid(first)[0])
        return Rhythm(events[:, 0], events[:, 1:], bar, _softmax(phases)[:-1], _softmax(tempi))

    def _linear(self, name: str, values: Floats) -> Floats:
        return self._weights[f"{name}.weight"] @ values + self._weights[f"{name}.bias"]

    def _remember(self, layer: int, values: Floats) -> Floats:
        """One step of an LSTM, whose gates are in torch's order."""
        gates = self._linear(f"memory{layer}", np.concatenate([values, self.hidden[layer]]))
        take, keep, _, give = _sigmoid(gates).reshape(4, CELLS)
        self.cells[layer] = keep * self.cells[layer] + take * np.tanh(gates[2 * CELLS : 3 * CELLS])
        self.hidden[layer] = hidden = give * np.tanh(self.cells[layer])
        return np.asarray(hidden)


@cache
def _weights() -> dict[str, Floats]:
    return {name: array.astype(np.float32) for name, array in load_file(WEIGHTS).items()}


def _sigmoid(values: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def _softmax(values: Floats) -> Floats:
    powers = np.exp(values - values.max())
    return np.asarray(powers / powers.sum())
