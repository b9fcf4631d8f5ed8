"""A show's TOML file, read and checked. The files that it names are the playlist's to open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import pydantic
from pydantic import BaseModel, BeforeValidator, Field, PlainValidator

from ..audio.file import DEMO_TRACK
from ..audio.inputs import KINDS, MIC, SONG, kind_of
from ..control.controller import VENUE_SETTINGS
from ..errors import LandscapeError, check_range, needs_model
from ..paint.run import SEEDS, Run
from ..picture.background import Colour, colour_of
from ..pieces.looks import find_look
from ..pieces.piece import Look
from ..pieces.presets import bundled, check_key, is_preset
from ..settings import Settings
from ..support import parsing
from ..support.toml_file import TomlFile
from .hours import DAYS, Hours, Span, spans_of

FORMAT = 1
MOST_ENTRIES = 1000
SECONDS = (1, 7 * 24 * 3600)

Table = TypeVar("Table", bound=BaseModel)


def _by(parse: Callable[[str, Any, TomlFile], object], *, is_text: bool = False) -> PlainValidator:
    """From the key, its value as it was typed, and the file."""

    def validate(value: object, info: pydantic.ValidationInfo) -> object:
        key, file = str(info.field_name), info.context
        assert isinstance(file, TomlFile)
        if is_text and not (isinstance(value, str) and (value := value.strip())):
            raise ValueError(f"{key} cannot be {value!r}. It takes a name in quotes.")
        try:
            return parse(key, value, file)
        except LandscapeError as error:
            raise ValueError(str(error)) from None

    return PlainValidator(validate)


def _seconds(limits: tuple[int, int]) -> PlainValidator:
    return _by(lambda key, value, _: parsing.seconds_of(key, value, limits))


def _piece(_: str, name: str, file: TomlFile) -> Path:
    return bundled().get(name.lower()) or file.path_to(name)


def _sound(_: str, name: str, file: TomlFile) -> Path | None:
    is_song = kind_of(name) == SONG
    return DEMO_TRACK if name.lower() == "demo" else file.path_to(name) if is_song else None


def _look(_: str, name: str, file: TomlFile) -> Look:
    return find_look(file.path_to(name) if is_preset(Path(name)) else name)


def _camera(_: str, name: str, file: TomlFile) -> str:
    return str(file.path_to(name)) if parsing.names_a_file(name) else name


_WORD = BeforeValidator(lambda value: str(value).strip().lower().replace("shuffled", "shuffle"))
_TEXT = _by(lambda _, text, __: text, is_text=True)
_DERIVED = Field(exclude=True)  # and so not a key of the file
Order = Literal["listed", "shuffle", "mood"]
Switch = Annotated[bool, _WORD, Field(description="true or false")]
Volume = Annotated[float, Field(strict=True, ge=0, le=1, description="0 to 1, such as 0.8")]
File = Annotated[Path | None, _by(lambda _, name, file: file.path_to(name), is_text=True)]


def _whole(least: int, most: int) -> Any:
    return Field(strict=True, ge=least, le=most, description=f"{least} to {most}, unquoted")


class Entry(BaseModel, frozen=True):
    """One `[[pieces]]`."""

    piece: Annotated[Path, _by(_piece, is_text=True)]
    sound: Annotated[Path | None, _by(_sound, is_text=True)]  # None unless its source is a song
    duration: Annotated[float | None, _seconds(SECONDS)] = None  # None is the length of the song
    volume: Volume = 1  # which the show's multiplies
    background: Annotated[Colour | None, _by(lambda _, v, __: colour_of(v), is_text=True)] = None
    look: Annotated[Look | None, _by(_look, is_text=True)] = None  # less what `changes` has
    where: Annotated[str, _DERIVED]  # the show's file and line
    source: Annotated[str, _DERIVED]  # its kind of input
    changes: Annotated[Mapping[str, object], _DERIVED]  # to the settings, with the show's own


class Show(BaseModel, frozen=True):
    order: Annotated[Order, _WORD, Field(description='"listed", "shuffle" or "mood"')] = "listed"
    seed: Annotated[int, _whole(*SEEDS)] = 0
    input: Annotated[str, _TEXT] = MIC
    channels: Annotated[Sequence[int], _by(lambda k, v, _: parsing.channels_of(k, v))] = ()
    output: Annotated[str | None, _TEXT] = None
    volume: Volume = 1
    look: Annotated[Look | None, _by(_look, is_text=True)] = None
    lock_keys: Switch = False
    allow_recording: Switch = False
    fullscreen: Switch = True
    monitor: Annotated[int | None, _whole(1, 64)] = None
    size: Annotated[Any, _by(lambda k, v, _: Run(size=parsing.size_of(k, v)).size)] = None
    fps: Annotated[Any, _by(lambda k, v, _: Run(fps=parsing.fps_of(k, v)).fps)] = Fraction(30)
    camera: Annotated[str | None, _by(_camera, is_text=True)] = None  # a device, or a video
    detector: File = None
    soundfont: File = None
    model: File = None  # only with the order "mood", as is the next
    hold: Annotated[float, _seconds(parsing.HOLDS)] = parsing.USUAL_HOLD
    text: Annotated[str, _DERIVED] = ""
    entries: Annotated[tuple[Entry, ...], _DERIVED] = ()
    hours: Annotated[Hours, _DERIVED] = Hours()


def read_show(path: Path, overrides: Mapping[str, object] | None = None) -> Show:
    file = TomlFile(path, "show", FORMAT)
    own, changes = _sorted(file, file.values, Show)
    show, tables = _validated(file, Show, own), file.values.get("pieces")
    hours = _hours(file) if "hours" in file.values else Hours()
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise LandscapeError(
            f"{file.place_of('pieces')} lists no pieces. "
            'Give each a line [[pieces]], and under it one such as piece = "joy".'
        )
    with file.blaming("pieces"):
        check_range("The number of pieces", len(tables), (1, MOST_ENTRIES))
    if show.order == "mood" and not show.model:
        with file.blaming("order"):
            raise needs_model('order = "mood"', 'a line such as model = "my.moods"')
    if show.order != "mood" and (key := next((k for k in ("model", "hold") if k in own), None)):
        raise LandscapeError(f'{file.place_of(key)}: {key} needs order = "mood". Add that line.')
    is_word = kind_of(show.input) != SONG  # then it names no microphone, but each entry's sound
    tables = [{"sound": show.input if is_word else MIC} | table for table in tables]
    if show.model and all(kind_of(str(table["sound"]).strip()) == MIC for table in tables):
        tables = [{"duration": SECONDS[1]} | table for table in tables]  # the mood ends each piece
    entries = tuple(
        _entry(file, nth, table, changes, show.look) for nth, table in enumerate(tables)
    )
    derived = {"text": file.text, "entries": entries, "hours": hours, **(overrides or {})}
    return show.model_copy(update=derived | ({"input": MIC} if is_word else {}))


def _entry(
    file: TomlFile, nth: int, table: dict[str, Any], changes: dict[str, object], look: Look | None
) -> Entry:
    own, its_changes = _sorted(file, table, Entry, *(at := ("pieces", nth)))
    where = file.place_of("piece" if "piece" in own else "pieces", *at)
    if "piece" not in own:
        raise LandscapeError(f'{where} names no piece. Add a line such as piece = "joy".')
    own |= {"where": where, "source": kind_of(str(own["sound"]).strip())}
    entry = _validated(file, Entry, own | {"changes": changes | its_changes}, *at)
    if entry.sound is None and entry.duration is None:
        raise LandscapeError(
            f"{where}: A piece that is painted to {KINDS[entry.source].title} needs a duration. "
            'Add a line such as duration = "5:00", or sound = "song.mp3".'
        )
    if look := entry.look or look:
        look = replace(
            look, changes={k: v for k, v in look.changes.items() if k not in entry.changes}
        )
    return entry.model_copy(update={"look": look})


def _keys_of(model: type[BaseModel]) -> list[str]:
    read_apart = ["format", "about", "pieces", "hours"] if model is Show else []
    return read_apart + [key for key, field in model.model_fields.items() if not field.exclude]


def _sorted(
    file: TomlFile, table: Mapping[str, Any], model: type[BaseModel], *at: Any
) -> tuple[dict[str, Any], dict[str, object]]:
    """A table's own keys, and the rest, which must be settings."""
    keys, elsewhere, place = _keys_of(model), _keys_of(Entry), "under a"
    if model is Entry:
        elsewhere, place = [*_keys_of(Show), *VENUE_SETTINGS], "above the first"
    changes = {key: value for key, value in table.items() if key not in keys}
    for key, value in changes.items():
        with file.blaming(key, *at):
            if key in elsewhere:
                raise LandscapeError(f"{key} is out of place. Move it {place} [[pieces]].")
            check_key(key, keys)
            Settings().changed({key: value})
    return {key: table[key] for key in keys if key in table and key != "hours"}, changes


def _validated(file: TomlFile, model: type[Table], values: dict[str, Any], *at: Any) -> Table:
    try:
        return model.model_validate(values, context=file)
    except pydantic.ValidationError as error:
        key = str((fault := error.errors()[0])["loc"][0])
        usual = f"{key} cannot be {values[key]!r}. It takes {model.model_fields[key].description}."
        cause = fault.get("ctx", {}).get("error", usual)
        raise LandscapeError(f"{file.place_of(key, *at)}: {cause}") from None


def _hours(file: TomlFile) -> Hours:
    given = file.values["hours"]
    week: dict[int, list[Span]] = {}  # a later line for a day takes the place of an earlier one
    if not isinstance(given, dict):
        with file.blaming("hours"):
            week = spans_of(f"{DAYS[0]}-{DAYS[-1]}", given)
    else:
        for days, times in given.items():
            with file.blaming(days, "hours"):
                if days in _keys_of(Show) or days in Settings.model_fields:
                    raise LandscapeError(f"{days} is out of place. Move it above [hours].")
                week |= spans_of(days, times)
    if not (spans := [span for day in week.values() for span in day]):
        raise LandscapeError(f"{file.place_of('hours')}: The show never opens. Give it some hours.")
    return Hours(tuple(spans))
