"""Live music when a part of it fails."""

from contextlib import closing
from itertools import islice
from pathlib import Path

import psutil

from inner_landscapes.audio.inputs import InputOptions
from inner_landscapes.compose import object_watcher as watcher
from inner_landscapes.compose.camera_input import CameraInput
from tests.harness.processes import eventually


def test_a_synthesiser_that_fails_is_trouble_each_time_and_the_sound_keeps_time(
    fluidsynth, log, monkeypatch
):
    with closing(CameraInput(InputOptions("camera"))) as source:
        for outages in (1, 2):
            with monkeypatch.context() as patch:
                patch.setenv("PATH", "")
                assert round(sum(part.seconds for part in islice(source.parts(None), 170))) == 17
            assert ("fluidsynth" in source.trouble, len(log.warnings)) == (True, outages)
            next(source.parts(None))
            assert not source.trouble


def test_a_hung_detector_is_given_up_on_and_does_not_keep_the_camera_open(
    film, detector, log, monkeypatch
):
    monkeypatch.setattr(watcher, "GLANCE_SECONDS", 0.02)
    options = InputOptions("camera", camera=str(film("a.mp4")), detector=Path(detector))
    with closing(CameraInput(options)) as source:
        source.pause(False)
        hung = psutil.Process(eventually(lambda: source.watcher._detector.child.process).pid)
        hung.suspend()
        source.pause(True)
        eventually(lambda: source._camera.child.process is None)
        assert "The detector has stopped" in eventually(lambda: source.trouble)
        assert not hung.is_running()
    assert len(log.warnings) == 1
