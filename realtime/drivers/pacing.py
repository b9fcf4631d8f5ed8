"""The wall clock's pace, and how well a run has kept it."""

import time
from collections import deque

from ..support.logs import log

# A frame rate that the machine cannot reach keeps its pace, but only down to this. Below it, more
# paint in each frame would make the frames slower still.
LONGEST_FRAME_SECONDS = 1 / 30
RECENT_FRAMES = 60


class Pacer:
    def __init__(self, fps: float) -> None:
        self._period = 1 / fps
        self.start()

    def start(self) -> None:
        self._began = self._due = time.perf_counter()
        self._shown_at = deque([self._began], RECENT_FRAMES)
        self.work = 1.0  # how many frames' painting the next one should do
        self.frames = 0
        self.late_frames = 0  # not ready when the next was due
        self.longest_seconds = 0.0  # between one frame and the next
        self.seconds = 0.0

    def recent_fps(self) -> float:
        return (len(self._shown_at) - 1) / max(self._shown_at[-1] - self._shown_at[0], 1e-9)

    def wait(self) -> None:
        """Count a frame that has just been shown, and sleep until the next is due."""
        now = time.perf_counter()
        self._due += self._period
        self.frames += 1
        self.late_frames += now > self._due
        self.longest_seconds = max(self.longest_seconds, now - self._shown_at[-1])
        self._shown_at.append(now)
        self.work = 1.0
        if now > self._due + self._period:  # go on from here: no burst of catching up
            room = max(LONGEST_FRAME_SECONDS - self._period, 0)
            self.work += min(now - self._due, room) / self._period
            self._due = now
        time.sleep(max(self._due - now, 0))
        self.seconds = time.perf_counter() - self._began

    def report(self, shed_frames: int, music_seconds: float) -> None:
        if shed_frames:
            log.info(
                f"Shed paint in {shed_frames} frames: they had fewer strokes, so as to keep up. "
                "A smaller --size would keep them all."
            )
        log.info(f"The longest frame took {self.longest_seconds * 1000:.0f} ms.")
        log.info(
            f"Painted {self.frames} frames in {self.seconds:.1f} s "
            f"({self.frames / max(self.seconds, 1e-9):.1f} fps, {self.late_frames} late), "
            f"and heard {music_seconds:.1f} s of music."
        )
