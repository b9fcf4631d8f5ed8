"""The status file, written by a thread of its own so that it can tell when painting has stopped."""

import json
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..control.request import FrameRequest
from ..output.sink import Frame, Sink
from ..record.recorder import Recorder
from ..support.processes import Watcher
from ..support.saving import replacing
from .folder import is_our_status
from .log_file import LogFile
from .player import ShowPlayer
from .systemd import Systemd

BEAT_SECONDS = 0.1
FROZEN_BEATS = 30  # with no frame; beats, since the clock may run on while the machine sleeps
WRITE_SECONDS = 5.0  # and at once when anything but a figure changes

Rate = Callable[[], float]


class StatusFile(Sink):
    def __init__(
        self, path: Path, player: ShowPlayer, log: LogFile, recorder: Recorder, fps: Rate
    ) -> None:
        self._path, self._player, self._log_file, self._recorder = path, player, log, recorder
        self._systemd, self._fps = Systemd(), fps
        self._frames = self._still_beats = 0
        self._request = FrameRequest(player.place.turn.piece)
        self._writer = Watcher(self._beat)
        self._writer.start()

    def take(self, frame: Frame) -> None:
        self._frames, self._still_beats, self._request = self._frames + 1, 0, frame.request
        self._systemd.feed()

    def close(self) -> None:
        self._systemd.tell("STOPPING=1")
        self._writer.close()

    def _state(self) -> str:
        if self._writer.closing.is_set():
            return "stopped"
        if not self._frames:
            return "starting"
        if self._still_beats > FROZEN_BEATS:
            return "frozen"
        if not self._player.is_open:
            return "closed"
        is_held = self._request.frozen
        return "frozen" if is_held else "deaf" if self._player.is_deaf else "painting"

    def _beat(self) -> None:
        written: dict[str, object] = {"state": None}
        written_at = 0.0
        while written["state"] != "stopped":
            self._writer.closing.wait(BEAT_SECONDS)
            self._still_beats += 1
            state, trouble = self._state(), self._player.troubles
            news: dict[str, object] = {"state": state, "piece": self._request.piece.name}
            news |= {"trouble": trouble, "recording": self._recorder.is_on and state != "stopped"}
            if state != written["state"]:
                self._log_file.note(logging.INFO, f"The state is {state}.")
                self._systemd.tell(f"STATUS={state}")
            if news != written or time.perf_counter() - written_at > WRITE_SECONDS:
                written, written_at = news, time.perf_counter()
                seconds, fps = self._player.place.seconds, self._fps()
                figures = {"seconds": round(seconds, 1), "fps": round(fps, 1)}
                figures |= {"shed": round(self._request.shed, 2), "frames": self._frames}
                write_status(self._path, news | figures)
            self._log_file.write_waiting()


def write_status(path: Path, fields: dict[str, object]) -> None:
    updated = datetime.now().astimezone().isoformat(timespec="seconds")
    always = {"recording": bool(fields.get("recording")), "pid": os.getpid(), "updated": updated}
    text = json.dumps(fields | always, indent=1)
    with suppress(OSError):  # a full disk leaves the old file, whose date then gives it away
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, is_our_status) as unfinished:
            unfinished.write_text(text + "\n", encoding="utf-8")
