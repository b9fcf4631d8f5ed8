"""The pieces of pictures that were given as they are, kept by their content in the user's cache."""

import hashlib
import re
import time
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from ..errors import LandscapeError
from ..network.checkpoint import load_checkpoint
from ..picture.background import Colour
from ..support.files import check_readable
from ..support.saving import replacing
from .presets import preset_text, read_preset

REVISION = 1  # raise it when a picture would be read or learned differently
MOST_BYTES = 10**9
IN_USE_SECONDS = 24 * 3600  # what was opened this lately is never removed
USED = ".used"  # an empty file for the date, since virus scanners move times of access
ENTRY = r"[0-9a-f]{32}\.(toml|safetensors|sheet\.png)"


def key_of(picture: Path, background: Colour | None) -> str:
    check_readable(picture, "picture")
    with picture.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(repr((REVISION, background)).encode())
    return digest.hexdigest()[:32]


def find(key: str) -> Path | None:
    """The preset that was stored, unless it has since been removed or damaged."""
    spare = [Path(_spare_folder().name)] if _spare_folder.cache_info().currsize else []
    return next(filter(is_whole, (f / f"{key}.toml" for f in [_folder(), *spare])), None)


def is_whole(preset: Path) -> bool:
    """Asking counts as use."""
    try:
        status = preset.with_suffix(".safetensors").stat()
        _check(read_preset(preset).checkpoint, status.st_size, status.st_mtime_ns)
    except (LandscapeError, OSError):
        return False
    with suppress(OSError):
        preset.with_suffix(USED).touch()
    return True


def store(key: str, checkpoint: bytes) -> Path:
    """Where the cache cannot be written, it is kept only until the program ends."""
    try:
        preset = _write(_folder(), key, checkpoint)
    except OSError:
        return _write(Path(_spare_folder().name), key, checkpoint)
    with suppress(OSError):  # another run may be pruning too
        _prune()
    return preset


def _folder() -> Path:
    return user_cache_path("inner-landscapes") / "pictures"


@cache
def _spare_folder() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="inner-landscapes-", ignore_cleanup_errors=True)


@lru_cache(maxsize=2048)
def _check(checkpoint: Path, _size: int, _modified: int) -> None:
    load_checkpoint(checkpoint)


def _write(folder: Path, key: str, checkpoint: bytes) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / f"{key}.safetensors") as draft:
        draft.write_bytes(checkpoint)
    with replacing(preset := folder / f"{key}.toml") as draft:
        draft.write_text(preset_text(f"{key}.safetensors", "", {}), encoding="utf-8")
    preset.with_suffix(USED).touch()
    return preset


def _prune() -> None:
    """The least recently used go first. Releases up to 0.3.0 had a folder each, now unused."""
    for old in _folder().parent.glob("0.[123].0"):
        for path in old.iterdir():
            if re.fullmatch(ENTRY, path.name):
                path.unlink()
        with suppress(OSError):
            old.rmdir()
    total = 0
    for path in sorted(_folder().glob("*.safetensors"), key=_last_used, reverse=True):
        total += path.stat().st_size
        if total > MOST_BYTES and time.time() - _last_used(path) > IN_USE_SECONDS:
            for suffix in (".toml", USED, path.suffix):
                path.with_suffix(suffix).unlink(missing_ok=True)


def _last_used(checkpoint: Path) -> float:
    used = checkpoint.with_suffix(USED)
    return (used if used.exists() else checkpoint).stat().st_mtime
