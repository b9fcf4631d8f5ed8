import numpy as np
import pytest

from inner_landscapes.analysis.mel import RATE
from inner_landscapes.audio import feed as feed_module
from inner_landscapes.audio.feed import Feed
from inner_landscapes.audio.source import Sound


class Interface:
    """Stands in for a device. Its samples count up from 1, so that none can be lost unnoticed."""

    def __init__(self, name="mic", rate=48_000):
        self.name, self.rate = name, rate
        self.waiting_seconds, self.given, self.is_over = 0, 0, False

    def read(self):
        if self.is_over:
            return None
        count, self.waiting_seconds = round(self.waiting_seconds * self.rate), 0
        ramp = self.given + 1 + np.arange(count, dtype=np.float32)
        self.given += count
        return Sound(np.ones(count * RATE // self.rate), np.stack([ramp, ramp], 1), self.rate)

    def start(self):
        pass

    close = start


@pytest.fixture
def advance(monkeypatch):
    """Runs frames by a made-up clock, during which `sources` deliver. Gives what was read."""
    now = [0.0]
    monkeypatch.setattr(feed_module, "time", type("Clock", (), {"perf_counter": lambda: now[0]}))

    def run(feed, seconds, *sources, delay=0, frame=0.02):
        sounds = []
        for _ in range(round(seconds / frame)):
            now[0] += frame
            for source in sources:
                source.waiting_seconds += frame
            sounds.append(feed.read(delay))
        return np.concatenate([[], *(sound.stereo[:, 0] for sound in sounds if sound)])

    return run


def test_an_outage_is_filled_with_just_as_much_silence(advance):
    feed = Feed(mic := Interface(), is_song=False)
    sound = np.concatenate([advance(feed, 1, mic), advance(feed, 5), advance(feed, 1, mic)])
    assert len(sound) == pytest.approx(7 * 48_000, abs=1000)
    np.testing.assert_array_equal(sound[sound > 0], np.arange(1, 96_001))


def test_a_backlog_that_follows_a_stall_is_not_filled_in_as_well(advance):
    feed = Feed(mic := Interface(), is_song=False)
    assert not len(advance(feed, 4, frame=4))
    mic.waiting_seconds = 4
    np.testing.assert_array_equal(advance(feed, 1, mic), np.arange(1, 5 * 48_000 + 1))


def test_a_slow_clock_is_never_taken_for_an_outage(advance):
    feed = Feed(mic := Interface(), is_song=False)
    for _ in range(1000):
        mic.waiting_seconds -= 0.0005
        assert advance(feed, 1, mic, frame=0.25).all()


def test_a_delay_holds_sound_back_by_just_that_much_and_loses_none(advance):
    feed = Feed(song := Interface(), is_song=True)
    early = advance(feed, 1, song, delay=0.25)
    assert len(early) == 36_000
    later = advance(feed, 1, song, delay=0.1)
    song.is_over = True
    rest = advance(feed, 0.2, delay=0.1)
    np.testing.assert_array_equal(np.concatenate([early, later, rest]), np.arange(1, 96_001))
    assert feed.read(0.1) is None


@pytest.mark.parametrize(("is_song", "then"), [(False, "mic"), (True, "silence")])
def test_the_end_of_a_dropped_song_never_ends_the_run(advance, is_song, then):
    feed = Feed(Interface(), is_song=is_song)
    feed.stop_song()
    feed.play(song := Interface("dropped", 44_100))
    assert (len(advance(feed, 1, song)), feed.name) == (44_100, "dropped")
    song.is_over = True
    advance(feed, 1)
    assert (feed.read() is not None, feed.name) == (True, then)


def test_a_change_of_rate_drops_none_of_the_sound_that_is_held_back(advance):
    feed = Feed(mic := Interface(), is_song=False)
    before = advance(feed, 2, mic, delay=1)
    feed.play(song := Interface("dropped", 24_000))
    after = advance(feed, 2, song, delay=1)
    assert (len(before), len(after)) == (48_000, 48_000)
    assert after[12_000] == pytest.approx(72_000, rel=0.001)
