"""Measure how visibly a rendered video answers its own soundtrack.

    python -m tools.measure.response VIDEO [PICTURE]

Needs numpy, scipy, pillow and the ffmpeg program. Prints one JSON object:

follow     rank correlation of motion (mean change between frames) with loudness
contrast   motion in the loudest fifth of the frames over motion in the quietest fifth
motion     motion in the loudest fifth, in levels of 255
lag        frames by which rises in motion trail rises in loudness
likeness   median correlation of a 32x32 thumbnail with the best centre crop of PICTURE
"""

import json
import sys

from tests.harness.response import measure

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(json.dumps(measure(*sys.argv[1:])))
