"""Reading the TOML files that users edit, so that a fault names its line."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any

from ..errors import LandscapeError
from .files import check_readable, is_url

MOST_BYTES = 1_000_000
BACKSLASH = "Between double quotes a backslash is an escape. Write the path with / instead."
# What people most often do on a line that will not parse.
SLIPS = {
    r'".*\\': BACKSLASH,
    r"[\u2018\u2019\u201c\u201d]": "It has curly quotes. Type straight ones.",
    r"[\u00a0\u200b\ufeff]": "It has an invisible character. Type the line again.",
    r"^\s*```": "Delete the lines of backticks.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"=\s*-?(\d+,\d|\.\d)": "Write numbers like 0.5, and lists like [1, 2].",
    r"^\s*\w+\s*:": "Put = between a key and its value.",
    r"""=\s*[^\s"'\[{#][^"'#]*[A-Za-z:]""": "Put text between straight quotes.",
}


class TomlFile:
    def __init__(self, path: Path, kind: str, newest_format: int) -> None:
        check_readable(path, kind)
        if path.stat().st_size > MOST_BYTES:
            raise LandscapeError(f"{path} is too large for a {kind}, which has 1 MB at most.")
        self.path = path
        try:
            self.text = path.read_text(encoding="utf-8-sig")
            self.values: dict[str, Any] = tomllib.loads(self.text)
        except UnicodeDecodeError:
            raise LandscapeError(f"{path} is not UTF-8 text. Save the {kind} as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise LandscapeError(f"{path} is not valid TOML: {self._explained(error)}") from None
        except (ValueError, RecursionError):
            raise LandscapeError(f"{path} holds a value too large to read. Mend it.") from None
        version = self.values.pop("format", newest_format)
        self.is_older = str(version) in map(str, range(1, newest_format))
        if not (self.is_older or str(version) == str(newest_format)):
            is_later = isinstance(version, int) and version > newest_format
            remedy = "Upgrade Inner Landscapes" if is_later else f"Write format = {newest_format}"
            raise LandscapeError(
                f"{self.place_of('format')}: It has format {version!r}, "
                f"and this release reads {newest_format}. {remedy}."
            )

    def path_to(self, name: str) -> Path:
        """Where a path in the file leads, as written on any system."""
        if re.search(r"[\x00-\x1f]", name):  # such as the \n of "songs\new.mp3"
            raise LandscapeError(f"{name!r} is not a path. {BACKSLASH}")
        if is_url(name):
            raise LandscapeError(f"{name} is a URL, and only files are read. Download it first.")
        as_written = self.path.parent / os.path.expanduser(name)  # noqa: PTH111 (never raises)
        if os.name == "nt" or os.path.lexists(as_written):
            return as_written
        if PureWindowsPath(name).drive:
            raise LandscapeError(f"{name} is on a Windows drive. Give its path from this file.")
        return self.path.parent / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111

    def place_of(self, key: str, table: str = "", nth: int = 0) -> str:
        """The file, and the line that sets `key`: in `table`, or the `nth` of that name from 0."""
        headings = re.finditer(rf"^[ \t]*\[+\s*{table}\s*\]", self.text, re.M)
        heading = next(islice(headings, nth, None), None) if table else None
        pattern = re.compile(rf"""^[ \t]*\[*["']?{re.escape(key)}["']?[ \t]*[=.\]]""", re.M)
        found = pattern.search(self.text, heading.start() if heading else 0)
        line = found and self.text.count("\n", 0, found.start()) + 1
        return f"{self.path}, line {line}" if line else str(self.path)

    @contextmanager
    def blaming(self, key: str, table: str = "", nth: int = 0) -> Iterator[None]:
        try:
            yield
        except LandscapeError as error:
            raise LandscapeError(f"{self.place_of(key, table, nth)}: {error}") from None

    def _explained(self, error: tomllib.TOMLDecodeError) -> str:
        lines = self.text.split("\n")
        last = len(self.text.rstrip().split("\n"))
        cause = str(error).replace("at end of document", f"at or before line {last}")
        line = lines[int(re.findall(r"line (\d+)", cause)[-1]) - 1][:500]
        remedies = [remedy for slip, remedy in SLIPS.items() if re.search(slip, line)]
        if "overwrite" in cause or "twice" in cause:
            remedies = ["It is set twice. Keep one."]
        return f"{cause}. {remedies[0] if remedies else 'Mend that line.'}"
