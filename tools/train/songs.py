"""The songs as lines, and their stretches of two bars."""

from pathlib import Path

import torch
from torch import Tensor

from inner_landscapes.compose.melody import BEATS, REST, SCALE, line_of
from inner_landscapes.compose.synesthete.lines import fragments_of, height_of, moved, sounding
from inner_landscapes.support.saving import replacing
from tools.train import lieder
from tools.train.lookback import by_split

WHITE_KEYS = torch.tensor([pitch for pitch in range(12, 128) if pitch % 12 in SCALE])
SHIFTED, SPLICED = 0.6, 0.4  # the shares of variants that are so
HEIGHTS = (41, 79)


def read(corpora: Path, work: Path, split: str) -> list[Tensor]:
    """Reading the scores takes a minute, so the lines are kept in `work`."""
    if not (kept := work / "songs.pt").exists():
        splits = by_split(lieder.read(corpora)).items()
        lines = {name: [torch.from_numpy(line_of(m)) for m in songs] for name, songs in splits}
        with replacing(kept) as unfinished:
            torch.save(lines, unfinished)
    return list(torch.load(kept)[split])


def fragments(songs: list[Tensor], step: int = BEATS) -> Tensor:
    return torch.cat([fragments_of(song, step) for song in songs])


def variants(lines: Tensor, count: int) -> Tensor:
    """Some moved along the scale, and some ending in another's second bar: songs are few."""
    first, second = (lines[torch.randint(len(lines), [count])] for _ in range(2))
    spliced = torch.cat([first[:, :BEATS], second[:, :BEATS]], 1)
    spliced[:, BEATS][(sounding(first)[:, BEATS - 1] == REST) & (second[:, 0] == REST)] = 0
    is_spliced, is_shifted = torch.rand(2, count, 1, device=lines.device)
    chosen = torch.where(is_spliced < SPLICED, spliced, first)
    keys = WHITE_KEYS.to(lines.device)
    steps = torch.randint(-3, 4, [count, 1], device=lines.device)
    shifted = keys[(torch.bucketize(chosen, keys) + steps).clamp(min=0)]
    return torch.where((is_shifted < SHIFTED) & (chosen > REST), shifted, chosen)


def anywhere(lines: Tensor, count: int) -> Tensor:
    """The same `count` each time, in every key and octave of the map."""
    random = torch.Generator().manual_seed(0)
    chosen = lines[torch.randint(len(lines), [count], generator=random)]
    heights = torch.randint(*HEIGHTS, [count], generator=random).to(lines.device)
    return moved(chosen, heights - height_of(chosen).long())
