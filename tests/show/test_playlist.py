import re
import shutil
import weakref
from collections import deque
from contextlib import closing
from datetime import datetime
from itertools import islice, pairwise

import numpy as np
import pytest

from inner_landscapes.audio import player as player_module
from inner_landscapes.audio.inputs import Input, InputOptions
from inner_landscapes.audio.microphone import Microphone
from inner_landscapes.pieces.presets import BUNDLED_CHECKPOINTS
from inner_landscapes.show import hours
from inner_landscapes.show.player import Place, ShowPlayer
from inner_landscapes.show.playlist import Playlist
from inner_landscapes.show.selectors import SoundSelector
from tests.harness.commands import LINUX
from tests.harness.processes import eventually
from tests.harness.sounds import write_sound

RATE = 48_000


@pytest.fixture
def playlist_of(show_of):
    def make(*entries, top=""):
        tables = "".join("[[pieces]]\n" + entry.replace("; ", "\n") + "\n" for entry in entries)
        return Playlist(show_of(f"{top}\n{tables}"))

    return make


@pytest.fixture
def ramp(tmp_path):
    """A song of 1.25 s in which no two samples are alike."""
    sound = np.linspace(0.1, 0.9, 60_000, dtype=np.float32)
    write_sound(tmp_path / "ramp.wav", sound, RATE)
    return sound


def player_of(playlist, turn=None, seconds=0, microphone=None):
    inputs = {"mic": microphone or Input(InputOptions())}
    return ShowPlayer(playlist, Place(turn, seconds), inputs)


def played(playlist, parts, start_seconds=0):
    """The left speaker's sound, and each turn's time and piece."""
    upcoming = deque()
    stream = player_of(playlist).parts(playlist.turn_from(0), start_seconds, upcoming)
    sound = np.concatenate([part.stereo[:, 0] for part in islice(stream, parts)])
    return sound, [(round(at, 3), turn.piece.name) for at, turn in upcoming]


def test_songs_follow_one_another_and_loop_without_losing_a_sample(playlist_of, ramp):
    playlist = playlist_of(
        'piece = "joy"; sound = "ramp.wav"', 'piece = "calm"; sound = "ramp.wav"; volume = 0.5'
    )
    sound, turns = played(playlist, 39)
    np.testing.assert_array_equal(sound, np.concatenate([ramp, ramp / 2, ramp]))
    assert turns == [(0, "joy"), (1.25, "calm"), (2.5, "joy")]


def test_a_duration_repeats_a_song_and_cuts_it_without_a_click(playlist_of, ramp):
    playlist = playlist_of(
        'piece = "joy"; sound = "ramp.wav"; duration = 2', 'piece = "calm"; duration = 1'
    )
    sound, turns = played(playlist, 32)
    np.testing.assert_array_equal(sound[:90_000], np.tile(ramp, 2)[:90_000])
    assert np.abs(np.diff(sound[90_000 : 3 * RATE])).max() < 0.001
    assert not sound[2 * RATE : 3 * RATE].any()
    assert turns == [(0, "joy"), (2, "calm"), (3, "joy")]


def test_it_can_begin_part_way_through_a_song(playlist_of, ramp):
    sound, turns = played(playlist_of('piece = "joy"; sound = "ramp.wav"'), 5, start_seconds=1)
    assert sound[0] == pytest.approx(ramp[RATE], abs=0.02)
    assert turns[1][0] == pytest.approx(0.25, abs=0.03)


def test_a_song_of_a_moment_still_lasts_a_second(playlist_of, tmp_path):
    write_sound(tmp_path / "blip.wav", np.ones(480) / 2, RATE)
    _, turns = played(playlist_of('piece = "joy"; sound = "blip.wav"'), 5)
    assert [at for at, _ in turns] == [0, 1, 2]


@pytest.mark.parametrize("count", [2, 3, 7])
def test_a_shuffle_plays_each_once_a_round_and_none_twice_running(playlist_of, count):
    playlist = playlist_of(*['piece = "joy"; sound = "demo"'] * count, top='order = "shuffle"')
    order = [playlist.index_of(number) for number in range(-count, 50 * count)]
    rounds = {tuple(order[at : at + count]) for at in range(0, len(order), count)}
    assert all(sorted(each) == list(range(count)) for each in rounds)
    assert all(one != other for one, other in pairwise(order))
    assert len(rounds) > 3 or count == 2


def test_a_broken_piece_is_skipped_logged_once_and_back_when_mended(playlist_of, log, tmp_path):
    (tmp_path / "bad.toml").write_text('checkpoint = "bad.safetensors"')
    (tmp_path / "bad.safetensors").write_text("half a download")
    playlist = playlist_of('piece = "joy"; duration = 1', 'piece = "bad.toml"; duration = 1')
    assert played(playlist, 25)[1] == [(0, "joy"), (1, "joy"), (2, "joy")]
    (warning,) = log.warnings
    assert "show.toml, line 6" in warning
    assert warning.endswith("train a new one. It is skipped.")
    shutil.copy(BUNDLED_CHECKPOINTS / "calm.safetensors", tmp_path / "bad.safetensors")
    assert (played(playlist, 15)[1], playlist.faults) == ([(0, "joy"), (1, "bad")], {})


def test_it_waits_in_silence_while_every_file_is_away(playlist_of, ramp, tmp_path):
    playlist = playlist_of('piece = "joy"; sound = "ramp.wav"')
    stream = player_of(playlist).parts(playlist.turn_from(0), 0, deque())
    assert all(part.stereo.all() for part in islice(stream, 13))
    (tmp_path / "ramp.wav").rename(tmp_path / "away")
    assert not any(part.stereo.any() for part in islice(stream, 100))
    (tmp_path / "away").rename(tmp_path / "ramp.wav")
    np.testing.assert_array_equal(next(stream).stereo[:, 0], ramp[:4800])


def test_a_song_that_is_emptied_as_it_loops_is_waited_for(playlist_of, ramp, log, tmp_path):
    playlist = playlist_of('piece = "joy"; sound = "ramp.wav"; duration = 60')
    stream = player_of(playlist).parts(playlist.turn_from(0), 0, deque())
    list(islice(stream, 13))
    whole = (tmp_path / "ramp.wav").read_bytes()
    (tmp_path / "ramp.wav").write_bytes(whole[: whole.index(b"data") + 8])
    assert not any(part.stereo.any() for part in islice(stream, 100))
    assert len(log.warnings) == 1


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('piece = "jyo"; sound = "demo"', "line 3: .*Did you mean 'joy'"),
        pytest.param(
            'piece = "joy"; sound = "Ramp.WAV"',
            "no sound at .*Did you mean 'ramp.wav'",
            marks=LINUX,
        ),
    ],
)
def test_a_name_that_leads_nowhere_gets_a_suggestion(playlist_of, ramp, entry, cause):
    (missing,) = playlist_of(entry).missing()
    assert re.search(cause, missing)


def test_out_of_hours_it_is_dark_and_silent_and_then_goes_on(playlist_of, rig, monkeypatch):
    class Clock:
        hour = 17

        @classmethod
        def now(cls):
            return datetime(2027, 1, 4, cls.hour)

    def is_playing():
        control.poll(obeyed.__setitem__)
        return player.read().peak > 0

    monkeypatch.setattr(hours, "datetime", Clock)
    playlist = playlist_of('piece = "joy"; sound = "demo"', top='hours = "10:00-18:00"')
    player, obeyed = player_of(playlist, playlist.turn_from(0), 20), {}
    control = hours.HoursControl(playlist.show.hours)
    try:
        player.start()
        eventually(is_playing)
        Clock.hour = 18
        eventually(lambda: not is_playing() and obeyed == {"blackout": 1, "freeze": 1})
        eventually(lambda: not rig.run("pactl", "list", "short", "sink-inputs"))
        closed_at = player.place.seconds
        Clock.hour = 10
        eventually(lambda: is_playing() and obeyed == {"blackout": 0, "freeze": 0})
        assert 20 < closed_at < player.place.seconds < closed_at + 5
    finally:
        player.close()


def test_pieces_do_not_pile_up_behind_a_stalled_window(playlist_of, rig, monkeypatch):
    def opened(*arguments):
        turns.append(weakref.ref(turn := open_turn(*arguments)))
        return turn

    playlist, turns = playlist_of('piece = "joy"; duration = 1'), []
    monkeypatch.setattr(player_module, "LEAD_SECONDS", np.inf)  # so that turns pass at once
    open_turn = playlist.turn_from
    monkeypatch.setattr(playlist, "turn_from", opened)
    with closing(player_of(playlist, open_turn(0))) as player:
        player.start()
        eventually(lambda: len(turns) > 16)
        assert not any(turn() for turn in turns[:5])


def test_out_of_hours_the_microphone_is_closed(playlist_of, rig, log, monkeypatch):
    def is_listening():
        return bool(rig.run("pactl", "list", "short", "source-outputs"))

    hour = [9]
    clock = type("Clock", (), {"now": lambda: datetime(2027, 1, 4, *hour)})
    monkeypatch.setattr(hours, "datetime", clock)
    playlist = playlist_of('piece = "joy"; duration = 60', top='hours = "10:00-18:00"')
    microphone = Microphone(InputOptions(waits=True, paused=True))
    player = player_of(playlist, playlist.turn_from(0), 0, microphone)
    with closing(microphone), closing(player):
        player.start()
        assert not is_listening()  # one that is wanted has opened by now
        for _ in range(2):
            hour[0] = 10
            eventually(lambda: is_listening() and player.read().seconds)
            hour[0] = 18
            eventually(lambda: not is_listening())
        eventually(lambda: not any(player.troubles.values()))
    assert (log.warnings, log.news) == ([], [])


def test_presses_add_up_and_a_piece_is_chosen_by_name_or_by_number_as_text(playlist_of):
    playlist = playlist_of(
        *(f'piece = "{name}"; duration = 60' for name in ("joy", "calm", "grief"))
    )
    with closing(player_of(playlist, playlist.turn_from(0))) as player:
        selector = SoundSelector(playlist, player)
        selector.step(1)
        selector.step(1)
        player.start()
        for name, then in {"grief": "CALM", "calm": "1", "joy": 3.0}.items():
            eventually(lambda name=name: player.read() and selector.current.name == name)
            selector.choose(then)
