"""A screen, a sound server, keys and drops, for tests and measurements on Linux."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any

import numpy as np
from PIL import ImageGrab
from pythonosc.udp_client import SimpleUDPClient
from Xlib import X, Xatom
from Xlib.display import Display
from Xlib.protocol import event

from inner_landscapes.support.arrays import Pixels
from tests.harness.processes import PATIENCE_SECONDS, eventually, running
from tests.harness.rig import Rig, open_rig

XORG = Path("/usr/lib/xorg/Xorg")
XORG_CONFIGURATION = """
Section "ServerFlags"
    Option "AutoAddDevices" "false"
    Option "AutoAddGPU" "false"
EndSection
Section "Device"
    Identifier "card"
    Driver "dummy"
    VideoRam 64000
EndSection
"""
QUIET_BETWEEN_CLICKS = "--set", "zoom=1", "--set", "idle=0"


@dataclass(frozen=True)
class Painted:
    """What `play` and `show` say as they end."""

    frames: float
    seconds: float
    fps: float
    late: float
    music_seconds: float
    shed: float  # frames

    @classmethod
    def of(cls, said: str) -> "Painted":
        line = r"Painted (\d+) frames in (\S+) s \((\S+) fps, (\d+) late\), and heard (\S+) s"
        (figures,) = re.findall(line, said)
        shed = sum(map(int, re.findall(r"Shed paint in (\d+) frames", said)))
        frames, seconds, fps, late, music_seconds = map(float, figures)
        return cls(frames, seconds, fps, late, music_seconds, shed)


class Playing:
    """A run of the command, and what it has printed so far."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.output: list[str] = []
        self.errors: list[str] = []
        pairs = (self.output, process.stdout), (self.errors, process.stderr)
        self._readers = [Thread(target=lines.extend, args=[stream]) for lines, stream in pairs]
        for reader in self._readers:
            reader.start()

    def find(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, "".join(self.output + self.errors))

    def said(self, pattern: str, patience: float = PATIENCE_SECONDS) -> re.Match[str]:
        """Wait for something to be printed."""
        eventually(lambda: self.find(pattern) or not self._readers[0].is_alive(), patience)
        if not (found := self.find(pattern)):
            raise RuntimeError(f"It ended without saying {pattern}: {self.output + self.errors}")
        return found

    def osc(self) -> SimpleUDPClient:
        return SimpleUDPClient("127.0.0.1", int(self.said(r"OSC at 127.0.0.1:(\d+)")[1]))

    def read_to_end(self) -> None:
        for reader in self._readers:
            reader.join(PATIENCE_SECONDS)

    def finish(self, patience: float = PATIENCE_SECONDS, status: int = 0) -> None:
        self.process.wait(patience)
        self.read_to_end()
        if self.process.returncode != status or self.find("Traceback"):
            raise RuntimeError(f"It exited with {self.process.returncode}. {''.join(self.errors)}")


@dataclass(frozen=True)
class Desktop:
    """An X server, and speakers that the microphone hears."""

    env: dict[str, str]
    x_pid: int
    rig: Rig

    @contextmanager
    def playing(
        self, *arguments: object, by: Sequence[str] = ("-m", "inner_landscapes"), **options: Any
    ) -> Iterator[Playing]:
        """Yields once the window is open."""
        line = sys.executable, *by, *arguments
        with running(*line, env=self.env, stderr=subprocess.PIPE, **options) as process:
            playing = Playing(process)
            try:
                playing.said("Painting .* at")
                yield playing
            finally:
                process.terminate()
                playing.read_to_end()

    def run(self, *line: object) -> str:
        return subprocess.check_output([str(word) for word in line], env=self.env, text=True)

    def screen(self) -> Pixels:
        return np.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"]))

    def painted_box(self) -> tuple[int, int, int, int] | None:
        """Left, top, right and bottom of what is not black."""
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"]).getbbox()

    def switch_projector(self, *, on: bool) -> None:
        """Of two monitors."""
        state = ["--mode", "projector", "--pos", "800x0"] if on else ["--off"]
        self.run("xrandr", "--output", "DUMMY1", *state)
        self.run("xrandr")  # the dummy driver reports a connection only when it is asked

    def xdotool(self, *actions: object) -> str:
        return self.run("xdotool", "search", "--name", "Inner Landscapes", *actions)

    def press(self, *keys: str) -> None:
        self.xdotool("windowfocus", "--sync")
        self.run("xdotool", "key", *keys)

    def drop(self, *paths: Path) -> None:
        """What a file manager does at the end of a drag: XDND, version 5."""
        display = Display(self.env["DISPLAY"])
        atom = display.intern_atom
        target = display.create_resource_object("window", int(self.xdotool().split()[0]))
        source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        for name, fields in {
            "XdndEnter": [5 << 24, atom("text/uri-list"), Xatom.STRING, 0],
            "XdndPosition": [0, 0, X.CurrentTime, atom("XdndActionCopy")],
            "XdndDrop": [0, X.CurrentTime, 0, 0],
        }.items():
            data = 32, [source.id, *fields]
            target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=data))
        while (asked := display.next_event()).type != X.SelectionRequest:
            pass
        uris = "".join(f"{path.absolute().as_uri()}\r\n" for path in paths)
        asked.requestor.change_property(asked.property, asked.target, 8, uris.encode())
        names = "time", "requestor", "selection", "target", "property"
        asked.requestor.send_event(event.SelectionNotify(**{n: getattr(asked, n) for n in names}))
        while getattr(display.next_event(), "client_type", None) != atom("XdndFinished"):
            pass
        display.close()


@contextmanager
def open_desktop(
    server: Sequence[object] = ("Xvfb", "-screen", "0", "1280x1200x24"),
) -> Iterator[Desktop]:
    options = "-displayfd", "1", "-nolisten", "tcp", "-noreset"
    with running(*server, *options, stderr=subprocess.DEVNULL) as x:
        assert x.stdout is not None
        display = ":" + x.stdout.readline().strip()
        with open_rig() as rig:
            no_desktop = {"XDG_SESSION_TYPE": "x11", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
            yield Desktop(rig.env | no_desktop | {"DISPLAY": display}, x.pid, rig)


@contextmanager
def open_two_monitors(folder: Path, projector: tuple[int, int]) -> Iterator[Desktop]:
    """A laptop of 800x600, and to its right a projector that is switched off."""
    (folder / "xorg.conf").write_text(XORG_CONFIGURATION)
    with open_desktop(
        [XORG, "-config", folder / "xorg.conf", "-logfile", folder / "x.log"]
    ) as desktop:
        desktop.run("xrandr", "--output", "DUMMY0", "--primary", "--mode", "800x600")
        width, height = projector
        timings = [side + blank for side in (width, height) for blank in (0, 8, 16, 24)]
        megahertz = 60 * timings[3] * timings[7] / 1e6
        desktop.run("xrandr", "--newmode", "projector", megahertz, *timings)
        desktop.run("xrandr", "--addmode", "DUMMY1", "projector")
        yield desktop
