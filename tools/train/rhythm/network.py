"""The network of `analysis/rhythm.py` in torch, and what it is taught by."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from inner_landscapes.analysis.bands import FEATURES, STEPS, Normaliser, centres_hz
from inner_landscapes.analysis.mel import TICKS_PER_SECOND
from inner_landscapes.analysis.rhythm import CELLS, EVENTS, LAYERS, OUTPUTS, PHASES, TEMPI
from tools.train.rhythm.examples import NO_PULSE, TICKS

BATCH = 16
CHANGING = 0.3  # the share of examples in which another song cuts in
EVENT_WEIGHTS = torch.tensor([1.0, 4.5, 4.5, 1.2])
HIT_WEIGHT = 3.0  # against the many steps that have none
EQUALISER_DB = 5.0


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.wide, self.narrow = nn.Linear(FEATURES, 192), nn.Linear(192, CELLS)
        self.memory = nn.LSTM(CELLS, CELLS, LAYERS)
        self.mix, self.out = nn.Linear(2 * CELLS, CELLS), nn.Linear(CELLS, sum(OUTPUTS))

    def forward(self, features: Tensor) -> Tensor:
        """[ticks, clips, FEATURES] -> [ticks, clips, sum(OUTPUTS)]"""
        values = self.narrow(self.wide(features).relu()).relu()
        recalled, _ = self.memory(values)
        outputs: Tensor = self.out(self.mix(torch.cat([values, recalled], -1)).relu())
        return outputs

    def export(self, path: Path) -> None:
        weights = self.state_dict()
        for layer in range(LAYERS):
            taken, held, first, second = (
                weights.pop(f"memory.{kind}_{side}_l{layer}")
                for kind in ("weight", "bias")
                for side in ("ih", "hh")
            )
            weights[f"memory{layer}.weight"] = torch.cat([taken, held], 1)
            weights[f"memory{layer}.bias"] = first + second
        save_file({name: tensor.half() for name, tensor in weights.items()}, path)


class Batches:
    def __init__(self, shards: list[Path]) -> None:
        loaded = [dict(np.load(shard)) for shard in shards]
        self._arrays = {
            key: np.concatenate([each.pop(key) for each in loaded]) for key in [*loaded[0]]
        }
        self._octaves = np.log2(centres_hz() / 30)

    def next(self) -> dict[str, Tensor]:
        """Each is [ticks, clips, ...]. It is seeded by torch."""
        random = np.random.default_rng(int(torch.randint(2**31, ())))
        before, after = self._drawn(random), self._drawn(random)
        cuts = np.where(
            random.random(BATCH) < CHANGING, random.integers(60, TICKS - 90, BATCH), TICKS
        )
        for key, array in before.items():
            for clip, cut in enumerate(cuts):
                array[cut:, clip] = after[key][: TICKS - cut, clip]
        normalise = Normaliser()
        before["features"] = np.stack([normalise(bands) for bands in before.pop("bands")])
        return {key: torch.from_numpy(array) for key, array in before.items()}

    def _drawn(self, random: np.random.Generator) -> dict[str, np.typing.NDArray[np.float32]]:
        clips = random.integers(len(self._arrays["bands"]), size=BATCH)
        drawn = {
            k: torch.from_numpy(v[clips]).transpose(0, 1).float().contiguous().numpy()
            for k, v in self._arrays.items()
        }
        knots = random.normal(0, EQUALISER_DB, (BATCH, 7)) + random.normal(0, 4, (BATCH, 1))
        gains_db = np.stack([np.interp(self._octaves, np.linspace(0, 8.5, 7), k) for k in knots])
        drawn["bands"] *= (10 ** (gains_db / 20)).astype(np.float32)
        return drawn


def losses(outputs: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    events, first, phases, tempi = torch.split(outputs, list(OUTPUTS), -1)
    wanted, firsts, phase = batch["events"], batch["firsts"], batch["phases"]
    by_step = wanted.transpose(1, 2).flatten(0, 1)  # [steps, clips, EVENTS]
    near = by_step.roll(1, 0).clamp(min=0) + by_step.roll(-1, 0).clamp(min=0)
    target = (by_step + near * torch.tensor([0.6, 0.35, 0.35, 0.35])).clamp(0, 1)
    logits = torch.unflatten(events, -1, (STEPS, EVENTS)).transpose(1, 2).flatten(0, 1)
    weights = (by_step >= 0) * EVENT_WEIGHTS * (1 + (HIT_WEIGHT - 1) * target)
    bars = functional.binary_cross_entropy_with_logits(
        first[..., 0], firsts.clamp(min=0), firsts >= 0
    )

    away = (phase[..., None] * PHASES - torch.arange(PHASES) + PHASES / 2) % PHASES - PHASES / 2
    soft = (1 - away.abs()).clamp(min=0) * (phase >= 0)[..., None]
    soft = torch.cat([soft, (phase == NO_PULSE)[..., None]], -1)

    tempo = (phase.roll(-2, 0) - phase.roll(2, 0)) % 1 / 4 * 60 * TICKS_PER_SECOND
    is_known = (phase.roll(-2, 0) >= 0) & (phase.roll(2, 0) >= 0) & (tempo > 1)
    steps = (tempo.clamp(min=1)[..., None] / torch.tensor(TEMPI).float()).log() / np.log(
        TEMPI[1] / TEMPI[0]
    )
    near_tempi = (1 - steps.abs()).clamp(min=0) * is_known[..., None]
    return {
        "events": 6 * functional.binary_cross_entropy_with_logits(logits, target, weights),
        "bars": bars,
        "phase": -0.5 * (soft * phases.log_softmax(-1)).sum(-1).mean(),
        "tempo": -0.15 * (near_tempi * tempi.log_softmax(-1)).sum(-1).mean(),
    }
