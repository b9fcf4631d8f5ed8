"""Each setting's type, range and help, once, for every control and the manual.

A style's own settings are in its file.
"""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model, field_validator

from .errors import LandscapeError, suggestion
from .paint.routes import Route, routes_of
from .paint.styles import STYLES
from .paint.transitions import TRANSITIONS
from .support.fields import MOST_FACTOR, Factor, Share, setting

_StyleName: Any = Literal[*STYLES]
_Transition: Any = Literal[*TRANSITIONS]
TEMPI = (30, 300)
TINTS = ("tint.red", "tint.green", "tint.blue")
# Pydantic lists the fields of the last base first.
_OfStyles: Any = create_model("_OfStyles", __base__=(*(s.settings for s in STYLES.values()),)[::-1])


class _Common(BaseModel):
    """Those of every style."""

    style: _StyleName = setting("brush", "How strokes are made.")
    framing: Literal["fill", "crop", "fit"] = setting(
        "fill",
        "Fill the canvas, with painted margins where the subject needs them; crop the picture to "
        "fill it; or fit the whole picture inside it.",
    )
    view: Literal["travel", "focus"] = setting(
        "travel", "Let the view travel over the picture, or hold it on the focus."
    )
    focus: Literal["auto"] | tuple[Share, Share] = setting(
        "auto", "The point that stays in view and that zoom closes on, from the left and the top."
    )
    zoom: Literal["auto"] | Annotated[int, Field(ge=1, le=3)] = setting(
        "auto", "Let the music choose the zoom level, or hold one. Level 1 is the widest."
    )
    glide_seconds: float = setting(
        1.5, "Time to glide to the next zoom level. Travel takes its pace from it.", ge=0, le=30
    )
    tint: tuple[Factor, Factor, Factor] = setting(
        (1.0, 1.0, 1.0), "Multiplies the red, green and blue of every stroke."
    )
    gain_db: Literal["auto"] | Annotated[float, Field(ge=-40, le=60)] = setting(
        "auto", "Gain ahead of the analyser. A number turns the automatic gain off."
    )
    gate_db: Literal["auto"] | Annotated[float, Field(ge=-120, le=0)] = setting(
        "auto", "The input level, in dBFS, under which the painting rests."
    )
    tempo: Literal["auto"] | Annotated[float, Field(ge=TEMPI[0], le=TEMPI[1])] = setting(
        "auto", "Hear the tempo, or set it, in beats a minute."
    )
    flash_limit: bool = setting(True, "Let no more than three flashes a second out.")
    dimmer: Share = setting(1.0, "The brightness of all that is shown and recorded.")

    change_seconds: float = setting(
        3.0, "The time for a new piece to paint over the old.", ge=0.5, le=60
    )
    transition: _Transition = setting("spread", "How a new piece paints over the old.")
    change_on: Literal["auto", "now", "beat", "bar", "section"] = setting(
        "auto",
        "What a change of piece waits for. Auto is the bar if it is chosen live, or else now.",
    )
    flip: Literal["none", "horizontal", "vertical", "both"] = setting(
        "none", "Live: mirrors the window, for rear or ceiling projection. Recordings stay true."
    )
    delay_seconds: float = setting(
        0.0, "Live: holds the picture back, to match a hall's sound system.", ge=0, le=2
    )


class _Routed(BaseModel):
    routes: tuple[Route, ...] = setting((), "Signals from the music that move these settings.")

    @field_validator("routes", mode="before")
    @classmethod
    def _checked(cls, given: object) -> tuple[Route, ...]:
        return routes_of(given, movable())


class Settings(_Routed, _OfStyles, _Common):  # type: ignore[misc]
    """How a piece is painted. Frozen: `changed` makes a checked copy."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, changes: "Settings | Mapping[str, object]") -> Self:
        """A copy with `changes`, whose values may be text as typed: '0.5', 'off', '0.4,0.3'."""
        changes = dict(changes) if isinstance(changes, Settings) else changes
        if not isinstance(changes, Mapping):
            raise LandscapeError(f"Settings cannot be {changes!r}. Give them like {{'zoom': 1}}.")
        values = self.model_dump()
        for name, value in changes.items():
            if name not in values:
                hint = suggestion(name, values) or " `inner-landscapes settings` lists them."
                raise LandscapeError(f"There is no setting '{name}'.{hint}")
            if isinstance(value, str) and name != "routes":
                is_list = _is_list(name) and value.strip().lower() != "auto"
                value = value.strip("[]() ").split(",") if is_list else value.strip().lower()
            values[name] = value
        try:
            return self.model_validate(values)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise LandscapeError(
                f"{name} cannot be {changes[name]!r}. It takes {allowed(name)}."
            ) from None

    def moved(self, offsets: Mapping[str, float]) -> Self:
        """With what routes add, as far as each range allows. A setting at auto stays there."""
        moved: dict[str, object] = {}
        for name, offset in offsets.items():
            if (limits := span(name) if name not in TINTS else None) and (
                now := getattr(self, name)
            ) != "auto":
                value = min(max(now + offset, limits[0]), limits[1])
                moved[name] = round(value) if name in whole_numbers() else float(value)
        if offsets.keys() & TINTS:
            tints = (now + offsets.get(name, 0) for name, now in zip(TINTS, self.tint, strict=True))
            moved["tint"] = tuple(min(max(tint, 0), MOST_FACTOR) for tint in tints)
        return self.model_copy(update=moved) if moved else self


@cache
def movable() -> list[str]:
    """What a route can move: each setting of one number that the painting uses, and the tint."""
    return [name for name in _schemas() if span(name) and name != "delay_seconds"] + [*TINTS]


@cache
def whole_numbers() -> set[str]:
    return {n for n, s in _schemas().items() if s.get("anyOf", [s])[-1].get("type") == "integer"}


def allowed(name: str) -> str:
    """The values that a setting takes, in words."""
    return _in_words(_schemas()[name])


def span(name: str) -> tuple[float, float] | None:
    """The least and the most of a setting that takes one number."""
    schema = _schemas()[name]
    number = schema.get("anyOf", [schema])[-1]
    return (number["minimum"], number["maximum"]) if "minimum" in number else None


def at_share(name: str, share: float, limits: tuple[float, float] | None = None) -> object:
    """A setting's value with a knob `share` of the way round, over `limits` or its whole range."""
    schema = _schemas()[name]
    if limits := limits or span(name):
        value = round(limits[0] + share * (limits[1] - limits[0]), 6)
        return round(value) if name in whole_numbers() else value
    if _is_list(name) or name == "routes":
        raise LandscapeError(f"{name} takes {allowed(name)}, which one knob cannot set.")
    choices = schema.get("enum", [False, True])
    return choices[min(int(share * len(choices)), len(choices) - 1)]


def table() -> list[tuple[str, str, str, str]]:
    """Each setting's name, default as `--set` takes it, range and meaning."""
    return [
        (name, _as_typed(schema["default"]), _in_words(schema), schema["description"])
        for name, schema in _schemas().items()
    ]


def _is_list(name: str) -> bool:
    schema = _schemas()[name]
    return "prefixItems" in schema.get("anyOf", [schema])[-1]


@cache
def _schemas() -> dict[str, dict[str, Any]]:
    schemas: dict[str, dict[str, Any]] = Settings.model_json_schema()["properties"]
    return schemas


def _as_typed(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_as_typed, value)) or "none"
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def _in_words(schema: Mapping[str, Any]) -> str:
    match schema:
        case {"anyOf": choices}:
            return ", or ".join(map(_in_words, choices))
        case {"const": word}:
            return str(word)
        case {"enum": words}:
            return " or ".join(words)
        case {"prefixItems": items}:
            return f"{len(items)} numbers from {_in_words(items[0])}"
        case {"type": "array"}:
            return "SIGNAL SETTING AMOUNT, with ; between routes"
        case {"type": "boolean"}:
            return "true or false"
    whole = "a whole number from " if schema["type"] == "integer" else ""
    return f"{whole}{schema['minimum']:g} to {schema['maximum']:g}"
