"""Real music, whose beats are labelled by BeatNet's three models with the whole song in view."""

from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import soxr
import torch
from scipy.ndimage import maximum_filter1d, uniform_filter1d
from torch import Tensor, nn
from torch.nn import functional

from inner_landscapes.analysis.mel import RATE
from inner_landscapes.support.arrays import Floats
from tools.train.rhythm.clips import SAMPLES, SECONDS, Clip, heard

FPS, WINDOW = 50, 1411  # BeatNet's
PERIODS = np.arange(15, 53)  # in its frames
SURE = 0.42  # the mean activation at a clip's beats, under which it is left out


class Teacher:
    def __init__(self, wheel: Path) -> None:
        with ZipFile(wheel) as archive:
            files = [archive.read(f"BeatNet/models/model_{n}_weights.pt") for n in (1, 2, 3)]
        self._models = [torch.load(BytesIO(file), "cpu") for file in files]

    @torch.inference_mode()
    def label(self, sound: Floats) -> tuple[Floats, Floats, Floats]:
        """The beats in seconds, how sure each is, and how surely it starts a bar."""
        samples = torch.from_numpy(sound * np.float32(0.15 / sound.std()))
        window = torch.hann_window(WINDOW, periodic=False)
        spectra = torch.stft(samples, WINDOW, RATE // FPS, window=window, return_complex=True)
        levels = torch.log10(1 + spectra.abs().T[:, :-1] @ _filters())
        features = torch.cat([levels, levels.diff(dim=0, prepend=levels[:1]).relu()], 1)
        beat, first, _ = torch.stack([_heard(m, features) for m in self._models]).mean(0).T.numpy()
        frames = _best_path(beat + first)
        sure, first = (maximum_filter1d(each, 3)[frames] for each in (beat + first, first))
        return frames / FPS, sure, _by_bar(first / sure)


def clips_of(sound: Floats, teacher: Teacher, random: np.random.Generator) -> Iterator[Clip]:
    """One every few seconds, each at a speed of its own."""
    beats, sure, firsts = teacher.label(sound)
    for start in np.arange(0, len(sound) / RATE - 1.2 * SECONDS, 5):
        speed = random.uniform(0.85, 1.18)
        own = (beats > start - 1.2) & (beats < start + SECONDS * speed + 1.2)
        gaps = np.diff(beats[own])
        if sure[own].mean() > SURE and gaps.max() < 1.25 * gaps.min():
            part = sound[round(start * RATE) :][: round(1.2 * SAMPLES)]
            part = soxr.resample(part, RATE * speed, RATE, "LQ")[:SAMPLES]
            yield Clip(heard(part, random), (beats[own] - start) / speed, firsts[own], None)


def _heard(weights: dict[str, Tensor], features: Tensor) -> Tensor:
    def layer(name: str) -> tuple[Tensor, Tensor]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    memory = nn.LSTM(150, 150, 2)
    memory.load_state_dict({k[5:]: v for k, v in weights.items() if k.startswith("lstm.")})
    values = functional.max_pool1d(functional.conv1d(features[:, None], *layer("conv1")).relu(), 2)
    values, _ = memory(functional.linear(values.flatten(1), *layer("linear0")))
    return functional.linear(values, *layer("linear")).softmax(1)


@cache
def _filters() -> Tensor:
    """Triangles of unit area, 24 to the octave from 30 Hz, with no two on one bin."""
    count, hertz = WINDOW // 2, 440 * 2 ** (np.arange(-92, 127) / 24)
    bins = np.unique(np.minimum(np.round(hertz * 2 * count / RATE), count - 1))
    corners = zip(bins, bins[1:], bins[2:], strict=False)
    bank = np.stack([np.interp(np.arange(count), three, (0, 1, 0)) for three in corners], axis=1)
    return torch.from_numpy(bank / bank.sum(axis=0)).float()


def _best_path(activation: Floats) -> Floats:
    """The frames of the likeliest beats, by dynamic programming over each beat and its period."""
    odds = np.log((activation + 1e-3) / (1.001 - activation) * 15)
    changes = -100 * np.abs(PERIODS[:, None] / PERIODS - 1)
    lead, each = PERIODS[-1], np.arange(len(PERIODS))
    scores = np.zeros((lead + len(odds), len(PERIODS)))
    came_from = np.zeros(scores.shape, int)
    for frame in range(lead, len(scores)):
        options = scores[frame - PERIODS] + changes
        came_from[frame] = options.argmax(axis=1)
        scores[frame] = options[each, came_from[frame]] + odds[frame - lead]
    back, period = np.unravel_index(scores[-lead:].argmax(), (lead, len(PERIODS)))
    frames = [len(odds) + back]
    while frames[-1] >= lead:
        frames, period = [*frames, frames[-1] - PERIODS[period]], came_from[frames[-1], period]
    return np.asarray(np.array(frames[-2::-1]) - lead)


def _by_bar(firsts: Floats) -> Floats:
    """Each averaged with its place in the nearby bars, in the metre that makes that clearest."""
    options = []
    for metre in (4, 3):
        bars = np.pad(firsts, (0, -len(firsts) % metre), "mean").reshape(-1, metre)
        bars = uniform_filter1d(bars, 7, axis=0) ** 2
        options.append((bars / bars.sum(axis=1, keepdims=True), bars.std(axis=1).mean()))
    return np.asarray(max(options, key=lambda option: option[1])[0].ravel()[: len(firsts)])
