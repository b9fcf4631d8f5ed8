"""A picture's own music, as scores."""

from collections.abc import Iterator
from itertools import count

from PIL import Image

from ..melody import BEATS
from ..score import Score
from .arrangement import arranged, singer_for, tempo_for
from .networks import Synesthete
from .verses import BARS, Verses

THEME = (0.55, 0.7, 0.45)
# A verse's energy at every second bar line. Each has a hush and a climax, for the painter.
ARCHES = (
    (0.15, 0.1, 0.25, 0.45, 0.8, 1.0, 0.9, 0.3, 0.0),
    (0.3, 0.5, 0.85, 0.9, 0.1, 0.05, 0.7, 0.95, 0.3),
    (0.0, 0.1, 0.15, 0.35, 0.5, 0.7, 1.0, 0.9, 0.4),
    (0.7, 0.9, 0.6, 0.3, 0.05, 0.1, 0.45, 0.8, 0.1),
    (0.05, 0.2, 0.5, 0.75, 0.95, 0.7, 0.35, 0.1, 0.0),
)


class PictureComposer:
    def __init__(self, networks: Synesthete, image: Image.Image, seed: int) -> None:
        self._verses = Verses(networks, image, seed)
        self.key = self._verses.key
        self._tempo, self._singer = tempo_for(self._verses.height), singer_for(self._verses.height)
        self.verse_seconds = BARS * BEATS / 2 * 60 / self._tempo

    def theme(self) -> Score:
        return arranged(self._verses.theme, self.key, THEME, self._tempo, self._singer)

    def verse(self, number: int) -> Score:
        energies = ARCHES[number % len(ARCHES)]
        return arranged(*self._verses.verse(number), energies, self._tempo, self._singer, number)

    def without_end(self) -> Iterator[Score]:
        return map(self.verse, count())
