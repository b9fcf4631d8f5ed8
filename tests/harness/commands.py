"""The command, run to its end as a user runs it."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "inner_landscapes"]
COLON = ";" if sys.platform == "win32" else ":"  # for awkward names, where they may have one
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's own tools")


def command(*arguments, **options):
    line = [*COMMAND, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=240, **options)
