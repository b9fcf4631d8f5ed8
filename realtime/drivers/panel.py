"""The terminal during a performance. Its own thread prints, since a terminal can block."""

import logging
import math
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.text import Text

from .. import actions
from ..analysis.drums import Drum
from ..output.sink import Frame, Sink
from ..support.logs import LogBuffer, printable
from ..support.processes import Watcher
from ..support.terminal import say, warn

if TYPE_CHECKING:
    from .live import Session

REFRESH_SECONDS = 0.125
MOST_WAITING = 200  # lines
CLIP_PEAK = 0.999
CLIP_HOLD_SECONDS = 2.0
METER_FLOOR_DB = -60
METER_CELLS, BAND_CELLS = 30, 8


class Panel(Sink):
    """A live panel under the log in a terminal; elsewhere the log, and a line now and then."""

    _session: "Session"

    def __init__(self, log_seconds: float = 10) -> None:
        self._log_seconds, self.records = log_seconds, LogBuffer(MOST_WAITING)
        self._frame: Frame | None = None
        self._peak = self._onset = 0.0  # the most since they were last shown
        self._struck: set[Drum] = set()  # likewise
        self._clipped_at = -math.inf
        self._printer = Watcher(self._print)

    def start_printing(self, session: "Session | None" = None) -> None:
        """Until then the log is held back, so that a failed start ends with one line."""
        if session:
            self._session = session
        if not self._printer.ident:
            self._printer.start()

    def take(self, frame: Frame) -> None:
        self._frame, peak = frame, frame.sound.peak
        self._peak, self._onset = max(self._peak, peak), max(self._onset, frame.music.onset)
        self._struck |= {hit.drum for hit in frame.music.music.hits}
        if peak >= CLIP_PEAK:
            self._clipped_at = time.perf_counter()

    def close(self) -> None:
        self._printer.close()
        self.records.close()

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
                is_last = self._printer.closing.wait(REFRESH_SECONDS)
                for record in self.records.drain():
                    (say if record.levelno <= logging.INFO else warn)(record.msg)
                if self._frame is None or is_last:
                    continue
                if live:
                    live.update(self._drawn(self._frame, console.options.ascii_only), refresh=True)
                    continue
                if self._wants_help() and not was_helping:
                    for line in self._help():
                        say(line)
                was_helping = self._wants_help()
                if time.perf_counter() - logged_at > self._log_seconds:
                    logged_at = time.perf_counter()
                    say(self._logged(self._frame))

    def _drawn(self, frame: Frame, is_ascii: bool) -> Text:
        def meter(share: float, cells: int, colour: str) -> Text:
            lit = min(max(round(share * cells), 0), cells)
            full, empty = "#." if is_ascii else "\u2588\u00b7"
            return Text.assemble((full * lit, colour), (empty * (cells - lit), "dim"))

        music, level_db, onset = frame.music, self._take_level_db(), self._onset
        self._onset, struck, self._struck = 0.0, self._struck, set()
        beat = music.music.beat
        count = (f" {n + 1} " for n in range(beat.metre * beat.has_grid))
        source, *notes = map(printable, self._notes())
        bands = {"Bass    ": music.bass, "  middle ": music.middle, "  treble ": music.treble}
        rows = [
            Text.assemble("Piece   ", (printable(_piece(frame)), "bold")),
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
                f"Beat    {_tempo(frame)} ",
                *((word, "reverse" if n == beat.place else "dim") for n, word in enumerate(count)),
                *(
                    (f" {d.name.lower()} ", "reverse yellow" if d in struck else "dim")
                    for d in Drum
                ),
                f" {_form(frame)}",
            ),
            Text.assemble(
                f"Frames  {self._pace()}  ", ("  ".join(self._flags(frame)).upper(), "bold red")
            ),
            *(Text(f"        {note}") for note in notes if note),
        ]
        hint = ["H lists the keys. They work in the painting's window."]
        rows += [Text(printable(r), "dim") for r in (self._help() if self._wants_help() else hint)]
        return Text("\n", no_wrap=True, overflow="crop").join(rows)

    def _logged(self, frame: Frame) -> str:
        source, *notes = self._notes()
        level = f"{source} peaks at {self._take_level_db():.0f} dB"
        clipping = " and is clipping" if self._is_clipping(self._log_seconds) else ""
        parts = [
            _piece(frame),
            level + clipping,
            _tempo(frame),
            self._pace(),
            *self._flags(frame),
            *notes,
        ]
        return "; ".join(filter(None, parts))

    def _notes(self) -> list[str]:
        """The input's name, then anything in progress."""
        session = self._session
        look = session.controller.look
        news = [f"look: {look.name}" * bool(look.path), *(part.news for part in session.controls)]
        return [session.feed.name, *session.notes(), *news]

    def _pace(self) -> str:
        return f"{self._session.pacer.recent_fps():.1f} fps, {self._session.pacer.late_frames} late"

    def _flags(self, frame: Frame) -> list[str]:
        """Whatever keeps the picture from being as usual, and the recording's time."""
        request, seconds = frame.request, self._session.recorder.seconds
        flags = ["blackout"] * request.blackout + ["frozen"] * request.frozen
        if request.piece.settings.dimmer < 1:
            flags.append(f"dimmer {request.piece.settings.dimmer:.0%}")
        if request.shed:
            flags.append(f"shedding {request.shed:.0%} of the paint")
        if seconds is not None:
            flags.append(f"recording {seconds // 60:.0f}:{int(seconds % 60):02d}")
        return flags

    def _wants_help(self) -> bool:
        return self._session.controller.switches["help"].is_on()

    def _help(self) -> list[str]:
        pieces = ", ".join(f"{n} {name}" for n, name in enumerate(self._session.piece_names(), 1))
        rows = [f"{keys:<19}{meaning}" for _, keys, _, meaning in actions.table() if keys]
        looks = enumerate(self._session.controller.looks.offered, 1)
        return [
            f"Pieces: {pieces}",
            "Looks: " + ", ".join(f"{n} {k.name}" for n, k in looks),
            *rows,
        ]

    def _take_level_db(self) -> float:
        peak, self._peak = self._peak, 0.0
        return 20 * math.log10(max(peak, 1e-6))

    def _is_clipping(self, within_seconds: float = CLIP_HOLD_SECONDS) -> bool:
        return time.perf_counter() - self._clipped_at < within_seconds


def _piece(frame: Frame) -> str:
    piece, amount = frame.request.piece, frame.request.style.amount
    zoom = f"zoom {frame.engine.zoom + 1:.1f} {'auto' if piece.settings.zoom == 'auto' else 'held'}"
    return f"{piece.name}, {zoom}, {amount} {getattr(piece.settings, amount):.2f}"


def _tempo(frame: Frame) -> str:
    beat, is_set = frame.music.music.beat, frame.request.piece.settings.tempo != "auto"
    how = "set" if is_set else f"{beat.confidence:.0%} sure"
    return f"{beat.tempo:.1f} BPM ({how})" if beat.has_grid else "no steady beat"


def _form(frame: Frame) -> str:
    form = frame.music.music.form
    amounts = {
        "drop": form.afterglow,
        "build": form.build,
        "breakdown": form.breakdown,
        "climax": form.climax,
    }
    return next((name for name, amount in amounts.items() if amount > 0.5), "")
