"""A show's TOML file, read and checked. The files that it names are `playlist`'s to open."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..audio.file import DEMO_TRACK
from ..control.controller import VENUE_SETTINGS
from ..errors import LandscapeError, check_range, needs_model
from ..paint.run import SEEDS, Run
from ..picture.background import Colour, colour_of
from ..pieces.presets import bundled, check_key
from ..settings import Settings
from ..support import parsing
from ..support.toml_file import TomlFile
from .hours import DAYS, Hours, Span, spans_of

FORMAT = 1
MOST_ENTRIES = 1000
SECONDS = (1, 7 * 24 * 3600)
ENTRY_KEYS = ("piece", "sound", "duration", "volume", "background")
LIVE = {"mic": "the microphone", "camera": "the camera", "own": "its own music"}


@dataclass(frozen=True)
class Entry:
    """One `[[pieces]]`."""

    where: str  # the show's file and line
    piece: Path
    sound: Path | None  # None unless its `source` is a song
    seconds: float | None  # None is the length of the song
    volume: float  # with the show's own
    changes: Mapping[str, object]  # to the preset's settings, with the show's own
    source: str  # "song", or one of LIVE
    background: Colour | None = None

    @property
    def listens(self) -> bool:
        return self.source == "mic"


@dataclass(frozen=True)
class Show:
    text: str
    entries: tuple[Entry, ...]
    order: str = "listed"
    seed: int = 0
    hours: Hours = field(default_factory=Hours)
    input: str = "mic"
    channels: Sequence[int] = ()
    output: str | None = None
    lock_keys: bool = False
    allow_recording: bool = False
    fullscreen: bool = True
    monitor: int | None = None
    size: tuple[int, int] | None = None
    fps: Fraction = Fraction(30)
    camera: str | None = None
    detector: Path | None = None
    soundfont: Path | None = None
    model: Path | None = None  # only with the order "mood"
    hold: float = parsing.USUAL_HOLD

    def index_for(self, wanted: object) -> int:
        """From a piece's number in the file, from 1."""
        if wanted not in range(1, len(self.entries) + 1):
            raise LandscapeError(f"There is no piece {wanted} among the {len(self.entries)}.")
        return int(str(wanted)) - 1

    def uses(self, source: str) -> bool:
        return any(entry.source == source for entry in self.entries)


def read_show(path: Path) -> Show:
    file = TomlFile(path, "show", FORMAT)
    values, changes = {}, {}
    for key, value in file.values.items():
        with file.blaming(key):
            if key in _PARSERS:
                values[key] = _PARSERS[key](key, value)
            elif key in _PATHS:
                values[key] = file.path_to(_text(key, value))
            elif key == "camera":  # a device, or a video
                name = _text(key, value)
                values[key] = str(file.path_to(name)) if parsing.names_a_file(name) else name
            elif key not in ("pieces", "hours", "about"):
                changes[key] = _setting(key, value, _SHOW_KEYS, ENTRY_KEYS, "under a")
    if "hours" in file.values:
        values["hours"] = _hours(file)
    volume, tables = values.pop("volume", 1.0), file.values.get("pieces")
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise LandscapeError(
            f"{file.place_of('pieces')} lists no pieces. "
            'Give each a line [[pieces]], and under it one such as piece = "joy".'
        )
    with file.blaming("pieces"):
        check_range("The number of pieces", len(tables), (1, MOST_ENTRIES))
    usual = word if (word := values.get("input", "").lower()) in LIVE else "mic"
    if usual != "mic":  # then it names no microphone
        del values["input"]
    tables = [{"sound": usual} | table for table in tables]
    if _is_by_mood(file, values) and all(str(t["sound"]).strip().lower() == "mic" for t in tables):
        tables = [{"duration": SECONDS[1]} | table for table in tables]  # the mood ends each piece
    entries = [_entry(file, n, table, volume, changes) for n, table in enumerate(tables)]
    return Show(file.text, tuple(entries), **values)


def _is_by_mood(file: TomlFile, values: Mapping[str, object]) -> bool:
    if (is_by_mood := values.get("order") == "mood") and "model" not in values:
        with file.blaming("order"):
            raise needs_model('order = "mood"', 'a line such as model = "my.moods"')
    if not is_by_mood and (key := next((k for k in ("model", "hold") if k in values), None)):
        raise LandscapeError(f'{file.place_of(key)}: {key} needs order = "mood". Add that line.')
    return is_by_mood


def _entry(
    file: TomlFile, nth: int, table: dict[str, Any], volume: float, changes: dict[str, object]
) -> Entry:
    piece = sound = seconds = background = None
    for key, value in table.items():
        with file.blaming(key, "pieces", nth):
            if key == "piece":
                name = _text(key, value)
                piece = bundled().get(name.lower()) or file.path_to(name)
            elif key == "sound":
                name, words = _text(key, value), dict.fromkeys(LIVE) | {"demo": DEMO_TRACK}
                sound = words[name.lower()] if name.lower() in words else file.path_to(name)
            elif key == "duration":
                check_range(key, seconds := parsing.seconds_of(key, value), SECONDS)
            elif key == "volume":
                volume *= _volume(key, value)
            elif key == "background":
                background = colour_of(_text(key, value))
            else:
                setting = _setting(
                    key, value, ENTRY_KEYS, (*_SHOW_KEYS, *VENUE_SETTINGS), "above the first"
                )
                changes = changes | {key: setting}
    where = file.place_of("piece" if piece else "pieces", "pieces", nth)
    if piece is None:
        raise LandscapeError(f'{where} names no piece. Add a line such as piece = "joy".')
    source = "song" if sound else table["sound"].strip().lower()
    if sound is None and seconds is None:
        raise LandscapeError(
            f"{where}: A piece that is painted to {LIVE[source]} needs a duration. "
            'Add a line such as duration = "5:00", or sound = "song.mp3".'
        )
    return Entry(where, piece, sound, seconds, volume, changes, source, background)


def _setting(
    key: str, value: object, keys: Collection[str], elsewhere: Collection[str], place: str
) -> object:
    """Any key that is not one of `keys` must be a setting."""
    if key in elsewhere:
        raise LandscapeError(f"{key} is out of place. Move it {place} [[pieces]].")
    check_key(key, keys)
    Settings().changed({key: value})
    return value


def _hours(file: TomlFile) -> Hours:
    given = file.values["hours"]
    week: dict[int, list[Span]] = {}  # a later line for a day takes the place of an earlier one
    if not isinstance(given, dict):
        with file.blaming("hours"):
            week = spans_of(f"{DAYS[0]}-{DAYS[-1]}", given)
    else:
        for days, times in given.items():
            with file.blaming(days, "hours"):
                if days in _SHOW_KEYS or days in Settings.model_fields:
                    raise LandscapeError(f"{days} is out of place. Move it above [hours].")
                week |= spans_of(days, times)
    if not (spans := [span for day in week.values() for span in day]):
        raise LandscapeError(f"{file.place_of('hours')}: The show never opens. Give it some hours.")
    return Hours(tuple(spans))


def _text(key: str, value: object) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise LandscapeError(f"{key} cannot be {value!r}. It takes a name in quotes.")
    return value.strip()


def _order(key: str, value: object) -> str:
    if (word := str(value).strip().lower()) not in ("listed", "shuffle", "shuffled", "mood"):
        raise LandscapeError(f'{key} cannot be {value!r}. It takes "listed", "shuffle" or "mood".')
    return "shuffle" if word == "shuffled" else word


def _switch(key: str, value: object) -> bool:
    if (word := str(value).strip().lower()) not in ("true", "false"):
        raise LandscapeError(f"{key} cannot be {value!r}. It takes true or false.")
    return word == "true"


def _volume(key: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise LandscapeError(f"{key} cannot be {value!r}. It takes 0 to 1, such as 0.8.")
    return value


def _whole(limits: tuple[int, int]) -> Callable[[str, object], int]:
    def parse(key: str, value: object) -> int:
        if type(value) is not int:
            raise LandscapeError(f"{key} cannot be {value!r}. It takes a whole number, unquoted.")
        check_range(key, value, limits)
        return value

    return parse


_PARSERS: dict[str, Callable[[str, object], Any]] = {
    "order": _order,
    "hold": parsing.hold_of,
    "seed": _whole(SEEDS),
    "input": _text,
    "channels": parsing.channels_of,
    "output": _text,
    "volume": _volume,
    "lock_keys": _switch,
    "allow_recording": _switch,
    "fullscreen": _switch,
    "monitor": _whole((1, 64)),
    "size": lambda key, value: Run(size=parsing.size_of(key, value)).size,
    "fps": lambda key, value: Run(fps=parsing.fps_of(key, value)).fps,
}
_PATHS = ("detector", "soundfont", "model")
_SHOW_KEYS = ("format", "about", "pieces", "hours", "camera", *_PATHS, *_PARSERS)
