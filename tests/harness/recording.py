"""Recording with no window, so that every painted frame is known."""

import time

from inner_landscapes.record.destination import Destination
from inner_landscapes.record.recording import Recording
from tests.harness.processes import eventually


def begun(path, engine, run, rate):
    recording = Recording(lambda: Destination(path, force=True), run, rate)
    eventually(lambda: recording.is_ready)
    recording.begin(engine)
    return recording


def keep_up(recording):
    """So that no test depends on the encoder's speed."""
    while recording.is_rolling and recording._ring.encoded.value < recording._slots.last - 2:
        time.sleep(0.001)
