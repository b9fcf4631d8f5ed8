"""Says whether MediaPipe's BlazeFace finds a face in each square RGB picture on standard input.

It needs mediapipe 0.10.21, whose NumPy is too old for this project, so give it a Python of its own.
"""

import sys

import numpy as np
from mediapipe.python.solutions.face_detection import FaceDetection


def main(side: int) -> None:
    model = FaceDetection()
    while pixels := sys.stdin.buffer.read(3 * side**2):
        found = model.process(np.frombuffer(pixels, np.uint8).reshape(side, side, 3)).detections
        print(int(bool(found)), end="", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
