"""Times every stage and command beside its baselines, and holds them to the targets. Linux only.

python -m tools.bench PICTURE SONG [PART ...]

It needs the tests' system packages, and projectm-sdl for the part `peer`. Figures such as 12 / 19
are a median and a 99th percentile. It exits with 1 if a target is missed.
"""

import argparse
import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness.desktop import open_desktop
from tools.bench import inputs
from tools.bench.commands import launch, painter, render, train
from tools.bench.growth import growth
from tools.bench.method import method
from tools.bench.peer import peer
from tools.bench.playing import delay, pace, stages

PARTS = {
    part.__name__: part
    for part in (peer, method, pace, stages, delay, render, painter, train, launch, growth)
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("picture", type=lambda name: Path(name).absolute())
    parser.add_argument("song", type=lambda name: Path(name).absolute())
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part {', '.join(unknown)}. Use {', '.join(PARTS)}.")
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"XDG_CACHE_HOME": folder, "XDG_CONFIG_HOME": folder}
        inputs.make(options.picture, options.song)
        with open_desktop(["Xvfb", "-screen", "0", "2200x1200x24"]) as desktop:
            os.environ |= desktop.env
            targets = [target for name in options.parts or PARTS for target in PARTS[name]()]
    print("", *targets, sep="\n")
    sys.exit(0 if all(target.is_met for target in targets) else 1)


if __name__ == "__main__":
    main()
