"""No screensaver, lock or sleep while the picture is showing."""

from collections.abc import Iterator
from contextlib import contextmanager

from wakepy import keep

from ..support.logs import log


@contextmanager
def screen_awake() -> Iterator[None]:
    with keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            log.info("This desktop cannot be asked to stay awake. Turn off its screensaver.")
        yield
