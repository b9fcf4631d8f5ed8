"""Run each command once, as a user would, with the Python that runs this, and check what it wrote.

It needs a screen and sound devices, and nothing but the installed product. With the word
`compose`, it also runs the commands of that extra.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from PIL import Image

from inner_landscapes.audio.file import DEMO_TRACK, SoundFile

SMALL = "--size 320x180"
PICTURE, SONG = "Água 音楽.png", "Heß 100%.ogg"

PAINT_THEN_TRAIN = """
import sys
from inner_landscapes import Recipe, Run, render, train_piece
render("joy", "first.mp4", run=Run((64, 64)), end=0.1)
train_piece(sys.argv[1], "then.toml", recipe=Recipe(steps=2))
"""


def run(line: str) -> str:
    words = [{"PICTURE": PICTURE, "SONG": SONG}.get(word, word) for word in line.split()]
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "inner_landscapes", *words], capture_output=True)
    said = (done.stdout + done.stderr).decode(errors="replace")
    print(f"{time.perf_counter() - began:5.1f} s  {line}", flush=True)
    # The doctor may rightly find this machine slow.
    is_slow = line == "doctor" and said.count("FAIL") == said.count("FAIL Speed") == 1
    if (done.returncode and not is_slow) or "Traceback" in said:
        sys.exit(f"That failed with {done.returncode}:\n{said!a}")
    return said


def check_video(name: str, least_frames: int) -> None:
    with av.open(name) as file:
        frames = [frame.to_ndarray(format="gray").mean() for frame in file.decode(video=0)]
    loudest = max(float(np.abs(block).max(initial=0)) for block in SoundFile(Path(name)).mono())
    if len(frames) < least_frames or frames[-1] < 10 or loudest < 0.001:
        sys.exit(f"{name} has {len(frames)} frames, ends at {frames[-1]}, and peaks at {loudest}.")


def core() -> None:
    for word in ("--version", "pieces", "looks", "settings", "devices", "doctor"):
        run(word)
    run("listen SONG -o sheet.png")
    run(f"render grief -i SONG --start 28 --end 30 --painted {SMALL} -o a.mp4 --frames frames")
    check_video("a.mp4", 60)
    shutil.copy("frames/000059.png", PICTURE)
    run("train PICTURE SONG --steps 100 -o mine.toml")
    subprocess.run([sys.executable, "-c", PAINT_THEN_TRAIN, PICTURE], check=True)
    run(f"play mine.toml --look club -i SONG --duration 4 {SMALL} --record gig.mp4")
    check_video("gig.mp4", 100)
    run("replay gig.mp4 -o again.mp4 --size 640x360")
    check_video("again.mp4", 100)
    # The show plays the song into the room, where the microphone hears it.
    Path("show.toml").write_text(f'[[pieces]]\npiece = "{PICTURE}"\nsound = "{SONG}"', "utf-8")
    run("show show.toml --check")
    line = (
        "-m",
        "inner_landscapes",
        "show",
        "show.toml",
        "--state=room",
        "--size=64x64",
        "--windowed",
    )
    with subprocess.Popen([sys.executable, *line], stdout=subprocess.DEVNULL) as show:
        try:
            run(f"play -i mic --duration 8 {SMALL} --record gig.mp4 --force")
        finally:
            show.kill()
    check_video("gig.mp4", 200)
    run(f"show show.toml --state state --duration 2 {SMALL}")
    if json.loads(Path("state/status.json").read_text())["trouble"]:
        sys.exit("The show had trouble.")
    if sys.platform == "win32":
        windowless = str(Path(sys.executable).with_name("pythonw.exe"))  # with no streams at all
        words = f"-m inner_landscapes play -i demo --duration 3 {SMALL} --record w.mp4".split()
        subprocess.run([windowless, *words], creationflags=subprocess.DETACHED_PROCESS, check=True)
        check_video("w.mp4", 70)


def compose() -> None:
    run("compose PICTURE -o tune.mid --roll roll.png")
    run("compose tune.mid -o tune.png")
    run("compose a.mp4 -o scored.mid")
    for mood, angle in {"day": 0, "night": 180}.items():
        Path("moods", mood).mkdir(parents=True)
        Image.open(PICTURE).rotate(angle).save(f"moods/{mood}/a.png")
    shutil.copy(SONG, "moods/day")
    shutil.copy("again.mp4", "moods/night")
    run("match learn moods -o my.moods")
    run("match PICTURE --songs moods --model my.moods --duration 1 -o blend.wav")
    run(f"play auto --model my.moods -i SONG --duration 2 {SMALL}")


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        cache = str(Path(folder, "cache"))
        os.environ.setdefault("HF_HOME", str(Path("~/.cache/huggingface").expanduser()))
        os.environ |= {"XDG_CACHE_HOME": cache, "WIN_PD_OVERRIDE_LOCAL_APPDATA": cache}
        shutil.copy(DEMO_TRACK, SONG)
        core()
        if sys.argv[1:] == ["compose"]:
            compose()
        os.chdir(Path.home())
    print(f"Every command ran on {sys.platform} with Python {sys.version.split()[0]}.")
