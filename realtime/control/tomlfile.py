"""Reading the TOML files that users edit, so that a fault names its line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import LandscapeError
from ..files import check_readable


class TomlFile:
    def __init__(self, path: Path, kind: str, newest_format: int) -> None:
        check_readable(path, kind)
        self.path = path
        try:
            self.text = path.read_text(encoding="utf-8-sig")
            self.values: dict[str, Any] = tomllib.loads(self.text)
        except UnicodeDecodeError:
            raise LandscapeError(f"{path} is not UTF-8 text. Save the {kind} as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            last = len(self.text.rstrip().split("\n"))
            cause = str(error).replace("at end of document", f"at or before line {last}")
            raise LandscapeError(f"{path} is not valid TOML: {cause}. Mend that line.") from None
        if (version := self.values.pop("format", newest_format)) != newest_format:
            is_later = isinstance(version, int) and version > newest_format
            remedy = "Upgrade Inner Landscapes" if is_later else f"Write format = {newest_format}"
            raise LandscapeError(
                f"{self.place_of('format')}: It has format {version!r}, "
                f"and this release reads {newest_format}. {remedy}."
            )

    def place_of(self, key: str, table: str = "") -> str:
        """The file, and the line that sets `key`."""
        heading = re.search(rf"^[ \t]*\[\s*{table}\s*\]", self.text, re.M) if table else None
        pattern = re.compile(rf"""^[ \t]*\[*["']?{re.escape(key)}["']?[ \t]*[=.\]]""", re.M)
        found = pattern.search(self.text, heading.end() if heading else 0)
        line = found and self.text.count("\n", 0, found.start()) + 1
        return f"{self.path}, line {line}" if line else str(self.path)

    @contextmanager
    def blaming(self, key: str, table: str = "") -> Iterator[None]:
        try:
            yield
        except LandscapeError as error:
            raise LandscapeError(f"{self.place_of(key, table)}: {error}") from None
