"""Score the lookback RNN on the composers that were held out, and print Markdown tables.

    python -m tools.measure.lookback CORPORA WORK

The arguments are those that `tools/train/lookback.py` was given.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.torch
import torch

from inner_landscapes.compose.composer import BARS, continued
from inner_landscapes.compose.lookback import LOOKBACKS, Lookback
from inner_landscapes.compose.melody import (
    BEATS,
    EVENTS,
    FIRST_NOTE,
    PITCHES,
    SCALE,
    Events,
    notes_of,
)
from inner_landscapes.compose.primer import Primer
from tools.bench.figures import table
from tools.train import lieder
from tools.train.lookback import bits_of, by_split, windows_of

ORDER = 5
DISCOUNTS = (0.6, 0.7, 0.8, 0.9, 0.95, 1.0)


class FiveGram:
    """Interpolated Kneser-Ney."""

    def __init__(self, lines: Sequence[list[int]]) -> None:
        self._counts: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for gram in (gram for line in lines for gram in _grams(line)):
            for start in range(ORDER):  # a shorter one is counted once for each that it ends
                counts = self._counts[gram[start:-1]]
                counts[gram[-1]] += 1
                if counts[gram[-1]] > 1:
                    break

    def bits(self, lines: Sequence[list[int]], discount: float) -> float:
        grams = (gram for line in lines for gram in _grams(line))
        return float(-np.log2([self._odds(gram, discount) for gram in grams]).mean())

    def _odds(self, gram: tuple[int, ...], discount: float) -> float:
        shorter = self._odds(gram[1:], discount) if len(gram) > 1 else 1 / EVENTS
        if not (counts := self._counts.get(gram[:-1])):
            return shorter
        kept = max(counts[gram[-1]] - discount, 0)
        return (kept + discount * len(counts) * shorter) / counts.total()


def _grams(line: list[int]) -> list[tuple[int, ...]]:
    padded = [-1] * (ORDER - 1) + line
    return [tuple(padded[at : at + ORDER]) for at in range(len(line))]


def _lines(melodies: Sequence[Events]) -> list[list[int]]:
    """The windows that the networks see."""
    return [[event for event in row if event >= 0] for row in windows_of(melodies).tolist()]


def habits(phrases: Events) -> list[str]:
    """Shares of the notes: repeats of one bar back, of two, and of the last note; and in key."""
    is_note = phrases >= FIRST_NOTE
    repeats = [(phrases[:, n:] == phrases[:, :-n])[is_note[:, n:]].mean() for n in LOOKBACKS]
    repeats.append(np.concatenate([np.diff(p[p >= FIRST_NOTE]) == 0 for p in phrases]).mean())
    in_key = np.isin(PITCHES[phrases[is_note] - FIRST_NOTE] % 12, SCALE).mean()
    return [*(f"{share:.1%}" for share in (*repeats, in_key)), f"{BEATS * is_note.mean():.1f}"]


def main(corpora: Path, work: Path) -> None:
    splits = lieder.read(corpora)
    melodies = by_split(splits)
    sizes = ([name, len(splits[name]), sum(map(len, melodies[name])) // BEATS] for name in splits)
    table(["Split", "Composers", "Bars"], sizes)

    plain, lookback = Lookback(()).eval(), Lookback.trained()
    plain.load_state_dict(safetensors.torch.load_file(work / "plain.safetensors"))
    networks = {"Without lookback": plain, "Lookback": lookback}
    grams = FiveGram(_lines(melodies["train"]))
    discount = min(DISCOUNTS, key=lambda d: grams.bits(_lines(melodies["validation"]), d))

    @torch.no_grad()
    def bits(these: list[Events]) -> list[float]:
        found = [bits_of(network, windows_of(these)).item() for network in networks.values()]
        return [grams.bits(_lines(these), discount), *found]

    each = np.array([bits(own) for own in splits["test"].values()])
    beaten = [f"{count} of {len(each)}" for count in (each[:, -1:] < each).sum(axis=0)[:-1]]
    overall = (f"{figure:.3f}" for figure in bits(melodies["test"]))
    rows = zip(["5-gram", *networks], overall, [*beaten, ""], strict=True)
    table(["Model", "Bits a beat", "Composers on whom lookback beats it"], rows)

    length, random = BARS * BEATS, np.random.default_rng(0)
    sung = np.concatenate([m[: len(m) // length * length] for m in melodies["test"]])
    phrases = sung.reshape(-1, length)
    # In the octave where a line is continued, as the composer's primers are.
    primers = [Primer(b, 60 + pitch % 12, 0) for pitch, b, _ in map(next, map(notes_of, phrases))]
    found = {"The songs": phrases}
    for name, network in networks.items():
        found[name] = continued(network, primers, random, free=True)
    trios = [primers[at : at + 3] for at in range(0, len(primers), 3)]
    in_key = [[p for p in trio if p.pitch % 12 in SCALE] for trio in trios]
    found["Lookback, steered in threes"] = np.concatenate(
        [continued(lookback, trio, random) for trio in in_key]
    )
    table(
        [
            f"{len(phrases)} phrases",
            "Repeats at one bar",
            "At two",
            "Of the last pitch",
            "In key",
            "Notes a bar",
        ],
        ([name, *habits(these)] for name, these in found.items()),
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
