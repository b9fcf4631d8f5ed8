import socket
from contextlib import closing

import numpy as np
import pytest
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

from inner_landscapes import LandscapeError, Settings
from inner_landscapes.control.osc import Osc
from tests.harness.processes import eventually


@pytest.fixture
def osc():
    with closing(Osc("0")) as opened:
        yield opened


def deliver(osc, controller, *packets):
    """Returns the panel's line once all have been dealt with."""
    controller.switches["help"] = controller.new_switch("help")  # as a session does
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for packet in [*packets, build_msg("/help", 1)]:
            sender.sendto(getattr(packet, "dgram", packet), ("127.0.0.1", osc.port))
    eventually(lambda: osc.poll(controller.apply) or controller.switches["help"].is_on())
    controller.apply("help", 0)
    return osc.news


def bundle(*contents):
    builder = OscBundleBuilder(IMMEDIATELY)
    for content in contents:
        builder.add_content(content)
    return builder.build()


def test_it_listens_on_loopback_alone_and_a_port_in_use_gets_one_line(osc):
    assert osc._socket.getsockname() == ("127.0.0.1", osc.port)
    with pytest.raises(LandscapeError, match="cannot listen at"):
        Osc(str(osc.port))


def test_every_setting_can_be_set(osc, controller):
    chosen = dict.fromkeys(Settings.model_fields, 0.75) | {
        **{"style": "classic", "framing": "fit", "flip": "both", "flash_limit": False},
        **{"view": "focus", "care": False, "tempo": 99, "routes": "kick width 1"},
        **{"transition": "cut", "change_on": "bar", "hand": "soft"},
        **{"focus": [0.25, 0.5], "tint": [1, 2, 3], "gate_db": -30, "walkers": 99, "zoom": 2},
    }
    faders = {"walkers": 99.3, "zoom": 2.0, "flash_limit": 0.0}
    deliver(osc, controller, *(build_msg(f"/set/{n}", v) for n, v in (chosen | faders).items()))
    assert controller.settings == Settings().changed(chosen)


def test_a_misspelt_address_gets_a_suggestion(osc, controller, log):
    deliver(osc, controller, build_msg("/set/enrgy", 2))
    assert log.warnings[0].endswith("Did you mean '/set/energy'?")


def test_bundles_are_obeyed_in_order(osc, controller):
    inner = bundle(build_msg("/set/width", 2), build_msg("/freeze", True))
    deliver(osc, controller, bundle(build_msg("/set/width", 3), inner, build_msg("/piece", "calm")))
    eventually(lambda: controller.request().piece.name == "calm")
    assert (controller.settings.width, controller.request().frozen) == (2, True)


def test_bad_messages_are_ignored_and_counted(osc, controller, log):
    bad = [
        *(build_msg("/set/energy", value) for value in (9, float("nan"), "much", [1, 2], [])),
        *(build_msg(address, 1) for address in ("/set/next", "/nothing", "/", "/set/")),
        build_msg("/blackout", -1),
        build_msg("/piece", "presets/calm.toml"),
        *(b"", b"hello", b"/set/\xff\0\0", build_msg("/set/width", 2).dgram[:-6]),
        bundle().dgram + (-4).to_bytes(4, signed=True),
    ]
    before = controller.settings
    assert deliver(osc, controller, *bad) == f"OSC: 1 obeyed, {len(bad)} ignored"
    assert (controller.settings, len(log.warnings)) == (before, 5)


def test_no_damaged_packet_raises(osc, controller):
    random = np.random.default_rng(4)
    values = [0.5, 7, "auto", b"blob", [1, [2]], None]
    good = [build_msg(a, v) for a in ("/set/zoom", "/set/tint", "/freeze") for v in values]
    for _ in range(10):
        packets = [bytearray(bundle(message).dgram) for message in good * 3]
        for packet in packets:
            packet[random.integers(16, len(packet))] = random.choice(list(b"\0\xfftbrmd[]x"))
        news = deliver(osc, controller, *packets)
    assert int(news.split()[-2]) > 300


@pytest.mark.parametrize("value", [127, 0.8, "bang", True])
def test_a_pad_or_a_bridge_presses_a_button(osc, controller, value):
    deliver(osc, controller, build_msg("/clear", value), build_msg("/blackout", value))
    assert ((request := controller.request()).clear, request.blackout) == (True, True)


def test_an_address_pattern_reaches_all_that_it_matches_and_no_more(osc, controller):
    patterns = {"/set/{width,length}": 2, "/set/?ag": 3, "/set/[b-c]ur*": 4, "/s*y": 9}
    hostile = build_msg("/set/" + "*" * 400 + "{a,b}" * 100, 1)
    news = deliver(osc, controller, *(build_msg(*pair) for pair in patterns.items()), hostile)
    wanted = controller.pieces.current.changed(width=2, length=2, jag=3, burst=4, curl=4).settings
    assert (controller.settings, news) == (wanted, "OSC: 4 obeyed, 2 ignored")
