"""A piece's own music, composed from its picture: live without end, or as a song to render."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from ..audio.resample import Downmix
from ..audio.source import Sound
from ..pieces.piece import Piece
from ..support.arrays import Floats
from ..support.logs import Log
from .composed_input import ComposedInput
from .score import Score
from .sources import picture_of
from .synesthete.networks import Synesthete
from .synesthete.picture_composer import PictureComposer
from .synth import RATE, Synth
from .writing import faded

PASSAGE = 8  # crotchets that are played at a time, so that a change of piece is soon heard
USUAL_VERSES = 2  # in a song that is given no end


class OwnInput:
    name = "its own music"

    def __init__(self, soundfont: Path | None, seed: int, log: Log) -> None:
        self._performance, self._seed = ComposedInput(soundfont, log), seed
        self._networks, self._playing = Synesthete.trained(), ""

    @property
    def trouble(self) -> str:
        return self._performance.fault

    @property
    def news(self) -> str:
        return self.trouble or self._playing

    def check(self) -> None:
        self._performance.check()

    def parts(self, piece: Callable[[], Piece], first_verse: int = 0) -> Iterator[Sound]:
        """For whichever `piece` is painted. One that comes back goes on to a new verse."""
        numbers: dict[str, Iterator[int]] = defaultdict(partial(count, first_verse))
        return self._performance.parts(partial(self._passages, piece, numbers))

    def _passages(
        self, piece: Callable[[], Piece], numbers: dict[str, Iterator[int]]
    ) -> Iterator[Score]:
        while True:
            playing = piece()
            music = PictureComposer(self._networks, picture_of(playing), self._seed)
            verse = music.verse(number := next(numbers[playing.name]))
            self._playing = f"Verse {number + 1} of {playing.name}"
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
        self._music, self._synth = (
            PictureComposer(Synesthete.trained(), picture_of(piece), seed),
            synth,
        )
        verses = start // self._music.verse_seconds + USUAL_VERSES
        self.stated_seconds = end or verses * self._music.verse_seconds

    def mono(self) -> Iterator[Floats]:
        downmix = Downmix(RATE)
        yield from map(downmix, self.stereo(RATE))
        yield downmix.flush()

    def stereo(self, rate: int) -> Iterator[Floats]:
        assert rate == RATE
        return faded(self._synth.stream(self._music.without_end()), self.stated_seconds)
