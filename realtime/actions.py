"""Each action, once. With the settings, this is all that keys, OSC and MIDI can ask for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from .errors import LandscapeError, suggestion
from .settings import Settings

# Takes an action's or a setting's name and a value, or None. Raises LandscapeError for a bad one.
Apply = Callable[[str, object], None]


class Control:
    """Something to steer with. A driver polls each of its controls once a frame."""

    @property
    def news(self) -> str:
        """For the panel."""
        return ""

    def poll(self, apply: Apply) -> None:
        """Pass on what has come since the last call. Never waits."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Action:
    kind: Literal["button", "switch", "piece", "look", "beat"]
    keys: tuple[str, ...]
    meaning: str


ACTIONS = {
    "next": Action("button", ("Right", "N", "PageDown"), "The next piece."),
    "previous": Action("button", ("Left", "P", "PageUp"), "The piece before."),
    "piece": Action("piece", tuple("123456789"), "A piece by its number."),
    "look": Action("look", (), "A look by its name or its number. The first is the piece's own."),
    "next_look": Action("button", ("L",), "The next look."),
    "save_look": Action("button", ("K",), "Keep what has been dialled in, as a new look."),
    "tap": Action("button", ("T",), "Tap on each beat, to set the tempo."),
    "beat": Action("beat", ("D",), "A beat falls now. The key marks the first of a bar."),
    "blackout": Action("switch", ("B",), "Black, at once. The painting goes on unseen."),
    "freeze": Action("switch", ("Space",), "Hold the painting still, or let it go on."),
    "clear": Action("button", ("C",), "Start again on a blank canvas."),
    "hold_zoom": Action("switch", ("Z",), "Hold the zoom, or give it back to the music."),
    "zoom_in": Action("button", ("I",), "Hold a closer zoom."),
    "zoom_out": Action("button", ("O",), "Hold a wider zoom."),
    "more_energy": Action("button", ("Up",), "Lay a quarter more paint."),
    "less_energy": Action("button", ("Down",), "Lay a fifth less paint."),
    "reset": Action("button", ("Backspace",), "Undo live changes, but for dimmer, flip and delay."),
    "fullscreen": Action("switch", ("F",), "Fill the monitor, or go back to a window."),
    "snapshot": Action("button", ("S",), "Save the canvas as a PNG."),
    "record": Action("switch", ("R",), "Start or stop recording."),
    "help": Action("switch", ("H", "F1"), "List the keys and the pieces in the terminal."),
    "quit": Action("button", ("Escape", "Q"), "Finish any recording, and quit."),
}

WORDS = {"on": True, "true": True, "off": False, "false": False, "bang": None}


def check_name(name: str) -> None:
    if name not in ACTIONS and name not in Settings.model_fields:
        hint = suggestion(name, [*ACTIONS, *Settings.model_fields])
        raise LandscapeError(
            f"There is no setting or action '{name}'."
            f"{hint or ' `inner-landscapes settings` lists them.'}"
        )


def state_of(name: str, value: object) -> bool | None:
    """On or off, or None for a plain press, which turns a switch over.

    A pad sends how hard it was hit, so any number over 0 is on.
    """
    if value is None or (word := str(value).strip().lower()) in WORDS:
        return None if value is None else WORDS[word]
    with suppress(ValueError):
        if (number := float(word)) >= 0:
            return number > 0
    raise LandscapeError(f"{name} cannot be {value!r}. It takes 0, a number over 0, or nothing.")


def place_of(value: object) -> int | None:
    """A beat's place in its bar from 1, or 0 for any beat, or None as a button is let go."""
    word = "bang" if value is None else str(value).strip().lower().removesuffix(".0")
    places = {"bang": 0, "0": None, "false": None, "true": 1} | {str(n): n for n in range(1, 5)}
    if word not in places:
        raise LandscapeError(f"beat cannot be {value!r}. It takes 1 to 4, or nothing.")
    return places[word]


def table() -> list[tuple[str, str, str, str]]:
    """Each action's name, keys, value and meaning."""
    takes = {"button": "", "switch": "0 or 1", "piece": "a name or number"}
    takes |= {"look": takes["piece"], "beat": "1 to 4, or nothing"}
    return [
        (name, "1 to 9" if a.kind == "piece" else ", ".join(a.keys), takes[a.kind], a.meaning)
        for name, a in ACTIONS.items()
    ]
