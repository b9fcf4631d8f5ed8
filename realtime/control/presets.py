"""Presets: TOML files that name a checkpoint and set how it is painted."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import tomli_w

from ..errors import LandscapeError
from ..files import check_readable
from ..settings import Settings, table

FORMAT = 1
BUNDLED_PRESETS = Path(str(files("inner_landscapes.presets")))
BUNDLED_CHECKPOINTS = Path(str(files("inner_landscapes.checkpoints")))


@dataclass(frozen=True)
class Preset:
    name: str
    about: str
    checkpoint: Path
    settings: Settings


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED_PRESETS.glob("*.toml"))}


def read_preset(path: Path) -> Preset:
    check_readable(path, "preset")
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise LandscapeError(f"{path} is not UTF-8 text. Save the preset as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise LandscapeError(f"{path} is not valid TOML: {error}. Mend that line.") from None
    version, about = values.pop("format", FORMAT), values.pop("about", "")
    checkpoint = values.pop("checkpoint", None)
    if version != FORMAT:
        raise LandscapeError(
            f"{path} has format {version!r}, and this release reads {FORMAT}. "
            "Upgrade Inner Landscapes."
        )
    if not isinstance(checkpoint, str):
        raise LandscapeError(f'{path} names no checkpoint. Add a line such as checkpoint = "joy".')
    try:
        settings = Settings().changed(values)
    except LandscapeError as error:
        raise LandscapeError(f"{path}: {error}") from None
    if checkpoint.lower() in bundled():
        found = BUNDLED_CHECKPOINTS / f"{checkpoint.lower()}.safetensors"
    else:
        found = path.parent / os.path.expanduser(checkpoint)  # noqa: PTH111 (never raises)
    return Preset(path.stem, str(about), found, settings)


def preset_text(checkpoint: str, about: str, chosen: Mapping[str, object]) -> str:
    """A preset with the `chosen` settings, and every other one as a comment to edit."""
    lines = [tomli_w.dumps({"format": FORMAT, "about": about, "checkpoint": checkpoint})]
    defaults = Settings().model_dump()
    for name, _, allowed, meaning in table():
        value = chosen.get(name, defaults[name])
        text = str(list(value)) if isinstance(value, tuple) else tomli_w.dumps({"_": value})[4:-1]
        lines += [f"# {meaning} ({allowed})", f"{'' if name in chosen else '# '}{name} = {text}\n"]
    return "\n".join(lines)
