"""MIDI maps: TOML files that bind controllers, notes and programs to settings and actions."""

import re
from dataclasses import dataclass
from pathlib import Path

import tomlkit
from platformdirs import user_config_path

from ..actions import ACTIONS, check_name, place_of, state_of
from ..errors import LandscapeError, suggestion
from ..settings import Settings, at_share, span
from ..support.saving import replacing
from ..support.toml_file import TomlFile

FORMAT = 1
DEFAULT_MAP = Path(__file__).with_name("midi.toml")
TABLES = ("controllers", "notes", "programs")

Address = tuple[str, int | None, int]  # the table, the channel from 1 or None for any, the number


@dataclass(frozen=True)
class Binding:
    name: str
    value: str | None = None
    sweeps: bool = False  # a controller's position is the value
    limits: tuple[float, float] | None = None
    held: bool = False  # a switch is on only while the control is down

    @classmethod
    def parse(cls, text: object, table: str) -> "Binding":
        """From 'dimmer', 'energy 0.5 2', 'style classic', 'piece 3' or 'blackout held'."""
        if not isinstance(text, str):
            raise LandscapeError(f'{text!r} is not a name. Write it like "dimmer".')
        first, *rest = text.split() or [""]
        name, value = first.lower(), " ".join(rest) or None
        check_name(name)
        if name in ACTIONS:
            kind = ACTIONS[name].kind
            if kind == "switch" and value == "held" and table != "programs":
                return cls(name, held=True)
            if kind == "beat":
                place_of(value)
            elif kind not in ("piece", "look"):
                state_of(name, value)
            elif value is None:
                raise LandscapeError(f"{name} needs a name or a number. Write it like '{name} 2'.")
            return cls(name, value)
        if table == "controllers" and value is None:
            at_share(name, 0)
            return cls(name, sweeps=True)
        if table == "controllers" and span(name) and len(rest) == 2:
            low, high = (getattr(Settings().changed({name: end}), name) for end in rest)
            if "auto" not in (low, high):
                return cls(name, sweeps=True, limits=(low, high))
        if value is None:
            raise LandscapeError(f"Only a controller can sweep {name}. Give it a value to set.")
        Settings().changed({name: value})
        return cls(name, value)


def own_map() -> Path:
    """Where what is learned goes, unless a map is named."""
    return user_config_path("inner-landscapes") / "midi.toml"


def read_map(path: Path) -> dict[Address, Binding]:
    file = TomlFile(path, "MIDI map", FORMAT)
    bindings = {}
    for table, entries in file.values.items():
        with file.blaming(table):
            if table not in TABLES or not isinstance(entries, dict):
                hint = suggestion(table, set(TABLES) - {table})
                raise LandscapeError(f"A map has only the tables {', '.join(TABLES)}.{hint}")
        for key, text in entries.items():
            with file.blaming(key, table):
                bindings[_address(table, key)] = Binding.parse(text, table)
    return bindings


def write_binding(path: Path, address: Address, text: str | None) -> None:
    """Add or remove one, keeping the map's comments. A new map starts as the default one."""
    document = tomlkit.parse((path if path.exists() else DEFAULT_MAP).read_text("utf-8-sig"))
    table, channel, number = address
    entries = document.setdefault(table, tomlkit.table())
    if text is None:
        entries.pop(f"{channel}/{number}", None)
    else:
        entries[f"{channel}/{number}"] = text
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path.resolve()) as unfinished:
        unfinished.write_text(document.as_string(), encoding="utf-8")


def _address(table: str, key: str) -> Address:
    found = re.fullmatch(r"(?:([1-9]|1[0-6])/)?([0-9]{1,3})", key)
    if not found or int(found[2]) > 127:
        raise LandscapeError(
            f"'{key}' is not a number from 0 to 127, or a channel and a number such as \"2/74\"."
        )
    return table, int(found[1]) if found[1] else None, int(found[2])
