"""Every kind of input: the words that name them, the options that they take, and their factory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ..errors import LandscapeError
from ..support.parsing import names_a_file
from .connection import devices
from .devices import choose
from .feed import Feed
from .file import SoundFile
from .player import Player
from .read_ahead import PART_SECONDS
from .source import USUAL_RATE, Song, Sound
from .speakers import Speakers

if TYPE_CHECKING:
    from ..pieces.piece import Piece

SILENCE = Sound.silence(PART_SECONDS, USUAL_RATE)


@dataclass(frozen=True)
class Kind:
    where: str  # its `Input`, which is imported only when it is wanted
    title: str
    part: str  # what can fail, as a show's status names it
    options: tuple[str, ...] = ()  # of those in `InputOptions` that not every kind takes
    plays: bool = True  # through the speakers
    renders: bool = False  # it can be made into a `Song`


SONG, MIC = "song", "mic"
WATCHING = "camera", "detector", "soundfont"
KINDS = {
    SONG: Kind("audio.inputs:SongInput", "a file", "", ("channels", "loop"), renders=True),
    MIC: Kind(
        "audio.microphone:Microphone", "the microphone", "microphone", ("channels",), plays=False
    ),
    "own": Kind(
        "compose.own_input:OwnInput", "its own music", "synthesiser", ("soundfont",), renders=True
    ),
    "camera": Kind("compose.camera_input:CameraInput", "the camera", "camera", WATCHING),
}


@dataclass(frozen=True)
class InputOptions:
    name: str = MIC  # a kind's word, a file, or part of a device's name
    channels: Sequence[int] = ()
    loop: bool = False
    output: str | None = None
    camera: str | None = None
    detector: Path | None = None
    soundfont: Path | None = None
    seed: int = 0
    waits: bool = False  # for a device that is absent, as a show does
    paused: bool = False


class Input:
    """A kind gives `parts` for the speakers, or else can be `read`, as a microphone is."""

    takes_drops = False  # a song that is dropped on the window may interrupt it

    def __init__(self, options: InputOptions) -> None:
        self.options, self.name = options, KINDS[kind_of(options.name)].title
        self.files = [Path(name) for name in (options.camera, options.soundfont) if name]

    @property
    def trouble(self) -> str:
        """Why nothing is heard, if so."""
        return ""

    @property
    def news(self) -> str:
        return self.trouble

    def check(self) -> None:
        """Raise for whatever is missing, but for a device that it `waits` for."""
        if self.options.output is not None and not self.options.waits:
            choose(devices()["output"], self.options.output, "output")

    def parts(self, piece: "Callable[[], Piece]", first: int = 0) -> Iterator[Sound]:
        """Without end, at USUAL_RATE, for whichever `piece` is painted. `first` varies them."""
        return repeat(SILENCE)

    def read(self) -> Sound | None:
        """What has been heard since the last call."""
        return None

    def feed(self, piece: "Callable[[], Piece]") -> Feed:
        """For `play`."""
        self.pause(False)
        speakers = Speakers(self.options.output, waits=self.options.output is None)
        return Feed(Player(self.name, USUAL_RATE, self.parts(piece), speakers), is_song=True)

    def song(self, piece: "Piece", start: float, end: float | None) -> Song:
        """For `render`, if its kind `renders`."""
        raise NotImplementedError

    def pause(self, paused: bool) -> None:
        """Let go of any device, or take it up."""

    def close(self) -> None: ...


class SongInput(Input):
    takes_drops = True

    def __init__(self, options: InputOptions) -> None:
        self.options, self._file = options, SoundFile(Path(options.name), options.channels)
        self.files = [self._file.path]

    def feed(self, piece: "Callable[[], Piece]") -> Feed:
        return Feed(Player.of(self._file, self.options.output, self.options.loop), is_song=True)

    def song(self, piece: "Piece", start: float, end: float | None) -> Song:
        return self._file


def kind_of(name: str, *, may_be_device: bool = False) -> str:
    if name.lower() in KINDS:
        return name.lower()
    if not may_be_device or name in ("demo", "-") or names_a_file(name):
        return SONG
    return SONG if Path(name).exists() and not Path(name).is_dir() else MIC


def open_input(kind: str, options: InputOptions) -> Input:
    opened: Input = resolve_name(f"inner_landscapes.{KINDS[kind].where}")(options)
    return opened


def open_named(options: InputOptions, kind: str | None = None) -> Input:
    """The input that `--input` names. An option that is not for it is refused."""
    kind = kind or kind_of(options.name, may_be_device=True)
    for option in dict.fromkeys(option for other in KINDS.values() for option in other.options):
        if option not in KINDS[kind].options and getattr(options, option):
            uses = " or ".join(other.title for other in KINDS.values() if option in other.options)
            raise LandscapeError(f"--{option} is for {uses}. Leave it out, or change --input.")
    return open_input(kind, options)


def open_song(song: str | Path, options: InputOptions) -> Input:
    """For `render`, where a word stands for its kind only if that can be rendered."""
    kind = kind_of(song) if isinstance(song, str) else SONG
    return open_named(replace(options, name=str(song)), kind if KINDS[kind].renders else SONG)
