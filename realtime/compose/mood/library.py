"""A user's folders of pictures and songs, read. A file that is neither is skipped, with a line."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ...errors import LandscapeError, describe
from ...picture.reading import is_picture
from ...pieces.new_piece import files_of
from ...pieces.presets import is_preset
from ...support.logs import Progress
from ...support.terminal import warn

MOST_FILES = 10_000
LITTER = ("thumbs.db", "desktop.ini")  # which systems leave, like any name that starts with a dot
COVERS = r"(albumart.*|(cover|folder|front|back|booklet|cd|disc)[ _-]?\d*)\.(jpe?g|png|webp)"
PAPERS = r".*\.(cue|html?|json|log|lrc|m3u8?|md|nfo|pdf|pls|srt|txt|url|xml|xmp)"
LAYOUT = "Give it a folder for each mood, with pictures and songs in each."

T = TypeVar("T")


@dataclass(frozen=True)
class MoodFolder:
    """One mood's folder."""

    folder: Path
    pictures: list[Path]
    songs: list[Path]  # and whatever else is no picture


def files_in(folder: Path) -> list[Path]:
    """At any depth, in order of their names."""
    if not folder.is_dir():
        raise LandscapeError(f"There is no folder {folder}. Check the path.")
    if len(files := list(islice(_walk(folder, set()), MOST_FILES + 1))) > MOST_FILES:
        raise LandscapeError(f"{folder} holds over {MOST_FILES:,} files. Name a part of it.")
    beside = {path for preset in filter(is_preset, files) for path in files_of(preset)[1:]}
    return _less(sorted(set(files) - beside), PAPERS, "neither a picture nor a song")


def mood_folders_in(library: Path, model: Path) -> list[MoodFolder]:
    """Those that may have both pictures and songs. The `model` may be kept beside them."""
    by_mood: dict[Path, list[Path]] = {}
    for path in _less(files_in(library), COVERS, "an album's cover"):
        if path.parent != library:
            by_mood.setdefault(library / path.relative_to(library).parts[0], []).append(path)
        elif path.resolve() != model.resolve():
            warn(f"{path} is in no mood's folder. It is skipped.")
    folders = []
    for folder in filter(Path.is_dir, _listed(library)):
        files = by_mood.get(folder, [])
        pictures = [path for path in files if is_visual(path)]
        folders.append(MoodFolder(folder, pictures, sorted(set(files) - set(pictures))))
    return whole_among(folders, library)


def whole_among(folders: Sequence[MoodFolder], library: Path) -> list[MoodFolder]:
    whole = [mood for mood in folders if mood.pictures and mood.songs]
    for mood in folders:
        kinds = {"pictures": mood.pictures, "songs": mood.songs}
        if lacking := " or ".join(kind for kind, files in kinds.items() if not files):
            warn(f"{mood.folder} has no {lacking}. That mood is skipped.")
    if len(whole) < 2:
        found = f"only one mood, {whole[0].folder.name}" if whole else "no moods"
        raise LandscapeError(f"{library} has {found}, and matching needs two or more. {LAYOUT}")
    return whole


def is_visual(path: Path) -> bool:
    return is_preset(path) or is_picture(path)


def read_each(
    paths: Sequence[Path], read: Callable[[Path], T], progress: Progress
) -> dict[Path, T]:
    results = {}
    for done, path in enumerate(paths, 1):
        try:
            results[path] = read(path)
        except (LandscapeError, OSError) as error:
            warn(f"{describe(error)} It is skipped.")
        progress(done, len(paths))
    return results


def _listed(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir())
    return [
        p for p in paths if not (p.name.startswith((".", "__MACOSX")) or p.name.lower() in LITTER)
    ]


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """A link to a folder is followed, unless it leads back up."""
    for path in _listed(folder):
        if not path.is_dir():
            yield path
        elif path.resolve() not in (within := above | {folder.resolve()}):
            try:
                yield from _walk(path, within)
            except PermissionError:
                warn(f"You may not read {path}. It is skipped.")


def _less(files: list[Path], pattern: str, what: str) -> list[Path]:
    """One line tells of them all, or they would bury the news of a damaged song."""
    unwanted = [
        path for path in files if re.fullmatch(pattern, path.name, re.IGNORECASE | re.DOTALL)
    ]
    if unwanted:
        more = f", and {len(unwanted) - 1} more like it" if unwanted[1:] else ""
        warn(f"{unwanted[0]} is skipped as {what}{more}.")
    return sorted(set(files) - set(unwanted))
