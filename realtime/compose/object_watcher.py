"""The objects that a camera has seen lately."""

import threading
import time
from collections.abc import Sequence

from ..errors import LandscapeError, describe
from ..support.arrays import Pixels
from ..support.logs import log
from ..support.processes import start_thread
from .camera import Camera
from .composer import BAR_SECONDS, PHRASE_SECONDS
from .detector import Detector
from .primer import Box, key_frame

GLANCE_SECONDS, AWAY_SECONDS = 1.0, 2.0  # between frames, and between tries for a lost camera
PATIENT_GLANCES = 120  # for one answer from the detector; a count, since the machine may sleep
RETRY_SECONDS = 20.0


class ObjectWatcher:
    """One thread tends the camera and one waits for the detector, which may be starved or hung."""

    def __init__(self, camera: Camera, detector: Detector) -> None:
        self._camera, self._detector = camera, detector
        self._pixels: Pixels | None = None  # the newest frame, and the only one
        self._seen: list[tuple[float, Sequence[Box]]] = []  # replaced whole
        self._fault, self._unanswered = "", 0
        self._closing = threading.Event()
        self._threads: list[threading.Thread] = []

    @property
    def trouble(self) -> str:
        return self._camera.trouble or self._fault

    def scene(self) -> Sequence[Box]:
        """The key frame of the last phrase's time. While the detector is slow, it stays."""
        return () if self._pixels is None else key_frame(boxes for _, boxes in self._seen)

    def pause(self, paused: bool) -> None:
        """The camera is open only after this has been called, and while it is not paused."""
        self._is_paused = paused
        self._threads = self._threads or [start_thread(self._look), start_thread(self._detect)]

    def close(self) -> None:
        self._closing.set()
        self._detector.close()
        self._camera.close()
        for thread in self._threads:
            thread.join()

    def _look(self) -> None:
        while not self._closing.is_set():
            self._pixels = None if self._is_paused else self._camera.frame()
            if self._is_paused:
                self._camera.child.stop()
            self._unanswered += 1
            if self._unanswered > PATIENT_GLANCES:
                self._detector.child.stop()
            self._closing.wait(AWAY_SECONDS if self._camera.trouble else GLANCE_SECONDS)

    def _detect(self) -> None:
        due = 0.0
        while not self._closing.wait(max(due - time.perf_counter(), 0)):
            now, self._unanswered = time.perf_counter(), 0
            if (pixels := self._pixels) is None:
                self._seen, due = [], now + GLANCE_SECONDS / 4
                continue
            try:
                boxes, self._fault = self._detector.find(pixels), ""
            except (LandscapeError, OSError) as error:
                if not (self._fault or self._closing.is_set()):
                    log.warning(f"{describe(error)} The music rests.")
                self._seen, self._fault = [], describe(error)
                due = time.perf_counter() + RETRY_SECONDS
            else:
                lately = [seen for seen in self._seen if seen[0] > now - PHRASE_SECONDS]
                self._seen, due = [*lately, (now, boxes)], now + BAR_SECONDS
