"""Train the lookback RNN, and the same network without lookback to compare it with.

    python -m tools.train.lookback CORPORA WORK

CORPORA holds openscore-lieder.zip and its .csv. Each epoch is saved in WORK, and a run that was
stopped goes on from there. The best on the validation composers is kept, and the lookback one
replaces the package's weights. `tools/measure/lookback.py` then scores them.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from inner_landscapes.compose.lookback import LOOKBACKS, WEIGHTS, Lookback
from inner_landscapes.compose.melody import BEATS, Events
from inner_landscapes.support.saving import replacing
from tools.train import lieder

NETWORKS = {"lookback": LOOKBACKS, "plain": ()}
EPOCHS, BATCH, RATE, DECAY = 20, 32, 0.004, 0.2
WINDOW = 8 * BEATS
CREDIT = "Trained on OpenScore Lieder (Gotham and Jonas), CC0 1.0."


def windows_of(melodies: Sequence[Events], random: np.random.Generator | None = None) -> Tensor:
    """[windows, WINDOW], cut at bar lines, with -1 past an end. `random` moves the cuts."""
    parts = []
    for melody in melodies:
        first = WINDOW if random is None else BEATS * random.integers(1, WINDOW // BEATS + 1)
        parts += np.split(melody, range(first, len(melody), WINDOW))
    return pad_sequence([torch.from_numpy(part) for part in parts], True, -1)


def bits_of(network: Lookback, windows: Tensor) -> Tensor:
    """The mean surprise at an event."""
    events = windows.clamp(min=0)
    odds: Tensor = network(events).gather(-1, events[..., None])[..., 0]
    return -odds[windows >= 0].clamp(min=1e-12).log2().mean()


def train(name: str, melodies: dict[str, list[Events]], work: Path) -> None:
    torch.manual_seed(0)
    network, saved = Lookback(NETWORKS[name]), work / f"{name}.pt"
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY)
    scores: list[float] = []
    if saved.exists():
        state = torch.load(saved)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        scores = state["scores"]
    for epoch in range(len(scores), EPOCHS):
        torch.manual_seed(epoch)
        optimiser.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS)
        windows = windows_of(melodies["train"], np.random.default_rng(epoch))
        network.train()
        for batch in torch.split(windows[torch.randperm(len(windows))], BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(bits_of(network, batch))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
        with torch.no_grad():
            scores.append(bits_of(network.eval(), windows_of(melodies["validation"])).item())
        print(f"{name}, epoch {epoch + 1} of {EPOCHS}: {scores[-1]:.4f} bits", flush=True)
        if scores[-1] == min(scores):
            weights = {key: value.half() for key, value in network.state_dict().items()}
            with replacing(work / f"{name}.safetensors") as unfinished:
                safetensors.torch.save_file(weights, unfinished, {"credits": CREDIT})
        with replacing(saved) as unfinished:
            states = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(states | {"scores": scores}, unfinished)


def by_split(splits: dict[str, dict[str, list[Events]]]) -> dict[str, list[Events]]:
    return {name: [m for own in split.values() for m in own] for name, split in splits.items()}


def main(corpora: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    melodies = by_split(lieder.read(corpora))
    for name in NETWORKS:
        train(name, melodies, work)
    Path(str(WEIGHTS)).write_bytes((work / "lookback.safetensors").read_bytes())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
