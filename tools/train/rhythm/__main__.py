"""Train the network that hears beats and drums, and write it into the package.

    python -m tools.train.rhythm SHARE BEATNET.whl WORK

SHARE is a `usr/share` that holds the Debian packages which docs/credits.md lists, and `mma` and
`fluidsynth` must be installed. `pip download --no-deps BeatNet==1.1.3` fetches the wheel. WORK
keeps the examples, which take 2 GB, and a stopped run goes on from what it finds there.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor

from inner_landscapes.analysis.rhythm import WEIGHTS
from tools.train.loop import fit
from tools.train.rhythm import data
from tools.train.rhythm.network import Batches, Network, losses

STEPS, RATE = 13_000, 3e-3


def main(share: Path, wheel: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    data.make(share, wheel, work)
    torch.manual_seed(0)
    network, batches = Network(), Batches(sorted(work.glob("*.npz")))

    def of_a_batch() -> dict[str, Tensor]:
        batch = batches.next()
        return losses(network(batch["features"]), batch)

    fit(network, of_a_batch, work / "rhythm.pt", STEPS, RATE, decay=0.05)
    network.export(WEIGHTS)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
