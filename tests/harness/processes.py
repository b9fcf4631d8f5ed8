"""Starting processes, and waiting for what they do."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil

PATIENCE_SECONDS = 60


@contextmanager
def running(*line: object, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    words = [str(word) for word in line]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(condition: Callable[[], Any], patience: float = PATIENCE_SECONDS) -> Any:
    deadline = time.perf_counter() + patience
    while not (result := condition()):
        if time.perf_counter() > deadline:
            raise TimeoutError
        time.sleep(0.1)
    return result


def family_of(pid: int) -> list[psutil.Process]:
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]
