"""Runs a show in a real window while its sound servers and its projector fail. Linux only.

python -m tools.measure.soak                 an hour
python -m tools.measure.soak --minutes 1     as CI does

It exits with 1 if a limit is passed.
"""

import argparse
import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import soundfile

from inner_landscapes.audio.file import DEMO_TRACK
from tests.harness.desktop import Desktop, Painted, Playing, open_two_monitors
from tests.harness.processes import eventually, family_of, running
from tests.harness.rig import Rig, open_rig

PIECE_SECONDS = 3.3
LAP_SECONDS = 6 * PIECE_SECONDS
LEAST_CHANGES_AN_HOUR = 1000
LONGEST_PAUSE_SECONDS = 0.25
LATEST_RETURN_SECONDS = 3.0
MOST_GROWTH_MB = 20
OUTAGES = (2.0, 0.5, 5.0, 20.0)  # in turn: 0.5 is too brief to be noticed, 20 outlasts an opening
SUSTAINED_SECONDS = 0.3  # a thawed server first plays what it was holding
SHOW = """
input = "interface"
monitor = 2
lock_keys = true
change_seconds = 2
pieces = [
  {{ piece = "joy", sound = "short.flac" }},
  {{ piece = "calm", sound = "long.flac", duration = {seconds} }},
  {{ piece = "anxiety", sound = "short.flac" }},
  {{ piece = "nostalgia", sound = "long.flac", duration = {seconds} }},
  {{ piece = "grief", sound = "short.flac" }},
  {{ piece = "room.toml", sound = "mic", duration = {seconds} }},
]
"""
BEFORE_SILENCE = ("grief", "room")  # when the speakers' return could not be heard at once


@dataclass
class Soak:
    folder: Path
    desktop: Desktop
    interface: Rig
    playing: Playing
    returns: dict[str, list[float]] = field(default_factory=dict)  # seconds, by what returned

    def fail_speakers(
        self, fail: Callable[[], None], mend: Callable[[], None], away: float
    ) -> None:
        fail()
        time.sleep(away)
        eventually(lambda: self._status()["piece"] not in BEFORE_SILENCE)
        began = time.perf_counter()
        mend()
        self._note("speakers", _first_sound(self.desktop.rig) - began)

    def fail_microphone(
        self, fail: Callable[[], None], mend: Callable[[], None], away: float
    ) -> None:
        fail()
        time.sleep(away)
        began = time.perf_counter()
        mend()
        with running("paplay", "--latency-msec=50", DEMO_TRACK, env=self.interface.env):
            eventually(lambda: self.probed("heard")[-1] > began)
            time.sleep(1.5)  # if it drops out again at once, it was not back
            eventually(lambda: self.probed("heard")[-1] > self.probed("unheard")[-1])
            self._note("microphone", self.probed("heard")[-1] - began)

    def fail_projector(self, away: float) -> None:
        self.desktop.switch_projector(on=False)
        time.sleep(away)
        began, moves = time.perf_counter(), self.times_said("has moved to monitor")
        self.desktop.switch_projector(on=True)
        eventually(lambda: self.times_said("has moved to monitor") > moves)
        self._note("projector", time.perf_counter() - began)

    def probed(self, what: str) -> list[float]:
        found = re.findall(rf"probe {what} ([\d.]+)", "".join(self.playing.output))
        return [float(value) for value in found] or [0.0]

    def times_said(self, words: str) -> int:
        return "".join(self.playing.output).count(words)

    def _status(self) -> dict[str, object]:
        return dict(json.loads((self.folder / "status.json").read_text()))

    def _note(self, what: str, seconds: float) -> None:
        self.returns.setdefault(what, []).append(seconds)


def _first_sound(rig: Rig) -> float:
    """When the speakers began a sound that lasted."""
    line = ["parec", "--format=float32le", "--channels=1", "--rate=8000", "--latency-msec=20"]
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL  # it complains when the pipe is closed
    with subprocess.Popen(line, env=rig.env, stdout=pipe, stderr=quiet) as recorder:
        assert recorder.stdout is not None
        asked_at = silent_at = time.perf_counter()
        while time.perf_counter() - silent_at < SUSTAINED_SECONDS and silent_at - asked_at < 30:
            if not np.frombuffer(recorder.stdout.read(640), np.float32).any():
                silent_at = time.perf_counter()
        recorder.terminate()
    return silent_at


@contextmanager
def sampling(pid: int) -> Iterator[list[dict[str, float]]]:
    """Four times a second, the totals over a process and its children."""
    samples: list[dict[str, float]] = []
    done = threading.Event()

    def sample() -> None:
        while not done.wait(0.25):
            with suppress(psutil.Error):  # a child has just ended
                family = family_of(pid)
                samples.append(
                    {
                        "MB in all": sum(p.memory_info().rss for p in family) / 1e6,
                        "MB in the main process": family[0].memory_info().rss / 1e6,
                        "processes": len(family),
                        "threads": sum(p.num_threads() for p in family),
                        "open files": sum(p.num_fds() for p in family),
                    }
                )

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()


def at_ease(soak: Soak, seconds: float) -> dict[str, float]:
    """What the show holds while nothing is wrong.

    Each piece has its own size, and opens its own files for a time. So memory is the median over
    `seconds`, and each count is the lowest, which a leak would raise.
    """
    with sampling(soak.playing.process.pid) as samples:
        time.sleep(seconds)
    held = {
        name: (median if name.startswith("MB") else min)([sample[name] for sample in samples])
        for name in samples[0]
    }
    before = soak.desktop.screen().astype(np.int16)
    time.sleep(PIECE_SECONDS)
    change = float(np.abs(soak.desktop.screen() - before).sum() / max(np.count_nonzero(before), 1))
    return held | {"GL objects": soak.probed("gl")[-1], "change": change}


def inject(soak: Soak, until: float) -> None:
    """Each fault in turn, and every one at least once."""
    speakers, interface = soak.desktop.rig, soak.interface
    faults: list[Callable[[float], None]] = [
        lambda away: soak.fail_speakers(speakers.kill, speakers.start, away),
        lambda away: soak.fail_microphone(interface.freeze, interface.thaw, away),
        soak.fail_projector,
        lambda away: soak.fail_speakers(speakers.freeze, speakers.thaw, away),
        lambda away: soak.fail_microphone(interface.kill, interface.start, away),
    ]
    for number in count():
        lap, fault = divmod(number, len(faults))
        if lap and time.perf_counter() > until:
            return
        faults[fault](OUTAGES[lap % len(OUTAGES)])


@contextmanager
def open_soak(projector: tuple[int, int]) -> Iterator[Soak]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        desktop = stack.enter_context(open_two_monitors(folder, projector))
        desktop.rig.offer(interface=(interface := stack.enter_context(open_rig())))
        desktop.switch_projector(on=True)
        song, rate = soundfile.read(DEMO_TRACK)
        soundfile.write(folder / "short.flac", song[28 * rate :][: int(PIECE_SECONDS * rate)], rate)
        soundfile.write(folder / "long.flac", song[18 * rate :], rate)
        (folder / "room.toml").write_text('checkpoint = "calm"')
        (folder / "soak.toml").write_text(SHOW.format(seconds=PIECE_SECONDS))
        line = "show", folder / "soak.toml", "--state", folder
        probe = [str(Path(__file__).with_name("soak_probe.py"))]
        yield Soak(
            folder, desktop, interface, stack.enter_context(desktop.playing(*line, by=probe))
        )


def report(soak: Soak, first: dict[str, float], last: dict[str, float], slack: float) -> bool:
    painted = Painted.of("".join(soak.playing.output))
    pause = int(soak.playing.said(r"longest frame took (\d+) ms")[1]) / 1000
    seconds, changes = painted.seconds, soak.times_said("Now painting")
    long_frames = sorted(round(pause * 1000) for pause in soak.probed("pause") if pause)
    pace = f"{painted.fps} fps with {painted.shed / painted.frames:.1%} of frames shedding"
    verdicts = {
        f"{changes} changes of piece in {seconds:.0f} s, at {pace}": (
            changes * slack >= LEAST_CHANGES_AN_HOUR * seconds / 3600
        ),
        f"longest pause {pause * 1000:.0f} ms; those over 150 ms: {long_frames}": (
            pause <= LONGEST_PAUSE_SECONDS * slack
        ),
        f"the picture changed by {last['change']:.0f} of 255 in the last piece": last["change"] > 5,
    }
    for name in ("MB in all", "MB in the main process"):
        line = f"{name} {first[name]:.0f}, then {last[name]:.0f}"
        verdicts[line] = last[name] - first[name] < MOST_GROWTH_MB * slack
    for what, times in soak.returns.items():
        line = (
            f"{what} back {len(times)} times: median {median(times):.2f} s, most {max(times):.2f}"
        )
        verdicts[line] = max(times) <= LATEST_RETURN_SECONDS * slack
    for name in ("processes", "threads", "open files", "GL objects"):
        verdicts[f"{name} {first[name]:g}, then {last[name]:g}"] = 0 < last[name] <= first[name]
    for line, is_met in verdicts.items():
        print("ok  " if is_met else "FAIL", line)
    return all(verdicts.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--projector", type=int, nargs=2, default=(1280, 720), metavar="SIDE")
    parser.add_argument("--slack", type=float, default=1, help="widens the limits, on a busy host")
    options = parser.parse_args()
    seconds = options.minutes * 60
    warming, resting = min(seconds / 6, 240), LAP_SECONDS * (3 if seconds > 600 else 1)
    with open_soak(tuple(options.projector)) as soak:
        began = time.perf_counter()
        time.sleep(warming)
        first = at_ease(soak, resting)
        inject(soak, began + seconds - resting)
        last = at_ease(soak, resting)
        soak.playing.process.terminate()
        soak.playing.finish()  # which raises after a crash or a traceback
        sys.exit(0 if report(soak, first, last, options.slack) else 1)


if __name__ == "__main__":
    main()
