"""One run of a command, with its time, its memory and what the stopwatch saw."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import psutil

from inner_landscapes.support.arrays import Floats
from tests.harness.desktop import Painted
from tests.harness.processes import family_of, running
from tools.bench.inputs import LONG_SONG

STOPWATCH, NOTED = Path(__file__).with_name("stopwatch.py"), Path("noted.json")
SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Ran:
    began: float  # on the monotonic clock
    seconds: float
    megabytes: float  # the most that it and its children held, with shared pages counted in each
    said: str
    noted: dict[str, Floats]

    def figure(self, pattern: str) -> float:
        """The number that it printed where `pattern` has #."""
        (found,) = re.findall(pattern.replace("#", r"([\d.]+)"), self.said)
        return float(found)


def run(*arguments: object, watch: str | None = None, env: Mapping[str, str] | None = None) -> Ran:
    """`watch` is one of the stopwatch's modes."""
    by = ["-P", STOPWATCH, watch, NOTED] if watch else ["-m", "inner_landscapes"]
    line, most = [str(word) for word in (sys.executable, *by, *arguments)], 0
    with TemporaryFile("w+") as output:
        began = time.perf_counter()
        with subprocess.Popen(line, stdout=output, stderr=output, env=env) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    most = max(most, sum(p.memory_info().rss for p in family_of(process.pid)))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - began
        output.seek(0)
        said = output.read()
    if process.returncode:
        raise RuntimeError(said)
    noted = json.loads(NOTED.read_text()) if watch else {}
    return Ran(began, seconds, most / 1e6, said, {name: np.array(x) for name, x in noted.items()})


@contextmanager
def music() -> Iterator[None]:
    """The song, at the microphone."""
    with running("paplay", "--latency-msec=100", LONG_SONG):
        yield


def play(*arguments: object, watch: str = "swaps", env: Mapping[str, str] | None = None) -> Ran:
    """`play` to the song. A painting at rest would be quick, so it must have heard it."""
    with music():
        ran = run("play", *arguments, watch=watch, env=env)
    painted = Painted.of(ran.said)
    if painted.music_seconds < 0.9 * painted.seconds:
        raise RuntimeError(f"The song was not heard throughout. {ran.said}")
    return ran
