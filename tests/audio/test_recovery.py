"""Real PortAudio on a real PulseAudio, which is killed, frozen and started again."""

import time
from contextlib import closing

import numpy as np
import psutil
import pytest

from inner_landscapes.audio import player as player_module
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.audio.inputs import InputOptions
from inner_landscapes.audio.microphone import Microphone
from inner_landscapes.audio.player import Player
from inner_landscapes.audio.source import Sound
from tests.harness.processes import eventually, running
from tests.harness.rig import open_rig
from tests.harness.sounds import tone, write_sound

FAULTS = [("kill", "start"), ("freeze", "thaw")]


def hears(microphone, rig):
    with running("paplay", "--latency-msec=50", DEMO_TRACK, env=rig.env):
        microphone.read()
        return eventually(lambda: microphone.read().peak > 0)


@pytest.mark.parametrize(("fail", "mend"), FAULTS)
def test_a_microphone_comes_back_with_its_server_and_leaves_nothing_over(rig, log, fail, mend):
    before = set(psutil.Process().children())
    with closing(Microphone(InputOptions("mic"))) as microphone:
        assert hears(microphone, rig)
        getattr(rig, fail)()
        eventually(lambda: log.warnings)
        assert microphone.trouble
        getattr(rig, mend)()
        eventually(lambda: log.news)
        assert hears(microphone, rig)
    assert log.warnings == [
        "The sound input 'default' has stopped. Painting without sound until it is there."
    ]
    left = set(psutil.Process().children()) - before
    assert not [child for child in left if "spawn_main" in " ".join(child.cmdline())]


@pytest.mark.parametrize(("fail", "mend"), FAULTS)
def test_a_song_keeps_its_time_without_speakers_and_is_heard_again(rig, log, fail, mend):
    with closing(Player.of(SoundFile(DEMO_TRACK), None, True)) as player:
        eventually(lambda: not player.speakers.trouble)
        player.start()
        getattr(rig, fail)()
        eventually(lambda: player.read() and player.speakers.trouble)
        lost_at = player.seconds_read
        eventually(lambda: player.read() and player.seconds_read > lost_at + 1)
        getattr(rig, mend)()
        eventually(lambda: log.news)
        with closing(Microphone(InputOptions("mic"))) as microphone:
            heard = []
            eventually(lambda: heard.append(microphone.read().peak) or sum(map(bool, heard)) > 8)
        assert (player.speakers.trouble, len(log.warnings)) == ("", 1)


def test_an_interface_is_waited_for_and_found_by_name_under_any_index(rig, log):
    with (
        running("paplay", DEMO_TRACK, env=rig.env),  # which the default microphone would hear
        closing(Microphone(InputOptions("scarlett", waits=True))) as microphone,
    ):
        assert "named 'scarlett'. Choose from 'default'" in eventually(lambda: log.warnings)[0]
        for others in ({}, {"camera": rig, "Scarlett_Solo": rig}):
            rig.offer(**others)
            if others:  # a second device that fits the name is not the one that was in use
                time.sleep(1)
            assert not microphone.read().peak
            with open_rig() as interface:
                rig.offer(**others, Scarlett_2i2=interface)
                assert hears(microphone, interface)
                assert microphone.name == "Scarlett_2i2"
            eventually(lambda: microphone.read() and "not connected" in microphone.trouble)


def test_inputs_7_and_8_of_an_interface_can_be_chosen(rig, tmp_path):
    names = "front-left,front-right,rear-left,rear-right,front-center,lfe,side-left,side-right"
    sink = "sink_name=desk", "channels=8", "rate=96000", f"channel_map={names}", "norewinds=1"
    rig.run("pactl", "load-module", "module-null-sink", *sink)
    rig.run("pactl", "set-default-source", "desk.monitor")
    sound = np.zeros((30 * 8000, 8))
    sound[:, 6:] = tone(1000, 30, 8000)[:, None]
    song = write_sound(tmp_path / "eight.wav", sound, 8000)
    with (
        running("paplay", "--device=desk", f"--channel-map={names}", song, env=rig.env),
        closing(Microphone(InputOptions("mic", [7, 8]))) as microphone,
    ):
        eventually(lambda: microphone.read().peak > 0.1)
        mono = eventually(lambda: time.sleep(0.3) or ((s := microphone.read()).peak and s)).mono
    assert np.abs(np.fft.rfft(mono)).argmax() * 22_050 / len(mono) == pytest.approx(1000, abs=10)


def test_sound_that_nobody_reads_is_dropped_and_not_hoarded(monkeypatch):
    """The player's clock is left out, so that ten minutes pass in a moment."""
    monkeypatch.setattr(player_module, "LEAD_SECONDS", np.inf)
    made = []
    parts = (made.append(n) or Sound.silence(0.1, 8000) for n in range(6000))
    with closing(Player("song", 8000, parts, None)) as player:
        eventually(lambda: len(made) >= 50)
        time.sleep(0.2)
        assert len(made) < 60
        player.start()
        eventually(lambda: len(made) == 6000)
        monkeypatch.setattr(
            player_module, "time", type("Later", (), {"perf_counter": lambda: 1e12})
        )
        assert player.read().seconds == pytest.approx(60, abs=0.5)


def test_speakers_that_take_most_of_a_second_play_unbroken_and_in_step(rig, tmp_path, monkeypatch):
    """PulseAudio keeps this much between a program and its sink, as for wireless speakers."""
    sound = np.concatenate([np.zeros(3 * 48_000), tone(440, 3, 48_000)])
    song = SoundFile(write_sound(tmp_path / "a.wav", sound, 48_000))
    heard, began = [], {}
    with closing(Microphone(InputOptions("mic"))) as microphone:
        monkeypatch.setenv("PULSE_LATENCY_MSEC", "900")
        with closing(Player.of(song, None, False)) as player:
            microphone.read()
            player.start()
            while (painted := player.read()) is not None:
                heard.append(microphone.read())
                for name, part in {"painted": painted, "heard": heard[-1]}.items():
                    if part.peak > 0.01:
                        began.setdefault(name, time.perf_counter())
                time.sleep(0.01)
            assert player.speakers.delay_seconds > 0.5
    note = np.trim_zeros(Sound.joined(heard).stereo[:, 0])
    assert (note[: len(note) // 480 * 480].reshape(-1, 480).std(axis=1) < 0.05).mean() < 0.05
    assert len(note) / microphone.rate == pytest.approx(3, abs=0.3)
    assert began["painted"] == pytest.approx(began["heard"], abs=0.25)
