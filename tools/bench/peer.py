"""`play` against projectM, in windows of one size, to one song, counted by Mesa."""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np

from inner_landscapes.support.arrays import Floats
from tests.harness.desktop import Painted
from tests.harness.processes import running
from tools.bench.figures import Target, median, table
from tools.bench.playing import pace_of
from tools.bench.runs import music, play

SIDE, FPS = 1080, 120
SECONDS, SETTLING_SECONDS = 20, 2.0
PRESETS, PRESET_SECONDS = 20, 3.0
PERIOD_SECONDS = 0.5
CONFIGURATION = Path("/usr/share/projectM/config.inp")
# It ships held to 35 fps, in a smaller window.
CHANGES = {"FPS": FPS, "Window Width": SIDE, "Window Height": SIDE, "Preset Duration": 999}
COUNTS = Path("fps")


def peer() -> list[Target]:
    opening, presets = _projectm()
    rows = [
        ["projectM, the preset that it opens on", *_range(opening), "", ""],
        [f"projectM, {PRESETS} presets at random", *_range(presets), "", ""],
    ]
    targets = []
    for piece in ("joy", "grief"):
        ran = play(piece, "--fps", FPS, "--duration", SECONDS, env=_counted())
        _, gaps, _, shed = pace_of(ran)
        rows.append([f"`play {piece} --fps {FPS}`", *_range(_counts()), gaps, shed])
        ratio = median(_counts()) / max(median(opening), median(presets))
        targets.append(Target(f"times projectM's frames a second, {piece}", ratio, least=2))
        targets.append(Target(f"frames shed, {piece}", Painted.of(ran.said).shed, most=0))
    table(["1080x1080", "Median fps", "Least to most", "Milliseconds a frame", "Shed"], rows)
    return targets


def _projectm() -> tuple[Floats, Floats]:
    """Frames a second in each period: through its opening preset, and through others at random."""
    text = CONFIGURATION.read_text()
    for name, value in CHANGES.items():
        text = re.sub(rf"^{name}\s*=.*", f"{name} = {value}", text, flags=re.M)
    Path(".projectM").mkdir(exist_ok=True)
    Path(".projectM/config.inp").write_text(text)
    env = _counted() | {"HOME": str(Path.cwd()), "SDL_AUDIODRIVER": "pulseaudio"}
    # Its list of inputs leaves out monitors, so the rig's is given another name.
    subprocess.check_output(["pactl", "load-module", "module-remap-source", "master=rig.monitor"])

    def frames_a_second(seconds: float, keys: int) -> Floats:
        with music(), running("projectMSDL", env=env, stderr=subprocess.DEVNULL):
            time.sleep(SETTLING_SECONDS)
            window = "xdotool", "search", "--sync", "--onlyvisible", "--name", "projectM"
            shape = subprocess.check_output(
                [*window, "windowfocus", "getwindowgeometry"], text=True
            )
            assert f"{SIDE}x{SIDE}" in shape, shape
            for _ in range(keys):
                subprocess.run(["xdotool", "key", "r"], check=True)
                time.sleep(seconds / keys)
            time.sleep(0 if keys else seconds)
        return _counts()

    try:
        return frames_a_second(SECONDS, 0), frames_a_second(PRESETS * PRESET_SECONDS, PRESETS)
    finally:
        subprocess.run(["pactl", "unload-module", "module-remap-source"], check=True)


def _counted() -> dict[str, str]:
    hud = {"": "fps", "_VISIBLE": "false", "_PERIOD": PERIOD_SECONDS, "_DUMP_DIR": Path.cwd()}
    return dict(os.environ) | {f"GALLIUM_HUD{name}": str(value) for name, value in hud.items()}


def _counts() -> Floats:
    counts: Floats = np.loadtxt(COUNTS)[round(SETTLING_SECONDS / PERIOD_SECONDS) :]
    return counts


def _range(counts: Floats) -> list[str]:
    return [f"{median(counts):.1f}", f"{counts.min():.0f} to {counts.max():.0f}"]
