"""Day 30 of a run, and a machine that sleeps."""

import numpy as np
import pytest

from inner_landscapes import pace as pace_module
from inner_landscapes.audio import feed as feed_module
from inner_landscapes.audio.feed import Feed
from inner_landscapes.audio.mel import HOP, RATE
from inner_landscapes.audio.source import Sound
from inner_landscapes.cue import Cue
from inner_landscapes.engine import Engine
from tests.harness.painting import SMALL, motion

DAY = 24 * 3600


def test_day_30_moves_as_day_1_does(gl, joy, demo):
    def moved(days):
        engine, frames = Engine(gl, joy.checkpoint, SMALL), []
        engine.frame = days * DAY * 30
        engine.listener.analyser.samples_heard = days * DAY * RATE
        for at in range(24 * RATE, 29 * RATE, HOP):
            engine.step(demo[at : at + HOP], joy.settings)
            frames.append(engine.canvas.read())
        return motion(frames[60:])

    first, last = moved(0), moved(30)
    assert last.mean() == pytest.approx(first.mean(), rel=0.05)
    assert np.corrcoef(first, last)[0, 1] > 0.9


def test_eight_hours_of_sleep_bring_no_burst_of_frames_or_of_sound(gl, joy, monkeypatch):
    class Clock:
        now = 30.0 * DAY
        perf_counter = classmethod(lambda cls: cls.now)

        @classmethod
        def sleep(cls, seconds):
            cls.now += seconds

    class Unplugged:
        name, rate = "mic", 48_000
        read = staticmethod(lambda: Sound.silence(0, 48_000))

    monkeypatch.setattr(pace_module, "time", Clock)
    monkeypatch.setattr(feed_module, "time", Clock)
    pace, feed = pace_module.Pace(30), Feed(Unplugged(), is_song=False)
    engine = Engine(gl, joy.checkpoint, SMALL)
    Clock.now += 8 * 3600
    woke_at = Clock.now
    for _ in range(31):
        Cue(joy, "").perform(engine, feed.read().mono, pace.work)
        pace.wait()
        assert pace.work == 1
    assert Clock.now - woke_at == pytest.approx(1)
    assert engine.listener.analyser.samples_heard < 2.1 * RATE
