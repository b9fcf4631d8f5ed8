"""The terminal during a performance. Its own thread prints, since a terminal can block."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.text import Text

from .. import actions
from ..support.logs import printable
from ..support.terminal import say, warn

if TYPE_CHECKING:
    from ..drivers.live import Status

REFRESH_SECONDS = 0.125
MOST_WAITING = 200  # lines
CLIP_PEAK = 0.999
CLIP_HOLD_SECONDS = 2.0
METER_FLOOR_DB = -60
METER_CELLS, BAND_CELLS = 30, 8


class Panel:
    """A live panel under the news in a terminal; elsewhere the news, and a line now and then."""

    def __init__(self, log_seconds: float = 10) -> None:
        self._log_seconds = log_seconds
        self.has_failed = False
        self.notes: Callable[[], list[str]] = list  # the input's name, then anything in progress
        self.pieces: Callable[[], list[str]] = list
        self.wants_help: Callable[[], bool] = bool
        self._lines: deque[tuple[str, bool]] = deque(maxlen=MOST_WAITING)
        self._status: Status | None = None
        self._peak = self._onset = 0.0  # the most since they were last shown
        self._clipped_at = -math.inf
        self._closing = threading.Event()
        self._printer = threading.Thread(target=self._print, daemon=True)

    def say(self, line: str) -> None:
        self._lines.append((line, False))

    def warn(self, line: str) -> None:
        self._lines.append((line, True))

    def fail(self, line: str) -> None:
        self.has_failed = True
        self.warn(line)

    def watch(self, status: "Status") -> None:
        self._status = status
        self._peak, self._onset = max(self._peak, status.peak), max(self._onset, status.music.onset)
        if status.peak >= CLIP_PEAK:
            self._clipped_at = time.perf_counter()

    def start(self) -> None:
        self._printer.start()

    def close(self) -> None:
        self._closing.set()
        if self._printer.is_alive():
            self._printer.join()

    def _print(self) -> None:
        console = Console(markup=False, emoji=False, highlight=False)
        with ExitStack() as stack:
            live = None
            if console.is_interactive:
                # Warnings go above the panel too, unless they are being sent to a file.
                redirect = Console(stderr=True).is_terminal
                live = Live(console=console, auto_refresh=False, redirect_stderr=redirect)
                live.transient = True
                stack.enter_context(live)
            logged_at, was_helping, is_last = time.perf_counter(), False, False
            while not is_last:
                is_last = self._closing.wait(REFRESH_SECONDS)
                while self._lines:
                    line, is_warning = self._lines.popleft()
                    (warn if is_warning else say)(line)
                if self._status is None or is_last:
                    continue
                if live:
                    live.update(self._drawn(self._status, console.options.ascii_only), refresh=True)
                    continue
                if self.wants_help() and not was_helping:
                    for line in self._help():
                        say(line)
                was_helping = self.wants_help()
                if time.perf_counter() - logged_at > self._log_seconds:
                    logged_at = time.perf_counter()
                    say(self._logged(self._status))

    def _drawn(self, status: "Status", is_ascii: bool) -> Text:
        def meter(share: float, cells: int, colour: str) -> Text:
            lit = min(max(round(share * cells), 0), cells)
            full, empty = "#." if is_ascii else "\u2588\u00b7"
            return Text.assemble((full * lit, colour), (empty * (cells - lit), "dim"))

        music, level_db, onset = status.music, self._take_level_db(), self._onset
        self._onset = 0.0
        source, *notes = map(printable, self.notes())
        bands = {"Bass    ": music.bass, "  middle ": music.middle, "  treble ": music.treble}
        rows = [
            Text.assemble("Piece   ", (printable(_piece(status)), "bold")),
            Text.assemble(
                "Input   ",
                meter(1 - level_db / METER_FLOOR_DB, METER_CELLS, "green"),
                f" {level_db:4.0f} dB ",
                ("CLIPPING ", "bold red") if self._is_clipping() else "",
                source + (" (at rest)" if music.resting else ""),
            ),
            Text.assemble(
                *(Text(name) + meter(level, BAND_CELLS, "cyan") for name, level in bands.items()),
                Text("  onset ") + meter(onset, BAND_CELLS, "yellow"),
            ),
            Text.assemble(
                f"Frames  {_pace(status)}  ", ("  ".join(_flags(status)).upper(), "bold red")
            ),
            *(Text(f"        {note}") for note in notes if note),
        ]
        hint = ["H lists the keys. They work in the painting's window."]
        rows += [Text(printable(r), "dim") for r in (self._help() if self.wants_help() else hint)]
        return Text("\n", no_wrap=True, overflow="crop").join(rows)

    def _logged(self, status: "Status") -> str:
        source, *notes = self.notes()
        level = f"{source} peaks at {self._take_level_db():.0f} dB"
        clipping = " and is clipping" if self._is_clipping(self._log_seconds) else ""
        parts = [_piece(status), level + clipping, _pace(status), *_flags(status), *notes]
        return "; ".join(filter(None, parts))

    def _help(self) -> list[str]:
        pieces = ", ".join(f"{n} {name}" for n, name in enumerate(self.pieces(), 1))
        rows = [f"{keys:<19}{meaning}" for _, keys, _, meaning in actions.table()]
        return [f"Pieces: {pieces}", *rows]

    def _take_level_db(self) -> float:
        peak, self._peak = self._peak, 0.0
        return 20 * math.log10(max(peak, 1e-6))

    def _is_clipping(self, within_seconds: float = CLIP_HOLD_SECONDS) -> bool:
        return time.perf_counter() - self._clipped_at < within_seconds


def _piece(status: "Status") -> str:
    settings = status.request.piece.settings
    zoom = f"zoom {status.zoom:.1f} {'auto' if settings.zoom == 'auto' else 'held'}"
    paint = f"{settings.amount} {getattr(settings, settings.amount):.2f}"
    return f"{status.request.piece.name}, {zoom}, {paint}"


def _pace(status: "Status") -> str:
    return f"{status.fps:.1f} fps, {status.late_frames} late"


def _flags(status: "Status") -> list[str]:
    """Whatever keeps the picture from being as usual, and the recording's time."""
    request, seconds = status.request, status.recorded_seconds
    flags = ["blackout"] * request.blackout + ["frozen"] * request.frozen
    if request.piece.settings.dimmer < 1:
        flags.append(f"dimmer {request.piece.settings.dimmer:.0%}")
    if request.shed:
        flags.append(f"shedding {request.shed:.0%} of the paint")
    if seconds is not None:
        flags.append(f"recording {seconds // 60:.0f}:{int(seconds % 60):02d}")
    return flags
