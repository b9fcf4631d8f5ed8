"""Set up what Inner Landscapes needs, once, and run it. Uses the standard library only.

python3 tools/start.py [ARGS]        inner-landscapes ARGS
python3 tools/start.py test [ARGS]   pytest ARGS
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "tools" / "pins.txt"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH = "torch==2.13.0"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

# Debian's names: PortAudio, OpenGL with and without a window, and what the tests drive.
TO_RUN = ["libportaudio2", "libegl1", "libegl-mesa0", "libgl1", "libgl1-mesa-dri"]
TO_TEST = [
    *("dbus-daemon", "ffmpeg", "fluid-soundfont-gm", "fluidsynth", "glslang-tools"),
    *("libasound2-plugins", "pulseaudio", "pulseaudio-utils"),
    *("x11-xserver-utils", "xdotool", "xserver-xorg-video-dummy", "xvfb"),
]


def note(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    return subprocess.call([str(part) for part in command], stdout=sys.stderr) == 0


def install_system_packages(packages: list[str]) -> None:
    if not shutil.which("apt-get"):
        if not ENVIRONMENT.exists():
            note(f"This needs your system's equivalents of Debian's {', '.join(packages)}.")
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n", *packages]
    known = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    missing = [name for name in packages if f"installed {name}" not in known]
    if not missing:
        return
    note(f"Missing system packages: {' '.join(missing)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o=Dpkg::Use-Pty=0"]
    if os.geteuid() != 0:
        at_terminal = sys.stdin.isatty()
        if at_terminal and input("Install them with sudo? [Y/n] ").strip().lower().startswith("n"):
            return
        apt = ["sudo", *([] if at_terminal else ["--non-interactive"]), *apt]
    note("Installing them.")
    if shutil.which(apt[0]):
        succeeds(*apt, "update")  # one broken source fails this, yet need not stop the install
        if succeeds(*apt, "install", "--yes", "--no-install-recommends", *missing):
            return
    note(f"That failed. As root, run: apt-get install {' '.join(missing)}")


def make_environment() -> None:
    recipe = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    wanted, stamp = hashlib.sha256(recipe).hexdigest(), ENVIRONMENT / "made-from"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    note(f"Installing Python packages into {ENVIRONMENT}. This takes a few minutes, once.")
    if not succeeds(sys.executable, "-m", "venv", ENVIRONMENT):
        sys.exit("Python could not make an environment. Install its venv module and try again.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # On Linux the usual index has only the CUDA build, which is gigabytes larger.
    cpu_only = ["--no-deps", "--retries=0", "--timeout=20", f"--index-url={CPU_TORCH_INDEX}"]
    if platform.system() == "Linux" and not succeeds(*pip, *cpu_only, TORCH):
        note("PyTorch's own index is out of reach, so torch comes from pip's usual one.")
    if not succeeds(*pip, "--constraint", PINS, TORCH, "--editable", f"{ROOT}[dev]"):
        sys.exit("The packages could not be installed. Mend what pip says above, and try again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Inner Landscapes needs Python 3.11 or later, not {platform.python_version()}.")
    testing = arguments[:1] == ["test"]
    if platform.system() == "Linux":
        venv = ["python3-venv"] if sys.base_prefix == "/usr" else []
        install_system_packages(venv + TO_RUN + (TO_TEST if testing else []))
    make_environment()
    if testing:
        os.chdir(ROOT)
    module = ["pytest", *arguments[1:]] if testing else ["inner_landscapes", *arguments]
    command = [str(PYTHON), "-P", "-m", *module]
    if os.name == "nt":  # exec there returns to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
