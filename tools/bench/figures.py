"""Timings as Markdown tables, and the targets that they are held to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Target:
    what: str
    figure: float
    least: float = -np.inf
    most: float = np.inf

    @property
    def is_met(self) -> bool:
        return self.least <= self.figure <= self.most

    def __str__(self) -> str:
        limit = f"at least {self.least:g}" if self.most == np.inf else f"at most {self.most:g}"
        return f"{'ok  ' if self.is_met else 'MISS'} {self.what}: {self.figure:.3g} ({limit})"


def spread(values: ArrayLike, scale: float = 1) -> str:
    """The median and the 99th percentile."""
    pair = np.percentile(np.asarray(values, float) * scale, (50, 99))
    return " / ".join(np.format_float_positional(x, 3, fractional=False, trim="-") for x in pair)


def median(values: ArrayLike) -> float:
    return float(np.median(np.asarray(values, float)))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
