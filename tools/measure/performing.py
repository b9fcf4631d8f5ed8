"""Measure live control and recording, in a real window on Xvfb with the audio rig.

python -m tools.measure.performing stress|crash|replay SONG [PLAY'S OPTIONS]
python -m tools.measure.performing drop SONG PICTURE
python -m tools.measure.performing camera VIDEO [PLAY'S OPTIONS]
python -m tools.measure.performing own [PLAY'S OPTIONS]
python -m tools.measure.performing auto MODEL SONG...
python -m tools.measure.performing stall|clicks
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import soundfile
from PIL import Image
from Xlib import X
from Xlib.display import Display

from inner_landscapes.audio.file import SoundFile
from inner_landscapes.pieces.presets import bundled
from tests.harness.desktop import QUIET_BETWEEN_CLICKS, Desktop, Playing, open_desktop
from tests.harness.processes import family_of, running
from tests.harness.videos import click_offsets, clicks, frames_of, psnr_db, sound_of


@contextmanager
def performing(desktop: Desktop, song: Path | str, *arguments: object) -> Iterator[Playing]:
    loop = "ffmpeg", "-v", "error", "-stream_loop", "-1", "-i", song, "-f", "pulse", "song"
    with (
        desktop.playing("play", *arguments, start_new_session=True) as play,
        running(*loop, env=desktop.env, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
    ):
        yield play
    print("".join(play.output[-4:]), end="")


def stress(desktop: Desktop, song: str, *options: str) -> None:
    """Each second: a change of piece, an edit (every fifth one broken) and 1,000 OSC messages."""
    presets = [Path(f"my-{name}.toml") for name in bundled()]
    texts = [path.read_text(encoding="utf-8") for path in bundled().values()]
    for preset, text in zip(presets, texts, strict=True):
        preset.write_text(text, encoding="utf-8")
    with performing(desktop, song, *presets, "--osc", 0, *options) as play:
        osc, process, megabytes = play.osc(), psutil.Process(play.process.pid), []
        desktop.xdotool("windowfocus", "--sync")
        time.sleep(2)
        began = time.perf_counter()
        for tick in range(5000):
            second, hundredth = divmod(tick, 100)
            if hundredth == 0:
                subprocess.Popen(["xdotool", "key", "Right"], env=desktop.env)
                megabytes.append(process.memory_info().rss >> 20)
            if hundredth == 60:
                edit = ["gate_db = loud", "gate_db = 99"][second % 2] if second % 5 == 3 else ""
                text = f"{texts[(second + 1) % 5]}\n{edit}\ndetail_turn = {second / 50}\n"
                presets[(second + 1) % 5].write_text(text, encoding="utf-8")
            for name in ("burst", "wander", "curl", "relief", "broken_colour"):
                osc.send_message(f"/set/{name}", 1 + 0.5 * np.sin(tick / 90).item())
                osc.send_message("/set/dimmer", 9 if hundredth == 7 else 1.0)
            time.sleep(max(began + (tick + 1) / 100 - time.perf_counter(), 0))
        time.sleep(1)
        desktop.press("q")
        play.finish()
    said = "".join(play.output + play.errors)
    counts = {word: said.count(word) for word in ("Now painting", "Applied", "goes on as it was")}
    print(counts, "MB, every fifth second:", megabytes[4::5])


def drop(desktop: Desktop, song: str, picture: str, *options: str) -> None:
    """The picture should be mostly of a hue that the piece lacks, so that its strokes show."""
    colour = np.median(np.asarray(Image.open(picture).convert("RGB").resize((24, 24))), axis=(0, 1))

    screen = Display(desktop.env["DISPLAY"]).screen()

    def share() -> float:
        """From a few rows, since to grab the whole screen would slow the program."""
        rows = (
            screen.root.get_image(0, top, 2200, 1, X.ZPixmap, 2**32 - 1)
            for top in range(0, 1200, 40)
        )
        pixels = np.frombuffer(b"".join(row.data for row in rows), np.uint8).reshape(-1, 4)
        return float((np.abs(pixels[:, 2::-1] - colour).max(axis=-1) < 45).mean())

    with performing(desktop, song, *options) as play:
        time.sleep(6)
        before, began = share(), time.perf_counter()
        desktop.drop(Path(picture))
        while share() < before + 0.001 and time.perf_counter() < began + 10:
            time.sleep(0.05)
        seen = time.perf_counter() - began
        print(time.time() % 100)
        play.said("Learned", patience=300)
        print(f"Strokes after {seen:.2f} s. Learned after {time.perf_counter() - began:.0f} s.")
        time.sleep(3)
        desktop.press("q")
        play.finish()


def camera(desktop: Desktop, video: str, *options: str) -> None:
    own(desktop, "-i", "camera", "--camera", video, *options)


def own(desktop: Desktop, *options: str) -> None:
    """A gap is exact zeros at the speakers: even in a rest, the synthesiser's room rings."""
    record = "parec", "--format=float32le", "--latency-msec=200", "--file-format=wav", "heard.wav"
    line = "play", "-i", "own", "--duration", 90, *options
    with desktop.playing(*line) as play:
        with running(*record, env=desktop.env):
            time.sleep(85)
        family = family_of(play.process.pid)
        megabytes = sum(process.memory_info().rss for process in family) / 1e6
        play.finish()
    sound, rate = soundfile.read("heard.wav")
    sounding = np.flatnonzero(sound[:, 0])
    gaps = np.diff(sounding)[np.diff(sounding) > rate / 1000] / rate
    print("".join(play.output[-3:] + play.errors), end="")
    print(f"First sound at {sounding[0] / rate:.1f} s, last at {sounding[-1] / rate:.1f} s.")
    print(f"Gaps: {gaps.round(3)}. {megabytes:.0f} MB.")


def auto(desktop: Desktop, model: str, *songs: str) -> None:
    """The songs end to end, and when the piece changes."""
    sounds = [np.concatenate(list(SoundFile(Path(song)).stereo(48_000))) for song in songs]
    soundfile.write("set.wav", np.concatenate(sounds), 48_000)
    print("Songs end at", np.cumsum([len(sound) / 48_000 for sound in sounds]).round())
    with desktop.playing("play", "auto", "--model", model, "-i", "set.wav") as play:
        play.said("Painting")
        began, told = time.perf_counter(), 0
        while play.process.poll() is None:
            for line in [line for line in play.output if line.startswith("Now painting")][told:]:
                print(f"{time.perf_counter() - began:.0f} s: {line}", end="")
                told += 1
            time.sleep(0.5)
        play.finish()
    print("".join(play.output[-3:] + play.errors), end="")


def crash(desktop: Desktop) -> None:
    soundfile.write("clicks.wav", clicks(60, 44_100), 44_100)
    for kill in (os.kill, os.killpg):
        video = Path(f"{kill.__name__}.mp4")
        with performing(desktop, "clicks.wav", "--record", video, *QUIET_BETWEEN_CLICKS) as play:
            play.said("Recording")
            began = time.perf_counter()
            time.sleep(14.7)
            children = psutil.Process(play.process.pid).children(recursive=True)
            kill(play.process.pid, signal.SIGKILL)
            seconds = time.perf_counter() - began
            _, left = psutil.wait_procs(children, 3)
        alive = [child for child in left if child.status() != psutil.STATUS_ZOMBIE]
        print(f"{kill.__name__} at {seconds:.1f} s; {len(alive)} of {len(children)} children left")
        describe(video)
        print(desktop.run(sys.executable, "-m", "inner_landscapes", "replay", video, "-o", "r.mp4"))
        describe(Path("r.mp4"))
        Path("r.mp4").unlink()


def stall(desktop: Desktop) -> None:
    soundfile.write("clicks.wav", clicks(60, 44_100), 44_100)
    for stopped in ("X server", "program"):
        for source in ("mic", "clicks.wav"):
            video = Path(f"{stopped}-{source}.mp4")
            options = "-i", source, "--record", video, "--duration", 30, *QUIET_BETWEEN_CLICKS
            with performing(desktop, "clicks.wav", *options) as play:
                time.sleep(10)
                pid = desktop.x_pid if stopped == "X server" else play.process.pid
                os.kill(pid, signal.SIGSTOP)
                time.sleep(10)
                os.kill(pid, signal.SIGCONT)
                play.finish()
            describe(video)


def ten_minutes_of_clicks(desktop: Desktop, seconds: str = "600") -> None:
    soundfile.write("clicks.wav", clicks(600, 44_100), 44_100)
    options = "--record", "long.mp4", "--fps", 29.97, "--duration", seconds, "--size", "540x540"
    with performing(desktop, "clicks.wav", *options, *QUIET_BETWEEN_CLICKS) as play:
        play.finish(700)
    describe(Path("long.mp4"))


def replay(desktop: Desktop, song: str, *options: str) -> None:
    with performing(desktop, song, "--osc", 0, *options) as play:
        time.sleep(4)
        desktop.press("r")
        play.said("Recording")
        for keys in ("2", "Up i", "b", "b", "space", "space", "c", "5"):
            time.sleep(2)
            desktop.press(*keys.split())
        time.sleep(4)
        desktop.press("q")
        play.finish()
    (video,) = Path().glob("inner-*.mp4")
    width, height = json.loads((video.with_suffix(".take") / "take.json").read_text())["size"]
    lines = (video.with_suffix(".take") / "frames.jsonl").read_text().splitlines()
    painted = {json.loads(line)["slot"] for line in lines}
    for name, scale in {"same.mp4": 1, "twice.mp4": 2}.items():
        size = f"{scale * width}x{scale * height}"
        line = "-m", "inner_landscapes", "replay", video, "-o", name, "--size", size
        print(desktop.run(sys.executable, *line).splitlines()[-1])
        pairs = zip(frames_of(video), frames_of(Path(name), (width, height)), strict=True)
        scores = [psnr_db(*pair) for slot, pair in enumerate(pairs) if slot in painted]
        print(f"{size}: median {np.median(scores):.1f} dB, worst {min(scores):.1f} dB")
    frames = list(frames_of(video))[90:120]
    print(f"Frames 5 apart: {np.median(list(map(psnr_db, frames, frames[5:]))):.1f} dB")


def describe(video: Path) -> None:
    sound, rate = sound_of(video)
    offsets = click_offsets(video)[5:]  # once the opening has covered the canvas
    counts = {offset: offsets.count(offset) for offset in sorted(set(offsets))}
    print(
        f"{video}: {sum(1 for _ in frames_of(video, (16, 16)))} frames, {len(sound) / rate:.2f} s "
        f"of sound. Clicks by frames late: {counts}; the last {offsets[-1]}"
    )
    if len(offsets) < 30:
        print("In order:", offsets)


def main(name: str, *arguments: str) -> None:
    jobs = {job.__name__: job for job in (stress, drop, camera, own, auto, crash, stall, replay)}
    words = [str(Path(word).absolute()) if Path(word).is_file() else word for word in arguments]
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        os.environ["XDG_CACHE_HOME"] = folder
        with open_desktop(["Xvfb", "-screen", "0", "2200x1200x24"]) as desktop:
            (jobs | {"clicks": ten_minutes_of_clicks})[name](desktop, *words)


if __name__ == "__main__":
    main(*sys.argv[1:])
