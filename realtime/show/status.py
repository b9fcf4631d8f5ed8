"""The status file, written by a thread of its own so that it can tell when painting has stopped."""

import json
import os
import threading
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..control.request import FrameRequest
from ..support.saving import replacing
from .folder import is_our_status
from .log_file import LogFile
from .player import ShowPlayer
from .systemd import Systemd

BEAT_SECONDS = 0.1
FROZEN_BEATS = 30  # with no frame; beats, since the clock may run on while the machine sleeps
WRITE_SECONDS = 5.0  # and at once when anything but a figure changes


class StatusFile:
    def __init__(self, path: Path, player: ShowPlayer, journal: LogFile) -> None:
        self._path, self._player, self._journal = path, player, journal
        self._systemd = Systemd()
        self._frames = self._still_beats = 0
        self._fps, self._shed, self._is_held = 0.0, 0.0, False
        self._piece, self._is_recording = player.loaded.piece.name, False
        self._closing = threading.Event()
        self._writer = threading.Thread(target=self._beat, daemon=True)
        self._writer.start()

    def count_frame(self, request: FrameRequest, fps: float, is_recording: bool) -> None:
        self._frames, self._still_beats = self._frames + 1, 0
        self._fps, self._shed, self._is_held = fps, request.shed, request.frozen
        self._piece, self._is_recording = request.piece.name, is_recording
        self._systemd.feed()

    def close(self) -> None:
        self._systemd.tell("STOPPING=1")
        self._closing.set()
        self._writer.join()

    def _state(self) -> str:
        if self._closing.is_set():
            return "stopped"
        if not self._frames:
            return "starting"
        if self._still_beats > FROZEN_BEATS:
            return "frozen"
        if not self._player.is_open:
            return "closed"
        return "frozen" if self._is_held else "deaf" if self._player.is_deaf else "painting"

    def _beat(self) -> None:
        written: dict[str, object] = {"state": None}
        written_at = 0.0
        while written["state"] != "stopped":
            self._closing.wait(BEAT_SECONDS)
            self._still_beats += 1
            player, state = self._player, self._state()
            trouble = {part: why for part, why in player.troubles.items() if why}
            news: dict[str, object] = {"state": state, "piece": self._piece, "trouble": trouble}
            news["recording"] = self._is_recording and state != "stopped"
            if state != written["state"]:
                self._journal.note("INFO", f"The state is {state}.")
                self._systemd.tell(f"STATUS={state}")
            if news != written or time.perf_counter() - written_at > WRITE_SECONDS:
                written, written_at = dict(news), time.perf_counter()
                self._write(written)
            self._journal.flush()

    def _write(self, news: dict[str, object]) -> None:
        figures = {
            "seconds": round(self._player.place.seconds, 1),
            "fps": round(self._fps, 1),
            "shed": round(self._shed, 2),
            "frames": self._frames,
        }
        write_status(self._path, news | figures)


def write_status(path: Path, fields: dict[str, object]) -> None:
    updated = datetime.now().astimezone().isoformat(timespec="seconds")
    text = json.dumps(
        fields
        | {"recording": bool(fields.get("recording")), "pid": os.getpid(), "updated": updated},
        indent=1,
    )
    with suppress(OSError):  # a full disk leaves the old file, whose date then gives it away
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, is_our_status) as unfinished:
            unfinished.write_text(text + "\n", encoding="utf-8")
