"""The melody prior, which gives the odds of a melody's next two bars, as a code."""

import torch
from torch import Tensor, nn

from .melody_vae import SHAPE

STEP = SHAPE + 1  # a shape, and its height above the opening's
HIDDEN, DROPOUT = 128, 0.2
LEAST_SPREAD = 0.1


class MelodyPrior(nn.Module):
    """It is told which earlier step the next one is to echo, if any, and learns how songs do so."""

    def __init__(self) -> None:
        super().__init__()
        self.memory = nn.GRU(STEP, HIDDEN, batch_first=True)
        self.moments = nn.Sequential(
            nn.Linear(HIDDEN + STEP + 1, HIDDEN),
            nn.SiLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(HIDDEN, 2 * STEP),
        )

    def forward(self, steps: Tensor, echoes: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and spread of what follows each of `steps`, [melodies, steps, STEP].

        `echoes` is [melodies, steps]: for what follows, an index into `steps`, or -1.
        """
        is_echo = (echoes >= 0)[..., None]
        echoed = is_echo * steps.gather(1, echoes.clamp(min=0)[..., None].expand_as(steps))
        inputs = torch.cat([self.memory(steps)[0], echoed, is_echo], -1)
        change, log_spread = self.moments(inputs).chunk(2, -1)
        return echoed + change, LEAST_SPREAD + log_spread.exp()
