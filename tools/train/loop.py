"""A training loop that goes on from where it was stopped."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from inner_landscapes.support.saving import replacing

ROUND = 500  # steps between saves
WARMING = 100

Losses = Callable[[], dict[str, Tensor]]  # of a new batch, to be added up


def fit(
    network: nn.Module, losses: Losses, saved: Path, steps: int, rate: float, decay: float = 0.01
) -> None:
    """Each round has its own seed, so a stop changes nothing. The network is left frozen."""
    optimiser = torch.optim.AdamW(network.requires_grad_().parameters(), weight_decay=decay)
    done = 0
    if saved.exists():
        state = torch.load(saved, "cpu")
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    network.train()
    for first in range(done, steps, ROUND):
        torch.manual_seed(first)
        began, done = time.perf_counter(), min(first + ROUND, steps)
        for step in range(first, done):
            share = min((step + 1) / WARMING, (1 + math.cos(math.pi * step / steps)) / 2)
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.zero_grad()
            parts = losses()
            torch.autograd.backward(list(parts.values()))
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
        with replacing(saved) as unfinished:
            states = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(states | {"done": done}, unfinished)
        told = ", ".join(f"{name} {loss.item():.3f}" for name, loss in parts.items())
        seconds = time.perf_counter() - began
        print(f"{saved.stem}, step {done} of {steps} ({seconds:.0f} s): {told}", flush=True)
    network.eval().requires_grad_(False)
