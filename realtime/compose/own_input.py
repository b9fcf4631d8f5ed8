"""A piece's own music, composed from its picture: live without end, or as a song to render."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from ..audio.inputs import InputOptions
from ..audio.resample import Downmix
from ..audio.source import Sound
from ..pieces.piece import Piece
from ..support.arrays import Floats
from .composed_input import ComposedInput
from .score import Score
from .sources import picture_of
from .synesthete.networks import Synesthete
from .synesthete.picture_composer import PictureComposer
from .synth import RATE, Synth
from .writing import faded

PASSAGE = 8  # crotchets that are played at a time, so that a change of piece is soon heard
USUAL_VERSES = 2  # in a song that is given no end


class OwnInput(ComposedInput):
    def __init__(self, options: InputOptions) -> None:
        super().__init__(options)
        self._networks = Synesthete.trained()

    def parts(self, piece: Callable[[], Piece], first: int = 0) -> Iterator[Sound]:
        """From the verse numbered `first`. A piece that comes back goes on to a new one."""
        return self.played(partial(self._passages, piece, defaultdict(partial(count, first))))

    def song(self, piece: Piece, start: float, end: float | None) -> "OwnSong":
        return OwnSong(piece, Synth(self.options.soundfont), self.options.seed, start, end)

    def _passages(
        self, piece: Callable[[], Piece], numbers: dict[str, Iterator[int]]
    ) -> Iterator[Score]:
        while True:
            playing = piece()
            music = PictureComposer(self._networks, picture_of(playing), self.options.seed)
            verse = music.verse(number := next(numbers[playing.name]))
            self.playing = f"Verse {number + 1} of {playing.name}"
            for passage in verse.split(PASSAGE):
                yield passage
                if piece().checkpoint is not playing.checkpoint:
                    break


class OwnSong:
    """It fades at `end`, in seconds. With none, it ends with the verse after that of `start`."""

    rate, path = RATE, Path("own")

    def __init__(
        self, piece: Piece, synth: Synth, seed: int, start: float, end: float | None
    ) -> None:
        self._music = PictureComposer(Synesthete.trained(), picture_of(piece), seed)
        self._synth = synth
        verses = start // self._music.verse_seconds + USUAL_VERSES
        self.stated_seconds = end or verses * self._music.verse_seconds

    def mono(self) -> Iterator[Floats]:
        return Downmix(RATE).whole(self.stereo(RATE))

    def stereo(self, rate: int) -> Iterator[Floats]:
        assert rate == RATE
        return faded(self._synth.stream(self._music.without_end()), self.stated_seconds)
