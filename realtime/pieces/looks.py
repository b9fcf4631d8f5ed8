"""Looks: settings and routes with no picture, which can be put on any piece."""

from functools import cached_property
from pathlib import Path

import tomlkit
from platformdirs import user_config_path

from ..errors import LandscapeError, describe
from ..settings import Settings
from ..support.logs import log
from ..support.saving import Outputs
from ..support.toml_file import TomlFile
from .piece import Look
from .presets import BUNDLED_PRESETS, check_key, is_preset
from .selector import index_of

FORMAT = 1
MOST_LOOKS = 500
# These belong to the picture, the music or the room. No look may lift the flash limit.
NOT_IN_A_LOOK = (
    "focus",
    "gain_db",
    "gate_db",
    "tempo",
    "flash_limit",
    "dimmer",
    "flip",
    "delay_seconds",
)


OWN = Look("own", "Each piece as its preset has it.")


def own_folder() -> Path:
    """Where looks are saved."""
    return user_config_path("inner-landscapes") / "looks"


def look_files() -> dict[str, Path]:
    """The bundled looks, then the user's. One of theirs takes the place of its namesake."""
    folders = BUNDLED_PRESETS / "looks", own_folder()
    paths = [path for folder in folders for path in sorted(folder.glob("[!.]*")) if is_preset(path)]
    return {path.stem.casefold(): path for path in paths[:MOST_LOOKS]}


def find_look(wanted: object) -> Look:
    """By its file, its name, or its number from 1."""
    if isinstance(wanted, Path) or (isinstance(wanted, str) and is_preset(Path(wanted))):
        return read_look(Path(wanted))
    files = {OWN.name: None} | look_files()
    path = [*files.values()][index_of(wanted, [*files], "look")]
    return read_look(path) if path else OWN


def read_look(path: Path) -> Look:
    file = TomlFile(path, "look", FORMAT)
    about = str(file.values.pop("about", ""))
    if "checkpoint" in file.values:
        raise LandscapeError(
            f"{path} is a preset, since it names a checkpoint. Give it as a piece."
        )
    for name, value in file.values.items():
        with file.blaming(name):
            check_key(name, ("format", "about"))
            if name in NOT_IN_A_LOOK:
                raise LandscapeError(f"A look cannot set {name}. Put it in a preset, or in --set.")
            for route in Settings().changed({name: value}).routes:
                if route.setting in NOT_IN_A_LOOK:
                    raise LandscapeError(
                        f"A look cannot move {route.setting}. Put that route in a preset."
                    )
    return Look(path.stem, about, file.values, path)


def write_look(look: Look, path: Path) -> None:
    values = Settings().changed(look.changes).model_dump(mode="json", include={*look.changes})
    path.parent.mkdir(parents=True, exist_ok=True)
    with Outputs() as outputs:
        text = tomlkit.dumps({"format": FORMAT, "about": look.about} | values)
        outputs.claim(path).write_text(text, encoding="utf-8")


class Looks:
    """Those on offer. Live, they are all read at the start, and nothing else can be reached."""

    def __init__(self, first: str | Path | None = None, *, is_live: bool = False) -> None:
        self.first, self._is_live = None if first is None else find_look(first), is_live
        if is_live:
            _ = self.offered

    @cached_property
    def offered(self) -> list[Look]:
        looks = {OWN.name: OWN}
        for name, path in look_files().items():
            try:
                looks[name] = read_look(path)
            except (LandscapeError, OSError) as error:
                log.warning(f"{describe(error)} That look is left out.")
        return [
            *(looks | ({self.first.name.casefold(): self.first} if self.first else {})).values()
        ]

    def choose(self, wanted: object) -> Look:
        is_first = self.first and str(wanted).casefold() == self.first.name.casefold()
        if not (self._is_live or is_first):
            return find_look(wanted)
        return self.offered[index_of(wanted, [look.name for look in self.offered], "look")]

    def after(self, look: Look) -> Look:
        at = next((n for n, each in enumerate(self.offered) if each.path == look.path), 0)
        return self.offered[(at + 1) % len(self.offered)]
