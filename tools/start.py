"""Set up what Inner Landscapes needs, once, and run it. Uses the standard library only.

python3 tools/start.py [ARGS]        inner-landscapes ARGS
python3 tools/start.py test [ARGS]   pytest ARGS
"""

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "tools" / "lock.txt"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"

# The minor versions of Python 3 for each system. A test holds docs/install.md to this.
PYTHONS = {
    "linux-x86_64": range(11, 16),
    "linux-aarch64": range(11, 16),
    "macosx-arm64": range(11, 15),
    "win-amd64": range(11, 15),
}
OLDEST_MACOS, OLDEST_GLIBC = 14, (2, 28)

# Debian's names: PortAudio, OpenGL with and without a window, and what the tests drive.
TO_RUN = ["libportaudio2", "libegl1", "libegl-mesa0", "libgl1", "libgl1-mesa-dri"]
TO_COMPILE = ["g++", "libegl-dev", "libgl-dev", "libx11-dev"]
TO_TEST = [
    *("dbus-daemon", "e2fsprogs", "ffmpeg", "fluid-soundfont-gm", "fluidsynth"),
    *("glslang-tools", "libasound2-plugins", "pulseaudio", "pulseaudio-utils"),
    *("x11-xserver-utils", "xdotool", "xserver-xorg-video-dummy", "xvfb"),
]


def note(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def succeeds(*command: object) -> bool:
    return subprocess.call([str(part) for part in command], stdout=sys.stderr) == 0


def this_system() -> str:
    """What this Python was built for, which under emulation is not the processor."""
    if platform.system() == "Darwin":  # where one build may serve both processors
        return f"macosx-{platform.machine()}"
    return sysconfig.get_platform()


def needs_compiler(system: str, minor: int) -> bool:
    """moderngl has no wheel for Linux on Arm, and its glcontext none for Python 3.15."""
    return system == "linux-aarch64" or minor >= 15


def obstacle() -> str:
    """Why the packages cannot be installed here, if so."""
    system, (major, minor) = this_system(), sys.version_info[:2]
    remedies = {
        "macosx-x86_64": "PyTorch has no build for Intel Macs. On Apple silicon, use arm64 Python.",
        "win-arm64": "PyTorch has no build for Python on Arm Windows. Use the x64 Python.",
    }
    if system not in PYTHONS or sys.maxsize < 2**32:
        return remedies.get(system, f"It needs a 64-bit Python for {' or '.join(PYTHONS)}.")
    if major != 3 or minor not in PYTHONS[system]:
        oldest, newest = PYTHONS[system][0], PYTHONS[system][-1]
        return f"It needs Python 3.{oldest} to 3.{newest} on this system, not {major}.{minor}."
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "It needs the usual build of Python, not the free-threaded one."
    if system.startswith("macosx"):
        release = platform.mac_ver()[0]
        if int(release.split(".")[0]) < OLDEST_MACOS:
            return f"PyTorch needs macOS {OLDEST_MACOS} or later, not {release}."
    if system.startswith("linux"):
        library, release = platform.libc_ver()
        if library != "glibc" or tuple(map(int, release.split(".")[:2])) < OLDEST_GLIBC:
            return "PyTorch needs a Linux with glibc {}.{} or later.".format(*OLDEST_GLIBC)
    return ""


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
    recipe = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    wanted, stamp = hashlib.sha256(recipe).hexdigest(), ENVIRONMENT / "made-from"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    note(f"Installing Python packages into {ENVIRONMENT}. This takes a few minutes, once.")
    if not succeeds(sys.executable, "-m", "venv", ENVIRONMENT):
        sys.exit("Python could not make an environment. Install its venv module and try again.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", LOCK]
    # On Linux the usual index has only the CUDA build, which is gigabytes larger.
    cpu_only = ["--no-deps", "--retries=0", "--timeout=20", f"--index-url={CPU_TORCH_INDEX}"]
    if platform.system() == "Linux" and not succeeds(*pip, *cpu_only, "torch"):
        note("PyTorch's own index is out of reach, so torch comes from pip's usual one.")
    if not succeeds(*pip, "--editable", f"{ROOT}[dev]"):
        sys.exit("The packages could not be installed. Mend what pip says above, and try again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if why := obstacle():
        sys.exit(f"Inner Landscapes cannot be installed here. {why}")
    testing = arguments[:1] == ["test"]
    if platform.system() == "Linux":
        packages = TO_RUN + TO_TEST * testing
        is_debians = sys.base_prefix == "/usr"
        if needs_compiler(this_system(), sys.version_info[1]):
            packages += TO_COMPILE + ["python3-dev"] * is_debians
        install_system_packages(packages + ["python3-venv"] * is_debians)
    make_environment()
    if testing:
        os.chdir(ROOT)
    module = ["pytest", *arguments[1:]] if testing else ["inner_landscapes", *arguments]
    command = [str(PYTHON), "-P", "-m", *module]
    if os.name == "nt":  # exec there returns to the prompt at once
        # Ctrl-C reaches both processes. The program answers it, and may have a video to finish.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        note("Stopped. Run it again to finish setting up.")
        sys.exit(130)
