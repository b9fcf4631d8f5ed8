"""Real file systems, which can fill or lose their power. Mounting one takes root on Linux."""

import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest


@contextmanager
def mounted(folder, *source):
    folder.mkdir(exist_ok=True)
    if not shutil.which("mount") or subprocess.call(["mount", *source, folder]):
        pytest.skip("needs leave to mount a file system")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder, leaving=0):
    with (folder / "filler").open("wb", buffering=0) as file, suppress(OSError):
        file.write(bytes(max(shutil.disk_usage(folder).free - leaving, 0)))


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
