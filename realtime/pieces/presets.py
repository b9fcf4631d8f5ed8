"""Presets: TOML files that name a checkpoint and set how it is painted."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import tomlkit

from ..errors import LandscapeError, suggestion
from ..settings import Settings, table
from ..support.toml_file import MOST_BYTES, TomlFile

FORMAT = 2  # in format 1, a focus at the centre was what `train` wrote when it was given none
NAMING = re.compile(r"""^\W*checkpoint\W*=\s*["']([^"'\0]+)""", re.MULTILINE)
OWN_KEYS = ("format", "about", "checkpoint")
BUNDLED_PRESETS = Path(str(files("inner_landscapes.presets")))
BUNDLED_CHECKPOINTS = Path(str(files("inner_landscapes.checkpoints")))


@dataclass(frozen=True)
class Preset:
    name: str
    about: str
    checkpoint: Path
    settings: Settings
    file: TomlFile


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED_PRESETS.glob("*.toml"))}


def is_preset(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def preset_file(path: Path) -> TomlFile:
    file = TomlFile(path, "preset", FORMAT)
    if file.is_older and file.values.get("focus") == [0.5, 0.5]:
        del file.values["focus"]
    return file


def read_preset(path: Path) -> Preset:
    file = preset_file(path)
    about, checkpoint = file.values.pop("about", ""), file.values.pop("checkpoint", None)
    settings = Settings()
    for name, value in file.values.items():
        with file.blaming(name):
            check_key(name, OWN_KEYS)
            settings = settings.changed({name: value})
    if not isinstance(checkpoint, str):
        raise LandscapeError(
            f"{file.place_of('checkpoint')} names no checkpoint. "
            'Give it a line such as checkpoint = "joy".'
        )
    if (name := checkpoint.strip().lower()) in bundled():
        found = BUNDLED_CHECKPOINTS / f"{name}.safetensors"
    else:
        with file.blaming("checkpoint"):
            found = file.path_to(checkpoint)
    return Preset(path.stem, str(about), found, settings, file)


def checkpoint_named_by(preset: Path) -> Path | None:
    """Its checkpoint, though the rest of it be broken: it may be in the middle of an edit."""
    with suppress(OSError):
        is_small = preset.is_file() and preset.stat().st_size <= MOST_BYTES
        if is_small and (line := NAMING.search(preset.read_text("utf-8-sig", "replace"))):
            return preset.parent / os.path.expanduser(line[1].replace("\\", "/"))  # noqa: PTH111
    return None


def check_key(key: str, own_keys: Collection[str]) -> None:
    """For a file whose keys are its own few, and the settings."""
    if key not in (known := [*own_keys, *Settings.model_fields]):
        choices = f" Use {', '.join(own_keys)} or a setting that `inner-landscapes settings` lists."
        raise LandscapeError(f"There is no key '{key}'.{suggestion(key, known) or choices}")


def preset_text(checkpoint: str, about: str, chosen: Mapping[str, object]) -> str:
    """A preset with the `chosen` settings, and every other one as a comment to edit."""
    lines = [tomlkit.dumps({"format": FORMAT, "about": about, "checkpoint": checkpoint})]
    defaults = Settings().model_dump()
    for name, _, allowed, meaning in table():
        value = chosen.get(name, defaults[name])
        text = tomlkit.item(value).as_string()
        lines += [f"# {meaning} ({allowed})", f"{'' if name in chosen else '# '}{name} = {text}\n"]
    return "\n".join(lines)
