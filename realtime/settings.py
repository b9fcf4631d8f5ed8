"""Each setting's type, range, unit and help, once. Every control and the manual use it."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from .errors import LandscapeError, suggestion

Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=4)]
Scale = Annotated[float, Field(ge=0.25, le=4)]


def _setting(default: object, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)


class Settings(BaseModel):
    """How a piece is painted. Frozen: `changed` makes a checked copy."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    style: Literal["brush", "classic"] = _setting("brush", "How strokes are made.")
    framing: Literal["fill", "fit"] = _setting(
        "fill", "Fill the canvas with the picture, or fit the whole picture inside it."
    )
    focus: tuple[Share, Share] = _setting(
        (0.5, 0.5), "The point that framing keeps and zoom closes on, from the left and the top."
    )
    zoom: Literal["auto"] | Annotated[int, Field(ge=1, le=3)] = _setting(
        "auto", "Let the music choose the zoom level, or hold one. Level 1 is the widest."
    )
    glide_seconds: float = _setting(1.5, "Time to glide to the next zoom level.", ge=0, le=30)
    tint: tuple[Factor, Factor, Factor] = _setting(
        (1.0, 1.0, 1.0), "Multiplies the red, green and blue of every stroke."
    )
    gain_db: Literal["auto"] | Annotated[float, Field(ge=-40, le=60)] = _setting(
        "auto", "Gain ahead of the analyser. A number turns the automatic gain off."
    )
    gate_db: Literal["auto"] | Annotated[float, Field(ge=-120, le=0)] = _setting(
        "auto", "The input level, in dBFS, under which the painting rests."
    )
    flash_limit: bool = _setting(True, "Let no more than three flashes a second out.")
    dimmer: Share = _setting(1.0, "The brightness of all that is shown and recorded.")

    change_seconds: float = _setting(
        3.0, "Live: time for a new piece to paint over the old.", ge=0.5, le=60
    )
    flip: Literal["none", "horizontal", "vertical", "both"] = _setting(
        "none", "Live: mirrors the window, for rear or ceiling projection. Recordings stay true."
    )
    delay_seconds: float = _setting(
        0.0, "Live: holds the picture back, to match a hall's sound system.", ge=0, le=2
    )

    energy: Factor = _setting(1.0, "Brush: how much paint the music lays.")
    burst: Factor = _setting(1.0, "Brush: how much more an onset lays.")
    idle: Share = _setting(0.25, "Brush: how many brushes drift in silence. 0 is perfectly still.")
    width: Scale = _setting(1.0, "Brush: width of strokes.")
    length: Scale = _setting(1.0, "Brush: length of strokes.")
    speed: Scale = _setting(1.0, "Brush: how fast a stroke grows.")
    wander: Factor = _setting(1.0, "Brush: how far loud music turns strokes off the flow.")
    curl: Factor = _setting(0.0, "Brush: bends strokes into arcs and commas.")
    jag: Factor = _setting(0.0, "Brush: breaks strokes into zigzags.")
    fall: Share = _setting(0.0, "Brush: pulls strokes down the canvas.")
    opacity: float = _setting(1.0, "Brush: 1 is solid paint, less is a glaze.", ge=0.1, le=1)
    softness: Share = _setting(0.0, "Brush: feathers the edges of strokes.")
    relief: Factor = _setting(1.0, "Brush: how thick the lit paint stands.")
    broken_colour: Factor = _setting(1.0, "Brush: how far a stroke strays from the true colour.")

    walkers: int = _setting(1600, "Classic: the number of walkers.", ge=1, le=100_000)
    steps: float = _setting(2.0, "Classic: a walker's steps in 1/30 s.", ge=0.1, le=16)
    step_scale: Factor = _setting(1.0, "Classic: scales the step, 0.3 + 20 I pixels at 1080.")
    turn_scale: Factor = _setting(0.5, "Classic: scales the turn, 0.02 + 2 I radians.")
    width_scale: Factor = _setting(1.0, "Classic: scales the width, 1 + 6 I pixels at 1080.")
    opacity_scale: Factor = _setting(2.0, "Classic: scales the opacity, 5 + 50 I out of 255.")
    detail_steps: Factor = _setting(1.5, "Classic: steps in detailed regions, against open ones.")
    detail_step: Factor = _setting(0.4, "Classic: step in detailed regions, against open ones.")
    detail_turn: Factor = _setting(0.8, "Classic: turn in detailed regions, against open ones.")
    detail_width: Factor = _setting(0.5, "Classic: width in detailed regions, against open ones.")
    detail_opacity: Factor = _setting(0.9, "Classic: opacity in detailed regions, likewise.")

    @property
    def amount(self) -> Literal["energy", "steps"]:
        """The setting for how much paint this style lays."""
        return "energy" if self.style == "brush" else "steps"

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
                is_list = isinstance(values[name], tuple)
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
    if "prefixItems" in schema:
        raise LandscapeError(f"{name} takes {allowed(name)}, which one knob cannot set.")
    choices = schema.get("enum", [False, True])
    return choices[min(int(share * len(choices)), len(choices) - 1)]


def table() -> list[tuple[str, str, str, str]]:
    """Each setting's name, default as `--set` takes it, range and meaning."""
    return [
        (name, _as_typed(schema["default"]), _in_words(schema), schema["description"])
        for name, schema in _schemas().items()
    ]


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
