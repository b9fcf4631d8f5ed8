"""The colour network, its training and its checkpoints. The core's only torch."""

import ctypes
import os
import sys

from ..errors import LandscapeError

# By default torch's threads spin while they wait for each other, which makes training ten times
# slower on a machine that is doing anything else.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

if sys.platform == "win32":
    try:  # as torch will, but it then fails on a library of its own, under that one's name
        for _library in ("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll"):
            ctypes.CDLL(_library)
    except OSError:
        raise LandscapeError(
            "PyTorch needs the Microsoft Visual C++ runtime. "
            "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        ) from None
