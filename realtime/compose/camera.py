"""A camera kept open, in a process that is replaced whenever it fails. No frame is kept."""

from typing import cast

from ..errors import LandscapeError
from ..support.arrays import Pixels
from ..support.logs import log
from ..support.processes import Priority, Supervisor

OPENING_SECONDS, STALL_SECONDS = 10.0, 2.0


class Camera:
    def __init__(self, name: str | None) -> None:
        """`name` is a device's or a video file's."""
        self._name, self._title = name, f"The camera '{name}'" if name else "The camera"
        self.child = Supervisor(f"{__package__}.capture:capture", Priority.NORMAL)
        self.trouble = ""

    def check(self) -> None:
        if isinstance(why := self._ask(), str):
            raise LandscapeError(f"{why} Connect it, or name another with --camera.")

    def frame(self) -> Pixels | None:
        """The newest, or None while the camera is away. It may wait for seconds."""
        if isinstance(word := self._ask(), str):
            if self.child.is_enabled and not self.trouble:
                log.warning(f"{word} The music rests until it is there.")
            self.trouble = word
            return None
        if self.trouble:
            log.info(f"{self._title} is back.")
        self.trouble = ""
        return word

    def close(self) -> None:
        self.child.close()

    def _ask(self) -> Pixels | str:
        try:
            if is_opening := not self.child.process:
                self.child.start(self._name)
            self.child.send("frame")
            patience = OPENING_SECONDS if is_opening else STALL_SECONDS
            return cast(Pixels, self.child.receive(patience))
        except LandscapeError as error:
            return f"{self._title} gives no picture ({str(error).rstrip('.')})."
