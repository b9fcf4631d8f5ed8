"""Write tools/lock.txt with uv, and check that it installs on every supported system and Python.

python -m tools.install.lock            keep the versions that still fit pyproject.toml
python -m tools.install.lock --upgrade  take the newest
python -m tools.install.lock --check    change nothing
"""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from tools.start import LOCK, OLDEST_MACOS, PYTHONS, ROOT, needs_compiler

UV = sys.executable, "-m", "uv", "--quiet", "pip"
TARGETS = {
    "linux-x86_64": "x86_64-manylinux_2_28",
    "linux-aarch64": "aarch64-manylinux_2_28",
    "macosx-arm64": "aarch64-apple-darwin",
    "win-amd64": "x86_64-pc-windows-msvc",
}
COMPILED = "--no-binary=glcontext", "--no-binary=moderngl"


def write(options: list[str]) -> None:
    whole = "--universal", "--python-version=3.11", "--all-extras", "--no-annotate"
    credit = "--custom-compile-command=python -m tools.install.lock"
    line = *UV, "compile", "pyproject.toml", *whole, credit, "-o", str(LOCK), *options
    subprocess.run(line, cwd=ROOT, check=True)


def installs(system: str, minor: int) -> bool:
    """What the start script installs, from wheels alone wherever it brings no compiler."""
    wanted = "-r", "pyproject.toml", "--extra=dev", "-c", str(LOCK), "--only-binary=:all:"
    target = f"--python-platform={TARGETS[system]}", f"--python-version=3.{minor}"
    compiled = COMPILED if needs_compiler(system, minor) else ()
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{OLDEST_MACOS}.0"}
    with TemporaryDirectory() as empty:
        line = *UV, "install", "--dry-run", "--target", empty, *wanted, *target, *compiled
        return subprocess.call(line, cwd=ROOT, env=environment) == 0


def main(options: list[str]) -> None:
    if options != ["--check"]:
        write(options)
    pairs = [(system, minor) for system, minors in PYTHONS.items() for minor in minors]
    if failed := [f"{system} 3.{minor}" for system, minor in pairs if not installs(system, minor)]:
        sys.exit(f"The lock does not install on {', '.join(failed)}.")
    print(f"The lock installs on all {len(pairs)} pairs of system and Python.")


if __name__ == "__main__":
    main(sys.argv[1:])
