"""Each setting's type, range and help, once, for every control and the manual.

A style's own settings are in its file.
"""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from .errors import LandscapeError, suggestion
from .paint.styles import STYLES
from .support.fields import Factor, Share, setting

_StyleName: Any = Literal[*STYLES]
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
    flash_limit: bool = setting(True, "Let no more than three flashes a second out.")
    dimmer: Share = setting(1.0, "The brightness of all that is shown and recorded.")

    change_seconds: float = setting(
        3.0, "The time for a new piece to paint over the old.", ge=0.5, le=60
    )
    flip: Literal["none", "horizontal", "vertical", "both"] = setting(
        "none", "Live: mirrors the window, for rear or ceiling projection. Recordings stay true."
    )
    delay_seconds: float = setting(
        0.0, "Live: holds the picture back, to match a hall's sound system.", ge=0, le=2
    )


class Settings(_OfStyles, _Common):  # type: ignore[misc]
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
            if isinstance(value, str):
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
    number = schema.get("anyOf", [schema])[-1]
    if limits := limits or span(name):
        value = round(limits[0] + share * (limits[1] - limits[0]), 6)
        return round(value) if number["type"] == "integer" else value
    if _is_list(name):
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
        return ",".join(map(_as_typed, value))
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
        case {"type": "boolean"}:
            return "true or false"
    whole = "a whole number from " if schema["type"] == "integer" else ""
    return f"{whole}{schema['minimum']:g} to {schema['maximum']:g}"
