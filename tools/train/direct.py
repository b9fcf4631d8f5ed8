"""Trains the network that maps a picture's own colour and a Mel frame to paint. It takes a minute.

python -m tools.train.direct

It learns the grade of the demo track, as every picture that is given without a preset does.
"""

from dataclasses import replace

import numpy as np
import torch
from PIL import Image

from inner_landscapes.analysis.profile import study
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.network.checkpoint import Checkpoint, checkpoint_bytes
from inner_landscapes.network.draft import DIRECT
from inner_landscapes.network.grade import Grade
from inner_landscapes.network.maps import Maps
from inner_landscapes.network.model import ColourNetwork, Shape, features_of
from inner_landscapes.network.targets import colour_loss
from inner_landscapes.network.training import SCHEDULES, Recipe, batch, header_for, rate_at
from inner_landscapes.picture.subjects import Findings

STEPS = 9000
SCHEDULE = replace(SCHEDULES["grid"], frames=64, points=48)


def colours(random: np.random.Generator) -> torch.Tensor:
    """Greyish more often than not, as in pictures, and with plenty of black and white."""
    shape = SCHEDULE.frames, SCHEDULE.points
    greys = random.uniform(-0.1, 1.1, (*shape, 1))
    hues = random.normal(0, 0.45, (*shape, 3)) * random.random((*shape, 1)) ** 2
    return torch.from_numpy(greys + hues).float().clamp(0, 1)


def main() -> None:
    torch.manual_seed(0)
    random, song = np.random.default_rng(0), study(SoundFile(DEMO_TRACK).mono(), "The demo track")
    shape = Shape(grids=((4, 1, 1),), hidden=32, layers=2)
    header = header_for(Image.new("RGB", (1, 1)), song, Recipe())
    header = header.model_copy(update={"shape": shape, "is_draft": True})
    network = ColourNetwork(shape)
    torch.set_num_threads(1)
    network.typical_mel.copy_(torch.from_numpy(song.profile.typical_mel))
    grade = Grade(network.typical_mel, torch.tensor(header.grade_spread), 0.5, 1.0)
    optimiser = torch.optim.Adam(network.parameters(), 0.008, betas=(0.9, 0.99))
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: rate_at(step / STEPS))
    for step in range(STEPS):
        (_, mels, _), given = batch(song, Recipe(), SCHEDULE, random), colours(random)
        grade.pivot = lightness = torch.rand(SCHEDULE.frames, 1, 1)
        features = torch.cat([features_of(given), lightness.expand(-1, SCHEDULE.points, 1)], -1)
        loss = colour_loss(network.colour(features, mels), grade(given, mels), torch.ones(1))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        rates.step()
        if step % 1000 == 999:
            print(step + 1, f"{loss.item():.5f}")
    blank = np.zeros((2, 2, 4), np.uint8)
    nothing = Findings((), blank[..., 0], blank[..., 0])
    losses = np.array([loss.item()], np.float32)
    direct = Checkpoint(header, network, song.profile, Maps(blank, blank), losses, nothing)
    DIRECT.write_bytes(checkpoint_bytes(direct))


if __name__ == "__main__":
    main()
