"""Live music when a part of it fails."""

from contextlib import closing
from itertools import islice
from pathlib import Path

import psutil

from inner_landscapes.compose import object_watcher as watcher
from inner_landscapes.compose.camera_input import CameraInput
from tests.harness.processes import eventually


def test_a_synthesiser_that_fails_is_trouble_each_time_and_the_sound_keeps_time(
    fluidsynth, log, monkeypatch
):
    with closing(CameraInput(None, None, None, 0, log)) as band:
        for outages in (1, 2):
            with monkeypatch.context() as patch:
                patch.setenv("PATH", "")
                assert round(sum(part.seconds for part in islice(band.parts(), 170))) == 17
            assert ("fluidsynth" in band.trouble, len(log.warnings)) == (True, outages)
            next(band.parts())
            assert not band.trouble


def test_a_hung_detector_is_given_up_on_and_does_not_keep_the_camera_open(
    film, detector, log, monkeypatch
):
    monkeypatch.setattr(watcher, "GLANCE_SECONDS", 0.02)
    wanted = [True]
    with closing(CameraInput(str(film("a.mp4")), Path(detector), None, 0, log)) as band:
        band.watcher.start(lambda: wanted[0])
        hung = psutil.Process(eventually(lambda: band.watcher._detector._child).process.pid)
        hung.suspend()
        wanted[0] = False
        eventually(lambda: band._camera._child is None)
        assert "The detector has stopped" in eventually(lambda: band.trouble)
        assert not hung.is_running()
    assert len(log.warnings) == 1
