"""Day 30 of a run, and a machine that sleeps."""

from fractions import Fraction

import numpy as np
import pytest
import soxr

from inner_landscapes import Painter, Run
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.audio import feed as feed_module
from inner_landscapes.audio.feed import Feed
from inner_landscapes.audio.source import Sound
from inner_landscapes.control.request import FrameRequest
from inner_landscapes.drivers import pacing as pace_module
from inner_landscapes.engine import Engine
from inner_landscapes.paint.finish import Finish, Light
from inner_landscapes.record.slots import Slots
from tests.harness.painting import SMALL, difference, motion
from tests.harness.sounds import hum

MONTH = 30 * 24 * 3600
RATES = {  # at which each counter rises, in a second
    "frames": 30,
    "downmix.taken": 48_000,
    "downmix.given": RATE,
    "engine.frame": 30,
    "engine.listener.analyser.samples_heard": RATE,
    "engine.listener.zoom.ticks_held": 30,
    "engine.listener.music.beat.count": 1.6,
}
CURSORS = "engine.brush.starts.cursors"  # which rise with the music
TIMES = {f"finish.counter.{key}" for key in ("now", "changed_at", "red_at", "busy_until")}
BOUNDED = {"engine.listener.zoom.centring_ticks", "engine.centring.seconds"}


def steadily_rising(states):
    """The keys of the counters and clocks: what rises from each state to the next, by as much."""
    rising = set()
    for key, first in states[0].items():
        if first.dtype.kind in "if" and all(state[key].size == first.size < 12 for state in states):
            steps = np.diff([state[key] for state in states], axis=0)
            if ((steps.min(axis=0) >= 1) & (steps.max(axis=0) < 1.2 * steps.min(axis=0))).any():
                rising.add(key)
    return rising


def test_day_30_paints_as_day_1_does(joy, demo):
    """Every clock and counter goes on for a month. One that is not listed here fails the test."""

    def going_on(state):
        with Painter(piece, run, rate=48_000) as painter:
            painter.restore(state)
            return np.array(list(painter.feed(sound[: 4 * 48_000])))

    piece, run, states = joy.changed(zoom=1, all_over=1, gestures=0.1), Run((64, 64)), []
    sound = soxr.resample(demo[24 * RATE : 30 * RATE], RATE, 48_000)
    with Painter(piece, run, rate=48_000) as painter:
        for _ in range(6):
            list(painter.feed(sound))
            states.append(painter.save())
    rising = steadily_rising(states[2:]) - BOUNDED
    assert {"frames", CURSORS} <= rising <= {*RATES, CURSORS, *TIMES}
    before, today = states[-2:]
    rates = RATES | dict.fromkeys(TIMES, 1) | {CURSORS: (today[CURSORS] - before[CURSORS]) // 6}
    month = today | {key: today[key] + rate * MONTH for key, rate in rates.items()}
    assert month[CURSORS].max() > 2**32

    first, last = (going_on(state) for state in (today, month))
    assert motion(last).mean() == pytest.approx(motion(first).mean(), rel=0.05)
    assert np.corrcoef(motion(first), motion(last))[0, 1] > 0.9
    assert difference(first.mean(axis=0), last.mean(axis=0)) < 8
    # Strokes that had lost their precision would gather on a few places, and leave the rest.
    moved = np.abs(np.diff(last.astype(int), axis=0)).sum(axis=(0, 3))
    assert moved.min() > 0.05 * moved.mean()


def test_after_a_month_of_hum_music_is_heard_as_after_a_minute(joy, demo):
    def loudness(more_ticks):
        listener = Listener(joy.checkpoint.profile)
        listener.restore(quiet | {key: quiet[key] + more_ticks for key in counters})
        blocks = np.split(demo[24 * RATE :][: 90 * HOP], 90)
        return [listener.hear(block, joy.settings).loudness for block in blocks]

    room, counters = Listener(joy.checkpoint.profile), ("gate.steady_ticks", "drive.ticks_at_rest")
    room.hear(hum(60, -60), joy.settings)
    quiet = room.save()
    assert all(quiet[key] > 1500 for key in counters)
    assert loudness(30 * MONTH) == loudness(0) != [0] * 90


def test_on_day_30_the_flash_limit_dims_as_on_day_1():
    def strobed(seconds):
        finish, white = Finish(), np.full((24, 24, 4), 255, np.uint8)
        finish(white * 0, Light(), seconds)
        return [finish(white * (n // 2 % 2), Light(), 1 / 30).max() for n in range(90)]

    assert strobed(MONTH) == strobed(1)
    assert 0 < strobed(1).count(255) < 30


def test_on_day_30_each_frame_of_a_recording_still_gets_the_next_slot():
    slots = Slots(Run(fps=Fraction(30_000, 1001)))
    slots.advance(Fraction(MONTH))
    first = slots.last
    assert all(slots.advance(Fraction(1001, 30_000)) for _ in range(300))
    assert (first + 1, slots.last - first) == (round(MONTH * 30_000 / 1001), 300)


def test_eight_hours_of_sleep_bring_no_burst_of_frames_or_of_sound(gl, joy, monkeypatch):
    class Clock:
        now = float(MONTH)
        perf_counter = classmethod(lambda cls: cls.now)

        @classmethod
        def sleep(cls, seconds):
            cls.now += seconds

    class Unplugged:
        name, rate = "mic", 48_000
        read = staticmethod(lambda: Sound.silence(0, 48_000))

    monkeypatch.setattr(pace_module, "time", Clock)
    monkeypatch.setattr(feed_module, "time", Clock)
    pace, feed = pace_module.Pacer(30), Feed(Unplugged(), is_song=False)
    engine = Engine(gl, joy.checkpoint, SMALL)
    Clock.now += 8 * 3600
    woke_at = Clock.now
    for _ in range(31):
        FrameRequest(joy, work=pace.work).perform(engine, feed.read().mono)
        pace.wait()
        assert pace.work == 1
    assert Clock.now - woke_at == pytest.approx(1)
    assert engine.listener.analyser.samples_heard < 2.1 * RATE
