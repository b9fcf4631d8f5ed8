"""Real MIDI bytes, through mido's own parser. Only the port is a stand-in."""

import sys
import time
from contextlib import closing
from types import SimpleNamespace

import mido
import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.control.midi import Midi
from inner_landscapes.control.midi_map import own_map, read_map
from inner_landscapes.control.midi_port import ports
from tests.harness.processes import eventually


@pytest.fixture
def play(monkeypatch, controller):
    """Sends bytes, written in hexadecimal, down the cable."""
    callbacks, parser = [], mido.Parser()

    def open_input(name, callback):
        callbacks.append(callback)
        return SimpleNamespace(close=callbacks.clear)

    monkeypatch.setattr(mido, "get_input_names", lambda: ["Midi Through 14:0", "MPK mini 20:0"])
    monkeypatch.setattr(mido, "open_input", open_input)

    def send(midi, text):
        parser.feed(bytes.fromhex(text))
        for message in parser:
            callbacks[0](message)
        midi.poll(controller.apply)
        return controller.request()

    return send


def test_the_default_map_sweeps_settings_fires_actions_and_chooses_pieces(play, controller, log):
    with closing(Midi("mpk", None, [])) as midi:
        settings = play(midi, "B0 07 00  F8  B3 01 7F  E0 00 40  F0 7E 01 F7").piece.settings
        assert (settings.dimmer, settings.energy) == (0, 2.5)
        assert play(midi, "99 28 10  89 28 40").blackout  # a soft hit, and its release
        assert not play(midi, "99 28 7F  99 28 00").blackout
        assert [play(midi, pedal).frozen for pedal in ("B0 40 7F", "B0 40 00")] == [True, False]
        play(midi, "C0 01")
        eventually(lambda: controller.request().piece.name == "calm")
        play(midi, "C0 70")
    assert log.warnings == [
        "Ignored MIDI program 112 on channel 1. There is no piece 113 among the 5."
    ]


def test_a_map_can_name_channels_values_and_buttons(play, tmp_path):
    (tmp_path / "map.toml").write_text(
        '[controllers]\n9 = "width 4 1"\n"2/9" = "walkers"\n10 = "flip"\n11 = "blackout"\n'
        '[programs]\n0 = "style classic"'
    )
    with closing(Midi("MPK", tmp_path / "map.toml", [])) as midi:
        request = play(midi, "B0 09 7F  B1 09 01  B0 0A 7F  C0 00  B0 0B 50  B0 0B 60  B0 07 00")
    now = request.piece.settings
    assert (now.width, now.walkers, now.flip, now.style) == (1, 788, "both", "classic")
    assert (request.blackout, now.dimmer) == (True, 1)


def test_controls_are_learned_by_moving_them_and_kept_for_the_next_run(play):
    with closing(Midi("mpk", None, ["relief 0 2", "freeze"])) as midi:
        play(midi, "90 3C 40  80 3C 00")  # a note cannot sweep a setting
        assert play(midi, "B1 15 10  B1 15 11  B1 15 7F").piece.settings.relief == 2
        assert not play(midi, "90 3C 40  80 3C 00").frozen
    assert "# the modulation wheel" in own_map().read_text()
    with closing(Midi("mpk", None, [])) as midi:
        request = play(midi, "B1 15 00  90 3C 40")
    assert (request.piece.settings.relief, request.frozen) == (0, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[notes]\n1 = "next"\n[controllers]\n1 = "dimer"', "line 4.*Did you mean 'dimmer'"),
        ('[controllers]\n128 = "dimmer"', "line 2.*0 to 127"),
        ('[controllers]\n1 = "energy 0 9"', "energy cannot be '9'"),
        ('[controllers]\n1 = "focus"', "one knob cannot"),
        ('[notes]\n1 = "energy"', "Give it a value"),
        ('[notes]\n1 = "piece"', "needs a name"),
        ("[notes]\n1 = 2", "not a name"),
        ("\n[note]", "line 2.*Did you mean 'notes'"),
    ],
)
def test_a_broken_map_names_its_line_and_the_cause(tmp_path, text, cause):
    (tmp_path / "map.toml").write_text(text)
    with pytest.raises(LandscapeError, match=cause):
        read_map(tmp_path / "map.toml")


@pytest.mark.parametrize(("name", "cause"), [("korg", "Choose from 'Midi T"), ("mi", "could be")])
def test_an_unknown_port_gets_the_list(play, name, cause):
    with pytest.raises(LandscapeError, match=cause):
        Midi(name, None, [])


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mido", None)
    with pytest.raises(LandscapeError, match=r"inner-landscapes\[midi\]"):
        ports()


@pytest.mark.parametrize(
    "fader", ["B0 07 40 27 11", "B0 27 11 07 40", "B0 27 10 27 11 07 41 27 00"]
)
def test_the_two_halves_of_a_14_bit_fader_are_learned_as_one(play, monkeypatch, fader):
    monkeypatch.setattr("inner_landscapes.control.midi.PAIR_SECONDS", 60)
    with closing(Midi("mpk", None, ["curl", "jag"])) as midi:
        play(midi, fader)
        settings = play(midi, "B0 07 7F 27 00  B0 27 05  B0 10 00").piece.settings
    learned = {a[2]: b.name for a, b in read_map(own_map()).items() if a[1] == 1}
    assert (learned, settings.curl) == ({7: "curl", 16: "jag"}, 4)


def test_separate_controls_32_apart_are_still_learned_apart(play):
    with closing(Midi("mpk", None, ["curl", "freeze"])) as midi:
        play(midi, "B0 00 40")
        time.sleep(0.05)
        play(midi, "B0 20 7F")
    assert read_map(own_map())["controllers", 1, 32].name == "freeze"


def test_a_controller_that_is_unplugged_lets_go_and_is_opened_again(
    play, controller, log, monkeypatch
):
    with closing(Midi("mpk", None, [])) as midi:
        assert play(midi, "B0 40 7F").frozen
        monkeypatch.setattr(mido, "get_input_names", lambda: ["Midi Through 14:0"])
        eventually(lambda: log.warnings)
        assert not play(midi, "").frozen
        monkeypatch.setattr(mido, "get_input_names", lambda: ["MPK 49 20:0", "MPK mini 24:0"])
        eventually(lambda: log.news[-1] == "The MIDI input 'MPK mini 24:0' is back.")
        assert play(midi, "B0 07 00").piece.settings.dimmer == 0


def test_a_show_waits_for_a_controller_that_is_absent_at_the_start(play, log, monkeypatch):
    monkeypatch.setattr("inner_landscapes.control.midi_port.find_spec", bool)
    with closing(Midi("nano", None, [], waits=True)) as midi:
        time.sleep(1.2)
        assert ["no MIDI input named 'nano'" in line for line in log.warnings] == [True]
        monkeypatch.setattr(mido, "get_input_names", lambda: ["nanoKONTROL 28:0"])
        eventually(lambda: log.news == ["Listening for MIDI from nanoKONTROL 28:0."])
        assert play(midi, "B0 07 00").piece.settings.dimmer == 0


def test_clock_bytes_mark_the_beats_of_a_bar(play):
    with closing(Midi("mpk", None, [])) as midi:
        beats = [play(midi, text).beat for text in ("FA F8", "F8 " * 23, "F8", "F2 0C 00 F8")]
    assert beats == [1, None, 2, 4]
    with closing(Midi("mpk", None, [], ignores_clock=True)) as midi:
        assert play(midi, "FA F8").beat is None
